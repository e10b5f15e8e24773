"""An action is a request, an event is a fact, and an entry is one action with its events.

Actions and events are stored under their tags, `rule.name/version`. A tag's fields and meaning
are fixed for good: to change either, add a class with the next version and keep the old one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal

from rules.state import State, Value

Actor = Literal["player", "minister", "daemon"]


class Tagged(Value, frozen=True, tag_field="is"):
    # True of what can be decided or applied knowing nothing but other such entries.
    self_contained: ClassVar[bool] = False

    @property
    def label(self) -> str:
        """The tag without its version."""
        return str(self.__struct_config__.tag).partition("/")[0]


class Event(Tagged, frozen=True):
    """A fact. Unless it says otherwise, nobody is told of it."""

    public: ClassVar[bool] = False  # anyone may know all of it
    announced: ClassVar[bool] = False  # the forum hears at once
    heading: ClassVar[str | None] = None  # where the report lists it

    def apply(self, state: State) -> State:
        """Never decides or refuses, so that no amendment can change the past."""
        return state

    def told(self) -> Iterable[int | None]:
        """The players who hear of it in private."""
        return ()

    def occasion(self) -> str | None:
        """Names the turn, if those told are now asked to move."""
        return None

    def unseals(self) -> Iterable[str]:
        """The commitments whose secrets may be disclosed from now on."""
        return ()


class Action(Tagged, frozen=True):
    def decide(self, decision: "Decision") -> None:
        """Record what follows, or raise a Refusal."""
        raise NotImplementedError


class Move(Action, frozen=True):
    """An action of a player's own."""

    what: ClassVar[str]  # how the report names it, when the Minister enters it for em
    player: int


class Entry(Value, frozen=True):
    number: int
    at: datetime
    actor: Actor
    note: str  # the Minister's reason for entering a player's move
    action: Action
    events: tuple[Event, ...]


Past = Callable[[int], Iterable[Entry]]
"""The journal's entries from this number on."""

Vault = Callable[[str], bytes]
"""The secret behind a commitment."""


@dataclass
class Decision:
    """An entry being decided. If the action is refused, all of it is thrown away."""

    state: State
    past: Past
    secret: Vault
    events: list[Event] = field(default_factory=list)

    def record(self, event: Event) -> None:
        before = self.state
        self.events.append(event)
        self.state = event.apply(before)
        for part in self.state.parts.values():
            for consequence in part.follow(event, before):
                self.record(consequence)
