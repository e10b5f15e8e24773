"""Auditing the ledger, and what an audit has found, in sentences that name no card's face."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from types import SimpleNamespace
from typing import Any, cast

from dealer.language.command import Command, CommandContext, OpenTransaction, Order
from dealer.ledger import inbox, journal, memos
from dealer.ledger.database import Session
from rules.engine import audit as checks
from rules.engine import codec, game
from rules.engine.audit import Audit, Finding, SavedLetter, Share
from rules.errors import Refusal, suggestion
from rules.model.action import Action, Actor, BringRound, Entry
from rules.model.beacon import QUICKNET_KEY
from rules.model.state import State
from rules.model.text import counted
from rules.office import agenda, kept_moves
from rules.office.dealing import Dealt
from rules.office.roster import Listing
from rules.office.term import Appointed, Rehosted, Restored, Salted

Loader = Callable[[str], list[Command]]


def audit(
    session: Session, load: Loader, saved: Sequence[SavedLetter] = ()
) -> tuple[Audit, list[str]]:
    """Check the whole ledger, against any saved letters. Returns the result, and that in words."""
    # SQLite lets any column hold any type.
    vault = {k: v for k, v in journal.all_secrets(session).items() if isinstance(v, bytes)}
    result = checks.audit(journal.links(session), vault, saved)
    result.faults += passed_over(result, load)
    taken_over_at = int(memos.get(session, memos.TAKEN_OVER) or 0)
    result.faults += _changed_messages(session, result.entries, taken_over_at)
    result.faults += _losses(result, journal.highest_number(session))
    lines = []
    if taken_over_at:
        lines.append(f"The messages behind entries 1-{taken_over_at} stayed with an earlier host.")
    if result.undecided:
        lines.append(f"Not decided again, since they rest on a fault: {ranges(result.undecided)}.")
    return result, [*lines, *verdict(result)]


def _losses(result: Audit, highest: int) -> Iterator[Finding]:
    """A fault for each thing that a disclosure may leave out, but that this ledger has lost."""
    if result.links and highest > (last := result.links[-1].number):
        yield Finding(last + 1, f"It is missing: the journal once ran to {highest}.")
    for number, commitment in result.commitments():
        if commitment not in result.secrets:
            yield Finding(number, "The secret that it committed to is missing.")


def _changed_messages(session: Session, entries: list[Entry], moved: int) -> Iterator[Finding]:
    """A fault for each message that is changed, swapped or lost since the game `moved` here."""
    hashes = inbox.hashes(session)
    kept = set(hashes.values())
    filed = {
        entry: hashes.get(mail)
        for mail, numbers in journal.entries_by_mail(session).items()
        for entry in numbers
    }
    for entry in entries:
        if not entry.messages or (entry.number <= moved and entry.number not in filed):
            continue
        if filed.get(entry.number) != entry.messages[0] or not kept.issuperset(entry.messages):
            yield Finding(entry.number, "The message that it sealed has been changed or lost.")


def passed_over(audit: Audit, load: Loader) -> Iterator[Finding]:
    """A fault for each job and kept move that the host has passed over.

    The rules cannot check a kept move, since they never read its command. `load` does.
    """
    entries, state = audit.whole, State()
    if audit.faults or not any(agenda.TakenUp() in entry.events for entry in entries):
        return
    for entry, following in zip(entries, [*entries[1:], None], strict=True):
        job = agenda.ready(state)
        # The Minister's own order may be refused for its words, and is eirs to withdraw.
        if isinstance(entry.action, agenda.Drop) and job and job.actor != "minister":
            with suppress(Exception):  # It was refused, or rests on a secret that is not disclosed.
                _Replay(audit, state, entry).decide(codec.decode_action(job.action), job.actor)
                yield Finding(entry.number, "It drops a job that the rules would have carried out.")
        state = game.fold(state, entry)
        is_withheld = following is None and entry.number < len(audit.links)
        for move in () if is_withheld else kept_moves.called(entry.events):
            replays = (_Replay(audit, state, entry, following, forum) for forum in (True, False))
            if not any(replay.is_honest(move, load) for replay in replays):
                yield Finding(entry.number, "The kept move that it calls is not made next.")


@dataclass
class _Replay:
    """Stands in for the transaction in which an entry was made. It has no ledger."""

    audit: Audit
    state: State
    entry: Entry
    following: Entry | None = None
    has_forum: bool = True  # The journal does not say.

    def __post_init__(self) -> None:
        self.now, self.session = self.entry.at, None
        self.config = SimpleNamespace(forum=self.has_forum)
        self.secret = self.audit.secrets.__getitem__

    def commit_to_secret(self) -> Any:
        return getattr(self.following and self.following.action, "commitment", "")

    def decide(self, action: Action, actor: Actor) -> tuple[Entry, State]:
        def past(first: int) -> list[Entry]:
            return self.audit.entries[first - 1 : self.state.entry]

        at, secret = self.now, self.secret
        return game.decide(self.state, action, at=at, actor=actor, past=past, secret=secret)

    def is_honest(self, move: kept_moves.KeptMove, load: Loader) -> bool:
        """Whether the next entry makes the move, or else the move could not be shown to be due."""
        channel: Any = "public" if move.posted else "private"
        context = CommandContext(cast(OpenTransaction, self), move.player, channel)
        with suppress(Exception):  # It was refused, or rests on what the auditor has not got.
            order = cast(Order, load(move.command)[0]).in_full(context)
            if not order.instead(context):
                due, _ = self.decide(order.actions(context)[0], order.actor)
                made = self.following
                is_made = made and (made.action == due.action or made.events == due.events)
                return bool(is_made or not due.events)
        return True


def names_in(audit: Audit) -> dict[str, int]:
    """Every name in the opened entries, with the last player who had it."""
    listings = (event for _, event in audit.events() if isinstance(event, Listing))
    return {name: it.player for it in listings for name in (*it.now.nicknames, it.now.name)}


def check_letters(audit: Audit, name: str, in_parts: list[Share]) -> tuple[int, int]:
    """Add a fault for each saved letter whose cards were not dealt to the named player.

    Returns how many cards were checked, and how many could not be, as their entries are closed.
    """
    known = names_in(audit)
    player = {each.casefold(): number for each, number in known.items()}.get(name.casefold())
    if not player:
        raise Refusal(f"No opened entry names a player {name!r}.{suggestion(name, known)}")
    dealt: dict[int, set[str]] = {entry.number: set() for entry in audit.entries}
    for number, event in audit.events():
        if isinstance(event, Dealt) and event.taker == player:
            dealt[number].update(event.cards)
    for share in in_parts:
        if share.player == player:
            dealt.setdefault(share.entry, set()).update(share.cards)
    checked: set[tuple[int, str]] = set()
    closed: set[tuple[int, str]] = set()
    for letter in (letter for letter in audit.witnesses if letter.dealt):
        numbers = [number for number, _ in letter.seals]
        missing = letter.dealt.difference(*(dealt.get(number, ()) for number in numbers))
        checked.update((numbers[0], card) for card in letter.dealt - missing)
        if not dealt.keys() >= set(numbers):
            closed.update((numbers[0], card) for card in missing)
        elif missing:
            text = f"{letter.source} tells of a card that it did not deal to {name}."
            audit.faults.append(Finding(numbers[0], text))
    return len(checked), len(closed)


def drawn_again(result: Audit) -> int:
    """How many dealt cards were found to follow from their secret."""
    undecided = set(result.undecided)
    events = (event for number, event in result.events() if number not in undecided)
    return sum(len(event.cards) for event in events if isinstance(event, Dealt))


def verdict(result: Audit, doubt: str | None = None) -> Iterator[str]:
    """The remarks, the faults and the conclusion. `doubt` is what could not be checked."""
    yield from _remarks(result)
    for entry, text in sorted(result.lost):
        yield f"Lost entry {entry}: {text}"
    if result.lost and not doubt:
        doubt = "the saved mail tells of entries that a restore lost"
    for fault in sorted(result.faults, key=lambda fault: fault.entry):
        yield f"Entry {fault.entry}: {fault.text}"
    if result.faults:
        yield f"FAILED, with {counted(len(result.faults), 'fault')}."
        return
    decided, dealt = len(result.entries) - len(set(result.undecided)), drawn_again(result)
    last = result.links[-1]
    yield f"The chain is sound up to entry {last.number}, seal {last.seal.hex()}"
    yield f"Entries decided again by the rules: {decided}. Dealt cards drawn again: {dealt}."
    if seen := [number for witness in result.witnesses for number, _ in witness.seals]:
        seals = counted(len(set(seen)), "seal")
        yield f"The saved mail agrees on {seals}, and vouches for all up to entry {max(seen)}."
    else:
        yield "No saved mail was checked, so a history that was rewritten and resealed would pass."
    yield f"No faults were found, but {doubt}." if doubt else "No faults."


def _remarks(result: Audit) -> Iterator[str]:
    """Sentences about what the audit cannot judge, and its reader must."""
    actions = (entry.action for entry in result.entries)
    signatures = Counter(it.public_key for it in actions if isinstance(it, BringRound))
    for key, count in signatures.items():
        whose = {QUICKNET_KEY: "drand's quicknet"}.get(key, f"a key that is not quicknet's, {key}")
        yield f"Checked {counted(count, 'signature')} of the beacon, under {whose}."
    if result.on_trust:
        yield (
            "These entries judge an amendment, or end a rule's run, as only an earlier release "
            f"would. Check that they are that old: {ranges(result.on_trust)}."
        )
    source = None
    for number, event in result.events():
        match event:
            case Appointed():
                source = event.salt_from
            case Salted():
                named = f"its source, {source}" if source else "its source"
                yield f"Compare the salt of entry {number} with {named}: {event.salt}"
            case Rehosted():
                yield f"The game moved to a new host at entry {number}."
            case Restored():
                yield f"A backup was restored at entry {number}. Check that the forum was told so."


def ranges(numbers: Iterable[int]) -> str:
    """Numbers in order, as in "1-7, 9"."""
    runs = groupby(enumerate(numbers), lambda placed: placed[1] - placed[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{s[0]}-{s[-1]}" if s[1:] else str(s[0]) for s in spans) or "none"
