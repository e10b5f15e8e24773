"""Answers private questions, such as `hand`, ahead of a backlog of posts.

A question changes nothing, and the list might as well have delivered its posts later. No move ever
overtakes another message, and nothing overtakes its own writer's private mail.
"""

import time
from datetime import timedelta

from dealer.config import Config
from dealer.language.command import Question
from dealer.ledger import inbox
from dealer.ledger.schema import InboxRow
from dealer.mail.parsing import mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.play.reading import Reading
from dealer.play.store import GameStore
from dealer.service import deaths, worker

BACKLOG = timedelta(seconds=1)  # A post that has waited so long is part of one.
_MOST_SECONDS = 0.5  # at a time, so that a flood of questions cannot stop the posts


class Overtaker:
    """Looks once at each message behind a backlog of posts."""

    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._seen = 0
        self._left_waiting: dict[int | None, int] = {}  # each player's last private message

    def answer_questions(self) -> None:
        """Answer the questions that may overtake, if the oldest message is an overdue post."""
        store, deadline = self._store, time.monotonic() + _MOST_SECONDS
        oldest = self._overdue_post()
        while oldest and time.monotonic() < deadline:
            with store.ledger.reading() as session:
                later = inbox.waiting(session, worker.BATCH, after=max(self._seen, oldest))
            if not later:
                return
            for mail in later:
                self._seen = mail.id
                if not _is_post(mail, store.config):
                    self._try(mail, oldest)

    def _overdue_post(self) -> int | None:
        """The number of the oldest waiting message, if it is a post that has waited too long."""
        store = self._store
        with store.ledger.reading() as session:
            for mail in inbox.waiting(session, 1):
                if mail.arrived < store.clock() - BACKLOG and _is_post(mail, store.config):
                    return mail.id
        return None

    def _try(self, mail: InboxRow, oldest: int) -> None:
        """Act on a message if it may overtake. One that gives any trouble waits for its turn."""
        config = self._store.config
        if deaths.count(config, mail.id):
            deaths.forget(config, mail.id)
            return
        try:
            with deaths.marked(config, mail.id):
                [examined] = worker.examine(self._store, [mail])
                player = examined.reading.player
                if _only_asks(examined.reading) and self._left_waiting.get(player, 0) < oldest:
                    worker.act(self._store, [examined])
                else:
                    self._left_waiting[player] = mail.id
        except Exception:  # The worker will meet it again, and knows what to do then.
            return


def _is_post(mail: InboxRow, config: Config) -> bool:
    return mailing_list.is_public(Headers.of(mail.raw), config)


def _only_asks(reading: Reading) -> bool:
    commands = reading.parsed.commands
    is_sure = bool(reading.player and commands and not reading.parsed.doubt)
    is_private = reading.message.kind == "private"
    return is_private and is_sure and all(isinstance(each, Question) for each in commands)
