"""The duty of running a rule that only the Minister can set off."""

from typing import Self

from dealer.duties.duty import DECK_KEYS, Duty
from dealer.duties.form import Form, because
from dealer.games.scripts import arguments
from dealer.games.scripts.arguments import Argument, wordings
from dealer.games.scripts.commands import values_of
from dealer.language.command import CommandContext
from dealer.language.tokens import words
from rules.games.scripts import actions
from rules.model.action import Action
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.model.text import series


class RunRule(Duty, frozen=True):
    """Runs a rule that is on "minister"."""

    verbs = ("run",)
    may_draw = True
    rests_on = (*DECK_KEYS, "rules")

    rule: str
    arguments: tuple[Argument, ...]
    reason: str = ""

    @classmethod
    def coined_verbs(cls, ruleset: Ruleset) -> tuple[str, ...]:
        return tuple(wording.opener.lower() for wording in wordings(ruleset, "minister"))

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        every = list(wordings(form.state.ruleset, "minister"))
        verb = form.take(*(it.opener for it in every)) if form.verb in cls.verbs else form.verb
        if not verb:
            names = series(dict.fromkeys(f'"{it.rule}"' for it in every), "or")
            hint = f" Write {names}." if every else ' No rule is on "minister" at present.'
            raise form.expected("the name of a rule", hint)
        fitting = [wording for wording in every if words(wording.opener) == words(verb)]
        return cls(*arguments.read(form, fitting), form.text())

    def spelled(self, state: State) -> tuple[str, ...]:
        return arguments.spell(self.rule, self.arguments, state), because(self.reason)

    def actions(self, context: CommandContext) -> list[Action]:
        return [actions.Command(self.rule, values_of(self.arguments, context), self.reason)]
