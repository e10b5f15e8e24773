"""Finds what is wrong with the game's mail, in words for the Minister."""

from collections.abc import Iterator
from datetime import datetime

from sqlmodel import Session

from dealer.config import Config
from dealer.ledger import inbox, memos, outbox
from dealer.letters.render import counted, utc
from dealer.mail.transport import providers
from dealer.service import budget

_MOST_NAMED = 20


def warnings(config: Config, session: Session, now: datetime) -> Iterator[str]:
    """Everything about the mail that the Minister should know."""
    if fault := memos.get(session, memos.IMAP_FAULT):
        yield f"{fault} No mail is lost, and deadlines wait."
    yield from _messages_set_aside(session)
    yield from sending_delays(config, session, now)
    for letter in [letter for letter in outbox.unsent(session) if letter.error][-_MOST_NAMED:]:
        yield f"Letter L{letter.id} to {letter.recipient} is {letter.status}: {letter.error}"
    if not fault:  # Otherwise the list's copies may be lying in the mailbox.
        yield from _posts_not_back(config, session, now)


def sending_delays(config: Config, session: Session, now: datetime) -> Iterator[str]:
    """Why letters are waiting through no fault of their own."""
    fault = memos.get(session, memos.SMTP_FAULT)
    if fault and (queued := outbox.counts(session).get("queued")):
        yield f"{fault} {counted(queued, 'letter')} will be tried again."
    if held := budget.held_back(config, session, now):
        yield (
            f"The daily budget of {providers.letters_per_day(config)} letters "
            f"(limits.letters_per_day) is holding back {counted(held, 'letter')}. "
            "Turns, reports and codes go first, and the rest as the last 24 hours make room."
        )


def _messages_set_aside(session: Session) -> Iterator[str]:
    for each in inbox.passed_over(session)[:_MOST_NAMED]:
        yield (
            f"Message {each.id} is set aside: {each.fault} Deadlines wait until you fetch it with "
            f"`dealer mail retry {each.id}`, or give it up with `dealer mail dismiss {each.id}`."
        )
    for each in inbox.latest(session, _MOST_NAMED, status="aside"):
        if not each.place:
            cause = each.outcome.rstrip(".")
            yield f"Message {each.id} is set aside: {cause}. See `dealer mail show {each.id}`."


def _posts_not_back(config: Config, session: Session, now: datetime) -> Iterator[str]:
    if not config.forum or not config.smtp:
        return
    # Gmail shows the list's copy only if the list changes its Message-ID.
    if providers.hides_own_posts(config) and not outbox.any_came_back(session):
        return
    for post in outbox.posts_not_back(session, config.forum.address, now)[-_MOST_NAMED:]:
        if post.sent_at and post.sent_at <= now - inbox.LIST_DELAY:
            yield (
                f"Letter L{post.id}, posted {utc(post.sent_at)}, has not come back from the list. "
                "It may be held for a moderator, or the Dealer not subscribed to its own posts. "
                f"`dealer mail retry L{post.id}` posts it again; `dealer mail dismiss` ends this."
            )
