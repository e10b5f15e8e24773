"""Checks the names in a proposed ruleset: of new packs, Suits, Ranks and cards, and their uses."""

import re
from functools import lru_cache
from typing import Any

from rules.errors import Refusal, suggestion
from rules.model.cards import RANKS, Deck, shared_deck
from rules.model.ruleset import Ruleset
from rules.office.merging import key_of, well_named

MOST_EXTRAS = 8  # Suits, and as many Ranks

_LABEL_KEYS = (
    "cards",
    "wild",
    "deal_only",
    "their_cards",
    "removed_cards",
    "holding",
    "least_score_for",
)
_BACK = re.compile(r"[^\W\d_]+([ -][^\W\d_]+)*")
_WORD = re.compile(r"[^\W\d_]{2,20}")
_NUMBER = re.compile(r"[1-9]?[0-9]")
_CARD = re.compile(r"[^\W\d_].{2,}")

Vocabulary = dict[str, tuple[str, dict[str, str]]]  # by key: what it lists, and their spellings


def with_names_checked(values: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """The plain values of a ruleset, with each name spelled as its definition has it.

    What no longer exists drops out of the lists that the amendment left alone.
    """
    packs = _packs(values["packs"], old["packs"])
    values = values | {"packs": list(packs.values())}
    values["extra_cards"] = _extra_cards(values["extra_cards"], old["extra_cards"], packs)
    _check_new_words(values)
    values["extra_ranks"] = _extra_ranks(values["extra_ranks"])
    values["extra_suits"] = {name: _suit(name, it) for name, it in values["extra_suits"].items()}
    values = _respelled(values, old, {"backs": ("pack", packs)}, "")
    defining = ("packs", "extra_suits", "extra_ranks", "extra_cards")
    deck = Ruleset.parse({key: values[key] for key in defining}).deck
    return dict(_respelled(values, old, _vocabulary(deck), ""))


@lru_cache(maxsize=8)
def _vocabulary(deck: Deck) -> Vocabulary:
    def spellings(words: dict[str, str]) -> dict[str, str]:
        return {key_of(word): meant for word, meant in words.items()}

    cards = "card", spellings(deck.label_words)
    return {
        "ranks": ("Rank", spellings(deck.rank_words)),
        "suits": ("Suit", spellings(deck.suit_words)),
        "colours": ("colour", spellings({colour: colour for colour in deck.colours.values()})),
    } | dict.fromkeys(_LABEL_KEYS, cards)


def _respelled(value: Any, old: Any, vocabulary: Vocabulary, path: str) -> Any:
    """A value, with the names in each of its lists checked and spelled as they are defined."""
    if isinstance(value, dict):
        was = old if isinstance(old, dict) else {}
        return {
            key: _respelled(each, was.get(key), vocabulary, f"{path}.{key}" if path else key)
            for key, each in value.items()
        }
    if not isinstance(value, list | tuple):
        return value
    before = list(old) if isinstance(old, list | tuple) else []
    if not all(isinstance(item, str) for item in value):
        earlier = dict(enumerate(before, 1))
        items = enumerate(value, 1)
        return [_respelled(it, earlier.get(n), vocabulary, f"{path}[{n}]") for n, it in items]
    if (key := path.rpartition(".")[2]) not in vocabulary:
        return value
    what, known = vocabulary[key]
    if list(value) != before:
        for name in value:
            _check_known(name, what, known, path)
    return list(dict.fromkeys(known[key_of(name)] for name in value if key_of(name) in known))


def _check_known(name: str, what: str, known: dict[str, str], path: str) -> None:
    if what == "card" and (plural := re.fullmatch(r"(\d+|[JQKA])s", name)):
        rank = plural[1]
        raise Refusal(f'{path}: write "{rank}" for the Rank, or "{rank}S" for the Spade.')
    if key_of(name) not in known:
        cures = {
            "pack": " Add it to packs.",
            "card": ' Write a Back, Rank, Suit or face, such as "QS", or add it to extra_cards.',
        }
        others = f" There are: {', '.join(dict.fromkeys(known.values()))}."
        hint = suggestion(name, known.values()) or cures.get(what, others)
        raise Refusal(f"{path}: there is no {name[:40]!r} {what}.{hint}")


def _packs(typed: list[str], old: list[str]) -> dict[str, str]:
    # A pack keeps its spelling, or a slip of the shift key would retire it.
    spelling = {key_of(back): back for back in old}
    packs = {key_of(back): spelling.get(key_of(back), back.strip()) for back in typed}
    if len(packs) < len(typed):
        raise Refusal("packs: a pack is named twice.")
    for back in packs.values():
        if len(back) > 20 or not _BACK.fullmatch(back):
            raise Refusal(
                f"packs: {back[:40]!r} cannot be a Back. Use up to 20 letters and spaces."
            )
    return packs


def _extra_cards(
    typed: dict[str, Any], old: dict[str, Any], packs: dict[str, str]
) -> dict[str, list[str]]:
    # A card keeps its spelling too.
    spelling = {key_of(name): name for names in old.values() for name in names}
    extra = {}
    for back, names in typed.items():
        if list(names) != list(old.get(back, ())):
            _check_known(back, "pack", packs, "extra_cards")
        path = f"extra_cards.{back}"
        if len(set(map(key_of, names))) < len(names):
            raise Refusal(
                f"{path}: there is only one of each card. "
                'Give each a name of its own, such as "Big Joker" and "Little Joker".'
            )
        for name in names:
            spelling.setdefault(key_of(name), well_named(name, path))
            if not _CARD.fullmatch(spelling[key_of(name)]):
                raise Refusal(f"{path}: {name!r} must begin with a letter, and be 3 or more long.")
        if names and key_of(back) in packs:
            extra[packs[key_of(back)]] = [spelling[key_of(name)] for name in names]
    return extra


def _check_new_words(values: dict[str, Any]) -> None:
    """Refuse a new Suit, Rank or card that is called what something else is."""
    standard = shared_deck(tuple(values["packs"]))
    taken = set(_vocabulary(standard)["cards"][1])
    cards = dict.fromkeys(name for names in values["extra_cards"].values() for name in names)
    for key in ("extra_suits", "extra_ranks", "extra_cards"):
        names = cards if key == "extra_cards" else values[key]
        if key != "extra_cards" and len(names) > MOST_EXTRAS:
            raise Refusal(f"{key}: that is too many. Keep to {MOST_EXTRAS}.")
        for name in names:
            is_number = key == "extra_ranks" and _NUMBER.fullmatch(name)
            if key != "extra_cards" and not is_number and not _WORD.fullmatch(name):
                raise Refusal(f"{key}: {name!r} cannot be used. Use one word, of 2 to 20 letters.")
            if key_of(name) in taken:
                raise Refusal(f"{key}: {name!r} already means something else. Choose another name.")
            taken.add(key_of(name))
            if key == "extra_suits":
                taken |= {key_of(f"{rank} of {name}") for rank in (*RANKS, *values["extra_ranks"])}
            elif key == "extra_ranks":
                taken |= {key_of(f"{name} of {suit}") for suit in standard.suit_words}


def _extra_ranks(typed: dict[str, Any]) -> dict[str, Any]:
    known = dict(shared_deck(()).rank_words)
    ranks = {}
    for name, rank in typed.items():
        above = rank.get("above", "")
        if above:
            _check_known(above, "Rank", known, f"extra_ranks.{name}.above")
        ranks[name] = rank | {"above": known.get(key_of(above), "")}
        known[key_of(name)] = name
    return ranks


def _suit(name: str, typed: dict[str, Any]) -> dict[str, Any]:
    colour = typed.get("colour", "")
    return typed | {"colour": colour and well_named(colour, f"extra_suits.{name}.colour").lower()}
