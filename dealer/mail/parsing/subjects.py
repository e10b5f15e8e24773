"""A message's subject, and what lists, gateways and replies have put before it."""

import re

from dealer.mail.parsing import phrases
from dealer.mail.parsing.charsets import decode_words
from dealer.mail.parsing.headers import Headers

_CHARACTERS = 900
_ENCODED_CHARACTERS = 8 * _CHARACTERS
_WARNING = rf"[^\w\s]? ?(?:{phrases.OUTSIDE}|spam|caution|suspicious)\w*+(?: (?:e?-?mail|sender))?"
_BRACKETED = r"\[(?!\[|fwd?:)[^\]]*+\]:?|【[^】]*+】"
# Other words before a colon may be the writer's, as in "Proposal: reveal ...", so they stay.
_GATEWAY = rf"[*({{<#!]++ ?{_WARNING}[ ?]*+[*)}}>#!]++:?|{_WARNING} ?(?:[:：|]| - )"
_TAGS = re.compile(rf"^(?:(?:{_BRACKETED}|{_GATEWAY}) ?)*+|\[{_WARNING}\]$", re.IGNORECASE)
_ANY_TAG = (
    rf"{_BRACKETED}|{_GATEWAY}|[*({{<][^*)}}>]{{0,30}}[*)}}>]++|\*++|[^\s:：]{{1,20}}+ ?[:：]"
)
_REPLY = re.compile(
    rf"(?:(?>{_ANY_TAG}) ?){{0,8}}?"
    rf"(?:{phrases.REPLY_PREFIX}\.? ?(?:[\[(^]\d+[\])]?)? ?[:：]|\[fwd?:)",
    re.IGNORECASE,
)


def subject(headers: Headers) -> str:
    """The decoded subject, cut short if it is very long."""
    encoded = headers.get("subject")
    text = decode_words(encoded[:_ENCODED_CHARACTERS])
    if len(text) > _CHARACTERS or len(encoded) > _ENCODED_CHARACTERS:
        return text[:_CHARACTERS] + "…"  # so that half a command is no command
    return text


def topic(subject: str) -> str:
    """A subject less the tags of lists and gateways, such as "[Business]" and "EXTERNAL:"."""
    return _TAGS.sub("", subject).strip()


def is_reply(subject: str) -> bool:
    """Whether a subject has the prefix of a reply or a forward, even behind tags."""
    return bool(_REPLY.match(subject))
