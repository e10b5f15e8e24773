"""The offers that a player has been able to see, and which of them eir acceptance may be of.

Only offers that were posted or shown are here. To go by a private one would leak it.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from dealer.games.trading.commands import ENTRIES_SEARCHED, Offer
from dealer.language.command import CommandContext, Thread
from dealer.ledger import journal
from rules.games.trading import actions as trading
from rules.games.trading.events import Cancelled, Lapsed, Shown, Traded, Trades
from rules.model.action import Entry
from rules.model.cards import Card

_REMEMBERED = timedelta(days=7)  # how long word that an offer was withdrawn may go unread


class Seen(NamedTuple):
    """An offer to the player, which e may have seen."""

    mirror: Offer  # what would accept it
    messages: tuple[str, ...]  # the digests of those that made it
    stands: bool  # it can be accepted
    is_past: bool = False  # its Trade has settled, or was called off long ago

    @property
    def cards(self) -> set[Card]:
        return {*self.mirror.give, *self.mirror.get}

    @property
    def terms(self) -> tuple[int, frozenset[Card], frozenset[Card]]:
        """What two offers share if it is all the same which of them is accepted."""
        return self.mirror.partner, frozenset(self.mirror.give), frozenset(self.mirror.get)


def mirror(offer: Shown) -> Offer:
    """The offer that accepts one which was shown."""
    return Offer(offer.player, offer.get, offer.give, answers=offer.occasion())


def offers(context: CommandContext) -> list[Seen]:
    """Every offer to the player that was shown or posted, whether or not it was ever made."""
    me, trades = context.player, Trades.of(context.state)
    seen = [Seen(mirror(each), (), stands=True) for each in trades.shown if each.partner == me]
    has_latest = {each.mirror.partner for each in seen}
    past: dict[int, int] = {}  # by partner, the entry before which eir offers are past
    for entry in islice(journal.concerning(context.session, me), ENTRIES_SEARCHED):
        for partner, has_settled in _ended(entry, me):
            has_latest.add(partner)
            if has_settled or entry.at + _REMEMBERED < context.now:
                past.setdefault(partner, entry.number)
        offer = entry.action
        if not isinstance(offer, trading.Offer) or offer.partner != me:
            continue
        is_posted = offer.publisher == "forum" or journal.came_by_list(
            context.session, entry.number
        )
        if is_posted or isinstance(offer, trading.OfferOpenly):
            # A posted offer seems to stand, even if its writer has replaced it in private.
            stands = is_posted and offer.player not in has_latest
            accepting = Offer(offer.player, offer.get, offer.give)
            seen.append(Seen(accepting, entry.messages, stands, offer.player in past))
            if stands:
                has_latest.add(offer.player)
    if context.thread:
        seen += _unmade(context.thread, me, {each.mirror.partner for each in seen}, past)
    return seen


def meant(seen: Sequence[Seen], thread: Thread | None) -> list[Seen]:
    """Those that a message may be about. None, if it quotes cards that are no offer's."""
    answered = {each.mirror.partner: set[str]() for each in seen}
    if thread:
        answered = {partner: thread.replies_to(partner) for partner in answered}
    replied = [each for each in seen if answered[each.mirror.partner] & {*each.messages}]
    if cards := thread and thread.quoted_cards():
        return [each for each in replied or seen if each.cards <= cards]
    return replied or [each for each in seen if not each.is_past]


def _unmade(thread: Thread, player: int, partners: set[int], past: dict[int, int]) -> list[Seen]:
    """The offers in posts that were not run. One that waits for a yes can be accepted."""
    return [
        Seen(
            Offer(post.player, move.get, move.give),
            (post.digest,),
            stands=post.is_waiting,
            is_past=not post.is_waiting and post.after < past.get(post.player, 0),
        )
        for post in thread.unmade_posts(partners)
        for move in post.moves
        if isinstance(move, Offer) and move.partner == player
    ]


def _ended(entry: Entry, player: int) -> Iterator[tuple[int, bool]]:
    """Each partner whose offer to the player an entry ends, and whether that is by settling."""
    for event in entry.events:
        if isinstance(event, Traded) and event.partner and player in (event.player, event.partner):
            yield event.partner if event.player == player else event.player, True
        elif isinstance(event, Cancelled | Lapsed) and event.partner == player:
            yield event.player, False
