"""Recognising the forum's mail: its posts and their authors, its wrappers, digests and notices.

For DMARC's sake a list may move the author out of From, among addresses that the author put in
another field. So there may be several candidates, which only a signature tells apart for certain.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

from dealer.address import domain, within
from dealer.config import Config, Forum
from dealer.mail.parsing.charsets import decode_words
from dealer.mail.parsing.headers import Headers, addresses
from dealer.mail.parsing.mime import Part

_ROBOT = re.compile(r"(.+)[-+](?:request|bounces?|owner|confirm|digest|help|noreply)(?:\+.*)?")
_DIGEST = re.compile(r"\bdigest\b", re.IGNORECASE)
_NUMBERED_DIGEST = re.compile(r"\bdigest, vol \d+, issue \d+", re.IGNORECASE)
_BETWEEN_POSTS = "\n" + "-" * 30 + "\n"  # in any language (RFC 1153)
_MAILBOX = re.compile(r'(?:"[^"]*+"|[^,"])++')
_LONGEST_FIELD = 4000
_MOST_CANDIDATES = 20


class Mailbox(NamedTuple):
    """One entry of a field such as Cc."""

    written: str  # as it stands in the field
    address: str

    @property
    def name(self) -> str:
        """The display name, without quotation marks and still encoded."""
        return self.written.rpartition("<")[0].strip().strip('"')


def is_public(headers: Headers, config: Config) -> bool:
    """Whether a message bears the forum's List-Id."""
    return config.forum is not None and config.forum.list_id in headers.list_ids()


def our_addresses(config: Config) -> set[str]:
    """The Dealer's address, and the forum's if there is one."""
    return {config.game.address, *([config.forum.address] if config.forum else [])}


def unwrapped(whole: Part, forum: Forum) -> Part:
    """The post inside the list's wrapper. If `whole` is no wrapper, it is the post itself."""
    # Mailman 3 stamps its hash on the post, and not on the wrapper.
    if whole.headers.sender != forum.address or "message-id-hash" in whole.headers:
        return whole
    parts = whole.children if whole.type == "multipart/mixed" else (whole,)
    enclosed = [part for part in parts if part.type != "text/plain"]
    if len(enclosed) != 1 or enclosed[0].type != "message/rfc822" or enclosed[0].attached:
        return whole
    for post in enclosed[0].children:
        stands_alone = enclosed[0] is parts[0] or "message-id-hash" in post.headers
        if stands_alone and candidates(whole.headers, forum)[:1] in ([], [post.headers.sender]):
            return post
    return whole


def is_robot(address: str, forum: Forum) -> bool:
    """Whether this is one of the list's own service addresses, such as business-request."""
    robot = _ROBOT.fullmatch(address.partition("@")[0])
    return robot is not None and f"{robot[1]}@{domain(address)}" == forum.address


def is_digest(whole: Part, subject: str, text: str, is_reply: bool, config: Config) -> bool:
    """Whether a message is the list's digest of many posts."""
    if config.forum is None:
        return False
    public = is_public(whole.headers, config)
    if public and any(part.type == "multipart/digest" for part in (whole, *whole.children)):
        return True
    if is_reply:
        return False
    if public and _NUMBERED_DIGEST.search(subject):
        return True
    names_nobody = public and not candidates(whole.headers, config.forum)
    by_the_list = names_nobody or is_robot(whole.headers.sender, config.forum)
    return by_the_list and (bool(_DIGEST.search(subject)) or _BETWEEN_POSTS in f"{text}\n")


def mailboxes(headers: Headers, field: str) -> list[Mailbox]:
    """The entries of all the fields of one name."""
    entries = _MAILBOX.findall(",".join(headers.all(field))[:_LONGEST_FIELD])
    return [Mailbox(entry.strip(), found[0]) for entry in entries if (found := addresses([entry]))]


def candidates(headers: Headers, forum: Forum) -> list[str]:
    """Every address that may be the author of a post, the likeliest first."""
    sender = headers.sender
    by_mailman = "x-mailman-version" in headers
    # Mailman passes on an X-Original-From that the poster made up.
    original = [] if by_mailman else headers.addresses("x-original-from")[::-1]
    if sender == forum.address:
        found = (
            original or _in_other_fields(headers, forum) or headers.addresses("x-original-sender")
        )
    elif encoded := _encoded_in(sender, forum):
        found = [encoded]
    elif original and _may_be_fixed_sender(headers, forum):
        found = [*original, sender]
    else:
        return [sender] if sender else []
    others = (address for address in found if address != forum.address)
    return list(dict.fromkeys(others))[:_MOST_CANDIDATES]


def poster_name(headers: Headers) -> str:
    """The author's name in a rewritten From: "Alice", of "Alice via Business"."""
    name = "".join(mailbox.name for mailbox in mailboxes(headers, "from")[:1])
    return re.split(r"""['"]? \(?via """, decode_words(name))[0].strip("'\" \\")


def _in_other_fields(headers: Headers, forum: Forum) -> list[str]:
    """The addresses in Reply-To and Cc that Mailman may have moved there from From."""
    name = poster_name(headers)
    replies, copies = mailboxes(headers, "reply-to")[::-1], mailboxes(headers, "cc")
    version = headers.get("x-mailman-version")
    if version.startswith("2."):
        found = copies + replies  # Mailman 2 puts the author first in Cc
    elif replies and replies[0].address == forum.address:
        found = _last_if_named(copies[::-1], name) or replies
    else:
        found = _last_if_named(replies, name) + _last_if_named(copies[::-1], name)

    def unlikeliness(mailbox: Mailbox) -> tuple[bool, bool]:
        is_a_list = domain(mailbox.address) == domain(forum.address)
        return not _is_named(mailbox, name), is_a_list

    return [mailbox.address for mailbox in sorted(found, key=unlikeliness)]


def _last_if_named(last_first: list[Mailbox], name: str) -> list[Mailbox]:
    """A field's last entry if it alone has the poster's name, and otherwise all its entries.

    Mailman 3 puts the author last in a field, unless e is somewhere in it already.
    """
    named = [mailbox for mailbox in last_first if _is_named(mailbox, name)]
    return named if named and named == last_first[:1] else last_first


def _is_named(mailbox: Mailbox, name: str) -> bool:
    # Mailman calls an author who gave no name "alice---".
    unnamed = f"{mailbox.address.partition('@')[0]}---"
    return bool(name) and name in (decode_words(mailbox.name), unnamed)


def _encoded_in(sender: str, forum: Forum) -> str:
    """The author in alice=example.org@groups.io or alice=40example.org@dmarc.ietf.org, or ""."""
    local = sender.partition("@")[0]
    user, equals, home = local.rpartition("=")
    if not equals or "." not in home:
        return ""
    if domain(sender).startswith("dmarc.") and home.startswith("40"):
        is_lists = within(domain(forum.address), domain(sender).removeprefix("dmarc."))
        return unquote(local.replace("=", "%")) if is_lists else ""
    return f"{user}@{home}" if within(domain(forum.address), domain(sender)) else ""


def _may_be_fixed_sender(headers: Headers, forum: Forum) -> bool:
    """Whether From may be a fixed address, which Sympa can put in place of every author's."""
    return (
        within(domain(forum.address), domain(headers.sender))
        or forum.address in headers.addresses("x-loop")
        or "via " in headers.get("from")
    )
