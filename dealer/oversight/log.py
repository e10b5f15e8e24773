"""The journal in words, secrets included, as the Minister needs it to settle a dispute."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from dealer.language.cursor import read_cards
from dealer.ledger import journal
from dealer.ledger.database import Session
from rules.engine import views
from rules.errors import Refusal, check_entries
from rules.model.action import Entry
from rules.model.cards import Card, listed
from rules.model.state import Event, State, Tagged
from rules.model.text import utc
from rules.office.amendment import Enacted
from rules.office.by_hand import PositionOpened
from rules.office.nweek import Began

COLUMNS = ("entry", "at", "actor", "action", "events", "message", "proof", "seal", "message_hashes")
_PLAYER_FIELDS = {"player", "partner", "dealer", "host", "victim", "holder", "deputy"}
_PLAYERS_FIELDS = {"players", "invited", "seats", "winners"}


def rows(
    session: Session,
    state: State,
    *,
    player: int | None = None,
    cards: Collection[Card] = (),
    numbers: Collection[int] = (),
    nweek: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Each entry that meets all the conditions given, as a dict with the keys in `COLUMNS`."""
    check_entries(numbers, state.entry)
    behind = journal.proofs(session)
    its_nweek = State().nweek
    for entry, seal in journal.sealed(session):
        for event in entry.events:
            if isinstance(event, Began | PositionOpened):
                its_nweek = event.nweek
        if (numbers and entry.number not in numbers) or nweek not in (None, its_nweek):
            continue
        if player and not _concerns(entry, player):
            continue
        if cards and not any(card in cards for each in entry.events for card in each.named_cards()):
            continue
        values = (
            entry.number,
            utc(entry.at),
            _actor(entry, state),
            _in_words(entry.action),
            [_described(event, state) for event in entry.events],
            *behind.get(entry.number, (None, None)),
            seal.hex(),
            " ".join(entry.messages),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def title(row: dict[str, Any]) -> str:
    """The line that stands over an entry's events."""
    behind = f", message {row['message']}: {row['proof']}" if row["message"] else ""
    return f"{row['entry']}  {row['at']}  {row['action']}, by {row['actor']}{behind}"


def in_words(entry: Entry, state: State) -> list[str]:
    """An entry's title, and a line for each of its events. `state` need have only the players."""
    heading = f"{entry.number}  {utc(entry.at)}  {_in_words(entry.action)}"
    events = (f"    {_described(event, state)}" for event in entry.events)
    return [f"{heading}, by {_actor(entry, state)}", *events]


def cards_of_any_time(session: Session, state: State, typed: str) -> tuple[Card, ...]:
    """Read cards by the latest rules that have them, since they may have been retired."""
    events = (event for entry in journal.entries(session) for event in entry.events)
    for ruleset in reversed([event.ruleset for event in events if isinstance(event, Enacted)]):
        with suppress(Refusal):
            return read_cards(typed, state.but(ruleset=ruleset))
    return read_cards(typed, state)


def _actor(entry: Entry, state: State) -> str:
    player = getattr(entry.action, "player", None) if entry.actor == "player" else None
    player = getattr(entry.action, "deputy", player)
    return state.name(player) if player else f"the {entry.actor}"


def _in_words(tagged: Tagged) -> str:
    """The name in a tag: "clock set", of `nweek.clock_set/1`."""
    return tagged.label.partition(".")[2].replace("_", " ")


def _concerns(entry: Entry, player: int) -> bool:
    parts = (entry.action, *entry.events)
    named = (getattr(part, field, None) for part in parts for field in _PLAYER_FIELDS)
    return player in named or player in views.told(entry)


def _described(event: Event, state: State) -> str:
    if line := event.logged(state):
        return line
    fields = msgspec.to_builtins(event, enc_hook=str)
    del fields["is"]
    return f"{_in_words(event)}: {_fields(fields, state)}"


def _fields(fields: dict[Any, Any], state: State) -> str:
    def shown(key: object, value: Any) -> str:
        if key in _PLAYER_FIELDS:
            return state.name(value)
        if key in _PLAYERS_FIELDS and isinstance(value, Sequence):
            return f"({listed(map(state.name, value))})"
        if isinstance(value, dict):
            return f"({_fields(value, state)})"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return ", ".join(
        f"{state.name(key) if isinstance(key, int) else key} {shown(key, value)}"
        for key, value in fields.items()
        if value not in (None, "", (), [], {})
    )
