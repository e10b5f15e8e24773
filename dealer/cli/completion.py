"""`dealer completion`: prints the script for shell completion."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and players' names.

    \b
    Example, for ~/.bashrc:
      eval "$(dealer completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "dealer", "_DEALER_COMPLETE").source())
