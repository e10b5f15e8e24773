"""A card drawn in HTML, with no image and no style sheet, for letters and the site alike."""

from functools import lru_cache
from zlib import crc32

from markupsafe import Markup

from rules.model.cards import Face

# The selector after each symbol keeps a phone from drawing it as an emoji.
_SUITS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
_BACKS = {"Red": "#b3261e", "Blue": "#1d4fb8", "Fish": "#0b7468", "Corporate": "#54565c"}
_OTHER_BACKS = ("#6b3fa0", "#8a5200", "#2c6e1f", "#a3246b")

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


@lru_cache(maxsize=1024)
def picture(name: str) -> Markup:
    face, back = Face(name), name.rpartition(" ")[0]
    colour = _BACKS.get(back) or _OTHER_BACKS[crc32(back.encode()) % len(_OTHER_BACKS)]
    return _CARD.format(
        name=name,
        ink="#b3261e" if face.suit in "HD" else "#111",
        foot=0 if back else ".35em",
        rank=face.rank,
        suit=_SUITS[face.suit],
        band=_BAND.format(colour=colour, back=back) if back else "",
    )
