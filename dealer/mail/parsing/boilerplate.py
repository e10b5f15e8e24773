"""Recognising text that software adds to a message: signatures, footers, banners and disclaimers.

A window is a line and the few after it, stripped and cut to a bounded length.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from dealer.mail.parsing import phrases

# The "-- " above a signature, even in bold or made into a dash.
SIGNATURE_MARK = re.compile(r"(?:[*/_]{0,2} ?(?:--|[–—]{1,2}) ?[*/_]{0,2})|__")
RULE = re.compile(r"[-_=*~‐–—─━]{3,}")  # a horizontal line
_LIST_RULES = ("_" * 47, "-=" * 11 + "-", "-=" * 5 + "-", "_._,_._,_")  # Mailman's and groups.io's
_FOOTER = re.compile(phrases.LIST_FOOTER, re.IGNORECASE)
_OUTSIDE = re.compile(phrases.OUTSIDE, re.IGNORECASE)
_MAIL = re.compile(phrases.MAIL_OR_SENDER, re.IGNORECASE)
_SHOUTED = re.compile(r"[-=*#!\[<(【⚠].{0,40}|[^a-z]{3,40}")
_LEGAL = re.compile(phrases.LEGAL, re.IGNORECASE)
# A gateway's notice never says "I" or "my", and opens no {{proposal}} or [[comment]].
_PERSONAL = re.compile(r"\b(?:I|[Mm]y)\b|\{\{|\[\[")
_LEGAL_TERMS = 3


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
