"""The Minister's commands about eir term: pause, resume, deputy, salt, resign and appoint."""

from typing import Self

from dealer.commands.office.duty import Duty, Form
from dealer.language.command import Answer, CommandContext
from dealer.ledger import holds
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import State
from rules.model.text import one_line
from rules.office import deputy, nweek, term


class Pause(Duty, frozen=True):
    """Pauses or resumes the schedule."""

    verbs = ("pause", "resume", "nweek pause", "nweek resume")
    usage = {"minister pause": "stop the schedule, until: minister resume"}

    paused: bool

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("the schedule", "the clock")
        return cls(form.verb.endswith("pause"))

    def spelled(self, state: State) -> tuple[str, ...]:
        return ("pause" if self.paused else "resume",)

    def deeds(self, context: CommandContext) -> list[Action]:
        if not self.paused and holds.leapt_from(context.session, context.now):
            return []
        return [nweek.SetClock(self.paused)]


class NameDeputy(Duty, frozen=True):
    verbs = ("deputy",)
    usage = {"minister deputy Bob": "name a deputy, until: minister deputy none"}

    player: int | None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take(":", "is")
        if player := form.maybe_player():
            return cls(player)
        return cls(None if form.take("none", "nobody", "off", "end") else form.player())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "deputy", state.name(self.player) if self.player else "none"

    def deeds(self, context: CommandContext) -> list[Action]:
        return [deputy.Name(self.player)]


class EnterSalt(Duty, frozen=True):
    verbs = ("salt",)
    usage = {"minister salt 9f86d081": "enter the salt that deals wait for"}
    code_only = True

    salt: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.whole().lower())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "salt", self.salt

    def deeds(self, context: CommandContext) -> list[Action]:
        return [term.Salt(self.salt)]


class EndTerm(Duty, frozen=True):
    """Ends the Minister's own term, and begins the successor's if one is named."""

    verbs = ("resign", "vacate", "appoint")
    usage = {"minister appoint Bob": "end your term and begin eirs; or just: minister resign"}
    code_only = True

    successor: int | None = None
    salt_from: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        if form.verb != "appoint":
            return cls()
        successor = form.player()
        if not form.take("with salt from", "salt from"):
            return cls(successor)
        return cls(successor, form.whole().partition("from ")[2].strip())

    def spelled(self, state: State) -> tuple[str, ...]:
        if not self.successor:
            return ("resign",)
        salt = self.salt_from and f"with salt from {self.salt_from}"
        return "appoint", state.name(self.successor), salt

    def deeds(self, context: CommandContext) -> list[Action]:
        if self.successor == context.player:
            raise Refusal("You are the Dealer already.")
        if self.successor:
            context.state.check_playing(self.successor)
        if self.salt_from:
            one_line(self.salt_from, "The source of the salt")
        return [term.Vacate()]

    def warning(self, context: CommandContext) -> Answer:
        return Answer("minister.will_end_term", self.successor)
