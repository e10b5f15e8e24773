"""What an audit is given, and what it has found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from rules.engine.seals import Link
from rules.model.action import Entry
from rules.model.state import Event


class Finding(NamedTuple):
    """A fault, and the entry in which it was found."""

    entry: int
    text: str


class SavedLetter(NamedTuple):
    """What a saved letter says: the seals of some entries, and any cards that they dealt."""

    source: str
    seals: Sequence[tuple[int, bytes]]
    dealt: frozenset[str] = frozenset()
    written: datetime | None = None


@dataclass
class Audit:
    """What is being audited, and what has been found so far."""

    links: Sequence[Link]
    secrets: Mapping[str, bytes]  # by commitment
    witnesses: Sequence[SavedLetter] = ()
    entries: list[Entry] = field(default_factory=list)  # those that are opened
    faults: list[Finding] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)  # opened, but resting on what is not
    lost: list[Finding] = field(default_factory=list)  # letters about what a restore took away

    @property
    def whole(self) -> list[Entry]:
        """The entries from the first up to the first gap."""
        gaps = (at for at, entry in enumerate(self.entries) if entry.number != at + 1)
        return self.entries[: next(gaps, None)]

    def events(self) -> Iterator[tuple[int, Event]]:
        """Every opened event, with the number of its entry."""
        return ((entry.number, event) for entry in self.entries for event in entry.events)

    def commitments(self) -> Iterator[tuple[int, str]]:
        """Every commitment, with the number of the first entry that names it."""
        named = {""}
        for number, event in self.events():
            if (commitment := getattr(event, "commitment", "")) not in named:
                named.add(commitment)
                yield number, commitment
