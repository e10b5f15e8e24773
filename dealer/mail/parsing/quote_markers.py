"""The lines with which clients set off what the sender did not type.

Each test looks at a window: a line and the few after it, stripped and cut to a bounded length.
"""

import re
from collections.abc import Sequence

from dealer.mail.parsing import phrases

WINDOW_LINES = 8
LINE_CHARACTERS = 400


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


_DASH = "[-_=‐–—]"
_GROUPWISE = r">>> [^>].{0,200}\d.{0,10} >>>$"  # an attribution, above text with no marks

# "> text", "| text", and Emacs's "Bob> text".
QUOTE = re.compile(rf"\s*+(?!{_GROUPWISE})(?:[>|＞]|[^\W\d]\w{{0,20}}>(?!\S))")

_DATE = _pattern(r"(?<!\d)(?:(?:19|20)\d\d(?!\d)|\d\d?:\d\d|\d\d?[./-]\d\d?[./-]\d\d)")
_ADDRESS = _pattern(r"\w@[\w-]+\.\w")
_WROTE = _pattern(rf"(?<!\w){phrases.WROTE}(?!\w)|{phrases.WROTE_UNSPACED}")
_WROTE_COLON = _pattern(rf"(?:(?<!\w){phrases.WROTE}|{phrases.WROTE_UNSPACED}) ?[:：]")
_DATED_OPENING = _pattern(rf"[-* ]*+(?:{phrases.ON}[ ,].{{0,30}}?|\w{{1,12}}\.?, |在|於)?\d")
_NAMED_OPENING = _pattern(r"[^<.!?]{0,80}(?:\. [^<.!?]{1,30})?<(?:$|[^\s@]++@)")
_CITING = _pattern(r"(?:quoting|zitat von|citando|citeren|selon|in article|in message) ")
_DATE_AND_NAME = _pattern(r"\d{4}[/-]\d\d?[/-]\d\d?,? (?:\d\d?:\d\d GMT\S* .*|.*@.*>)")
_SAID = _pattern(r"^on .*(?<!\bi) (?:said|sent):$|(?<!\bi) said on .*\d:$|^thus spake ")
_USENET = _pattern(r"> wrote in(?: message| news:|$)")
_WROTE_WHEN = _pattern(r"(?!i )(?:\S+ ){1,3}wrote(?: (?:on|at|last|this|yesterday)\b[^.!?]{0,20})?")
_COLONS = (":", "：")
_ENDS_IN_WROTE = _pattern(rf"(?<!\w){phrases.WROTE}$")
# Dropping one of these would turn the inside of a proposal, comment or letter into commands.
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|=== (?:The Ministry|End of letter)")

_FROM_FIELD = _pattern(rf"\**{phrases.FROM_LABEL}\** ?[:：]")
_OTHER_FIELD = _pattern(rf"\**{phrases.OTHER_LABEL}\** ?[:：]")
_ANY_FIELD = _pattern(r"\**[^\W\d][\w -]{0,20}\** ?[:：]")
_NOTES_FIELD = _pattern(r"(?:to|cc|subject)(?:$|\t|  )")
_DIVIDER = _pattern(
    rf"[* ]*+{_DASH}{{2,}}+(?=.*{phrases.MESSAGE}).*{_DASH}{{2}}\**"
    rf"|{_DASH}{{2,}}+ ?(?:{phrases.FORWARD}|forwarded by ).*"
    rf"|{phrases.FORWARD} ?[:：]?"
    r"|.{0,30}(?:reply|write) above this line.*"
    rf"|\[quote[=\]].*|{_GROUPWISE}"
)
_RULE = _pattern(r"[-_=*~]{3,}")
_MAILMAN_RULE = "_" * 47
_FOOTER = _pattern(phrases.LIST_FOOTER)
_SENT_FROM = _pattern(rf"[(<]*+{phrases.SENT_FROM}")
_SIGN = re.compile(r"[:：@<>\[‐–—]|\d\d|[-_=*~]{2}|(?i:above this line| wrote)")
_OPENING_WORD = _pattern(
    rf"{phrases.FORWARD}|\(?{phrases.SENT_FROM}|{_CITING.pattern}|{_NOTES_FIELD.pattern}"
)


def could_mark(line: str) -> bool:
    """A quick test that spares most prose the slow ones."""
    return bool(_SIGN.search(line) or _OPENING_WORD.match(line))


def introduction_lines(window: Sequence[str]) -> int:
    """How many lines here introduce someone else's text, as "On Monday, Bob wrote:" does."""
    first = window[0]
    if _BRACKET.search(first):
        return 0
    if _DIVIDER.fullmatch(first) or _USENET.search(first):
        return 1
    if _WROTE_WHEN.fullmatch(first) and not any(window[1:2]):  # typed by hand, with no colon
        return 1
    wraps = _opens_with_date(first) or _NAMED_OPENING.match(first) or _CITING.match(first)
    text = ""
    for count, line in enumerate(window[:5] if wraps else window[:1], 1):
        if count > 1 and _starts_afresh(line, text):
            break
        text = f"{text} {line}".strip()
        if _is_attribution(text):
            return count
    return 1 if _DATE_AND_NAME.fullmatch(first) else 0


def ends_own_text(window: Sequence[str]) -> bool:
    """Whether a signature, a list's footer or the headers of another message start here."""
    first = window[0]
    if first in ("--", _MAILMAN_RULE):
        return True
    if _RULE.fullmatch(first):
        below = [line for line in window[1:4] if line]
        return bool(below and _FOOTER.search(below[0]))
    return _is_header_block(window) or _quotes_on_the_same_line(first)


def is_advertisement(window: Sequence[str]) -> bool:
    """Whether this is "Sent from my phone", and not the middle of a wrapped sentence."""
    if not _SENT_FROM.fullmatch(window[0]) or _BRACKET.search(window[0]):
        return False
    return window[0][0].isupper() or not any(window[1:2])


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def _opens_with_date(line: str) -> bool:
    return bool(_DATED_OPENING.match(line) and _DATE.search(line))


def _starts_afresh(line: str, before: str) -> bool:
    """Whether `line` cannot be the rest of an attribution that began `before`."""
    if _BRACKET.search(line) or (not line and before.endswith((".", "!", "?"))):
        return True
    if QUOTE.match(line):
        return before.count("<") <= before.count(">")
    return bool(_DATE.search(before)) and _opens_with_date(line) and line[0].isalpha()


def _is_attribution(text: str) -> bool:
    text = text.rstrip("-*. ")
    if not (text.endswith(_COLONS) or _ENDS_IN_WROTE.search(text[-16:])):
        return False
    dated, addressed = _DATE.search(text), _ADDRESS.search(text)
    if not text.endswith(_COLONS):
        return bool(dated or addressed)
    if _WROTE.search(text):
        return bool(dated or addressed or _WROTE_COLON.search(text) or len(text.split()) <= 4)
    if _SAID.search(text):
        return True
    # In a language that is not listed, the shape is enough.
    return bool(addressed and (dated or _CITING.match(text) or text.endswith(">:")))


def _quotes_on_the_same_line(line: str) -> bool:
    """An attribution with the quoted words straight after its colon."""
    wrote = any(colon in line for colon in _COLONS) and _WROTE_COLON.search(line)
    if not wrote or not line[wrote.end() :].strip("-* "):
        return False
    return bool(_opens_with_date(line) or _ADDRESS.search(line, 0, wrote.start()))


def _is_header_block(window: Sequence[str]) -> bool:
    """Outlook's way to quote: From, Sent, To and Subject, and then the text with no marks."""
    first = window[0]
    if not _ANY_FIELD.match(first):
        # Lotus Notes writes its labels with no colon.
        return bool(_NOTES_FIELD.match(first)) and _count(_NOTES_FIELD, window) >= 3
    lines = [line for line in window if line][:5]
    if _FROM_FIELD.match(first):
        stands_alone = len(first.split()) <= 4 and not any(window[1:2])
        return bool(stands_alone or _ADDRESS.search(first) or _count(_OTHER_FIELD, lines))
    if _OTHER_FIELD.match(first):
        return _count(_FROM_FIELD, lines) > 0 and _count(_ANY_FIELD, lines[:2]) == 2
    # Labels in a language that is not listed.
    return bool(_ADDRESS.search(first) and _count(_ANY_FIELD, lines[:4]) == 4)


def _count(pattern: re.Pattern[str], lines: Sequence[str]) -> int:
    return sum(bool(pattern.match(line)) for line in lines)
