"""The duty of entering changes of points that the wider nomic has made."""

from typing import Self

from dealer.duties.duty import Duty, is_deputy
from dealer.duties.form import Form, because
from dealer.language.command import Answer, CommandContext
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.cards import listed
from rules.model.state import State
from rules.office import by_hand, deputy

_SIGNS = {"+": "+", "plus": "+", "add": "+", "=": "=", "set": "=", "set to": "="}
_SIGNS |= dict.fromkeys(("-", "−", "–", "minus"), "-")


class EnterPoints(Duty, frozen=True):
    """Enters changes of points that the wider nomic made."""

    verbs = ("points", "point")
    usage = {"minister points Rob +5, Bob -2 because Proposal 12 passed": "or = 5, for a total"}
    deputy_may = True
    rests_on = ("points",)

    changes: tuple[tuple[int, str, int], ...]  # a player, then +, - or =, then a number
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        changes = [_change(form)]
        while not form.is_done():
            form.take("and", ";")
            changes.append(_change(form))
        if len({player for player, _, _ in changes}) < len(changes):
            raise Refusal("Name each player once.")
        return cls(tuple(changes), form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        changes = (f"{state.name(player)} {sign}{number}" for player, sign, number in self.changes)
        return "points", listed(changes), because(self.reason)

    def actions(self, context: CommandContext) -> list[Action]:
        actions: list[Action] = []
        for player, sign, number in self.changes:
            points = {"+": number, "-": -number, "=": number - context.state.points[player]}[sign]
            if is_deputy(context):
                actions.append(deputy.Adjust(context.player, player, points, self.reason))
            else:
                actions.append(by_hand.Adjust(player, points, self.reason))
        return actions

    def outcome(self, context: CommandContext, after: State) -> Answer:
        return Answer("minister.points", [player for player, _, _ in self.changes])


def _change(form: Form) -> tuple[int, str, int]:
    """Read "Rob +5", or "+5 to Rob"."""
    form.take("to", "for")
    player = None if form.sees(*_SIGNS) else form.player()
    form.take(":")
    sign = form.longest(_SIGNS)
    in_debt = sign == "=" and form.take("-", "−", "–")
    if not sign or (number := form.number()) is None:
        raise form.expected("a change such as +5 or -5, or a total such as = 5,")
    form.take("points", "point")
    if not player:
        form.take("to", "for")
    return player or form.player(), sign, -number if in_debt else number
