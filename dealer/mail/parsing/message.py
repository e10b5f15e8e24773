"""Reading a message: what kind it is, who wrote it, and which of its words are eir own."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Literal

from dealer.config import Config
from dealer.mail.parsing import automatic, body, mailing_list, marks, mime, phrases
from dealer.mail.parsing.charsets import decode_words
from dealer.mail.parsing.doubt import SortedText
from dealer.mail.parsing.headers import LOOP_HEADER, Headers, message_ids
from dealer.mail.parsing.limits import PastLimit
from dealer.mail.parsing.mime import Part

Kind = Literal["private", "forum", "automatic", "own"]

_MOST_REFERENCES = 20
_LONGEST_SUBJECT = 900
_LONGEST_ENCODED_SUBJECT = 8 * _LONGEST_SUBJECT

# What lists, gateways and replies put before a subject, such as "[Business]" and "EXTERNAL:".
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


@dataclass(frozen=True, slots=True)
class Message(SortedText):
    """A message's headers and text, as read. Nothing here is proven."""

    kind: Kind
    why: str  # the reason for the kind
    author: str  # who it claims to be from; see `dealer.mail.auth.proof`
    public: bool  # it came through the list, and was not merely addressed there
    digest: bool
    message_id: str
    identity: str  # its Message-ID or else a hash, which passing through the list does not change
    references: tuple[str, ...]
    subject: str
    is_reply: bool
    bounced: tuple[str, ...]  # Message-IDs, if it reports a failed delivery
    fault: str | None  # why it is too big to read, if it is; it then has no text
    topic: str  # the subject, less the tags of gateways and lists
    presumed_automatic: bool  # only its wording, and no header, makes it "automatic"
    candidates: tuple[str, ...]  # whoever may be the author, the likeliest first
    whole: Part  # as it came
    post: Part  # the same, without any wrapper that the list has put round it

    def by_hand(self) -> "Message":
        """The same, taken for a person's even if it seemed automatic."""
        if self.kind != "automatic":
            return self
        return replace(self, kind="forum" if self.public else "private", presumed_automatic=False)


def read(raw: bytes, config: Config) -> Message:
    """Read a message. Any bytes at all will do, and the time is linear in their length."""
    try:
        whole, fault = mime.parse(raw), None
    except PastLimit as limit:
        whole, fault = Part(Headers.of(raw), "", memoryview(b"")), str(limit)
    public = mailing_list.is_public(whole.headers, config)
    post, candidates = whole, [whole.headers.sender]
    if public and config.forum:
        post = mailing_list.unwrapped(whole, config.forum)
        found = mailing_list.candidates(post.headers, config.forum)
        # The Dealer is often among the recipients that the author was moved in with.
        candidates = [address for address in found if address != config.game.address] or found
    author = next(iter(candidates), "")
    headers = post.headers
    subject = marks.as_meant(_subject(headers))
    topic = _TAGS.sub("", subject).strip()
    is_reply = bool(headers.get("in-reply-to") or _REPLY.match(subject))
    try:
        text = body.sort(post, whole, is_reply=is_reply)
    except PastLimit as limit:
        text, fault = SortedText(), str(limit)
    everything = f"{text.own_text}\n{text.other_text}"
    digest = mailing_list.is_digest(whole, subject, text.typed, is_reply, config)
    if digest:
        text = SortedText(other_text=everything)
    kind, why = _kind(headers, config, public=public, digest=digest)
    presumed = None
    if kind in ("private", "forum") and not digest:
        presumed = automatic.why_by_subject(headers, topic, to_forum=kind == "forum")
    if presumed:
        kind, why = "automatic", presumed
    message_id = _message_id(headers)
    return Message(
        **text.words(),
        kind=kind,
        why=why,
        author=author,
        public=public,
        digest=digest,
        message_id=message_id,
        identity=message_id or _fingerprint(author, headers.get("date"), topic, text.own_text),
        references=_references(headers),
        subject=subject,
        is_reply=is_reply,
        bounced=automatic.bounced(whole, topic, everything) if kind == "automatic" else (),
        fault=fault,
        topic=topic,
        presumed_automatic=bool(presumed),
        candidates=tuple(filter(None, candidates)),
        whole=whole,
        post=post,
    )


def _kind(headers: Headers, config: Config, *, public: bool, digest: bool) -> tuple[Kind, str]:
    """The kind of message that its headers show it to be, and the reason."""
    if config.game.address in headers.addresses(LOOP_HEADER.lower()):
        return "own", "it bears the Dealer's own loop header"
    if digest:
        return "forum", "it is a digest of the forum"
    if why := automatic.why_by_headers(headers, public):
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
    """The decoded subject, cut short if it is very long."""
    encoded = headers.get("subject")
    text = decode_words(encoded[:_LONGEST_ENCODED_SUBJECT])
    if len(text) > _LONGEST_SUBJECT or len(encoded) > _LONGEST_ENCODED_SUBJECT:
        return text[:_LONGEST_SUBJECT] + "…"  # so that half a command is no command
    return text


def _message_id(headers: Headers) -> str:
    value = headers.get("message-id")
    return next(iter(message_ids(value) or message_ids(f"<{value}>")), "")


def _references(headers: Headers) -> tuple[str, ...]:
    """The ids of the thread's first message and its latest ones, ending with the parent's."""
    parent = message_ids(headers.get("in-reply-to"))[:1]
    earlier = dict.fromkeys(message_ids(headers.get("references")))
    thread = [known for known in earlier if known not in parent] + parent
    root, later = thread[:1], thread[1:]
    return (*root, *later[-(_MOST_REFERENCES - 1) :])


def _fingerprint(*fields: str) -> str:
    """A hash to stand for a missing Message-ID. A list changes none of its fields."""
    text = "\n".join(" ".join(field.split()) for field in fields)
    return hashlib.sha256(text.encode()).hexdigest()
