"""The duties of the roster: listing, adding, changing and removing players."""

import re
from collections.abc import Sequence
from typing import Self

from dealer.address import ADDRESS
from dealer.duties.duty import Asks, Duty, Enquiry
from dealer.duties.form import Form
from dealer.language import names
from dealer.language.command import Answer, CommandContext, OpenTransaction
from dealer.ledger import addresses, codes
from rules.engine import game
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import State
from rules.office import dealing, deputy, report, roster

_OPENING_POINTS = re.compile(r"(?:with\s+)?(\d{1,12})\s+points?|points\s+(\d{1,12})", re.IGNORECASE)
_AROUND_ADDRESSES = re.compile(r"mailto:|\b(?:and|to|please)\b|[\s<>()\[\],;:.]", re.IGNORECASE)


def _forms(*verbs: str) -> tuple[str, ...]:
    return tuple(f"{noun} {verb}" for verb in verbs for noun in ("players", "player"))


class ListPlayers(Enquiry, frozen=True):
    """Lists the players, with their addresses."""

    verbs = ("players", *_forms("list"))
    usage = {"minister players": "the roster, with addresses"}

    def look_up(self, context: CommandContext) -> Answer:
        known = {player: addresses.of(context.session, player) for player in context.state.roster}
        return Answer("minister.players", known)


class AddPlayer(Duty, frozen=True):
    """Admits a player, and sends em a welcome."""

    verbs = (*_forms("add", "admit"), "admit", "add player")
    usage = {"minister players add Erin erin@example.org": 'and "with 5 points", if you like'}
    deputy_may = True
    rests_on = ("newcomers",)
    outcome_block = "minister.admitted"

    name: str
    addresses: tuple[str, ...]
    points: int = 0
    nicknames: tuple[str, ...] = ()

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        name, typed, rest = _around_addresses(form.whole())
        points = _OPENING_POINTS.search(rest)
        _check_nothing_left(_OPENING_POINTS.sub("", rest, count=1))
        return cls(name, typed, int(points[1] or points[2]) if points else 0)

    def spell(self, state: State) -> str:
        points = f" with {self.points} points" if self.points else ""
        return f"minister players add {self.name} {' '.join(self.addresses)}{points}"

    def rehearse(self, context: CommandContext) -> None:
        self.check_authority(context)
        self._checked_addresses(context)

    def run(self, context: CommandContext) -> None:
        number = len(context.state.players) + 1
        addresses.put_back(context.session, {number: self._checked_addresses(context)})
        context.transaction.act(roster.Join(self.name, self.nicknames, self.points))
        context.transaction.act(dealing.Welcome(number))

    def _checked_addresses(self, context: CommandContext) -> list[str]:
        """The addresses as they will be stored. Refuses if they or the names cannot be eirs."""
        _, after = context.decide(roster.Join(self.name, self.nicknames, self.points), "minister")
        names.check_unmistakable(context.state, after)
        number = len(after.players)
        return addresses.checked(context.session, context.config, after, number, self.addresses)

    def news_if_by_deputy(self, state: State) -> str:
        return f"admitted {' '.join(self.name.split())}"


class Readdress(Duty, frozen=True):
    """Replaces all of a player's addresses."""

    verbs = _forms("address", "addresses")
    usage = {"minister players address Rob rob@example.net": "all eir addresses from now on"}
    asks = Asks.FIRST
    will_block = "minister.will_readdress"

    player: int
    addresses: tuple[str, ...]

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        player = form.player()
        _, typed, rest = _around_addresses(form.whole())
        _check_nothing_left(rest)
        return cls(player, typed)

    def spell(self, state: State) -> str:
        return f"minister players address {state.name(self.player)} {' '.join(self.addresses)}"

    def rehearse(self, context: CommandContext) -> None:
        self.check_authority(context)
        addresses.checked(
            context.session, context.config, context.state, self.player, self.addresses
        )

    def run(self, context: CommandContext) -> None:
        readdress(context.transaction, self.player, self.addresses)


class EditPlayer(Duty, frozen=True):
    """Changes a player's name, nicknames or activity. What is None stays as it is."""

    verbs = _forms("rename", "nickname", "inactive", "active")
    usage = {
        "minister players rename Rob to Robin": "or: nickname Rob as Robin",
        "minister players inactive Rob": "deals pass em over, until: active Rob",
    }

    player: int
    name: str | None = None
    nicknames: tuple[str, ...] | None = None
    new_nickname: str | None = None
    active: bool | None = None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        change, player = form.verb.split()[1], form.player()
        if change in ("active", "inactive"):
            return cls(player, active=change == "active")
        if not (joint := form.take("to", "as")):
            raise form.expected('"to" and a name')
        name = re.split(rf"\s{joint}\b", form.whole(), maxsplit=1, flags=re.IGNORECASE)[-1]
        name = name.strip(' "“”')
        return cls(player, name) if change == "rename" else cls(player, new_nickname=name)

    def spell(self, state: State) -> str:
        player = state.name(self.player)
        if self.active is not None:
            return f"minister players {'active' if self.active else 'inactive'} {player}"
        if self.name is not None:
            return f"minister players rename {player} to {self.name}"
        return f"minister players nickname {player} to {self.new_nickname}"

    def actions(self, context: CommandContext) -> list[Action]:
        was = context.state.players[self.player]
        nicknames = was.nicknames if self.nicknames is None else self.nicknames
        if self.new_nickname is not None:
            nicknames += (self.new_nickname,)
        name = was.name if self.name is None else self.name
        active = was.active if self.active is None else self.active
        return [roster.Edit(self.player, name, nicknames, active)]


class RemovePlayer(Duty, frozen=True):
    """Takes a player out of the game. A reason becomes a note in the next report."""

    verbs = (*_forms("remove"), "remove player", "remove")
    usage = {"minister players remove Rob": "eir cards go back to the pool"}
    asks = Asks.ALWAYS
    short_form = "minister players remove @PLAYER [because REASON]"
    will_block = "minister.will_remove"
    outcome_block = "minister.removed"

    player: int
    reason: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.player(), form.text())

    def actions(self, context: CommandContext) -> list[Action]:
        return [*self._note(context.state), roster.Leave(self.player)]

    def run(self, context: CommandContext) -> None:
        for note in self._note(context.state):
            context.transaction.act(note)
        take_off_roster(context.transaction, self.player)

    def _note(self, state: State) -> list[Action]:
        words = f"{state.name(self.player)} was removed from the game. The reason: {self.reason}"
        return [report.Note(words)] if self.reason else []


def may_admit(state: State) -> list[int]:
    """The players who may admit another: the Minister, and then any deputy."""
    return [player for player in (state.dealer, deputy.deputy_of(state)) if player]


def readdress(transaction: OpenTransaction, player: int, typed: Sequence[str]) -> None:
    """Replace a player's addresses. Codes that went to a first address now given up are void."""
    session = transaction.session
    before = addresses.of(session, player)
    addresses.assign(session, transaction.config, transaction.state, player, typed)
    if addresses.of(session, player)[0] != before[0]:
        codes.void_all(session, "it was sent to an address that is no longer yours", player)


def take_off_roster(transaction: OpenTransaction, player: int) -> None:
    """Take a player out of every game, and off the roster."""
    for action in list(game.parting(transaction.state, player)):
        transaction.act(action, "daemon")
    transaction.act(roster.Leave(player))


def _around_addresses(words: str) -> tuple[str, tuple[str, ...], str]:
    """What stands before the first address, each address once, and the rest."""
    if not (first := ADDRESS.search(words)):
        raise Refusal("Give a name and then an address, as in: Erin erin@example.org")
    typed = tuple(dict.fromkeys(map(addresses.plain, ADDRESS.findall(words))))
    name = words[: first.start()].removesuffix("mailto:").strip(' "“”<([,:')
    return name, typed, ADDRESS.sub(" ", words[first.start() :])


def _check_nothing_left(rest: str) -> None:
    if _AROUND_ADDRESSES.sub("", rest):
        raise Refusal(f"I did not expect {' '.join(rest.split())[:40]!r} after the address.")
