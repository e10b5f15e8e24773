"""Signatures, footers and banners, which a writer sends with every message without typing them.

They hold a move back until their player has confirmed one above them. So a "yes" must get past them
unknown, unless one has a condition, a card or a "no" in it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from dealer.language.clause import Clause, paragraphs
from dealer.language.english import CONDITIONS, NEGATIONS, RETRACTIONS, TIMES
from dealer.language.tokens import Gap
from dealer.mail.parsing.phrases import LEGAL, MAIL_OR_SENDER, OUTSIDE
from dealer.reading import harmless, talk

_SECOND_THOUGHTS = CONDITIONS | TIMES | NEGATIONS | RETRACTIONS | {"but", "draft", "proto", "ps"}
_PERSONAL = "my|me|CARDS|yes|PLAYER \\w+|\\w+ PLAYER"
_CONTACT = r"^(office|hours|working|tel|phone|mobile|fax|registered|company|vat)|no (\W )?N"
_WORDS_OF_A_NOTICE = 20


def begins_at(lines: Sequence[Clause]) -> int:
    """Where a signature or a notice begins, among the sentences under a message's last command."""
    place = 0
    for paragraph in paragraphs(lines):
        if paragraph[0].first.gap == Gap.PARAGRAPH and is_a_firms_notice(paragraph):
            break
        for line in paragraph:
            if line.first.gap >= Gap.LINE and _opens_with_a_name(line):
                return place
            place += 1
    return place


def fingerprint(lines: Iterable[Clause]) -> str:
    """A hash of their words, however they are wrapped."""
    said = " ".join(token.word for line in lines for token in line.tokens)
    return sha256(said.encode()).hexdigest()[:16]


def second_thoughts(lines: Sequence[Clause]) -> Iterator[Clause]:
    """Each sentence of some stationery that may instead be a postscript."""
    for paragraph in paragraphs(lines):
        for line in () if is_a_firms_notice(paragraph) else paragraph:
            is_hedged = line.has_any(_SECOND_THOUGHTS) or line.has(r"\w+n't|p \. s")
            if _is_personal(line) or (is_hedged and not line.has(_CONTACT)):
                yield line


def is_a_firms_notice(paragraph: Sequence[Clause]) -> bool:
    """Whether it speaks of mail as a disclaimer or a gateway does, and of nobody's moves."""
    text = " ".join(line.text for line in paragraph)
    is_formal = len({*re.findall(LEGAL, text)}) > 1 or re.search(OUTSIDE, text)
    is_long = sum(len(line.said) for line in paragraph) >= _WORDS_OF_A_NOTICE
    is_impersonal = not any(_is_personal(line) or talk.is_in_jargon(line) for line in paragraph)
    return is_impersonal and bool(is_formal or (is_long and re.search(MAIL_OR_SENDER, text)))


def _is_personal(line: Clause) -> bool:
    is_advertisement = line.has("^sent from my") and not line.has("i")
    return not is_advertisement and (line.has(_PERSONAL) or line.has(r"i( \w+)+"))


def _opens_with_a_name(line: Clause) -> bool:
    if line.has(r"^(\W+ )?ME"):
        return True
    opening = [token.text for token in line.tokens if token.word.isalpha()][:2]
    is_capitalised = bool(opening) and all(word[0].isupper() for word in opening)
    return is_capitalised and not line.has(r"[.!?]+$|PLAYER") and not harmless.is_manners(line)
