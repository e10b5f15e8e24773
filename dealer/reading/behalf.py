"""A move for another player, who is asked. The writer learns nothing of what e answers."""

from typing import Self

from dealer.language.command import Answer, CommandContext
from dealer.language.cursor import Cursor
from dealer.reading import pestering
from dealer.reading.wrapping import Wrapping
from rules.errors import Refusal
from rules.model.state import State


class OnBehalf(Wrapping, frozen=True):
    """Puts moves to another player. Nothing is tried until e agrees, so no refusal shows a hand."""

    openers = ("on behalf of", "on the behalf of", "on")
    cue = "behalf"
    usage = {"on behalf of Bob: reveal Red AS, Blue AS": "Bob is asked, and eir yes makes it eirs"}
    can_be_wrapped = False

    player: int

    @classmethod
    def heading(cls, cursor: Cursor, opener: str) -> Self | None:
        player = cursor.maybe_player()
        if not player or (opener == "on" and not cursor.take("'s behalf", "' behalf")):
            return None
        return cls((), player)

    def whose(self, writer: int | None) -> int:
        return self.player

    def spell(self, state: State) -> str:
        return f"on behalf of {state.name(self.player)}: {self.spelled_inside(state)}"

    def rehearse(self, context: CommandContext) -> None:
        if self.player == context.player:
            raise Refusal('That is you. Send the move without "on behalf of".')
        context.state.check_playing(self.player)
        pestering.check_may_ask(context, self.player)

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        transaction, state = context.transaction, context.state
        code = transaction.hold(self.player, context.origin, [self.commands], doubted=True)
        pestering.count_request(context, self.player)
        moves = [each.spell(state) for each in self.commands]
        facts = {"asker": context.player, "moves": moves, "code": code}
        transaction.write(self.player, Answer("general.asked_for", facts, code=code))
        return Answer("general.put_to", self.player)
