"""Undoing what mail clients do to text: marks for emphasis and pictures, and spelled-out links."""

import re
from urllib.parse import parse_qs, unquote

from dealer.mail.parsing.charsets import one_line, tidy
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
_PICTURE_LINES = re.compile(rf"\A[\s{PICTURE}]*(?:\n|\Z)")
# Each link in a letter of ours writes a command.
_SPELLED_OUT = re.compile(r"[<(\[]mailto:([^<>()\[\]]++)[>)\]]", re.IGNORECASE)
_ESCAPED = re.compile(
    r"""^(?=\S*%20)[\w.~'%,:-]++(?=\ *$)        # a line whose very spaces are escaped
      | %[2-7][CD] | %3A                        # elsewhere, what looks like a card, and a colon
      | %[C-F][0-9A-F](?:%[89AB][0-9A-F])++     # a character outside ASCII""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def without_marks(text: str) -> str:
    """The text less its marks of emphasis, with `PICTURE` for each picture inside it."""
    text = _PICTURE.sub(PICTURE, text)
    for emphasis in _EMPHASIS:
        text = "".join(emphasis.split(text))
    # Pictures on lines of their own, above or below all the words, are not inside the text.
    # The end is trimmed in reverse, since a pattern anchored there would take quadratic time.
    backwards = _PICTURE_LINES.sub("", text)[::-1]
    return _PICTURE_LINES.sub("", backwards)[::-1]


def as_meant(text: str) -> str:
    """A text less each mailto that only repeats the words before it, and with escapes decoded."""
    kept, start = [], 0
    for link in _SPELLED_OUT.finditer(text):
        before = text[start : link.start()]
        kept.append(before.rstrip() if _repeats(link[1], before) else before + link[0])
        start = link.end()
    return _ESCAPED.sub(lambda found: one_line(unquote(found[0])), "".join(kept) + text[start:])


def subjects_in(text: str) -> str:
    """The subjects of the links that a text spells out. One may hold a turn's code."""
    return " ".join(_field(target, "subject") for target in _SPELLED_OUT.findall(text))


def _repeats(target: str, before: str) -> bool:
    """Whether a link writes just what a text ends with. Either may have been wrapped anywhere."""
    written = _unspaced(_field(target, "body"))
    return bool(written) and _unspaced(before).endswith(written)


def _field(target: str, name: str) -> str:
    return tidy("".join(parse_qs(_unspaced(target).partition("?")[2]).get(name, ())))


def _unspaced(text: str) -> str:
    return "".join(text.split())
