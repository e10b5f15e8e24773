"""Claims of error. Each stands in every report until the Minister accepts or denies it."""

from rules.errors import Refusal
from rules.model.action import Action, Decision, Move, PlayerEvent
from rules.model.state import Event, RuleState, State
from rules.model.text import one_line

LONGEST_CLAIM = 1000
MOST_STANDING_EACH = 5


class Claimed(PlayerEvent, frozen=True, tag="claim.claimed/1"):
    """A player claimed that the Ministry is in error. The claim goes by its entry's number."""

    public = True

    text: str  # empty if it was made in private

    def apply(self, state: State) -> State:
        return Claims({**Claims.of(state).standing, state.entry: self}).into(state)


class Claims(RuleState, frozen=True):
    """The claims that await an answer, by entry."""

    public = True

    standing: dict[int, Claimed] = {}


class Answered(Event, frozen=True, tag="claim.answered/1"):
    """The Minister accepted or denied the claim of an earlier entry."""

    public = True
    announced = True
    heading = "Claims of error answered"
    told_to = ["player"]

    entry: int
    player: int
    text: str
    accepted: bool
    reason: str

    def apply(self, state: State) -> State:
        standing = Claims.of(state).standing.items()
        return Claims({entry: it for entry, it in standing if entry != self.entry}).into(state)


class Claim(Move, frozen=True, tag="claim.claim/1"):
    """Claim that the Ministry is in error. The text is published."""

    what = "a claim of error"

    text: str

    def decide(self, decision: Decision) -> None:
        _stand(decision, self.player, one_line(self.text, "A claim of error", LONGEST_CLAIM))


class ClaimInPrivate(Move, frozen=True, tag="claim.claim_in_private/1"):
    """Claim that the Ministry is in error. No entry has the words, as entries are disclosed."""

    what = Claim.what

    def decide(self, decision: Decision) -> None:
        _stand(decision, self.player, "")


class AnswerClaim(Action, frozen=True, tag="claim.answer/1"):
    """Accept or deny a claim. Accepting one puts nothing right by itself."""

    entry: int
    accepted: bool
    reason: str

    def decide(self, decision: Decision) -> None:
        standing = Claims.of(decision.state).standing
        if not (claim := standing.get(self.entry)):
            raise Refusal(
                f"No claim {self.entry} awaits an answer. "
                f"Those that do: {', '.join(map(str, standing)) or 'none'}."
            )
        reason = self.reason
        if reason or not self.accepted:
            reason = one_line(reason, "The reason for an answer")
        decision.record(Answered(self.entry, claim.player, claim.text, self.accepted, reason))


def _stand(decision: Decision, player: int, text: str) -> None:
    decision.state.check_playing(player)
    standing = Claims.of(decision.state).standing.values()
    if len([each for each in standing if each.player == player]) >= MOST_STANDING_EACH:
        raise Refusal(f"{MOST_STANDING_EACH} claims of yours await an answer already.")
    decision.record(Claimed(player, text))
