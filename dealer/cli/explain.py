"""dealer explain."""

from pathlib import Path
from textwrap import indent
from typing import Any

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.commands.parser import Unreadable
from dealer.config import Config
from dealer.mail.auth.proof import prove
from dealer.mail.parsing.message import read
from dealer.mail.transport.files import messages
from dealer.play.conversation import TOO_MANY
from dealer.play.reading import Reading, understand


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@json_option
def explain(paths: tuple[Path, ...], as_json: bool) -> None:
    """Show how each message would be read, and why. Nothing is changed or sent.

    \b
    Examples:
      dealer explain puzzling.eml
      dealer mail show 42 --raw | dealer explain -
    """
    store = open_store()
    for path in paths:
        for fetched in messages(path):
            with store.ledger.reading() as session:
                message = read(fetched.raw, store.config)
                reading = understand(message, session, store.head(session).state)
            facts = _facts(reading, fetched.raw, store.config)
            if as_json:
                show_json(facts)
            else:
                _show(path, facts)


def _facts(reading: Reading, raw: bytes, config: Config) -> dict[str, Any]:
    message, state, commands = reading.message, reading.state, reading.parsed.commands
    proof = prove(raw, message, config, believed=True, subject_is_command=reading.from_subject)
    return {
        "kind": message.kind,
        "why": message.why,
        "public": message.public,
        "author": message.author,
        "player": reading.player and state.name(reading.player),
        "proven": proof.proven,
        "proof": proof.how,
        "fault": message.fault or (TOO_MANY if reading.parsed.too_many else None),
        "own_text": message.own_text,
        "from_subject": reading.from_subject,
        "commands": [each.spell(state) for each in commands if not isinstance(each, Unreadable)],
        "unreadable": [
            {"text": each.text, "why": each.fault}
            for each in commands
            if isinstance(each, Unreadable)
        ],
        "skipped": [each._asdict() for each in reading.parsed.skipped],
    }


def _show(path: Path, facts: dict[str, Any]) -> None:
    show(path)
    show(f"  Kind:     {facts['kind']}, since {facts['why']}")
    show(f"  Author:   {facts['author'] or 'unknown'} ({facts['player'] or 'no player'})")
    show(f"  Proof:    {'' if facts['proven'] else 'none: '}{facts['proof']}")
    if facts["fault"]:
        show(f"  Refused:  {facts['fault']}")
    show(f"  Own text:\n{indent(facts['own_text'].strip(), '    | ', lambda _: True)}")
    for command in facts["commands"] or ["none"]:
        show(f"  Command:  {command}{' (from the subject)' * facts['from_subject']}")
    for label, key in (("Refused: ", "unreadable"), ("Skipped: ", "skipped")):
        for each in facts[key]:
            show(f"  {label} {each['text']}\n            {each['why']}")
    show()
