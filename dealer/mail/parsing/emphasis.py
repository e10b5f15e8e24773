"""Removing the marks that stand in plain text for bold type, italics and pictures."""

import re

from dealer.mail.parsing.doubt import PICTURE

_EMPHASIS = (
    # Gmail keeps a space that was bold inside the stars: "*reveal *Red AS".
    re.compile(r"\*(?<![^\W_]\*)(?<!\*\*)\*?+(?=[^\s*])([^*\n]++(?:\n[^*\n]++){0,5})\*\*?+"),
    re.compile(r"/(?<![^\s*_(\"“]/)(?=[^\s/])([^/\n]++(?:\n[^/\n]++){0,5})(?<! )/(?![^\W_]|/)"),
    re.compile(r"_(?<![^\s(\"“]_)_?+(?=[^\s_])([^_\n]++(?:\n[^_\n]++){0,5})(?<! )__?+(?!\w)"),
)
_FILE = r"\.(?:png|jpe?g|gif|heic|webp|bmp|tiff?|svg)"
_PICTURE = re.compile(
    r"\[(?<!\[\[)(?:cid:|(?:inline[ -])?(?:image|picture|photo|img)\b)[^\[\]]{0,200}+\]"
    rf"|\[(?<!\[\[)[^\[\]\n]{{1,200}}{_FILE}\]|<[^<>\n/]{{1,80}}{_FILE}>"
    r"|\[[^\[\]]{0,200}automatically generated[^\[\]]{0,40}\]",
    re.IGNORECASE,
)
_PICTURE_LINES = re.compile(rf"[\s{PICTURE}]*(?:\n|\Z)")


def without_marks(text: str) -> str:
    """The text less its marks of emphasis, with `PICTURE` for each picture inside it."""
    text = _PICTURE.sub(PICTURE, text)
    for emphasis in _EMPHASIS:
        text = "".join(emphasis.split(text))
    # Pictures on lines of their own, above or below all the words, are not inside the text.
    # The end is trimmed in reverse, since a pattern anchored there would take quadratic time.
    backwards = _from_first_word(text)[::-1]
    return _from_first_word(backwards)[::-1]


def _from_first_word(text: str) -> str:
    pictures = _PICTURE_LINES.match(text)
    return text[pictures.end() :] if pictures else text
