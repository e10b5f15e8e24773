"""`dealer explain`: shows how a message would be read, and why."""

from pathlib import Path
from typing import Any

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import example, json_option, show, show_json, show_quoted
from dealer.language.command import Order, Unreadable
from dealer.mail.auth.proof import Proof, prove
from dealer.mail.parsing.message import read
from dealer.mail.transport.files import messages
from dealer.oversight import list_marks
from dealer.play import understanding
from dealer.play.conversation import TOO_MANY
from dealer.play.store import GameWriter
from dealer.play.understanding import Understood


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@json_option
@example("dealer explain puzzling.eml")
@example("dealer mail show 42 --raw | dealer explain -")
def explain(paths: tuple[Path, ...], as_json: bool) -> None:
    """Show how each message would be read, and why. Nothing is changed or sent."""
    store = open_store()
    for path in paths:
        for fetched in messages(path):
            facts = _facts(*_examined(store, fetched.raw))
            if as_json:
                show_json(facts)
            else:
                _show(path, facts)


def _examined(store: GameWriter, raw: bytes) -> tuple[Understood, Proof]:
    config, now = store.config, store.clock()
    with store.read_only() as transaction:
        message, mark = read(raw, config), list_marks.usual_mark(transaction.session, config, now)
        proof = prove(message, config, arrived=now, via_our_server=True, usual_mark=mark)
        return understanding.as_proven(transaction, message, proof)


def _facts(understood: Understood, proof: Proof) -> dict[str, Any]:
    message, state, commands = understood.message, understood.state, understood.parsed.commands
    asks = None
    if doubt := understood.parsed.doubt:
        choices = [[each.spell(state) for each in some] for some in doubt.choices]
        asks = {"why": doubt.why, "readings": choices}
    return {
        "kind": message.kind,
        "why": message.why,
        "public": message.public,
        "author": message.author,
        "player": understood.player and state.name(understood.player),
        "proven": proof.proven,
        "proof": proof.how,
        "fault": message.fault or (TOO_MANY if understood.parsed.too_many else None),
        "own_text": message.own_text,
        "from_subject": understood.from_subject,
        "commands": [each.spell(state) for each in commands if not isinstance(each, Unreadable)],
        "unreadable": [
            {"text": each.text, "why": each.fault}
            for each in commands
            if isinstance(each, Unreadable)
        ],
        "skipped": [each._asdict() for each in understood.parsed.skipped],
        "verdict": _verdict(understood, proof),
        "asks": asks,
    }


def _verdict(understood: Understood, proof: Proof) -> str:
    """Whether the Dealer runs it, sends a code, asks or keeps quiet, and why."""
    parsed = understood.parsed
    if parsed.doubt:
        return f"asks, because {parsed.doubt.why}"
    if any(isinstance(each, Unreadable) for each in parsed.commands):
        return "answers that it cannot read a command"
    orders = [each for each in parsed.commands if isinstance(each, Order)]
    if orders and not understood.player:
        return "makes no move, because its author is no player"
    if any(order.code_only for order in orders):
        return "sends a code first, because such a command always needs one"
    if orders and not proof.proven:
        return "sends a code for any move that needs proof, because the message is not proven"
    if parsed.commands:
        return "runs it, because every word of it is accounted for"
    why = parsed.skipped[0].why if parsed.skipped else "nothing in it looks like a command"
    return f"{'runs nothing' if understood.wants_answer else 'keeps quiet'}, because {why}"


def _show(path: Path, facts: dict[str, Any]) -> None:
    show(path)
    show(f"  Kind:     {facts['kind']}, since {facts['why']}")
    show(f"  Author:   {facts['author'] or 'unknown'} ({facts['player'] or 'no player'})")
    show(f"  Proof:    {'' if facts['proven'] else 'none: '}{facts['proof']}")
    if facts["fault"]:
        show(f"  Refused:  {facts['fault']}")
    show("  Own text:")
    show_quoted(facts["own_text"].strip(), margin="    ")
    for command in facts["commands"] or ["none"]:
        show(f"  Command:  {command}{' (from the subject)' if facts['from_subject'] else ''}")
    if facts["asks"]:
        for choice in facts["asks"]["readings"]:
            show(f"  Perhaps:  {'; '.join(choice)}")
    for label, key in (("Refused: ", "unreadable"), ("Skipped: ", "skipped")):
        for each in facts[key]:
            show(f"  {label} {each['text']}\n            {each['why']}")
    show(f"  Verdict:  the Dealer {facts['verdict']}\n")
