"""Putting finished letters in the outbox: to whom, in which thread, and how soon."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlmodel import Session

from dealer.config import Config
from dealer.ledger import addresses, codes, outbox
from dealer.letters.letter import Draft
from dealer.letters.private import PrivateDrafts
from dealer.mail.parsing.message import Message
from dealer.mail.transport.compose import new_message_id
from rules.model.state import State

DAY = timedelta(days=1)
_OLD_MARKS = re.compile(rf"^(re: *)+| ?\[(confirm|turn) {codes.PATTERN.pattern}\]", re.IGNORECASE)

# A forger can use up only the unproven budget. A reply to a valid code is in none.
Budget = Literal["proven", "unproven"] | None


@dataclass
class Dispatch:
    config: Config
    session: Session
    now: datetime
    mail: int | None
    answering: Message | None = None
    budget: Budget = None

    def to_forum(self, draft: Draft, state: State) -> None:
        if self.config.forum:
            self._queue(draft, self.config.forum.address)
            return
        for player in state.roster:
            self._queue(draft, self._address(player), player=player)

    def to_players(self, mailbag: PrivateDrafts, state: State) -> None:
        for player, drafts in mailbag.drafts.items():
            for draft in _written(drafts):
                self._to_player(draft, player, state, player == mailbag.replying_to)

    def to_stranger(self, draft: Draft, message: Message) -> bool:
        """One a day, at most."""
        if outbox.next_slot(self.session, message.author, "stranger", self.now, 1, DAY) > self.now:
            return False
        self._queue(draft, message.author, budget="stranger", thread=_threaded(draft, message))
        return True

    def _to_player(self, draft: Draft, player: int, state: State, is_reply: bool) -> None:
        # Never From, Reply-To or Cc, which anyone can write.
        recipient = self._address(player)
        fields: dict[str, Any] = {}
        if is_reply and self.answering:
            fields["thread"] = _threaded(draft, self.answering)
            if self.budget and (most := self.config.limits.replies_per_hour):
                due = outbox.next_slot(
                    self.session, recipient, self.budget, self.now, most, outbox.HOUR
                )
                if self.budget == "unproven" and due > self.now + DAY and not draft.seals:
                    return  # A flood of forgeries must not fill the outbox for weeks.
                fields |= {"budget": self.budget, "due": due}
        if occasion := draft.occasion:
            draft.ticket = codes.issue(
                self.session, player, self.now, state.entry, occasion=occasion
            )
        html = draft.html(self.config)
        self._queue(draft, recipient, player=player, html=html, occasion=occasion, **fields)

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


def _written(drafts: Iterable[Draft]) -> Iterable[Draft]:
    return (draft for draft in drafts if draft.body)


def _threaded(draft: Draft, message: Message) -> str:
    """Gives the draft the message's subject, less any old codes, and returns its References."""
    subject = _OLD_MARKS.sub("", message.subject)[:200].strip()
    draft.subject = f"Re: {subject or 'your message'}"
    return " ".join(filter(None, (*message.references, message.message_id)))
