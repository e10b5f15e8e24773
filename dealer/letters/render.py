"""Filling in the letters' templates.

Each event and answer has a label, such as `dealing.dealt`. It is worded by the block `dealt` of
`dealing.txt`, and the block `dealt_subject`, if there is one, says what it comes to for the
letter's subject. An event's `dealt_line` is its line in the report, and `dealt_logged` in the log.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import jinja2
from jinja2.runtime import Context

from dealer.config import Config
from dealer.games.registry import GAMES, chapters, general_rules
from dealer.language.command import Answer
from dealer.letters import pieces
from dealer.letters.picture import picture
from dealer.letters.pieces import Part, Passage, quotable
from rules.model.cards import Card, in_order
from rules.model.ranking import described
from rules.model.ruleset import Ruleset
from rules.model.state import Event, State
from rules.model.text import counted, series, utc

# Examples are written with Red and Blue cards, and shown with cards that are played now.
_EXAMPLE_CARD = re.compile(r"\b(?:Red|Blue) (?:10|[2-9JQKA])[SHDC]\b")


def joined(words: Iterable[str], last: str = "and") -> str:
    """Words as a list in a sentence: "A, B and C". An empty list is "nobody"."""
    return series([*words] or ["nobody"], last)


def stopped(words: str) -> str:
    """Words with a full stop after them, unless they end a sentence already."""
    return words if words.rstrip('"').endswith((".", "!", "?")) else f"{words}."


def plainly(value: object) -> str:
    """Any value in words."""
    if isinstance(value, tuple):
        return ", ".join(map(plainly, value)) or "none"
    return utc(value) if isinstance(value, datetime) else str(value)


def fitted(example: str, ruleset: Ruleset) -> str:
    """The example, with each card changed for the likest that its game allows and is dealt."""
    words, free = set(example.split()), list(ruleset.deck.cards)
    games = (it for it in GAMES.values() if any(words & {*kind.openers} for kind in it.commands))
    sections = [*(ruleset.get(game.rules.name) for game in games), ruleset.dealing]
    packs = [getattr(section, "backs", ()) for section in sections]

    def stand_in(found: re.Match[str]) -> str:
        was = Card(found[0])

        def likeness(card: Card) -> list[bool]:
            alike = [card.rank == was.rank, card.suit == was.suit, card.back == was.back]
            return [*(card.back in backs for backs in packs), *alike]

        return free.pop(free.index(max(free, key=likeness))) if free else was

    return _EXAMPLE_CARD.sub(stand_in, example)


class WithGames(jinja2.ChoiceLoader):
    """Loads templates from one package, and then from those of the games registered by now."""

    def __init__(self, package: str) -> None:
        self._package = package

    @property
    def loaders(self) -> list[jinja2.BaseLoader]:  # type: ignore[override]
        packages = (self._package, *(game.package for game in GAMES.values()))
        return [jinja2.PackageLoader(package) for package in packages]


def game_helpers() -> dict[str, object]:
    """The functions that games provide for templates, by name."""
    return {name: helper for game in GAMES.values() for name, helper in game.helpers.items()}


templates = jinja2.Environment(
    loader=WithGames("dealer.letters"),
    undefined=jinja2.StrictUndefined,
    autoescape=jinja2.select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "cards": pieces.cards,
    "clause": pieces.clause,
    "fitted": fitted,
    "in_order": in_order,
    "counted": counted,
    "joined": joined,
    "plainly": plainly,
    "quotable": quotable,
    "stopped": stopped,
    "utc": utc,
}
templates.globals |= {
    "heading": pieces.heading,
    "echo": pieces.echo,
    "item": pieces.item,
    "command": pieces.command,
    "post": pieces.post,
    "drawn": pieces.drawn,
    "pictured": pieces.pictured,
    "line": pieces.line,
    "table": pieces.table,
    "picture": picture,
    "described": described,
    "repeated": pieces.repeated,
    "chapters": chapters,
    "general_rules": general_rules,
}


class Change(NamedTuple):
    """What one entry came to for a reader: the events that e may hear of, and eir net result."""

    events: Sequence[Event] = ()
    got: Sequence[Card] = ()
    lost: Sequence[Card] = ()
    points: int = 0

    @classmethod
    def between(cls, before: State, after: State, player: int, events: list[Event]) -> "Change":
        got = before.not_held(player, after.hand(player))
        lost = after.not_held(player, before.hand(player))
        return cls(events, got, lost, after.points.get(player, 0) - before.points.get(player, 0))


class Writer:
    """Words events and answers for one reader, from a view of the game that e may see.

    A template has that view as `game`, the reader's number as `me` (None for the public), the
    event or answer as `it`, and an event's whole entry as `change`.
    """

    def __init__(
        self, config: Config, view: State, me: int | None = None, change: Change | None = None
    ) -> None:
        self.address = config.game.address
        self._names: Mapping[str, Any] = {
            "game": view,
            "me": me,
            "change": change or Change(),
            "name": view.name,
            "names": lambda players: joined(map(view.name, players)),
            "nomic": config.game.name,
            "address": config.game.address,
            "forum": config.forum and config.forum.address,
            "say": self.say,
            "as_of": lambda earlier: Writer(config, earlier),
            "to": lambda reader: Writer(config, view, reader, change),
            "has_block": has_block,
            "say_if_any": self.say_if_any,
            "from_games": self.from_games,
        }

    def say(self, label: str, it: object = None) -> str:
        """The output of the block that a label names, with its pieces still marked up."""
        rule, _, block = label.partition(".")
        source = template(f"{rule}.txt")
        # Blocks reach each other by `say`, so none needs the table of them, which is slow to make.
        names = {**source.globals, **self._names, "it": it}
        context = Context(templates, names, source.name, blocks={})
        return "".join(source.blocks[block](context))

    def say_if_any(self, label: str, it: object = None) -> str:
        """The same, or nothing if there is no such block."""
        return self.say(label, it) if has_block(label) else ""

    def from_games(self, block: str, it: object = None) -> list[str]:
        """The output of this block in each game whose template has it."""
        labels = (f"{name}.{block}" for name in GAMES)
        return [self.say(label, it) for label in labels if has_block(label)]

    def passage(self, label: str, it: object = None) -> Passage:
        """The output of the block that a label names, split into pieces."""
        return pieces.parse(self.say(label, it))

    def subject(self, label: str, it: object = None) -> str:
        """What an event or an answer comes to, for its letter's subject. It may be nothing."""
        return " ".join(self.say_if_any(f"{label}_subject", it).split())

    def part(self, answer: Answer) -> Part:
        """What a letter says of an event or an answer. Its title will do for a subject."""
        passage = self.passage(answer.label, answer.it)
        title = passage[0][0].plain if passage and passage[0][0].kind == "heading" else ""
        subject = self.subject(answer.label, answer.it) or title
        return Part(answer.label, passage, subject, answer.occasion)


def has_block(label: str) -> bool:
    """Whether a template has the block that a label names."""
    rule, _, block = label.partition(".")
    return block in template(f"{rule}.txt").blocks


@cache
def template(name: str) -> jinja2.Template:
    """The template of this file name, with the games' helpers in reach."""
    loaded = templates.get_template(name)
    # A plain dict, since a ChainMap is slow to copy for each letter.
    loaded.globals = {**loaded.globals, **game_helpers(), "hosted": GAMES.values()}
    return loaded
