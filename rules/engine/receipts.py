"""Checking the journal against saved letters, and the parts of deals that were opened."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.engine import seals
from rules.engine.findings import Audit, Finding
from rules.errors import Refusal, suggestion
from rules.model.action import Entry
from rules.model.cards import Card
from rules.office.dealing import Dealt
from rules.office.roster import Listing
from rules.office.term import Rehosted, Restored


class Share(NamedTuple):
    """The cards that one entry dealt to one player."""

    entry: int
    player: int
    cards: frozenset[str]


def opened_shares(audit: Audit) -> list[Share]:
    """The deals that are opened within unopened entries. Adds a fault for any that is false."""
    shares = []
    for link in audit.links:
        if not (parts := link.parts):
            continue
        for nonce, text in parts.opened:
            share = _share(text)
            sealed = len(nonce) == seals.NONCE_BYTES and seals.part(nonce, text) in parts.hashes
            if share and share.entry == link.number and sealed and parts.leaf() == link.leaf:
                shares.append(share)
            else:
                fault = "A part of it was changed after it was sealed."
                audit.faults.append(Finding(link.number, fault))
    return shares


def names(audit: Audit) -> dict[str, int]:
    """Every name in the opened entries, with the last player who had it."""
    listings = (event for _, event in audit.events() if isinstance(event, Listing))
    return {name: it.player for it in listings for name in (*it.now.nicknames, it.now.name)}


def check_letters(audit: Audit, name: str, in_parts: list[Share]) -> tuple[int, int]:
    """Add a fault for each saved letter whose cards were not dealt to the named player.

    Returns how many cards were checked, and how many could not be, as their entries are closed.
    """
    known = names(audit)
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


def lost_to_restores(audit: Audit) -> Iterator[Finding]:
    """Set aside the seals in saved letters that an announced restore has wiped out."""
    sealed = {link.number: link.seal for link in audit.links}
    restores = [
        entry
        for entry in audit.entries
        if any(isinstance(it, Restored) and not isinstance(it, Rehosted) for it in entry.events)
    ]
    surviving = []
    for letter in audit.witnesses:
        later = (it.number for it in restores if not letter.written or letter.written <= it.at)
        restore = min(later, default=None)
        lost = [(n, s) for n, s in letter.seals if restore and n >= restore and sealed.get(n) != s]
        for number, _ in lost:
            text = f"{letter.source} tells of it, but the restore at entry {restore} lost it."
            audit.lost.append(Finding(number, text))
        if kept := [each for each in letter.seals if each not in lost]:
            surviving.append(letter._replace(seals=kept, dealt=frozenset()) if lost else letter)
    audit.witnesses = surviving
    yield from ()


def check_seals(audit: Audit) -> Iterator[Finding]:
    """Check the seals and deals in saved letters against the journal."""
    sealed = {link.number: link.seal for link in audit.links}
    opened = {entry.number: entry for entry in audit.entries}
    for source, quoted, told, _ in audit.witnesses:
        for number, seal in quoted:
            if number not in sealed:
                text = f"{source} bears its seal, but it is not here: history is cut short."
                yield Finding(number, text)
            elif sealed[number] != seal:
                text = f"{source} bears another seal: history was rewritten by this point."
                yield Finding(number, text)
        entries = [opened[number] for number, _ in quoted if number in opened]
        if told and len(entries) == len(quoted) and not _dealt_to_one(told, entries):
            yield Finding(entries[0].number, f"{source} tells of a deal that it did not make.")


def _dealt_to_one(cards: frozenset[str], entries: Sequence[Entry]) -> bool:
    hands: dict[int | None, set[str]] = {}
    for event in (event for entry in entries for event in entry.events):
        if isinstance(event, Dealt):
            hands.setdefault(event.taker, set()).update(event.cards)
    return any(cards <= hand for hand in hands.values())


def _share(text: bytes) -> Share | None:
    try:
        entry, player, cards = json.loads(text)
        return Share(int(entry), int(player), frozenset(map(Card, cards)))
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
