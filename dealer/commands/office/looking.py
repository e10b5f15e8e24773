"""minister status, hand, log and mail: looking into the game, and seeing to its post."""

import re
from typing import Self

from dealer.commands.office.duty import Duty, Form
from rules.errors import Refusal
from rules.model.state import State


class Status(Duty, frozen=True):
    verbs = ("status",)
    usage = {"minister status": "whether anything needs you"}


class SeeHand(Duty, frozen=True):
    verbs = ("hand",)
    usage = {"minister hand Rob": "eir cards and points"}

    player: int

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("of")
        return cls(form.player())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "hand", state.name(self.player)


class SeeToMail(Duty, frozen=True):
    verbs = ("mail show", "mail retry", "mail dismiss")
    usage = {"minister mail show 42": "or retry, or dismiss; a letter is L7"}

    verb: str
    number: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        if not re.fullmatch(r"l?[0-9]{1,15}", number := form.peek().word):
            raise Refusal("Give the number of a message, such as 42, or of a letter, such as L7.")
        form.at += 1
        return cls(form.verb.split()[1], number.upper())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "mail", self.verb, self.number
