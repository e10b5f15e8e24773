"""The evaluator, against counts of all hands and against an independent library."""

import random
from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import pytest
import treys

from rules.games.pooker.scoring import games
from rules.games.pooker.settings import Pooker, Scores
from rules.model.cards import FACES, RANKS, Card, Face
from rules.model.ranking import Ranking, described, strength
from rules.model.ruleset import Ruleset
from tests.support.pure import cards, scored

ONE_PACK = (0, 4, 36, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540)
TWO_PACKS = (728, 128, 1152, 87360, 244608, 261840, 326400, 3075072, 5374512, 40909440, 41681280)


def every_hand(packs):
    """One hand for each pattern of Ranks, as a flush and not, with how many it stands for."""
    for ranks in combinations_with_replacement(RANKS, 5):
        counts = Counter(ranks).values()
        flushes = 4 * prod(comb(packs, count) for count in counts)
        others = prod(comb(4 * packs, count) for count in counts) - flushes
        for suits, ways in (("SSSSS", flushes), ("SHDCS", others)):
            if ways:
                yield tuple(Card(f"Red {r}{s}") for r, s in zip(ranks, suits, strict=True)), ways


@pytest.mark.parametrize(("packs", "expected"), [(1, ONE_PACK), (2, TWO_PACKS)])
def test_every_five_card_hand_is_counted_under_its_best_ranking(packs, expected):
    counts = Counter()
    for hand, ways in every_hand(packs):
        counts[scored(hand, Pooker()).ranking] += ways
    assert tuple(counts[ranking] for ranking in (*Ranking, None)) == expected


def test_there_are_7462_strengths_of_hand():
    assert len({strength(hand) for hand, _ in every_hand(1)}) == 7462


def test_treys_ranks_and_compares_one_pack_hands_alike():
    evaluator, chance = treys.Evaluator(), random.Random(1)

    def theirs(hand):
        faces = [treys.Card.new(face.rank.replace("10", "T") + face.suit.lower()) for face in hand]
        return evaluator.evaluate(faces, [])

    # Random hands are mostly poor, so half come from a corner of the pack.
    corners = [FACES, FACES, FACES[:13], [face for face in FACES if face.rank in "A2345"]]
    for _ in range(4000):
        corner = chance.choice(corners)
        first, second = chance.sample(corner, 5), chance.sample(corner, 5)
        assert (strength(first) > strength(second)) == (theirs(first) < theirs(second))
        assert (strength(first) == strength(second)) == (theirs(first) == theirs(second))
        name = evaluator.class_to_string(evaluator.get_rank_class(theirs(first)))
        assert (scored(first, Pooker()).ranking or "High Card") == name


@pytest.mark.parametrize(
    ("hand", "rules", "ranking"),
    [
        ("Red 7H, Blue 7H", Pooker(), "Pair"),
        ("Red 7H, Blue 7H, Red 2H, Blue 2H, Red KH", Pooker(), "Flush"),
        ("Red 7H, Blue 7H, Red 7S, Red 7C", Pooker(), "Four of a Kind"),
        ("Red 2H, Red 3H, Red 4H, Red 5H", Pooker(), None),
        ("Red AS, Red 2H, Red 3H, Red 4H, Red 5H", Pooker(), "Straight"),
        ("Red AS, Red 2H, Red 3H, Red 4H, Red 5H", Pooker(ace_low=False), None),
        ("Red QS, Red KH, Red AH, Red 2H, Red 3H", Pooker(), None),
        ("Red 7H, Blue 7H, Red 7S", Pooker(scores=Scores(pair=9)), "Pair"),
    ],
)
def test_a_reveal_scores_the_best_hand_that_it_contains(hand, rules, ranking):
    assert scored(cards(hand), rules).ranking == ranking


def test_extras_are_the_cards_that_add_nothing():
    showdown = scored(cards("Red 7H, Red 2C, Blue 7H"), Pooker())
    assert games(Ruleset())["Pooker"].extras(showdown) == ["Red 2C"]


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        ("9H 4S 9D 4H AH", "Two Pair (9/4)"),
        ("AS 2H 3H 4H 5H", "Straight to 5"),
        ("KS 2H 3H 4H 5H", "K high"),
    ],
)
def test_a_hand_is_described_in_a_few_words(hand, words):
    assert described([*map(Face, hand.split())]) == words
