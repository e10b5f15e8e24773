"""The Minister's commands that list, add, change and remove players."""

import re
from typing import Self

from dealer.address import ADDRESS, plain_address
from dealer.commands.office.duty import Duty, Form
from dealer.language.command import Answer, CommandContext
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import State
from rules.office import roster

_OPENING_POINTS = re.compile(r"(?:with\s+)?(\d{1,12})\s+points?|points\s+(\d{1,12})", re.IGNORECASE)
_AROUND_ADDRESSES = re.compile(r"mailto:|\b(?:and|to|please)\b|[\s<>()\[\],;:.]", re.IGNORECASE)


def _forms(*verbs: str) -> tuple[str, ...]:
    return tuple(f"{noun} {verb}" for verb in verbs for noun in ("players", "player"))


class ListPlayers(Duty, frozen=True):
    verbs = ("players", *_forms("list"))
    usage = {"minister players": "the roster, with addresses"}


class AddPlayer(Duty, frozen=True):
    verbs = (*_forms("add", "admit"), "admit", "add player")
    usage = {"minister players add Erin erin@example.org": 'and "with 5 points", if you like'}
    deputy_may = True
    rests_on = ("newcomers",)

    name: str
    addresses: tuple[str, ...]
    points: int = 0

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        name, addresses, rest = _around_addresses(form.whole())
        points = _OPENING_POINTS.search(rest)
        _check_nothing_left(_OPENING_POINTS.sub("", rest, count=1))
        return cls(name, addresses, int(points[1] or points[2]) if points else 0)

    def spelled(self, state: State) -> tuple[str, ...]:
        points = f"with {self.points} points" if self.points else ""
        return "players add", self.name, *self.addresses, points

    def deeds(self, context: CommandContext) -> list[Action]:
        return [roster.Join(self.name, (), self.points)]


class Readdress(Duty, frozen=True):
    """Replaces all of a player's addresses."""

    verbs = _forms("address", "addresses")
    usage = {"minister players address Rob rob@example.net": "all eir addresses from now on"}
    code_only = True

    player: int
    addresses: tuple[str, ...]

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        player = form.player()
        _, addresses, rest = _around_addresses(form.whole())
        _check_nothing_left(rest)
        return cls(player, addresses)

    def spelled(self, state: State) -> tuple[str, ...]:
        return "players address", state.name(self.player), *self.addresses

    def warning(self, context: CommandContext) -> Answer:
        return Answer("minister.will_readdress", self)


class EditPlayer(Duty, frozen=True):
    """Changes a player's name, adds a nickname, or makes em active or inactive."""

    verbs = _forms("rename", "nickname", "inactive", "active")
    usage = {
        "minister players rename Rob to Robin": "or: nickname Rob as Robin",
        "minister players inactive Rob": "deals pass em over, until: active Rob",
    }

    change: str  # its verb
    player: int
    name: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        change, player = form.verb.split()[1], form.player()
        if change in ("active", "inactive"):
            return cls(change, player)
        if not (joint := form.take("to", "as")):
            raise form.expected('"to" and a name')
        name = re.split(rf"\s{joint}\b", form.whole(), maxsplit=1, flags=re.IGNORECASE)[-1]
        return cls(change, player, name.strip(' "“”'))

    def spelled(self, state: State) -> tuple[str, ...]:
        return "players", self.change, state.name(self.player), self.name and f"to {self.name}"

    def deeds(self, context: CommandContext) -> list[Action]:
        was = context.state.players[self.player]
        edit = roster.Edit(self.player, was.name, was.nicknames, was.active)
        if self.change == "rename":
            return [edit.but(name=self.name)]
        if self.change == "nickname":
            return [edit.but(nicknames=(*was.nicknames, self.name))]
        return [edit.but(active=self.change == "active")]


class RemovePlayer(Duty, frozen=True):
    verbs = (*_forms("remove"), "remove player", "remove")
    usage = {"minister players remove Rob": "eir cards go back to the pool"}
    code_only = True

    player: int

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.player())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "players remove", state.name(self.player)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [roster.Leave(self.player)]

    def warning(self, context: CommandContext) -> Answer:
        return Answer("minister.will_remove", self.player)


def _around_addresses(words: str) -> tuple[str, tuple[str, ...], str]:
    """What stands before the first address, each address once, and the rest."""
    if not (first := ADDRESS.search(words)):
        raise Refusal("Give a name and then an address, as in: Erin erin@example.org")
    try:
        addresses = tuple(dict.fromkeys(map(plain_address, ADDRESS.findall(words))))
    except ValueError as error:
        raise Refusal(f"{error}.") from None
    name = words[: first.start()].removesuffix("mailto:").strip(' "“”<([,:')
    return name, addresses, ADDRESS.sub(" ", words[first.start() :])


def _check_nothing_left(rest: str) -> None:
    if _AROUND_ADDRESSES.sub("", rest):
        raise Refusal(f"I did not expect {' '.join(rest.split())[:40]!r} after the address.")
