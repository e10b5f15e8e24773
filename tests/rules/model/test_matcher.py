"""The matcher agrees with trying every subset, every grouping and every face of a wild card."""

import random
from functools import cache
from itertools import combinations, product

import pytest

from rules.games.pooker.planning import plan
from rules.games.pooker.scoring import games
from rules.games.pooker.settings import Pooker
from rules.model.cards import in_order
from rules.model.ruleset import Ruleset
from rules.office.amendment import amended
from tests.support.pure import cards, scored

LADDER = ["2", "3", "4", "K", "A"]
COLOURS = {"S": "black", "H": "red", "D": "red"}
PIPS = {"2": 2, "3": 3, "4": 4, "K": 10, "A": 1}
TRAITS = ["rank", "suit", "colour", "back"]
SMALL_PACKS = {
    "extra_cards": {"Red": ["Joker", "Old Maid"]},
    "removed_cards": ["Clubs", "5", "6", "7", "8", "9", "10", "J", "Q"],
}
STANDARD_REPEALED = {name: {"repealed": True} for name in Pooker().hands}


def seen_as(back, rank, suit):
    return {"back": back, "rank": rank, "suit": suit, "colour": COLOURS.get(suit)}


def readings(card, wild):
    own = seen_as(card.back, card.rank or None, card.suit or None)
    others = [seen_as(card.back, *face) for face in product(LADDER, COLOURS)]
    return [own, *others] if card.face in wild else [own]


def has_qualities(some, spec):
    for trait in TRAITS:
        values = [card[trait] for card in some]
        if f"{trait}s" in spec and not set(values) <= set(spec[f"{trait}s"]):
            return False
        if trait in spec.get("same", ()) and (None in values or len(set(values)) > 1):
            return False
        if trait in spec.get("different", ()) and len(set(values) - {None}) < len(values):
            return False
    return True


def is_group(some, group):
    ranks = [card["rank"] for card in some]
    line = ["A", *LADDER]
    runs = [sorted(line[low : low + len(some)]) for low in range(len(line))]
    if (group.get("run") or "total" in group) and None in ranks:
        return False
    if group.get("run") and sorted(ranks) not in runs:
        return False
    if "total" in group and sum(map(PIPS.get, ranks)) != group["total"]:
        return False
    return has_qualities(some, group)


def can_be_grouped(left, groups, claimed=()):
    if not groups:
        return True
    group = groups[0]
    for places in combinations(range(len(left)), group["count"]):
        some = [left[place] for place in places]
        claim = None if group.get("run") else {t: some[0][t] for t in group.get("same", ())}
        rest = [card for place, card in enumerate(left) if place not in places]
        is_new = not claim or claim not in claimed
        if is_new and is_group(some, group) and can_be_grouped(rest, groups[1:], (*claimed, claim)):
            return True
    return False


def brute_force(held, hands, wild):
    """The best single score, and the best total."""
    scores = {}
    for hand in sorted(hands.values(), key=lambda hand: hand["score"]):
        for some in combinations(held, sum(group["count"] for group in hand["groups"])):
            ways = product(*(readings(card, wild) for card in some))
            if any(has_qualities(w, hand) and can_be_grouped(w, hand["groups"]) for w in ways):
                scores[frozenset(some)] = hand["score"]

    @cache
    def most(left):
        return max((n + most(left - some) for some, n in scores.items() if some <= left), default=0)

    return max(scores.values(), default=0), most(frozenset(held))


def random_group(chance, count):
    extras = {
        "same": chance.sample(TRAITS, chance.randint(1, 2)),
        "different": chance.sample(TRAITS, chance.randint(1, 2)),
        "run": True,
        "ranks": chance.sample(LADDER, 3),
        "suits": chance.sample(list(COLOURS), 2),
        "colours": ["red"],
        "backs": ["Red"],
        "total": chance.randint(3, 16),
    }
    keys = chance.choices(list(extras), (6, 3, 3, 1, 1, 1, 1, 1), k=chance.randint(1, 2))
    return {"count": count} | {key: extras[key] for key in keys}


def random_hand(chance):
    counts = chance.choice(([2], [3], [4], [2, 1], [2, 2], [2, 2], [3, 2]))
    groups = [random_group(chance, count) for count in counts]
    if counts == [2, 2] and chance.random() < 0.5:
        groups[1] = groups[0]
    across = {"same": [chance.choice(TRAITS[1:])]} if chance.random() < 0.2 else {}
    return {"score": chance.randint(1, 20), "groups": groups} | across


def pooker(**changes):
    return games(amended(Ruleset(), changes))["Pooker"]


@pytest.mark.parametrize("seed", range(150))
def test_random_hands_score_as_brute_force_says(seed):
    chance = random.Random(seed)
    hands = {f"Hand {number}": random_hand(chance) for number in range(3)}
    wild = chance.choice(([], ["Joker"], ["Joker"], ["2S"]))
    game = pooker(**SMALL_PACKS, pooker={"wild": wild, "hands": STANDARD_REPEALED | hands})
    pack = [card for card in game.deck.cards if card.back in ("Red", "Blue")]
    held = in_order({*chance.sample(pack, 6), *cards("Red Joker, Red 2S")[: seed % 3]})
    best, total = brute_force(held, hands, wild)
    advice = plan(held, game)
    assert game.showdown(held).score == best
    assert (advice.best.score if advice.best else 0, advice.total) == (best, total)
    assert all(game.showdown(each.cards).score == each.score for each in advice.together)


@pytest.mark.parametrize("ace_low", [True, False])
def test_the_standard_hands_in_the_vocabulary_are_the_standard_hands(ace_low):
    game = pooker(pooker={"ace_low": ace_low})
    chance, seen = random.Random(5), set()
    for ranks, suits in product(("A2345", "10JQKA", "A2K", "7"), ("S", "SH", "SHDC")):
        pack = [c for c in game.deck.cards[:104] if c.rank in ranks and c.suit in suits]
        for size in (2, 3, 4, *[5] * 30):
            some = tuple(chance.sample(pack, min(size, len(pack))))
            assert game.showdown(some) == scored(some, Pooker(ace_low=ace_low))
            seen.add(game.showdown(some).ranking)
    assert len(seen) >= 10


@pytest.mark.parametrize("wild", [[], ["Joker"], ["Joker", "2"]])
@pytest.mark.parametrize("size", [30, 100])
def test_the_best_of_a_large_hand_is_found_within_the_allowance(wild, size):
    pair = {"count": 2, "same": ["rank"]}
    hands = {
        "Dragon": {"score": 90, "groups": [{"count": 13, "run": True, "same": ["suit", "back"]}]},
        "Nine": {"score": 80, "groups": [{"count": 9, "same": ["rank"]}]},
        "Pairs": {"score": 40, "groups": [pair] * 6},
        "Twins": {"score": 30, "groups": [{"count": 2, "same": ["rank", "suit"]}] * 3},
        "Motley": {"score": 25, "groups": [{"count": 4, "different": ["rank", "suit"]}]},
        "Ladders": {"score": 28, "groups": [{"count": 4, "run": True, "same": ["suit"]}] * 2},
    }
    game = pooker(extra_cards={"Red": ["Joker"]}, pooker={"wild": wild, "hands": hands})
    held = in_order(random.Random(size).sample(game.deck.cards[:105], size))
    advice = plan(held, game)
    assert advice.is_surely_best
    assert advice.best.score == game.showdown(held).score >= 40
    used = [card for showdown in advice.together for card in showdown.cards]
    assert len(set(used)) == len(used)
