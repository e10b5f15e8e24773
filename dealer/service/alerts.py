"""Writes to the Minister when something needs a human: once for each trouble, however often met."""

from datetime import datetime, timedelta

import msgspec

from dealer.config import Config
from dealer.errors import Damaged
from dealer.language.command import Answer
from dealer.ledger import addresses, journal, memos, outbox
from dealer.ledger.database import Session
from dealer.letters.pieces import quotable
from dealer.oversight import health
from dealer.play.store import GameWriter
from dealer.play.transaction import Transaction
from rules.games.scripts import powers
from rules.model.state import State
from rules.office.deputy import deputy_of

_GRACE = timedelta(minutes=10)  # Providers drop connections daily, and are soon back.
_QUIET = timedelta(days=1)  # A trouble that clears and comes back within this is the same one.
_REMINDER = timedelta(days=7)  # One that has lasted this long is told again, if it has grown.
_MOST_LINES = 5  # of one trouble


class Told(msgspec.Struct):
    """When the Minister last heard of a trouble, and how many cases of it there were."""

    at: datetime
    cases: int


def alert_minister(store: GameWriter, grace: timedelta = _GRACE) -> bool:
    """Queue a letter about the troubles that the Minister has not heard of. True if any.

    A mailbox that is out of reach is no trouble until it has been so for the `grace`.
    """
    now = store.clock()
    outage = _note_outage(store, now)
    with store.looking() as (session, state):
        if not state.dealer:
            return False
        troubles = _troubles(store.config, session, state, now)
        told = msgspec.json.decode(memos.get(session, memos.ALERTS) or "{}", type=dict[str, Told])
        own_address = addresses.of(session, state.dealer)[0]
    if outage < grace:
        del troubles["mailbox"]
    # The key names the Minister, so that a successor is told afresh.
    troubles = {f"{state.dealer} {key}": lines for key, lines in troubles.items() if lines}
    remembered = {
        key: last for key, last in told.items() if key in troubles or abs(now - last.at) < _QUIET
    }
    new = {
        key: lines for key, lines in troubles.items() if _is_news(remembered.get(key), lines, now)
    }
    if not new and remembered == told:
        return False
    remembered |= {key: Told(now, len(lines)) for key, lines in new.items()}
    # The deputy can publish a report, and can tell a Minister whose own address fails.
    for_deputy = (f"{state.dealer} report", f"{state.dealer} {own_address}")
    shared = {key: lines for key, lines in new.items() if key in for_deputy}
    with store.transaction() as transaction:
        memos.put(transaction.session, memos.ALERTS, msgspec.json.encode(remembered).decode())
        for reader, theirs in ((state.dealer, new), (deputy_of(state), shared)):
            if reader and theirs:
                transaction.write(reader, _letter(theirs))
    return bool(new)


def tell_of_damage(store: GameWriter, damage: Damaged) -> None:
    """Queue a letter to the Minister about a damaged record, once. It needs no state."""
    with store.ledger.writing() as session:
        minister = journal.last_appointed(session)
        if minister and memos.get(session, memos.DAMAGE_TOLD) != str(damage):
            memos.put(session, memos.DAMAGE_TOLD, damage)
            stateless = Transaction(store.config, session, journal.Head(), store.clock())
            for address in addresses.of(session, minister)[:1]:  # One who has left may have none.
                stateless.write_to_outsider(address, Answer("minister.damage", str(damage)))


def _note_outage(store: GameWriter, now: datetime) -> timedelta:
    """Note when the mailbox went out of reach, or that it is back. Returns how long it has been."""
    with store.ledger.read_only() as session:
        is_lost = bool(memos.get(session, memos.IMAP_FAULT))
        since = min(memos.moment(session, memos.MAILBOX_LOST) or now, now)
    memos.note(store.ledger, memos.MAILBOX_LOST, since.isoformat() if is_lost else "")
    return now - since


def _troubles(
    config: Config, session: Session, state: State, now: datetime
) -> dict[str, list[str]]:
    """Each kind of trouble, with a line for each present case. A failing address is a kind."""
    troubles = health.stopping_play(session, state, now)
    troubles["report"] = list(health.overdue_report(config, session, state, now))
    troubles["beacon"] = health.overdue_rounds(session, state, now)
    troubles["leaks"] = list(powers.undeclared(state.ruleset))
    for letter in outbox.unsent(session):
        if letter.status in ("failed", "bounced"):
            troubles.setdefault(letter.recipient, []).append(health.letter_fault(letter))
    return troubles


def _is_news(told: Told | None, cases: list[str], now: datetime) -> bool:
    """Whether a trouble is new, or has grown since it was told of long ago."""
    return not told or (len(cases) > told.cases and now >= told.at + _REMINDER)


def _letter(troubles: dict[str, list[str]]) -> Answer:
    texts = (text for cases in troubles.values() for text in cases[:_MOST_LINES])
    return Answer("minister.alert", [" ".join(quotable(health.by_mail(text))) for text in texts])
