"""The model's commands as players write them, in short forms and in plain English."""

import textwrap

from tests.simulation.model.cards import back_of, rank_of, suit_of

_RANKS = {"A": "Ace", "K": "King", "Q": "Queen", "J": "Jack", "10": "ten"}
_SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}
_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


def written(random, commands):
    sentences = [_sentence(random, command) for command in commands]
    width = random.choice((72, 1000))
    text = "\n\n".join(textwrap.fill(each, width) for each in sentences)
    return random.choice(("", "", "Hello all,\n\n")) + text + random.choice(("\n", "\n\n-- \nMe\n"))


def previewed(random, command):
    return f"preview {_sentence(random, command).removeprefix('I hereby ')}"


def _sentence(random, command):
    match command:
        case ("reveal", cards, claim, anyway):
            ending = (f" as {claim}" if claim else "") + " anyway" * anyway
            cards = _listed(random, cards)
            forms = [f"reveal {cards}{ending}", f"I hereby Reveal {cards}{ending}."]
        case ("state", None):
            forms = ["I am conducting a Trade."]
        case ("state", partner):
            forms = [f"trade with {partner}", f"I am conducting a Trade with {partner}."]
        case ("offer", partner, give, get):
            give, get = _listed(random, give), _listed(random, get)
            forms = [
                f"trade with {partner}: give {give} for {get}",
                f"I give {partner} {give} in exchange for {get}.",
            ]
        case ("cancel", partner):
            forms = [f"cancel trade with {partner}", f"I withdraw my Trade with {partner}."]
        case ("make", partner, move, cards):
            words = " ".join(filter(None, (move, partner, _listed(random, cards))))
            forms = [words, f"I hereby {words}."]
        case ("ask", text) | ("preview", _, text):
            forms = [text]
    return random.choice(forms)


def _listed(random, cards):
    return random.choice((", ", " and ")).join(_named(random, card) for card in cards)


def _named(random, card):
    back, rank, suit = back_of(card), rank_of(card), suit_of(card)
    long = f"the {back} {_RANKS.get(rank, rank)} of {_SUITS[suit]}"
    forms = (card, card, card.lower(), long, f"{back} {rank}{_SIGNS[suit]}")
    return " ".join(random.choice(forms).split())
