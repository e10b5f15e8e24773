"""Reading a message: what kind it is, who wrote it, and which of its words are eir own."""

import hashlib
import re
from dataclasses import dataclass
from typing import Literal

from dealer.config import Config
from dealer.mail.parsing import automatic, body, mailing_list, mime, phrases
from dealer.mail.parsing.charsets import decode_words
from dealer.mail.parsing.doubt import Doubtful
from dealer.mail.parsing.headers import LOOP_HEADER, Headers, message_ids
from dealer.mail.parsing.limits import PastLimit
from dealer.mail.parsing.mime import Part

Kind = Literal["private", "forum", "automatic", "own"]

_SUBJECT_CHARACTERS = 900
_MOST_REFERENCES = 20
_LIST_TAGS = r"(?:\[[^\]]*+\] ?)*+"
_TAGGED = re.compile(rf"^{_LIST_TAGS}")
_REPLY = re.compile(
    rf"{_LIST_TAGS}{phrases.REPLY_PREFIX}\.? ?(?:[\[(^]\d+[\])]?)? ?[:：]|\[fwd?:", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Message:
    kind: Kind
    why: str  # the reason for the kind
    author: str  # who it claims to be from; see `proof`
    public: bool  # it came through the list, and was not merely addressed there
    digest: bool
    message_id: str
    identity: str  # the same for the direct copy and the list's
    references: tuple[str, ...]
    subject: str
    is_reply: bool
    own_text: str
    other_text: str
    bounced: tuple[str, ...]  # Message-IDs, if it reports a failed delivery
    fault: str | None  # the limit that it is past; it then has no text
    doubtful: tuple[Doubtful, ...] = ()  # not in `own_text`, but perhaps the writer's
    quoted: str = ""  # what it certainly quotes, less one level of marks and the attribution
    topic: str = ""  # the subject, less the tags of gateways and lists
    presumed_automatic: bool = False  # only its wording, and no header, makes it "automatic"
    candidates: tuple[str, ...] = ()  # whoever may be the author, the likeliest first


def read(raw: bytes, config: Config) -> Message:
    """Takes any bytes at all, in time that is linear in their length."""
    try:
        whole = mime.parse(raw)
    except PastLimit as limit:
        return _read(Part(Headers.of(raw), "", memoryview(b"")), config, str(limit))
    return _read(whole, config, None)


def _read(whole: Part, config: Config, fault: str | None) -> Message:
    public = mailing_list.is_public(whole.headers, config)
    post, author = whole, whole.headers.sender
    if public and config.forum:
        post = mailing_list.unwrapped(whole, config.forum)
        author = mailing_list.author(post.headers, config.forum)
    try:
        own, other = body.texts(post, whole)
    except PastLimit as limit:
        own, other, fault = "", "", str(limit)

    headers = post.headers
    subject = _subject(headers)
    is_reply = bool(headers.get("in-reply-to") or _REPLY.match(subject))
    digest = mailing_list.is_digest(whole, subject, is_reply, config)
    if digest:
        own, other = "", f"{own}\n{other}"
    kind, why = _kind(headers, subject, config, public=public, digest=digest)
    message_id = _message_id(headers)
    return Message(
        kind=kind,
        why=why,
        author=author,
        public=public,
        digest=digest,
        message_id=message_id,
        identity=message_id or _fingerprint(author, headers.get("date"), subject, own),
        references=_references(headers),
        subject=subject,
        is_reply=is_reply,
        own_text=own,
        other_text=other,
        bounced=automatic.bounced(whole, subject, f"{own}\n{other}") if kind == "automatic" else (),
        fault=fault,
        topic=_TAGGED.sub("", subject),
        candidates=(author,) if author else (),
    )


def _kind(
    headers: Headers, subject: str, config: Config, *, public: bool, digest: bool
) -> tuple[Kind, str]:
    if config.game.address in headers.addresses(LOOP_HEADER.lower()):
        return "own", "it bears the Dealer's own loop header"
    if digest:
        return "forum", "it is a digest of the forum"
    if why := automatic.why_automatic(headers, _TAGGED.sub("", subject), public):
        return "automatic", why
    if config.forum and mailing_list.is_robot(headers.sender, config.forum):
        return "automatic", "it is a notice from the list's software"
    if public:
        return "forum", "it came through the list"
    if config.forum and config.forum.address in headers.addresses("to", "cc"):
        return "forum", "it is addressed to the forum"
    if "list-id" in headers or headers.keyword("precedence") == "list":
        return "automatic", "it came through a list that is not the forum"
    return "private", "it neither came through the list nor is addressed to it"


def _subject(headers: Headers) -> str:
    encoded = headers.get("subject")
    subject = decode_words(encoded[: 8 * _SUBJECT_CHARACTERS])
    if len(subject) > _SUBJECT_CHARACTERS or len(encoded) > 8 * _SUBJECT_CHARACTERS:
        return subject[:_SUBJECT_CHARACTERS] + "…"  # so that half a command is no command
    return subject


def _message_id(headers: Headers) -> str:
    value = headers.get("message-id")
    return next(iter(message_ids(value) or message_ids(f"<{value}>")), "")


def _references(headers: Headers) -> tuple[str, ...]:
    parent = message_ids(headers.get("in-reply-to"))[:1]
    earlier = dict.fromkeys(message_ids(headers.get("references")))
    thread = [known for known in earlier if known not in parent] + parent
    return tuple(thread[:1] + thread[1:][1 - _MOST_REFERENCES :])  # the root, and the latest


def _fingerprint(author: str, date: str, subject: str, own_text: str) -> str:
    """Made of what a list leaves alone."""
    fields = (author, date, _TAGGED.sub("", subject), own_text)
    text = "\n".join(" ".join(field.split()) for field in fields)
    return hashlib.sha256(text.encode()).hexdigest()
