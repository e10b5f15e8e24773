"""The duties of a term of office: beginning and ending it, its salt, and its deputy."""

from typing import Self

from dealer.duties.duty import Asks, Duty
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from rules.model.action import Action
from rules.model.state import Event, State
from rules.model.text import one_line
from rules.office import deputy, roster, term, waiting


class NameDeputy(Duty, frozen=True):
    """Names a deputy or, with no player, dismisses em."""

    verbs = ("deputy",)
    usage = {"minister deputy Bob": "name a deputy, until: minister deputy none"}
    short_form = "minister deputy @PLAYER|none"
    outcome_block = "minister.deputy"

    player: int | None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take(":", "is")
        if player := form.maybe_player():
            return cls(player)
        return cls(None if form.take("none", "nobody", "off", "end") else form.player())

    def actions(self, context: CommandContext) -> list[Action]:
        return [deputy.Name(self.player)]


class EnterSalt(Duty, frozen=True):
    """Enters the term's salt, and makes the deals that waited for it."""

    verbs = ("salt",)
    usage = {"minister salt 9f86d081": "enter the salt that deals wait for"}
    asks = Asks.FIRST
    short_form = "minister salt [SALT]"
    will_block = "minister.will_salt"

    salt: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.whole().lower())

    def actions(self, context: CommandContext) -> list[Action]:
        return [term.Salt(self.salt)]


class Resign(Duty, frozen=True):
    """Ends the term, and leaves the office vacant."""

    verbs = ("resign", "vacate")
    usage = {"minister resign": "end your term, with no successor"}
    asks = Asks.ALWAYS
    will_block = "minister.will_end_term"
    outcome_block = "minister.vacant"

    def actions(self, context: CommandContext) -> list[Action]:
        return [term.Vacate()]


class Appoint(Duty, frozen=True):
    """Ends any running term, and begins the successor's."""

    verbs = ("appoint",)
    usage = {"minister appoint Bob": "end your term and begin eirs"}
    asks = Asks.ALWAYS
    short_form = "minister appoint @SUCCESSOR [with salt from SALT_FROM]"
    will_block = "minister.will_end_term"

    successor: int
    salt_from: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        successor = form.player()
        if not form.take("with salt from", "salt from"):
            return cls(successor)
        return cls(successor, form.whole().partition("from ")[2].strip())

    def instead(self, context: CommandContext) -> Answer | None:
        is_so = context.state.dealer == self.successor
        return Answer("minister.dealer_already") if is_so else None

    def asking(self, context: CommandContext) -> Asks:
        takes_cards = context.state.term or context.state.hand(self.successor)
        return self.asks if takes_cards else Asks.NEVER

    def actions(self, context: CommandContext) -> list[Action]:
        context.state.check_playing(self.successor)
        if self.salt_from:
            one_line(self.salt_from, "The source of the salt")
        return [term.Vacate()] if context.state.term else []

    def run(self, context: CommandContext) -> None:
        super().run(context)
        appointment = term.Appoint(self.successor, context.commit(), self.salt_from or None)
        context.transaction.act(appointment)
        context.transaction.write(self.successor, Answer("ministry.in_office"))

    def outcome(self, context: CommandContext, after: State) -> Answer:
        return Answer("minister.appointed", waiting.salt_source(after))

    def outdated_by(self, event: Event, player: int) -> bool:
        # The successor may be one who is about to be admitted, whose number another has taken.
        is_taken = isinstance(event, roster.Joined) and event.player == self.successor
        return is_taken or super().outdated_by(event, player)
