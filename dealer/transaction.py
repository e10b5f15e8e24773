"""The one way to change the game: an action becomes its entry and its letters, all or nothing."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from sqlmodel import Session

from dealer.config import Config
from dealer.dispatch import Dispatch
from dealer.ledger import journal, memos, upgrade
from dealer.ledger.database import Ledger
from dealer.ledger.journal import Head
from dealer.letters import public
from dealer.letters.letter import Draft
from dealer.letters.private import Mailbag
from rules import chance, game, report, views
from rules.action import Action, Actor, Entry
from rules.amendment import Found
from rules.ruleset import Ruleset
from rules.state import State


def _wall_clock() -> datetime:
    return datetime.now(UTC)


class Desk:
    """A ledger, open for business. Any number of processes may have one on the same file."""

    def __init__(self, config: Config, clock: Callable[[], datetime] = _wall_clock) -> None:
        self.config, self.clock = config, clock
        self.ledger = Ledger(config.game.ledger)
        self._head = Head()

    def head(self, session: Session) -> Head:
        """Catches up on whatever has been written since this desk last looked."""
        self._head = head = journal.catch_up(session, self._head)
        return head

    def state(self) -> State:
        with self.ledger.reading() as session:
            return self.head(session).state

    @contextmanager
    def transaction(self, mail: int | None = None) -> Iterator["Transaction"]:
        """`mail` is the message that brings it about, if any does."""
        if not self._head.state.entry:
            self.state()  # The first fold is long, and need not hold up other writers.
        with self.ledger.writing() as session:
            transaction = Transaction(self.config, session, self.head(session), self.clock(), mail)
            yield transaction
            transaction.close()
        self._head = transaction.head  # Only now is it true.

    @contextmanager
    def rehearsal(self) -> Iterator["Transaction"]:
        """A transaction that is thrown away."""
        with self.ledger.writing(keep=False) as session:
            yield Transaction(self.config, session, self.head(session), self.clock(), None)


class Transaction:
    def __init__(
        self, config: Config, session: Session, head: Head, now: datetime, mail: int | None
    ) -> None:
        self.config, self.session, self.head, self.now, self.mail = config, session, head, now, mail
        self.mailbag = Mailbag(config, self.secret)
        self.dispatch = Dispatch(config, session, now, mail)
        self._announcements: list[Draft] = []
        self._fresh_secrets: dict[str, bytes] = {}

    @property
    def state(self) -> State:
        return self.head.state

    def act(self, action: Action, actor: Actor = "minister", note: str = "") -> Entry | None:
        """None if the action changes nothing. A Refusal leaves the transaction as it was."""
        entry, state = game.decide(
            self.state,
            action,
            at=self.now.replace(microsecond=0),
            actor=actor,
            note=note,
            past=partial(journal.entries, self.session),
            secret=self.secret,
        )
        if not entry.events:
            return None
        if (commitment := getattr(action, "commitment", "")) in self._fresh_secrets:
            journal.keep_secret(self.session, commitment, self._fresh_secrets.pop(commitment))
        before, seal = self.state, journal.append(self.session, self.head, entry, self.mail)
        self.head = Head(state, seal)
        self.mailbag.tell(state, entry, seal)
        if isinstance(action, report.Publish):
            self._publish(before)
        elif draft := public.announcement(
            self.config, views.public(state), views.news([entry]), seal
        ):
            self._announcements.append(draft)
        return entry

    def commit_to_secret(self) -> str:
        """A new secret's commitment. The secret is kept only if an action goes on to use it."""
        secret = secrets.token_bytes(32)
        self._fresh_secrets[commitment := chance.commitment(secret)] = secret
        return commitment

    def secret(self, commitment: str) -> bytes:
        return self._fresh_secrets.get(commitment) or journal.secret(self.session, commitment)

    def close(self) -> None:
        self.mailbag.close(self.state)
        for draft in self._announcements:
            self.dispatch.to_forum(draft, self.state)
        self.dispatch.to_players(self.mailbag, self.state)

    def _publish(self, before: State) -> None:
        since_last = list(journal.entries(self.session, before.clock.report + 1))
        view = views.report(self.state, since_last)
        draft = public.report(self.config, view, self.head.seal)
        memos.put(self.session, memos.LAST_REPORT, draft.content())
        self._announcements.append(draft)


def found(config: Config, clock: Callable[[], datetime] = _wall_clock) -> None:
    """Make the ledger, with its first entry."""
    with upgrade.new_file(config.game.ledger) as path:
        Ledger.create(path)
        desk = Desk(config.with_ledger(path), clock)
        with desk.transaction() as transaction:
            transaction.act(Found(Ruleset()))
            memos.put(transaction.session, memos.FOUNDED, transaction.now)
        desk.ledger.close()
