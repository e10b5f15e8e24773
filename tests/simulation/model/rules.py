"""The model's rules as they begin, what cards score under them, and how it refuses."""

from itertools import product

from tests.simulation.model.cards import back_of, contained, face_of, pack

SCORES = {
    "five of a kind": 20,
    "royal flush": 20,
    "straight flush": 18,
    "four of a kind": 16,
    "full house": 14,
    "flush": 12,
    "straight": 11,
    "three of a kind": 5,
    "two pair": 3,
    "pair": 1,
}
RULES = {
    "packs": ["Red", "Blue", "Fish", "Corporate"],
    "dealing.per_nweek": 1,
    "dealing.backs": ["Red", "Blue"],
    "trading.backs": ["Red", "Blue", "Fish", "Corporate"],
    "trading.fee": 1,
    "trading.open_nweeks": 2,
    "pooker.backs": ["Red", "Blue"],
    "pooker.ace_low": True,
    "pooker.scores": SCORES,
    "pooker.wild": [],
    "pooker.hands": {},
    "pooker.per_nweek": 0,
    "trading.unequal": False,
    "trading.per_nweek": 0,
    "hand_limit": 0,
    "points.negative": False,
    "beacon.enabled": False,
}


def hands_in(cards, rules):
    """Each hand that the cards make, with its score. The only new hand that it knows is Twins."""
    faces = [pack(back_of(card)) if card in rules["pooker.wild"] else [card] for card in cards]
    made = {}
    for reading in product(*faces):
        names = contained(reading, rules["pooker.ace_low"])
        made |= {name: rules["pooker.scores"][name] for name in names}
        if rules["pooker.hands"] and len(set(map(face_of, reading))) < len(reading):
            made["twins"] = rules["pooker.hands"]["Twins"]["score"]
    return {name: made[name] for name in (*SCORES, "twins") if name in made}


def section(rules, name):
    return {key: value for key, value in rules.items() if key.partition(".")[0] == name}


class Refused(Exception):
    """The rules do not allow it."""


def need(condition):
    if not condition:
        raise Refused
