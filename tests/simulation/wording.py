"""The model's commands as players write them, in short forms and in plain English."""

import textwrap

import tomli_w

from tests.simulation.model.cards import back_of, rank_of, suit_of
from tests.support.nomic import address_of

REASON = "Proposal 1234 passed"
_RANKS = {"A": "Ace", "K": "King", "Q": "Queen", "J": "Jack", "10": "ten"}
_SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}
_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_PLAIN_DUTIES = {
    "add_points": "points {} {:+} because " + REASON,
    "rename": "players rename {} to {}",
    "leave": "players remove {}",
    "add_salt": "salt {}",
    "report": "report",
    "vacate": "resign",
}
_HEDGES = ("Or so I hope.", "Unless that is a mistake.", "Actually, wait.")
_TALK = (
    "I vote FOR Proposal 1234, and AGAINST the rest.",
    "I will reveal {card} next nweek.",
    "Did anyone else think that the last judgement was wrongly reasoned?",
    "If Rule 12 means what it says, the clock has been off since Tuesday.",
)


def written(random, commands, is_vague=False):
    sentences = [_sentence(random, command) for command in commands]
    if commands[0][0] == "minister":
        return "\n".join(sentences)
    if is_vague:
        sentences[-1] = f"{sentences[-1].removesuffix('.')}. {random.choice(_HEDGES)}"
    width = random.choice((72, 1000))
    text = "\n\n".join(textwrap.fill(each, width) for each in sentences)
    return (
        random.choice(("", "", "Hello all,\n\n"))
        + text
        + random.choice(("\n", "\n\n-- \nSent from my phone\n"))
    )


def talk(random, hand):
    """A post with no move in it."""
    return "\n\n".join(random.sample(_TALK, 2)).format(card=random.choice(hand or ["Red 2C"]))


def answer(random, code, word):
    """The subject and the text of a yes, a no, or the number of a choice."""
    in_reply = f"Re: my move [confirm {code}]"
    if word == "no":
        return in_reply, random.choice(("no", "No, sorry."))
    if word != "yes":
        return random.choice(((in_reply, str(word)), ("my code", f"confirm {code} {word}")))
    typed = [("my code", f"confirm {code}"), ("my code", f"Confirm {code.lower()}.")]
    return random.choice((*typed, (in_reply, "yes"), (in_reply, "OK")))


def nested(changes):
    """An amendment as its TOML has it."""
    tables = {}
    for key, value in changes.items():
        section, _, name = key.rpartition(".")
        (tables.setdefault(section, {}) if section else tables)[name] = value
    return tables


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
        case _:
            return _exact(random, command)
    return random.choice(forms)


def _exact(random, command):
    """A command that has only one form."""
    match command:
        case ("advertise", verb, card):
            return f"{verb} {card}"
        case ("withdraw_adverts", _):
            return "withdraw adverts"
        case ("ask", text):
            return text
        case ("preview", command):
            return previewed(random, command)
        case ("minister", *deed):
            return f"minister {_duty(deed)}"


def _duty(deed):
    match deed:
        case ("deal", players, count, backs, suit, rank):
            limits = [f"suit {_SUITS[suit]}" if suit else "", f"rank {rank}" if rank else ""]
            words = f"deal {', '.join(players)} {count} {', '.join(backs)} {' '.join(limits)}"
        case ("grant" | "take" as verb, player, cards):
            words = f"{verb} {player} {', '.join(cards)} because {REASON}"
        case ("next_nweek", left_out):
            words = f"next nweek except {', '.join(left_out)}" if left_out else "next nweek"
        case ("amend", changes):
            words = f"amend because {REASON}\n{tomli_w.dumps(nested(changes))}"
        case ("join", player, points):
            words = f"players add {player} {address_of(player)} with {points} points"
        case ("pause", is_paused):
            words = "pause" if is_paused else "resume"
        case ("set_active", player, active):
            words = f"players {'active' if active else 'inactive'} {player}"
        case (name, *arguments):
            words = _PLAIN_DUTIES[name].format(*arguments)
    return words.strip()


def _listed(random, cards):
    return random.choice((", ", " and ")).join(_named(random, card) for card in cards)


def _named(random, card):
    back, rank, suit = back_of(card), rank_of(card), suit_of(card)
    long = f"the {back} {_RANKS.get(rank, rank)} of {_SUITS[suit]}"
    forms = (card, card, card.lower(), long, f"{back} {rank}{_SIGNS[suit]}")
    return " ".join(random.choice(forms).split())
