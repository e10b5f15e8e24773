"""Answering the Minister's commands that only ask. The answers hold secrets."""

from collections import deque

from dealer.commands.minister import next_advance
from dealer.commands.office import looking
from dealer.commands.office.duty import Duty
from dealer.commands.office.players import ListPlayers
from dealer.language.command import Answer
from dealer.ledger import addresses, journal
from dealer.ledger.schema import InboxRow, Letter
from dealer.mail.parsing.message import read
from dealer.play.office import health, log, stuck_mail
from dealer.play.office.passing_on import quotable
from dealer.play.transaction import Transaction
from rules.office import deputy

_MOST_ENTRIES = 30


def look_up(transaction: Transaction, duty: Duty) -> Answer | None:
    """The answer to a command that only asks, or None for any other."""
    config, session, state = transaction.config, transaction.session, transaction.state
    match duty:
        case looking.Status():
            journal.check_whole(session)
            warnings = health.all_warnings(config, session, state, transaction.now)
            status = {"due": next_advance(config, state), "deputy": deputy.deputy_of(state)}
            lines = [line for text in warnings for line in quotable(health.by_mail(text))]
            return Answer("minister.status", {**status, "warnings": lines})
        case ListPlayers():
            known = {player: addresses.of(session, player) for player in state.roster}
            return Answer("minister.players", known)
        case looking.SeeHand():
            then = state if duty.at is None else journal.head_at(session, duty.at).state
            facts = {"cards": then.hand(duty.player), "points": then.points.get(duty.player, 0)}
            return Answer("minister.hand", {**facts, "player": duty.player, "at": duty.at})
        case looking.SeeLog():
            return _logged(transaction, duty)
        case looking.SeeToMail(verb="show"):
            return _shown(transaction, stuck_mail.find(session, duty.number))
    return None


def _logged(transaction: Transaction, asked: looking.SeeLog) -> Answer:
    rows = log.rows(
        transaction.session,
        transaction.state,
        player=asked.player,
        cards=asked.cards,
        numbers=() if asked.entry is None else (asked.entry,),
        nweek=asked.nweek,
    )
    latest = deque(rows, _MOST_ENTRIES)
    entries = [quotable("\n".join([log.title(row), *row["events"]])) for row in latest]
    return Answer("minister.log", {"entries": entries, "cut": len(latest) == _MOST_ENTRIES})


def _shown(transaction: Transaction, item: InboxRow | Letter) -> Answer:
    if isinstance(item, Letter):
        about = f"Letter L{item.id}, to {item.recipient}, is {item.status}. {item.error}"
        text = f"{item.subject}\n{item.text}"
    else:
        message = read(item.raw, transaction.config)
        about = f"Message {item.id}, from {message.author}, is {item.status}: {item.outcome}."
        about += f" Proof: {item.proof or 'none'}."
        text = f"{message.subject}\n{message.own_text or message.other_text}"
    return Answer("minister.mail", {"about": " ".join(quotable(about)), "lines": quotable(text)})
