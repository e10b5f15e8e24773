"""Filling in templates. Each rule has one, with a block for each thing that can be said of it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, select_autoescape

from dealer.config import Config
from dealer.games.attack_poker import moves as attack_poker
from dealer.letters import pieces
from dealer.letters.picture import picture
from dealer.letters.pieces import Passage
from rules.games.attack_poker.events import Tables
from rules.games.pooker.advice import advise
from rules.model.cards import in_order
from rules.model.ranking import Ranking, described
from rules.model.state import State


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (abs(number) != 1)}"


def joined(words: Iterable[str]) -> str:
    *most, last = [*words] or ["nobody"]
    return f"{', '.join(most)} and {last}" if most else last


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


templates = Environment(
    loader=PackageLoader("dealer.letters"),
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
    "drawn": pieces.drawn,
    "line": pieces.line,
    "table": pieces.table,
    "picture": picture,
    "rankings": list(Ranking),
    "advise": advise,
    "described": described,
    "tables": Tables.of,
    "moves": attack_poker.moves,
}


class Writer:
    """Writes for one reader, from one view. With no `me`, the reader is the public."""

    def __init__(self, config: Config, view: State, me: int | None = None) -> None:
        self._names: Mapping[str, Any] = {
            "game": view,
            "me": me,
            "name": view.name,
            "names": lambda players: joined(map(view.name, players)),
            "nomic": config.game.name,
            "address": config.game.address,
            "forum": config.forum and config.forum.address,
            "say": self.say,
        }

    def say(self, label: str, it: object = None) -> str:
        rule, _, block = label.partition(".")
        source = template(f"{rule}.txt")
        context = source.new_context({**self._names, "it": it})
        return "".join(source.blocks[block](context))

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
    loaded.globals = dict(loaded.globals)  # As a ChainMap, they are slow to copy for each letter.
    return loaded
