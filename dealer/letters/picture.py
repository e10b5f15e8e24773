"""A card drawn in HTML, with no image and no style sheet, for letters and the site alike."""

from functools import lru_cache
from zlib import crc32

from markupsafe import Markup

from rules.cards import Face

# The selector after each symbol keeps a phone from drawing it as an emoji.
_SUITS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
_BACKS = {"Red": "#b3261e", "Blue": "#1d4fb8", "Fish": "#0b7468", "Corporate": "#54565c"}
_OTHER_BACKS = ("#6b3fa0", "#8a5200", "#2c6e1f", "#a3246b")

_CARD = Markup(
    '<span role="img" aria-label="{name}" style="display:inline-block;vertical-align:top;'
    "width:52px;margin:2px 4px 2px 0;border:1px solid #888;border-radius:6px;overflow:hidden;"
    'background:#fff;color:{ink};text-align:center;font:bold 21px/26px Georgia,serif">'
    '<span style="display:block;padding:4px 0">{rank}<br>{suit}</span>{band}</span>'
)
_BAND = Markup(
    '<span style="display:block;background:{colour};color:#fff;'
    'font:10px/17px system-ui,sans-serif">{back}</span>'
)


@lru_cache(maxsize=1024)
def picture(name: str) -> Markup:
    face, back = Face(name), name.rpartition(" ")[0]
    colour = _BACKS.get(back) or _OTHER_BACKS[crc32(back.encode()) % len(_OTHER_BACKS)]
    return _CARD.format(
        name=name,
        ink="#b3261e" if face.suit in "HD" else "#111",
        rank=face.rank,
        suit=_SUITS[face.suit],
        band=_BAND.format(colour=colour, back=back) if back else "",
    )
