"""The Minister's commands that look into the game and its mail: status, log, hand and mail."""

import re
from typing import Self

from dealer.commands.office.duty import Duty, Form
from dealer.language.cursor import with_backs
from rules.errors import Refusal
from rules.model.cards import Card, listed
from rules.model.state import State


class Status(Duty, frozen=True):
    """Asks what needs the Minister."""

    verbs = ("status",)
    usage = {"minister status": "whether anything needs you"}

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("?")
        return cls()


class SeeLog(Duty, frozen=True):
    """Asks for the latest entries that concern a player, a card or an nweek, or for one entry."""

    verbs = ("log",)
    usage = {"minister log Rob": "the latest entries; or: log 41, log nweek 3, log Red AS"}

    player: int | None = None
    entry: int | None = None
    nweek: int | None = None
    cards: tuple[Card, ...] = ()

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        player = form.maybe_player()
        cards = with_backs(form.maybe_cards())
        nweek = form.entry() if form.take("nweek") else None
        return cls(player, None if form.is_done() else form.entry(), nweek, cards)

    def spelled(self, state: State) -> tuple[str, ...]:
        return (
            "log",
            state.name(self.player) if self.player else "",
            listed(self.cards),
            "" if self.nweek is None else f"nweek {self.nweek}",
            "" if self.entry is None else f"entry {self.entry}",
        )


class SeeHand(Duty, frozen=True):
    """Asks for a player's cards and points."""

    verbs = ("hand",)
    usage = {"minister hand Rob at 41": "eir cards and points, then or now"}

    player: int
    at: int | None = None  # an entry

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("of")
        return cls(form.player(), form.entry() if form.take("at") else None)

    def spelled(self, state: State) -> tuple[str, ...]:
        return "hand", state.name(self.player), "" if self.at is None else f"at {self.at}"


class SeeToMail(Duty, frozen=True):
    """Shows, retries or dismisses a message or a letter."""

    verbs = ("mail show", "mail retry", "mail dismiss")
    usage = {
        "minister mail show 42": "or retry or dismiss, which also take 42-57 or all; a letter is L7"
    }

    verb: str
    number: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        number = "".join(form.whole().lower().split())
        if not re.fullmatch(r"all|l?[0-9]{1,15}([-–]l?[0-9]{1,15})?", number):
            raise Refusal("Give the number of a message, such as 42, or of a letter, such as L7.")
        return cls(form.verb.split()[1], number.upper())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "mail", self.verb, self.number
