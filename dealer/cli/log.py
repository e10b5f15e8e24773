"""dealer log: the journal as an admin needs it to settle a dispute."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click
import msgspec
from sqlmodel import Session, select

from dealer.admin.spreadsheet import as_csv
from dealer.cli.access import complete_player, open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.language.cursor import read_cards
from dealer.ledger import journal
from dealer.ledger.schema import InboxRow, JournalRow
from dealer.letters.render import utc
from rules.engine import views
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.cards import Card, listed
from rules.model.state import Event, State
from rules.office import roster
from rules.office.amendment import Enacted

_COLUMNS = ("entry", "at", "actor", "action", "events", "message", "proof", "seal")
_PLAYER_FIELDS = {"player", "partner", "dealer", "host", "victim", "holder"}
_PLAYERS_FIELDS = {"players", "invited", "seats", "winners"}


@click.command()
@click.option("--player", "name", shell_complete=complete_player, help="Only what concerns em.")
@click.option("--card", "typed", help="Only the life of this card.")
@json_option
@click.option("--csv", "in_csv", is_flag=True, help="Print CSV.")
def log(name: str | None, typed: str | None, as_json: bool, in_csv: bool) -> None:
    """Show the journal, secrets included, with the message and proof behind each entry.

    \b
    Examples:
      dealer log --card "Red AS"
      dealer log --player Rob --csv > rob.csv
    """
    if as_json and in_csv:
        raise click.UsageError("Give only one of --json and --csv.")
    store = open_store()
    with store.ledger.reading() as session:
        state = store.head(session).state
        player = roster.find(state, name, or_departed=True) if name else None
        cards = set(_cards_of_any_time(session, state, typed) if typed else ())
        rows = list(_rows(session, state, player, cards))
    if as_json:
        show_json(rows)
    elif in_csv:
        flat = ([*(row | {"events": "; ".join(row["events"])}).values()] for row in rows)
        click.echo(as_csv([_COLUMNS, *flat]), nl=False)
    elif not rows:
        show("There are no such entries.")
    else:
        for row in rows:
            behind = f", message {row['message']}: {row['proof']}" if row["message"] else ""
            show(f"{row['entry']}  {row['at']}  {row['action']}, by {row['actor']}{behind}")
            show("".join(f"      {event}\n" for event in row["events"]).rstrip())


def _cards_of_any_time(session: Session, state: State, typed: str) -> tuple[Card, ...]:
    """Read cards by the latest rules that have them, since they may have been retired."""
    events = (event for entry in journal.entries(session) for event in entry.events)
    for ruleset in reversed([event.ruleset for event in events if isinstance(event, Enacted)]):
        with suppress(Refusal):
            return read_cards(typed, state.but(ruleset=ruleset))
    return read_cards(typed, state)


def _rows(
    session: Session, state: State, player: int | None, cards: set[Card]
) -> Iterator[dict[str, Any]]:
    proofs = select(JournalRow.number, InboxRow.id, InboxRow.proof).where(
        JournalRow.mail == InboxRow.id
    )
    behind = {number: (mail, proof) for number, mail, proof in session.exec(proofs)}
    for entry, seal in journal.sealed(session):
        if player and not _concerns(entry, player):
            continue
        if cards and not any(cards.intersection(event.named_cards()) for event in entry.events):
            continue
        actor = getattr(entry.action, "player", 0) if entry.actor == "player" else None
        values = (
            entry.number,
            utc(entry.at),
            state.name(actor) if actor else f"the {entry.actor}",
            entry.action.label.partition(".")[2].replace("_", " "),
            [_described(event, state) for event in entry.events],
            *behind.get(entry.number, (None, None)),
            seal.hex(),
        )
        yield dict(zip(_COLUMNS, values, strict=True))


def _concerns(entry: Entry, player: int) -> bool:
    parts = (entry.action, *entry.events)
    named = (getattr(part, field, None) for part in parts for field in _PLAYER_FIELDS)
    return player in named or player in views.told(entry)


def _described(event: Event, state: State) -> str:
    if line := event.logged(state):
        return line
    fields = msgspec.to_builtins(event, enc_hook=str)
    del fields["is"]
    return f"{event.label.partition('.')[2].replace('_', ' ')}: {_fields(fields, state)}"


def _fields(fields: dict[Any, Any], state: State) -> str:
    def shown(key: object, value: Any) -> str:
        if key in _PLAYER_FIELDS:
            return state.name(value)
        if key in _PLAYERS_FIELDS:
            return f"({listed(map(state.name, value))})"
        if isinstance(value, dict):
            return f"({_fields(value, state)})"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return ", ".join(
        f"{state.name(key) if isinstance(key, int) else key} {shown(key, value)}"
        for key, value in fields.items()
        if value not in (None, "", (), [], {})
    )
