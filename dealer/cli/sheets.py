"""The options of the commands that read a spreadsheet."""

import codecs

import click


def _known_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"{name!r} is unknown. Try mac-roman or cp1250.") from None


encoding_option = click.option(
    "--encoding", callback=_known_encoding, help="That of a text file which is not Unicode."
)
sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
