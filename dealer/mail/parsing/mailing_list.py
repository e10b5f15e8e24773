"""Recognising the forum's mail: its posts, their wrappers, its digests and its notices."""

import re

from dealer.address import domain
from dealer.config import Config, Forum
from dealer.mail.parsing import authors
from dealer.mail.parsing.headers import Headers
from dealer.mail.parsing.mime import Part

_ROBOT = re.compile(r"(.+)[-+](?:request|bounces?|owner|confirm|digest|help|noreply)(?:\+.*)?")
_DIGEST = re.compile(r"\bdigest\b", re.IGNORECASE)
_NUMBERED_DIGEST = re.compile(r"\bdigest, vol \d+, issue \d+", re.IGNORECASE)
_BETWEEN_POSTS = "\n" + "-" * 30 + "\n"  # in any language (RFC 1153)


def is_public(headers: Headers, config: Config) -> bool:
    """Whether a message bears the forum's List-Id."""
    return config.forum is not None and config.forum.list_id in headers.list_ids()


def our_addresses(config: Config) -> set[str]:
    """The Dealer's address, and the forum's if there is one."""
    return {config.game.address, *([config.forum.address] if config.forum else [])}


def author(headers: Headers, forum: Forum) -> str:
    """The likeliest author of a post, or "" if it names nobody."""
    return next(iter(authors.candidates(headers, forum)), "")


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
        if stands_alone and author(whole.headers, forum) in ("", post.headers.sender):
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
    by_the_list = is_robot(whole.headers.sender, config.forum) or (
        public and not author(whole.headers, config.forum)
    )
    return by_the_list and (bool(_DIGEST.search(subject)) or _BETWEEN_POSTS in f"{text}\n")
