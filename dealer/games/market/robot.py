"""The market for the robots of `dealer play`, whose claims happen to be true."""

from collections import Counter

from dealer.games.market.commands import spelled
from rules.games.market.claims import Claim
from rules.games.market.events import Board
from rules.model.cards import without_back
from rules.model.state import State

_MOST_OFFERED = 5


def move(view: State, player: int) -> str | None:
    """Advertise the cards that pair with none of the robot's others, and ask for any card."""
    hand = view.hand(player)
    ranks = Counter(card.rank for card in hand)
    odd = [card for card in hand if ranks[card.rank] == 1][:_MOST_OFFERED]
    claims = [Claim("have", card.back, without_back(card)) for card in odd]
    claims += [Claim("want", back) for back in view.ruleset.dealing.backs]
    standing = Board.of(view).claims_of(player)
    if stale := [claim for claim in standing if claim not in claims]:
        return f"withdraw {spelled(stale)}"
    return spelled(claim for claim in claims if claim not in standing) or None
