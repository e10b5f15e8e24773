"""Remembers how the list signs its posts, so that a forged post without that mark is doubted."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from dealer.config import Config
from dealer.ledger import memos
from dealer.ledger.database import Session
from dealer.mail.auth.posts import Mark, Verdict

_REMEMBERED = timedelta(days=30)
_RENEWED = timedelta(days=1)  # so that most posts write no memo
_WARNED = timedelta(days=7)


def usual_mark(session: Session, config: Config, now: datetime) -> Mark:
    """The strongest mark that a post has had lately. Later posts must have one too."""
    lately = (mark for mark in Mark if mark and _is_seen(session, config, mark, now - _REMEMBERED))
    return max(lately, default=Mark.NONE)


def note(session: Session, config: Config, number: int, verdict: Verdict, now: datetime) -> None:
    """Remember the verdict on the message with this number, which bears the forum's List-Id."""
    if verdict.mark and not _is_seen(session, config, verdict.mark, now - _RENEWED):
        memos.put(session, _key(config, verdict.mark), now)
    if not verdict.is_post:
        memos.put(session, memos.POST_DOUBTED, f"{now.isoformat()} {number} {verdict.why_not}")
    elif memos.get(session, memos.POST_DOUBTED):
        memos.put(session, memos.POST_DOUBTED, "")


def relearn(session: Session, config: Config, mark: Mark) -> None:
    """Expect no stronger mark than the list has just left on a post of the Dealer's own."""
    for stronger in (each for each in Mark if each > mark):
        if memos.get(session, _key(config, stronger)):
            memos.put(session, _key(config, stronger), "")
            memos.put(session, memos.POST_DOUBTED, "")


def warnings(session: Session, now: datetime) -> Iterator[str]:
    """A warning, if the last message that claimed to be a post was taken for private mail."""
    if noted := memos.get(session, memos.POST_DOUBTED):
        when, number, why = noted.split(" ", 2)
        if now - datetime.fromisoformat(when) < _WARNED:
            yield (
                f"Message {number} has the forum's List-Id, but did not count as a post, since "
                f"{why}. If it did come through the list, Trades cannot be stated until I have "
                "seen how the list now marks a post of my own: `dealer minister note` sends one. "
                "If that does not mend it, check forum.address and auth.authserv_id in the config."
            )


def _is_seen(session: Session, config: Config, mark: Mark, since: datetime) -> bool:
    last = memos.moment(session, _key(config, mark))
    return last is not None and last > since


def _key(config: Config, mark: Mark) -> str:
    """The memo for a mark. With another list, or other checks, the learning begins afresh."""
    forum = config.forum.address if config.forum else ""
    return f"mark {mark.name} of {forum}, by {config.auth.authserv_id} and {config.auth.dkim}"
