"""The model's commands: whom and what each one names, and which rules it depends on.

A command is a tuple: ("reveal", cards, claim, anyway), ("state", partner or None),
("offer", partner, give, get), ("cancel", partner), ("make", partner, move, cards),
("advertise", verb, card), ("withdraw_adverts", None), ("minister", deed, *arguments), or one that
changes nothing: ("ask", text) or ("preview", command).
"""

from collections import Counter

from tests.simulation.model.cards import CARD, back_of
from tests.simulation.model.rules import hands_in, section

ALWAYS_CONFIRMED = ("deal", "report", "next_nweek", "amend", "leave", "add_salt", "vacate")


def words_in(part):
    """Every string in a command, or in a list of them."""
    if isinstance(part, tuple | list):
        return [word for each in part for word in words_in(each)]
    return [part] if isinstance(part, str) else []


def cards_in(part):
    return [word for word in words_in(part) if CARD.fullmatch(word)]


def renamed(part, names):
    """The same, with each player under eir present name."""
    if isinstance(part, tuple | list):
        return tuple(renamed(each, names) for each in part)
    return names.get(part, part) if isinstance(part, str) else part


def is_move(command):
    return command[0] not in ("ask", "preview")


def is_always_confirmed(command):
    return command[0] == "minister" and command[1] in ALWAYS_CONFIRMED


def backs_in(command):
    dealt_from = command[4] if command[:2] == ("minister", "deal") else ()
    return {*map(back_of, cards_in(command)), *dealt_from}


def at_stake(command, rules):
    """What the rules say of a command. An amendment that changes this voids its code."""
    exist = [back_of(card) in rules["packs"] for card in cards_in(command)]
    match command:
        case ("reveal", cards, claim, _):
            return _at_stake_in_reveal(cards, claim, rules)
        case ("make", _, name, _):
            move, limit = Counter(rules[f"moves.{name}"]), rules["hand_limit"]
            gets = (move["deal"] or move["take"]) and limit
            dealt_from = move["deal"] and rules["dealing.backs"]
            return move, exist, gets, dealt_from, move["give"] and not limit
        case ("offer" | "state" | "cancel", *_):
            return section(rules, "trading"), exist
        case ("minister", *deed):
            return _at_stake_in_deed(deed, rules)
    return rules if is_move(command) else None


def _at_stake_in_deed(deed, rules):
    match deed:
        case ("add_points", *_):
            return section(rules, "points")
        case ("grant" | "take", *_):
            return rules["packs"]
        case ("deal" | "next_nweek", *_):
            return rules["packs"], section(rules, "dealing"), rules["hand_limit"]
        case ("amend", changes):
            return rules["packs"], [section(rules, key.partition(".")[0]) for key in changes]
    return None


def _at_stake_in_reveal(cards, claim, rules):
    if not all(map(back_of, cards)):
        return section(rules, "pooker")
    are_fit = all(back_of(card) in rules["pooker.backs"] for card in cards)
    if not are_fit or len(cards) > 5 or len(set(cards)) < len(cards):
        return None
    hands = hands_in(cards, rules)
    best = max(hands, key=hands.get, default=None)
    return best, hands.get(best), claim in hands
