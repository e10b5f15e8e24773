"""Reading the parts of a Trade's commands: the terms of an offer, and a mention of the fee."""

from typing import NamedTuple

from dealer.language.cursor import Cursor, with_backs
from rules.errors import Refusal
from rules.model.cards import Card

_FOR = ("in exchange for", "in return for", "for")
_GET = ("i receive", "i get", "receive", "receiving", "get", "getting")


class Terms(NamedTuple):
    """An offer as it was written."""

    partner: int
    give: tuple[Card, ...]
    get: tuple[Card, ...]
    shows: bool


def offer(cursor: Cursor, partner: int | None) -> Terms:
    """The rest of an offer, which may name the partner at any of several places."""
    named = [partner]
    cursor.take("to")
    if not cursor.card_ahead(1):
        named.append(cursor.maybe_player())
    cursor.take(":")
    give = cursor.cards()
    named.append(cursor.player() if cursor.take("to", "with") else None)
    cursor.take(";", "and")
    if not cursor.take(*_FOR, *_GET):
        raise cursor.expected('a card, or "for" and the cards that you get', cursor.card_hint())
    cursor.take(":")
    if not cursor.card_ahead(1):
        named.append(cursor.maybe_player())
        cursor.take("'s", "'")
    get = cursor.cards()
    named.append(cursor.player() if cursor.take_near("from", "with") else None)
    cursor.take_near("in return", "in exchange")
    partners = set(filter(None, named)) or set(filter(None, [cursor.partner]))
    if len(partners) != 1:
        raise Refusal('Name one partner: "trade with NAME: give CARDS for CARDS".')
    partner = partners.pop()
    return Terms(partner, with_backs(give), with_backs(get), _asks_to_show(cursor, partner))


def _asks_to_show(cursor: Cursor, partner: int) -> bool:
    """Whether an offer ends with "and show it", or "and show it to" its partner."""
    if not cursor.take_near("and show it"):
        return False
    if cursor.take_near("to") and cursor.player() != partner:
        raise Refusal("An offer can be shown only to the partner.")
    return True


def pass_fee(cursor: Cursor) -> None:
    """Pass over "and pay one point". The fee is taken only when the Trade settles."""
    if cursor.take_near("and pay", "and i pay", "paying"):
        cursor.take("the dealer")
        if cursor.number() is None:
            cursor.take("one", "a", "the")
        cursor.take("points", "point", "fee")
        cursor.take_near("to the dealer")
