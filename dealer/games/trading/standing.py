"""How each open Trade stands for a player, with which a letter about it ends.

It goes by the player's own steps and hand, by which steps the partner has made, and by an offer
that the partner has had shown. It never goes by the partner's private offer or cards.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from dealer.language.command import Answer
from rules.games.trading.actions import bar, lack
from rules.games.trading.events import Barred, Failed, Lacked, Shown, Step, Stepped, Trades, Waiting
from rules.model.state import State


class Standing(NamedTuple):
    """One open Trade, as far as the reader may know it."""

    partner: int
    task: Literal["accept", "offer", "state", "show", "retry"] | None  # eir next step
    mine: Step | None
    theirs: Shown | None  # if e has yet to accept it
    lack: Lacked | None  # what e lacks for eir offer, or for the one that e might accept
    bar: Barred | None
    is_news: bool = False  # it is not merely recalled
    failed_at: int = 0  # the entry, since each failure is news to both traders


def next_step(state: State, me: int, told: Sequence[Answer]) -> Answer | None:
    """Each Trade that the reader has news of or asks about. A deal recalls those that need em."""
    trades, labels = Trades.of(state).known_to(me), {answer.label for answer in told}
    standings, occasions = [], []
    for partner in trades.open_with(me):
        now = _standing(state, trades, me, partner)
        news = [answer.it for answer in told if _partner_in(answer.it, me) == partner]
        if now.task == "accept" and now.theirs and now.theirs in news:
            occasions.append(now.theirs.occasion())
        if not now.task:  # A partner's step is no news to one who need only wait.
            news = [event for event in news if not isinstance(event, Waiting | Shown)]
        if news or "trading.open" in labels or (now.task and "dealing.dealt" in labels):
            failed_at = state.entry if any(isinstance(it, Failed) for it in news) else 0
            standings.append(now._replace(is_news=bool(news), failed_at=failed_at))
    has_spare = "trading.stepped" in labels and bool(trades.step("statement", me, None))
    if not standings and not has_spare:
        return None
    facts = {"standings": standings, "has_spare": has_spare}
    return Answer("trading.next", facts, occasions[0] if len(occasions) == 1 else None)


def _standing(state: State, trades: Trades, me: int, partner: int) -> Standing:
    mine, theirs = trades.step("offer", me, partner), trades.showing(partner, me)
    shown, awaited = trades.showing(me, partner), trades.missing(partner, me)
    if theirs and not (mine and mine.mirrors(theirs)):
        mirror = Step("offer", me, partner, state.nweek, theirs.get, theirs.give)
        return Standing(partner, "accept", mine, theirs, lack(state, mirror), bar(state, mirror))
    if not mine:
        return Standing(partner, "offer", None, None, None, None)
    standing = Standing(partner, None, mine, None, lack(state, mine), bar(state, mine))
    if trades.missing(me, partner):
        # A posted offer that lacks its statement came by Cc, and the list's copy will bring that.
        return standing if shown and shown.posted else standing._replace(task="state")
    if not awaited:
        return standing._replace(task="retry")
    return standing._replace(task="show") if "offer" in awaited and not shown else standing


def _partner_in(news: object, player: int) -> int | None:
    if isinstance(news, Stepped):
        return news.step.partner
    if isinstance(news, Waiting | Failed | Shown):
        return news.partner if news.player == player else news.player
    return None
