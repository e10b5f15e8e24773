"""A card drawn in HTML, with no image and no style sheet, for letters and the site alike."""

import re
from functools import lru_cache
from itertools import cycle

from markupsafe import Markup

from rules.model.cards import SUITS, Card

# The selector after each symbol keeps a phone from drawing it as an emoji.
_SYMBOLS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
_BACK_COLOURS = {"Red": "#b3261e", "Blue": "#1d4fb8", "Fish": "#0b7468", "Corporate": "#54565c"}
# An added pack has the colour of its name, or else the first that no other pack has.
_OTHER_COLOURS = {
    "Purple": "#6b3fa0",
    "Green": "#2c6e1f",
    "Orange": "#b54a00",
    "Pink": "#b8237a",
    "Black": "#111",
    "Yellow": "#7d6c00",
    "Brown": "#5c3317",
    "Navy": "#14245e",
}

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
def picture(name: str, packs: tuple[str, ...] = ()) -> Markup:
    """Draw a face, or a card of one of these packs, given its written name."""
    back, rank, suit = _parts(name, packs)
    return _CARD.format(
        name=name,
        ink="#b3261e" if suit in ("H", "D") else "#111",
        foot=0 if back else ".35em",
        rank=rank if len(rank) <= 2 else _SMALL_PRINT.format(rank),
        suit=_SYMBOLS.get(suit) or _SMALL_PRINT.format(suit),
        band=_BAND.format(colour=_colour(back, packs), back=back) if back else "",
    )


def _colour(back: str, packs: tuple[str, ...]) -> str:
    known = _BACK_COLOURS | _OTHER_COLOURS
    spare = [colour for name, colour in _OTHER_COLOURS.items() if name not in packs]
    added = dict.fromkeys(pack for pack in (*packs, back) if pack not in known)
    return (known | dict(zip(added, cycle(spare or known.values()))))[back]


def _parts(name: str, packs: tuple[str, ...]) -> tuple[str, str, str]:
    """The Back, and what stands for the Rank and the Suit. A named card has a star for a Rank."""
    if isinstance(name, Card):
        return (name.back, name.rank, name.suit) if name.rank else (name.back, "★", name.face)
    if ranked := _RANKED.fullmatch(name):
        suit = ranked["suit"] or _SUIT_LETTERS.get(ranked["long_suit"], ranked["long_suit"])
        return ranked["back"] or "", ranked["rank"] or ranked["long_rank"], suit
    back = max((pack for pack in packs if name.startswith(f"{pack} ")), key=len, default="")
    return back, "★", name.removeprefix(back).strip()
