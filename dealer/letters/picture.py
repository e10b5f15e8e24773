"""A card drawn in HTML, with no image and no style sheet, for letters and the site alike."""

import re
from functools import lru_cache
from zlib import crc32

from markupsafe import Markup

from rules.model.cards import SUITS, Card

# The selector after each symbol keeps a phone from drawing it as an emoji.
_SYMBOLS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
_BACK_COLOURS = {"Red": "#b3261e", "Blue": "#1d4fb8", "Fish": "#0b7468", "Corporate": "#54565c"}
_OTHER_COLOURS = ("#6b3fa0", "#8a5200", "#2c6e1f", "#a3246b")

# A card takes its size from the text around it. A long Back widens it rather than being cut.
_CARD = Markup(
    '<b role="img" aria-label="{name}" style="display:inline-block;min-width:2.4em;'
    "margin:0 .2em .25em 0;padding:.25em 0 {foot};border:1px solid #999;border-radius:.3em;"
    "overflow:hidden;vertical-align:top;background:#fff;color:{ink};text-align:center;"
    'line-height:1.2">{rank}<br>{suit}{band}</b>'
)
_BAND = Markup(
    '<span style="display:block;margin-top:3px;padding:0 2px;background:{colour};color:#fff;'
    'font:10px/17px Arial,sans-serif">{back}</span>'
)
_SMALL_PRINT = Markup('<span style="padding:0 3px;font-size:11px">{}</span>')

_RANKED = re.compile(
    r"(?:(?P<back>.+) )?"
    r"(?:(?P<rank>\d+|[JQKA])(?P<suit>[SHDC])|(?P<long_rank>\S+) of (?P<long_suit>\S+))"
)
_SUIT_LETTERS = {name: letter for letter, name in SUITS.items()}


@lru_cache(maxsize=1024, typed=True)
def picture(name: str) -> Markup:
    """Draw a card or a face, given its written name."""
    back, rank, suit = _parts(name)
    colour = _BACK_COLOURS.get(back) or _OTHER_COLOURS[crc32(back.encode()) % len(_OTHER_COLOURS)]
    return _CARD.format(
        name=name,
        ink="#b3261e" if suit in ("H", "D") else "#111",
        foot=0 if back else ".35em",
        rank=rank if len(rank) <= 2 else _SMALL_PRINT.format(rank),
        suit=_SYMBOLS.get(suit) or _SMALL_PRINT.format(suit),
        band=_BAND.format(colour=colour, back=back) if back else "",
    )


def _parts(name: str) -> tuple[str, str, str]:
    """The Back, and what stands for the Rank and the Suit. A named card has a star for a Rank."""
    if isinstance(name, Card):
        return (name.back, name.rank, name.suit) if name.rank else (name.back, "★", name.face)
    if ranked := _RANKED.fullmatch(name):
        suit = ranked["suit"] or _SUIT_LETTERS.get(ranked["long_suit"], ranked["long_suit"])
        return ranked["back"] or "", ranked["rank"] or ranked["long_rank"], suit
    back, _, face = name.partition(" ")
    # In plain text, a Back of several words cannot be told from the name that follows it.
    return (back, "★", face) if back in _BACK_COLOURS or " " not in face else ("", "★", name)
