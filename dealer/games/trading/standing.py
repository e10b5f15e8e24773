"""How each open Trade stands for a player, with which a letter about it ends."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from dealer.language.command import Answer
from rules.games.trading.actions import Barred, Failed, Lacked, Waiting, bar, lack
from rules.games.trading.events import Shown, Step, Stepped, Trades
from rules.model.state import State


class Standing(NamedTuple):
    """One open Trade, as far as the reader may know it."""

    partner: int
    task: Literal["accept", "offer", "state", "show", "retry"] | None  # eir next step
    mine: Step | None
    theirs: Shown | None
    lack: Lacked | None  # what e lacks for eir offer, or for the one that e might accept
    bar: Barred | None
    is_news: bool = False  # it is not merely recalled


def next_steps(before: State, view: State, me: int, told: Sequence[Answer]) -> Iterator[Answer]:
    """Each Trade that the reader has news of or asks about. A deal recalls those that need em.

    A partner's step is news only if it gives em something new to do.
    """
    labels = {answer.label for answer in told}
    for partner in Trades.of(view).open_with(me):
        now = _standing(view, me, partner)
        news = [answer.it for answer in told if _partner_in(answer.it, me) == partner]
        is_offered = now.task == "accept" and now.theirs in news
        was = _standing(before, me, partner) if partner in Trades.of(before).open_with(me) else None
        if was and not is_offered and now.task in (None, was.task):
            news = [event for event in news if not isinstance(event, Waiting | Shown)]
        if news or "trading.open" in labels or (now.task and "dealing.dealt" in labels):
            occasion = now.theirs.occasion() if now.theirs and is_offered else None
            yield Answer("trading.standing", now._replace(is_news=bool(news)), occasion)
    if Trades.of(view).step("statement", me, None) and "trading.stepped" in labels:
        yield Answer("trading.spare")


def _standing(view: State, me: int, partner: int) -> Standing:
    trades = Trades.of(view)
    mine, theirs = trades.step("offer", me, partner), trades.showing(partner, me)
    shown, awaited = trades.showing(me, partner), trades.missing(partner, me)
    if theirs and not (mine and mine.mirrors(theirs)):
        mirror = Step("offer", me, partner, view.nweek, theirs.get, theirs.give)
        return Standing(partner, "accept", mine, theirs, lack(view, mirror), bar(view, mirror))
    if not mine:
        return Standing(partner, "offer", None, None, None, None)
    standing = Standing(partner, None, mine, theirs, lack(view, mine), bar(view, mine))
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
