"""Filling in templates. Each rule has one, with a block for each thing that can be said of it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    PackageLoader,
    StrictUndefined,
    Template,
    select_autoescape,
)

from dealer.config import Config
from dealer.games.registry import GAMES
from dealer.letters import pieces
from dealer.letters.picture import picture
from dealer.letters.pieces import Passage
from rules.model.cards import in_order
from rules.model.ranking import described
from rules.model.state import State
from rules.model.text import counted as counted  # It was released under this module.
from rules.model.text import series


def joined(words: Iterable[str]) -> str:
    """A list as in a sentence. An empty one is "nobody"."""
    return series([*words] or ["nobody"])


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


class WithGames(ChoiceLoader):
    """Loads templates from one package, and then from those of the games registered by now."""

    def __init__(self, package: str) -> None:
        self._package = package

    @property
    def loaders(self) -> list[BaseLoader]:  # type: ignore[override]
        packages = (self._package, *(game.package for game in GAMES.values()))
        return [PackageLoader(package) for package in packages]


def game_helpers() -> dict[str, object]:
    """The names that the games lend to templates."""
    return {name: helper for game in GAMES.values() for name, helper in game.helpers.items()}


templates = Environment(
    loader=WithGames("dealer.letters"),
    undefined=StrictUndefined,
    autoescape=select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "cards": pieces.cards,
    "in_order": in_order,
    "counted": counted,
    "joined": joined,
    "utc": utc,
}
templates.globals |= {
    "heading": pieces.heading,
    "echo": pieces.echo,
    "item": pieces.item,
    "command": pieces.command,
    "post": pieces.post,
    "drawn": pieces.drawn,
    "line": pieces.line,
    "table": pieces.table,
    "picture": picture,
    "described": described,
    "repeated": pieces.repeated,
}


class Writer:
    """Writes for one reader, from one view. With no `me`, the reader is the public."""

    def __init__(self, config: Config, view: State, me: int | None = None) -> None:
        self.address = config.game.address
        self._names: Mapping[str, Any] = {
            "game": view,
            "me": me,
            "name": view.name,
            "names": lambda players: joined(map(view.name, players)),
            "nomic": config.game.name,
            "address": config.game.address,
            "forum": config.forum and config.forum.address,
            "say": self.say,
            "as_of": lambda earlier: Writer(config, earlier),
            "from_games": self.from_games,
        }

    def say(self, label: str, it: object = None) -> str:
        rule, _, block = label.partition(".")
        source = template(f"{rule}.txt")
        context = source.new_context({**self._names, "it": it})
        return "".join(source.blocks[block](context))

    def from_games(self, block: str, it: object = None) -> list[str]:
        """What each game that has this block says in it."""
        having = (name for name in GAMES if block in template(f"{name}.txt").blocks)
        return [self.say(f"{name}.{block}", it) for name in having]

    def passage(self, label: str, it: object = None) -> Passage:
        return pieces.parse(self.say(label, it))

    def subject(self, label: str, it: object = None) -> str | None:
        rule, _, block = label.partition(".")
        if f"{block}_subject" not in template(f"{rule}.txt").blocks:
            return None
        return " ".join(self.say(f"{label}_subject", it).split())


@cache
def template(name: str) -> Template:
    loaded = templates.get_template(name)
    # A plain dict, since a ChainMap is slow to copy for each letter.
    loaded.globals = {**loaded.globals, **game_helpers(), "hosted": GAMES.values()}
    return loaded
