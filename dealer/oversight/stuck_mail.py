"""Finding messages and letters by their numbers, as in 42, L7 or 42-57, to retry or dismiss."""

import re
from collections.abc import Sequence

from dealer.ledger import addresses, inbox, journal, outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import InboxRow, Letter
from dealer.mail.parsing.headers import Headers
from rules.errors import Refusal
from rules.model.state import State
from rules.model.text import utc

NUMBERS = re.compile(r"all|letters|(l?)([0-9]{1,15})(?:[-–]l?([0-9]{1,15}))?", re.IGNORECASE)


def find(session: Session, number: str) -> InboxRow | Letter:
    """The message or letter with this number."""
    named = re.fullmatch(r"([Ll]?)([0-9]{1,15})", number)
    if named and (found := (outbox.find if named[1] else inbox.find)(session, int(named[2]))):
        return found
    raise Refusal(f"There is no message or letter {number!r}. `dealer mail list` shows them.")


def chosen(session: Session, typed: str) -> Sequence[InboxRow | Letter]:
    """What a number names, or what is stuck in a range.

    "all" is every set-aside message, and "letters" every letter that is queued or has failed.
    """
    if typed == "letters":
        return [each for each in outbox.unsent(session) if each.status in ("queued", "failed")]
    named = NUMBERS.fullmatch(typed)
    if not named or (named[2] and not named[3]):
        return [find(session, typed)]
    stuck: Sequence[InboxRow | Letter]
    stuck = outbox.unsent(session) if named[1] else inbox.set_aside(session)
    if named[2]:
        stuck = [each for each in stuck if int(named[2]) <= each.id <= int(named[3])]
    if not stuck:
        raise Refusal(f"Nothing is stuck among {typed}. `dealer mail list` shows what is.")
    return stuck


def listing(
    session: Session, state: State, player: int | None, most: int | None
) -> dict[str, list[dict[str, object]]]:
    """The latest messages and all that are set aside, and the letters that have not gone."""
    entries = journal.entries_by_mail(session)
    aside = [
        each
        for each in inbox.set_aside(session)
        if not player or sender(session, state, each) == state.name(player)
    ]
    by_number = {each.id: each for each in (*inbox.latest(session, most, player), *aside)}
    messages: list[dict[str, object]] = [
        {
            "number": number,
            "arrived": utc(each.arrived),
            "from": sender(session, state, each),
            "proof": each.proof,
            "status": each.status,
            "outcome": each.outcome,
            "entries": " ".join(map(str, entries.get(number, ()))),
        }
        for number, each in sorted(by_number.items())
    ]
    letters: list[dict[str, object]] = [
        {
            "number": f"L{each.id}",
            "due": utc(each.due),
            "to": each.recipient,
            "status": each.status,
            "error": each.error,
        }
        for each in outbox.unsent(session)
        if player in (None, each.player)
    ]
    return {"messages": messages, "letters": letters}


def sender(session: Session, state: State, mail: InboxRow) -> str:
    """The player or address that a message says it is from, even if it has not been read."""
    if mail.player:
        return state.name(mail.player)
    address = mail.author or Headers.of(inbox.get(session, mail.id).raw).sender
    player = addresses.owner(session, state, address)
    return state.name(player) if player else address
