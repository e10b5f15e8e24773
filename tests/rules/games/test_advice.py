"""What a hand can score, against trying everything."""

import random
from functools import cache
from itertools import combinations

import pytest

from rules.games.pooker.planning import plan
from rules.games.pooker.scoring import Scoring
from rules.games.pooker.settings import Pooker, Scores
from rules.model.cards import in_order
from rules.model.ruleset import Ruleset
from tests.support.pure import cards, pack, scored

BOTH = pack("Red") + pack("Blue")
CORNERS = [
    BOTH,
    [card for card in BOTH if card.suit in "SH"],
    [card for card in BOTH if card.suit == "S"],
    [card for card in BOTH if card.height >= 9],
    [card for card in BOTH if card.rank in "A23456" and card.suit in "SH"],
]


def advise(hand, rules):
    return plan(hand, Scoring("Pooker", rules, Ruleset().deck))


def brute_force(hand, rules):
    subsets = (some for size in range(2, 6) for some in combinations(hand, size))
    scores = {frozenset(some): score for some in subsets if (score := scored(some, rules).score)}

    @cache
    def most(left):
        if not left:
            return 0
        first = min(left)
        using = (
            s + most(left - some) for some, s in scores.items() if first in some and some <= left
        )
        return max([most(left - {first}), *using])

    return max(scores.values(), default=0), most(frozenset(hand))


def check_is_playable(advice, hand):
    used = [card for showdown in advice.together for card in showdown.cards]
    assert len(set(used)) == len(used)
    assert set(used) <= set(hand)
    assert all(len(showdown.cards) <= 5 and showdown.score for showdown in advice.together)


@pytest.mark.parametrize("seed", range(80))
def test_the_advice_is_the_best_there_is(seed):
    chance = random.Random(seed)
    hand = in_order(chance.sample(CORNERS[seed % 5], chance.randint(5, 12)))
    amended = Pooker(ace_low=False, scores=Scores(*(chance.randint(0, 20) for _ in range(10))))
    rules = amended if seed % 3 == 0 else Pooker()
    advice = advise(hand, rules)
    assert (advice.best.score if advice.best else 0, advice.total) == brute_force(hand, rules)
    check_is_playable(advice, hand)


def test_twenty_dealt_cards_are_exact_and_no_split_of_them_does_better():
    chance = random.Random(20)
    hand = chance.sample(BOTH, 20)
    advice = advise(in_order(hand), Pooker())
    assert advice.total
    check_is_playable(advice, hand)
    for _ in range(30):
        chance.shuffle(hand)
        halves = (advise(in_order(half), Pooker()).total for half in (hand[:10], hand[10:]))
        assert sum(halves) <= advice.total


def test_a_hand_with_too_many_ways_to_try_is_given_its_best_reveal_and_no_total():
    advice = advise(in_order(CORNERS[2][:20]), Pooker())
    assert (advice.best.score, advice.is_surely_best, advice.together) == (20, True, ())


@pytest.mark.parametrize("size", [21, 104])
def test_a_larger_hand_is_given_its_best_reveal_and_no_total(size):
    advice = advise(in_order(BOTH[:size]), Pooker())
    assert (advice.best.score, advice.together) == (20, ())


def test_cards_of_other_packs_are_left_out():
    assert advise(cards("Fish AS, Red AS"), Pooker()).best is None
