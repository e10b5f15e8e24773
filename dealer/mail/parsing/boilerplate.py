"""Recognising what software writes into a message, around its writer's words.

Attributions, dividers and headers introduce a quote. Signatures, footers and notices stand alone.
A window is a line and the few after it, stripped and cut to a bounded length.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from dealer.address import ADDRESS
from dealer.mail.parsing import phrases

WINDOW_LINES = 8
LINE_CHARACTERS = 400


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?!\d)|\d\d?:\d\d|\d\d?[./-]\d\d?[./-]\d\d)")
CLOCK = re.compile(r"\d[:.h]\d\d(?![./\d])")

# Outlook and others write another message's headers above an unmarked quote.
# A label is not \w, which leaves out the vowel signs of Indic scripts and of Thai.
_LABEL = r"[^\s\d:：.,!?<>@()\[\]{}-][^\s:：,!?<>@]{0,20}+"
_ANY_FIELD = re.compile(rf"{_LABEL}(?: {_LABEL}){{0,2}} ?[:：](?!//)")
_LATER_FIELD = re.compile(r"[:：](?<=\D.)(?!//)")
_FROM_FIELD = re.compile(rf"\**{phrases.FROM_LABEL}\** ?[:：]", re.IGNORECASE)
_OTHER_FIELD = re.compile(rf"\**{phrases.OTHER_LABEL}\** ?[:：]", re.IGNORECASE)
TABLE_FIELD = re.compile(r"\| [^|@]{1,20}+\|[^|@]{1,100}+@[^|]{1,100}+\|")  # NetEase draws a table
_NOTES_FIELD = re.compile(r"(?:to|cc|subject)(?:$|\t|  )", re.IGNORECASE)  # Lotus writes no colon

_DASH = "[-_=‐–—]"
_GROUPWISE = r">>> [^>].{0,200}\d.{0,10} >>>$"  # an attribution, above text with no marks

# "> text", "| text", and Emacs's "Bob> text".
QUOTE = re.compile(rf"\s*+(?!{_GROUPWISE})(?:[>|＞]|[^\W\d]\w{{0,20}}+>(?!\S))")

_WROTE = _pattern(rf"(?<!\w){phrases.WROTE}(?!\w)|{phrases.WROTE_UNSPACED}")
_WROTE_COLON = _pattern(rf"(?:(?<!\w){phrases.WROTE}|{phrases.WROTE_UNSPACED}) ?[:：]")
_DATED_OPENING = _pattern(rf"[-* ]*+(?:{phrases.ON}[ ,].{{0,30}}?|\w{{1,12}}\.?, |在|於)?\d")
_NAMED_OPENING = _pattern(r"[^<.!?]{0,80}+(?:\. [^<.!?]{1,30}+)?<(?:$|[^\s@]++@)")
_CITING = _pattern(r"(?:quoting|zitat von|citando|citeren|selon|in article|in message) ")
_DATE_AND_NAME = _pattern(r"\d{4}[/-]\d\d?[/-]\d\d?,? (?:\d\d?:\d\d GMT\S* .*|[^@]*+@.*>)")
_SAID = _pattern(r"^on .*(?<!\bi) (?:said|sent):$|(?<!\bi) said on .*\d:$|^thus spake ")
_USENET = _pattern(r"> wrote in(?: message| news:|$)")
_WROTE_WHEN = _pattern(r"(?!i )(?:\S+ ){1,3}wrote(?: (?:on|at|last|this|yesterday)\b[^.!?]{0,20})?")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")
_COLONS = (":", "：")
_CLOSING_COLON = re.compile(r"[:：](?<!mailto:)(?!\d|//)")
_ENDS_IN_WROTE = _pattern(rf"(?<!\w){phrases.WROTE}$")
# Dropping one of these would turn the inside of a proposal, comment or letter into commands.
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|=== (?:The Ministry|End of letter)")

_FENCED = re.compile(rf"[* ]*+{_DASH}{{2,}}+(.*[^-_=‐–—*]){_DASH}{{2,}}+\**")
# A divider's shape, whatever its language: a few words in long dashes.
LONG_FENCE = re.compile(r"-{5,}+ ?[^\W\d][^\s-]*+(?: [^\s-]++){1,2} ?-{5,}")
_MESSAGE = _pattern(phrases.MESSAGE)
_KNOWN_DIVIDER = _pattern(
    rf"[* ]*+{_DASH}{{2,}}+ ?(?:{phrases.FORWARD}|forwarded by ).*"
    rf"|{phrases.FORWARD} ?[:：]?"
    r"|.{0,30}(?:reply|write) above this line.*"
    rf"|{_GROUPWISE}"
)
_SENT_FROM = _pattern(rf"[(<]*+{phrases.SENT_FROM}")
_SIGN = re.compile(r"[:：@<>\[‐–—─━]|\d\d|[-_=*~][-_=*~.]|above this line| wrote")
_OPENING_WORD = _pattern(
    rf"{phrases.FORWARD}|\(?{phrases.SENT_FROM}|{_CITING.pattern}|{_NOTES_FIELD.pattern}"
)

_DAY = r"(?:[^\s\d]{2,12} ){0,2}\d{1,4}(?:st|nd|rd|th|er)?[ ,./年년-]"
_RUN_ON_DIVIDER = re.compile(rf"(?<!-)(?=-{{4,}}+[^-]{{4,40}}+-{{4,}}+ ?{_ANY_FIELD.pattern})")
_RUN_ON_ATTRIBUTIONS = (
    re.compile(rf"(?<=[ .!?-])(?=[^\Wa-z])(?=(?i:{phrases.ON}) {_DAY})"),
    re.compile(rf"(?:(?<=  )|(?<=[.!?] ))(?={_DAY})"),
    re.compile(r"(?<=\S) {3,}+(?=\S)"),  # Yahoo's gap, whatever the attribution opens with
)
_RUN_ON_TRIES = 3
_DIVIDER_END = re.compile(r"(?<=----)(?= ?[^\s-][^-:：]{0,20}[:：])")  # where headers are run on

# The "-- " above a signature, even in bold or made into a dash.
SIGNATURE_MARK = re.compile(r"(?:[*/_]{0,2} ?(?:--|[–—]{1,2}) ?[*/_]{0,2})|__")
RULE = re.compile(r"[-_=*~‐–—─━]{3,}")  # a horizontal line
_LIST_RULES = ("_" * 47, "-=" * 11 + "-", "-=" * 5 + "-", "_._,_._,_")  # Mailman's and groups.io's
_FOOTER = _pattern(phrases.LIST_FOOTER)
_OUTSIDE = _pattern(phrases.OUTSIDE)
_MAIL = _pattern(phrases.MAIL_OR_SENDER)
_SHOUTED = re.compile(r"[-=*#!\[<(【⚠].{0,40}|[^a-z]{3,40}")
_LEGAL = _pattern(phrases.LEGAL)
# A gateway's notice never says "I" or "my", and opens no {{proposal}} or [[comment]].
_PERSONAL = re.compile(r"\b(?:I|[Mm]y)\b|\{\{|\[\[")
_LEGAL_TERMS = 3


def unquoted(line: str) -> str:
    """A line less one level of quote marks."""
    mark = QUOTE.match(line)
    return line[mark.end() :].removeprefix(" ") if mark else line


def could_mark(line: str) -> bool:
    """Whether a line might be an attribution or a divider: a quick test, before the slow ones."""
    return bool(_SIGN.search(line) or _OPENING_WORD.match(line))


def introduction_lines(window: Sequence[str]) -> int:
    """How many lines here introduce someone else's text, as "On Monday, Bob wrote:" does."""
    first = window[0]
    if _BRACKET.search(first):
        return 0
    if is_divider(first) or _USENET.search(first):
        return 1
    if _WROTE_WHEN.fullmatch(first) and not any(window[1:2]):  # typed by hand, with no colon
        return 1
    wraps = _opens_with_date(first) or _NAMED_OPENING.match(first) or _CITING.match(first)
    text = ""
    for count, line in enumerate(window[:5] if wraps else window[:1], 1):
        if count > 1 and _begins_something_new(line, text):
            break
        text = f"{text} {line}".strip()
        if _is_attribution(text):
            return count
    return 1 if _DATE_AND_NAME.fullmatch(first) or _is_name_and_time(first) else 0


def is_divider(line: str) -> bool:
    """Whether this is a line such as "----- Original Message -----"."""
    if _KNOWN_DIVIDER.fullmatch(line) or line.lower().startswith(("[quote=", "[quote]")):
        return True
    fenced = _FENCED.fullmatch(line)
    return bool(fenced and _MESSAGE.search(fenced[1]))


def is_by_a_client(introduction: str) -> bool:
    """Whether an introduction is certainly a mail client's, and not a sentence of the writer's."""
    if _KNOWN_DIVIDER.fullmatch(introduction):
        return True
    stamped = _DATE.search(introduction) and CLOCK.search(introduction)
    addressed = "<" in introduction and ADDRESS.search(introduction)
    return bool((stamped or addressed) and _WROTE.search(introduction))


def is_bare(introduction: str) -> bool:
    """Whether a line above a quote only introduces it, and holds none of the writer's words."""
    short = len(introduction.split()) <= 4
    return short or _opens_with_date(introduction)


def attribution_end(line: str) -> int:
    """Where an attribution ends if the quoted words follow on its line, or else 0."""
    colon = _CLOSING_COLON.search(line)
    if not colon or not line[colon.end() :].strip("-* ") or _BRACKET.search(line, 0, colon.end()):
        return 0
    head = line[: colon.end()]
    is_short = len(head.split()) <= 4 and _WROTE_COLON.search(head)
    might_be = is_short or _DATE.search(head) or "@" in head
    return colon.end() if might_be and _is_attribution(head) else 0


def in_pieces(line: str) -> list[str]:
    """A line in pieces, if a client ran an attribution or a divider on after the writer's words."""
    if (start := _run_on_start(line)) is None:
        return [line]
    return [line[:start].rstrip("- "), *_DIVIDER_END.split(line[start:], maxsplit=1)]


def _run_on_start(line: str) -> int | None:
    if not _DATE.search(line) or not _CLOSING_COLON.search(line):
        return None
    if found := _RUN_ON_DIVIDER.search(line):
        return found.start()
    if _opens_with_date(line.lstrip()[:LINE_CHARACTERS]):
        return None
    for pattern in _RUN_ON_ATTRIBUTIONS:
        for start in [found.start() for found in pattern.finditer(line)][:_RUN_ON_TRIES]:
            tail = line[start : start + LINE_CHARACTERS].strip()
            if CLOCK.search(tail) and (_is_attribution(tail) or attribution_end(tail)):
                return start
    return None


def is_advertisement(window: Sequence[str]) -> bool:
    """Whether this is "Sent from my phone", and not the middle of a wrapped sentence."""
    if not _SENT_FROM.fullmatch(window[0]) or _BRACKET.search(window[0]):
        return False
    return window[0][0].isupper() or not any(window[1:2])


def _opens_with_date(line: str) -> bool:
    return bool(_DATED_OPENING.match(line) and _DATE.search(line))


def _is_name_and_time(line: str) -> bool:
    """Whether a line is no more than a stamp, such as "Bob <bob@example.org>, 1 May 2026 12:00"."""
    named = _NAMED_OPENING.match(line) and len(line.split()) <= 12
    return bool(named and CLOCK.search(line) and not line.endswith((".", "!", "?")))


def _begins_something_new(line: str, before: str) -> bool:
    """Whether `line` begins something new, and does not continue the attribution `before`."""
    if _BRACKET.search(line) or (not line and before.endswith((".", "!", "?"))):
        return True
    if QUOTE.match(line):
        return before.count("<") <= before.count(">")
    return bool(_DATE.search(before)) and _opens_with_date(line) and line[0].isalpha()


def _is_attribution(text: str) -> bool:
    """Whether a text is a line such as "On 1 May, Bob wrote:", in any language."""
    text = text.rstrip("-*. ")
    if not (text.endswith(_COLONS) or _ENDS_IN_WROTE.search(text[-16:])):
        return False
    dated, addressed = _DATE.search(text), ADDRESS.search(text)
    if not text.endswith(_COLONS):
        return bool(dated or addressed)
    if _WROTE.search(text):
        return bool(dated or addressed or _WROTE_COLON.search(text) or len(text.split()) <= 4)
    if _SAID.search(text):
        return True
    # In a language that is not listed, the shape is enough.
    if addressed:
        return bool(dated or _CITING.match(text) or text.endswith((">:", "> :")))
    stamped = len(_DATE.findall(text)) >= 2 and CLOCK.search(text)
    return bool(stamped) and not _FIRST_PERSON.search(text)


def opens_headers(window: Sequence[str]) -> bool:
    """Whether headers start here with a sender and two more fields, in a language that we list."""
    lines = _first_lines(window)
    if _FROM_FIELD.match(lines[0]) and _is_one_line_header(lines[0]):
        return True
    known = _FROM_FIELD.match(lines[0]) or _OTHER_FIELD.match(lines[0])
    labelled = _count(_ANY_FIELD, lines[:2]) == 2 and _count(_OTHER_FIELD, lines) >= 2
    return bool(known and labelled and _count(_FROM_FIELD, lines))


def may_open_headers(window: Sequence[str]) -> bool:
    """Whether what starts here has the shape of headers, in any language."""
    first = window[0]
    if TABLE_FIELD.fullmatch(first):
        return True
    if not _ANY_FIELD.match(first):
        return bool(_NOTES_FIELD.match(first)) and _count(_NOTES_FIELD, window) >= 3
    lines = _first_lines(window)
    if _FROM_FIELD.match(first):
        stands_alone = len(first.split()) <= 4 and not any(window[1:2])
        if stands_alone or ADDRESS.search(first) or _count(_OTHER_FIELD, lines):
            return True
    fields = list(takewhile(_ANY_FIELD.match, lines))
    if len(fields) >= 2 and _OTHER_FIELD.match(first) and _count(_FROM_FIELD, lines):
        return True
    return _is_one_line_header(first) or _has_sender_and_date(fields)


def header_lines(window: Sequence[str]) -> int:
    """How many lines the headers that start here take up."""
    count = 1
    for number, line in enumerate(window):
        if _FROM_FIELD.match(line) or _OTHER_FIELD.match(line):
            count = number + 1
        elif line and not window[number - 1]:
            break
    return count


def _has_sender_and_date(fields: Sequence[str]) -> bool:
    if len(fields) < 2:
        return False
    timed = any(_DATE.search(field) and CLOCK.search(field) for field in fields[:3])
    if ADDRESS.search(fields[0]):
        return len(fields) >= 3 or bool(_DATE.search(fields[1]) or ADDRESS.search(fields[1]))
    # Outlook leaves out the address of a sender whom it knows.
    return len(fields) >= 3 and (timed or bool(_DATE.search(fields[1])))


def _is_one_line_header(line: str) -> bool:
    """Whether a line has several fields and a time, as when a phone runs headers together."""
    return len(_LATER_FIELD.findall(line)) >= 3 and bool(_DATE.search(line) and CLOCK.search(line))


def _first_lines(window: Sequence[str]) -> list[str]:
    """The first few lines that are not blank."""
    return [line for line in window if line][:5] or [""]


def _count(pattern: re.Pattern[str], lines: Sequence[str]) -> int:
    return sum(1 for line in lines if pattern.match(line))


def opens_footer(window: Sequence[str]) -> bool:
    """Whether a mailing list's footer starts here."""
    if window[0] in _LIST_RULES:
        return True
    below = next(filter(None, window[1:4]), "")
    return bool(RULE.fullmatch(window[0]) and _FOOTER.search(below))


def banner_lines(window: Sequence[str]) -> int:
    """How many lines here are a gateway's warning that the mail comes from outside."""
    paragraph = _paragraph(window)
    text = " ".join(paragraph)
    warns = _OUTSIDE.search(text) and (_MAIL.search(text) or _SHOUTED.fullmatch(text))
    return len(paragraph) if warns else 0


def disclaimer_lines(window: Sequence[str]) -> int:
    """How many lines here are an employer's legal notice."""
    paragraph = _paragraph(window)
    terms = {term.lower() for term in _LEGAL.findall(" ".join(paragraph))}
    opens = paragraph and (_MAIL.search(paragraph[0]) or _LEGAL.search(paragraph[0]))
    return len(paragraph) if opens and len(terms) >= _LEGAL_TERMS else 0


def _paragraph(window: Sequence[str]) -> list[str]:
    """The lines of a notice, up to a blank line or to one that may be the writer's."""
    lines = list(takewhile(lambda line: line and not _PERSONAL.search(line), window))
    for count, line in enumerate(lines[1:], 1):
        above = lines[count - 1]
        finished = above.endswith((".", "!", "]", "-", "*", "=", ">")) or len(above) < 40
        if finished and not (_MAIL.search(line) or _LEGAL.search(line) or RULE.fullmatch(line)):
            return lines[:count]
    return lines
