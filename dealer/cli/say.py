"""`dealer say`: enters commands for a player."""

import sys

import click

from dealer.cli.access import open_store, player_argument
from dealer.cli.duties import perform
from dealer.cli.terminal import show
from dealer.office.entering import Entered, Say
from dealer.reading.parser import moves_to_enter
from rules.office import roster


@click.command()
@player_argument
@click.argument("text")
@click.option("--public", is_flag=True, help="E said it on the forum.")
@click.option("--reason", default="", help="Why you are entering it. It is published.")
def say(name: str, text: str, public: bool, reason: str) -> None:
    """Enter commands for a player, and print the reply.

    If they change the game, the player gets the reply too, and the report says that you did this.

    \b
    Examples:
      dealer say Rob "reveal Red AS, Blue AS" --reason "E sent it to my own address"
      dealer say Bob "trade with Rob" --public
    """
    store = open_store()
    player = roster.find(state := store.state(), name)
    duty = Say(player, moves_to_enter(text, state, player), public, reason)
    _, [answer] = perform(store, duty, is_quiet=True)
    assert isinstance(answer.it, Entered)
    show(answer.it.reply)
    if answer.it.is_refused:
        sys.exit(1)
