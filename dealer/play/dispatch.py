"""Puts finished letters in the outbox, and decides their recipient, thread and time."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from dealer.config import Config
from dealer.games.description import Weight
from dealer.ledger import addresses, codes, outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import Priority
from dealer.letters import public
from dealer.letters.letter import Draft
from dealer.letters.private import PrivateDrafts
from dealer.mail.parsing.message import Message
from dealer.mail.transport.compose import new_message_id
from dealer.play.postponed import Postponer
from rules.model.state import State

DAY = timedelta(days=1)
MOST_REPLIES_TO_OUTSIDER = 5  # in a day
_OLD_MARKS = re.compile(rf"^(re: *)+| ?\[(confirm|turn) {codes.PATTERN.pattern}\]", re.IGNORECASE)

# Replies to proven mail, to unproven private mail and to unproven posts are counted apart, so that
# a flood of one kind holds up no other. A reply to a valid code is in no budget.
Budget = Literal["proven", "unproven", "posted"] | None


@dataclass
class Dispatch:
    """Queues the letters that one message, or one action of the Minister's, has led to."""

    config: Config
    session: Session
    now: datetime
    mail: int | None
    answering: Message | None = None
    budget: Budget = None

    def queue_all(
        self, posts: list[Draft], letters: PrivateDrafts, state: State, postponer: Postponer
    ) -> None:
        """Finish and queue the public letters and the private. A message gives each reader one."""
        if letters.one_each and not self.config.forum:
            for player in state.roster:
                for post in posts:
                    letters.enclose(player, post)
            posts = []
        elif letters.one_each and posts:
            posts = [public.together(posts)]
        for post in posts:
            self.to_forum(post, state)
        with postponer.posting(state, self.now):
            letters.close(state)
            self.to_players(letters, state)

    def to_forum(self, draft: Draft, state: State) -> None:
        """Queue a public letter: to the list, or to every player if the game has none."""
        is_report = state.clock.report in draft.seals
        priority = Priority.TURN_OR_REPORT if is_report else Priority.ORDINARY
        if self.config.forum:
            self._queue(draft, self.config.forum.address, priority=priority)
            return
        for player in state.roster:
            self._queue(draft, self._address(player), player=player, priority=priority)

    def to_players(self, letters: PrivateDrafts, state: State) -> None:
        """Queue the private letters that have anything in them."""
        for player, drafts in letters.drafts.items():
            for draft in drafts:
                if draft.body:
                    self._to_player(draft, player, state, player == letters.replying_to)

    def to_stranger(self, draft: Draft, message: Message) -> bool:
        """Queue a reply to someone who is no player, unless e has had one today. True if queued."""
        if outbox.next_slot(self.session, message.author, "stranger", self.now, 1, DAY) > self.now:
            return False
        draft.subject = self._reply_subject(draft, message)
        html, thread = draft.html(self.config), _references(message)
        self._queue(draft, message.author, html=html, budget="stranger", thread=thread)
        return True

    def to_outsider(self, draft: Draft, address: str, answering: Message | None = None) -> None:
        """Queue a letter to an address that is no player's. Replies to one are limited."""
        fields: dict[str, Any] = {"priority": Priority.CODE if draft.code else Priority.ORDINARY}
        if answering:
            most = MOST_REPLIES_TO_OUTSIDER
            if outbox.next_slot(self.session, address, "outsider", self.now, most, DAY) > self.now:
                return
            draft.subject = draft.subject or self._reply_subject(draft, answering)
            fields |= {"budget": "outsider", "thread": _references(answering)}
        self._queue(draft, address, html=draft.html(self.config), **fields)

    def _to_player(self, draft: Draft, player: int, state: State, is_reply: bool) -> None:
        # Never From, Reply-To or Cc, which anyone can write.
        recipient = self._address(player)
        fields: dict[str, Any] = {"priority": _priority(draft, state)}
        if is_reply and self.answering:
            if draft.headline().weight < Weight.MAJOR:
                draft.subject = self._reply_subject(draft, self.answering)
            fields["thread"] = _references(self.answering)
            if self.budget and (most := self.config.limits.replies_per_hour):
                if not (due := self._slot(draft, recipient, self.budget, most)):
                    return
                fields |= {"budget": self.budget, "due": due}
        if occasion := draft.occasion:
            draft.ticket = codes.issue(
                self.session, player, self.now, state.entry, occasion=occasion
            )
        html = draft.html(self.config)
        self._queue(draft, recipient, player=player, html=html, occasion=occasion, **fields)

    def _reply_subject(self, draft: Draft, message: Message) -> str:
        """The message's subject, less old codes. If that says nothing, as a link's, the news."""
        subject = _OLD_MARKS.sub("", message.subject)[:200].strip()
        if subject not in ("", self.config.game.name):
            return f"Re: {subject}"
        echoes = (piece.plain for block in draft.body for piece in block if piece.kind == "echo")
        verb = next(echoes, "").partition(" ")[0]  # The rest may be cards or a code.
        return draft.headline().text or f"Re: {verb or self.config.game.name}"

    def _slot(self, draft: Draft, recipient: str, budget: str, most: int) -> datetime | None:
        """When a reply may go. None if it is dropped, so that forgeries cannot fill the outbox."""
        due = outbox.next_slot(self.session, recipient, budget, self.now, most, outbox.HOUR)
        if due == self.now or budget == "proven" or draft.seals or not self.mail:
            return due
        # The newer of two replies to the same request takes the place of the one that waits.
        if older := outbox.waiting_for_same(self.session, recipient, budget, self.mail, self.now):
            outbox.supersede(older)
            return older.due
        return due if due <= self.now + DAY else None

    def _address(self, player: int) -> str:
        return addresses.of(self.session, player)[0]

    def _queue(self, draft: Draft, recipient: str, **fields: Any) -> None:
        outbox.queue(
            self.session,
            message_id=new_message_id(self.config),
            written=self.now,
            recipient=recipient,
            mail=self.mail,
            subject=draft.full_subject(self.config),
            text=draft.text(self.config),
            **{"due": self.now, **fields},
        )


def _priority(draft: Draft, state: State) -> Priority:
    if draft.prompts or state.clock.report in draft.seals:
        return Priority.TURN_OR_REPORT
    return Priority.CODE if draft.code else Priority.ORDINARY


def _references(message: Message) -> str:
    """The References for a reply to a message."""
    return " ".join(filter(None, (*message.references, message.message_id)))
