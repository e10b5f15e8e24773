"""Puts finished letters in the outbox, and decides their recipient, thread and time.

A letter that waits for a round of the beacon is due only a minute after it. If the round comes in
time, the letter is taken back and written on, so that its reader gets one and not two.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

import msgspec

from dealer.config import Config
from dealer.games.description import Weight
from dealer.language.command import Answer
from dealer.ledger import addresses, codes, memos, outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import Letter, Priority
from dealer.letters import public
from dealer.letters.letter import Draft
from dealer.letters.private import PrivateDrafts
from dealer.mail.parsing.message import Message
from dealer.mail.transport.compose import new_message_id
from rules.engine import game
from rules.model.action import Awaited
from rules.model.state import State
from rules.office import waiting

PATIENCE = timedelta(minutes=1)
DAY = timedelta(days=1)
REPLIES_EACH_DAY = {"outsider": 5, "stranger": 1}  # to one address that is no player's
_OLD_MARKS = re.compile(rf"^(re: *)+| ?\[(confirm|turn) {codes.PATTERN.pattern}\]", re.IGNORECASE)

# Replies to proven mail, to unproven private mail and to unproven posts are counted apart, so that
# a flood of one kind holds up no other. A reply to a valid code is in no budget.
Budget = Literal["proven", "unproven", "posted"] | None


class Postponed(msgspec.Struct):
    """A queued letter's draft, kept so that the outcome of a draw can be added to it."""

    message_id: str
    draws: set[str]  # the ids of those that it waits for
    draft: Draft
    due: datetime  # when it would have gone


class Postponer:
    """Postpones and resumes the private letters of one message, or of one act of the Dealer's."""

    def __init__(self, session: Session, letters: PrivateDrafts, state: State) -> None:
        self._session, self._letters = session, letters
        self._before = state
        self._resumed: dict[int, tuple[Letter, Postponed]] = {}  # by player

    def resume(self, draw: Awaited) -> None:
        """Take back the unsent letters that wait for a draw, so that its outcome goes in them."""
        for postponed in self._stored():
            letter = self._queued(postponed) if draw.id in postponed.draws else None
            if letter and letter.player and letter.player not in self._resumed:
                self._letters.drafts[letter.player] = [postponed.draft]
                self._resumed[letter.player] = letter, postponed

    @contextmanager
    def posting(self, state: State, now: datetime) -> Iterator[None]:
        """Wrap the queueing of the letters, and then postpone those that should wait for a draw."""
        awaited = waiting.draws(state)
        if not awaited and not self._resumed:
            yield
            return
        postponing = {}
        new = {each.id for each in waiting.new_draws(self._before, state)}
        for player, drafts in self._letters.drafts.items():
            draws = [each for each in awaited if self._is_for(player, each, each.id in new)]
            if draws and (drafts[-1].body or drafts[-1].shows_hand):
                postponing[player] = draws, self._unfinished(drafts[-1], state)
                each_once = {(each.what, each.round): each for each in draws}
                self._letters.answer(state, player, Answer("beacon.waits", [*each_once.values()]))
        last = outbox.last_number(self._session)
        yield
        letters = {letter.player: letter for letter in outbox.after(self._session, last)}
        for player in self._resumed.keys() & letters.keys():
            self._take_place(player, letters[player], now)
        kept = [each for each in self._stored() if self._queued(each)]
        for player, (draws, draft) in postponing.items():
            if draft and (letter := letters.get(player)):
                ids = {each.id for each in draws}
                kept.append(Postponed(letter.message_id, ids, draft, letter.due))
                letter.due = max(letter.due, max(now, *(each.due for each in draws)) + PATIENCE)
        memos.put(self._session, memos.POSTPONED, msgspec.json.encode(kept, enc_hook=str).decode())

    def _take_place(self, player: int, new: Letter, now: datetime) -> None:
        """Give a new letter the thread and time of the one that was taken back, and delete that."""
        (old, postponed), draft = self._resumed[player], self._letters.drafts[player][-1]
        new.thread, new.mail, new.budget = old.thread, old.mail, old.budget
        # If the clock was ahead when the old letter was written, its date is not to be trusted.
        new.due = now if old.written > now else max(now, min(postponed.due, old.due))
        if old.subject.startswith("Re: ") and draft.headline().weight < Weight.MAJOR:
            draft.subject = old.subject
            new.subject = draft.full_subject(self._letters.config)
        # Had the old letter been deleted sooner, the new one could have been given its number.
        outbox.take_back(self._session, old)

    def _is_for(self, player: int, draw: Awaited, is_new: bool) -> bool:
        """Whether the player's letter should wait for a draw: one that this letter's news began."""
        carried_over = self._resumed[player][1].draws if player in self._resumed else set()
        return (is_new or draw.id in carried_over) and player in draw.players

    @staticmethod
    def _unfinished(draft: Draft, state: State) -> Draft | None:
        """A copy of the draft to finish later. None if it cannot wait."""
        for past in draft.prompts.keys() - game.occasions(state):
            draft.withdraw(past)
        return None if draft.prompts or draft.code or draft.has_hand else deepcopy(draft)

    def _stored(self) -> list[Postponed]:
        return msgspec.json.decode(
            memos.get(self._session, memos.POSTPONED) or "[]", type=list[Postponed]
        )

    def _queued(self, postponed: Postponed) -> Letter | None:
        letters = outbox.with_message_ids(self._session, [postponed.message_id])
        return next((letter for letter in letters if letter.status == "queued"), None)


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
            if not addresses.of(self.session, player):  # E has left, and another has eir address.
                continue
            for draft in drafts:
                if draft.body:
                    self._to_player(draft, player, state, player == letters.replying_to)

    def to_outsider(
        self, draft: Draft, address: str, answering: Message | None = None, budget: str = "outsider"
    ) -> bool:
        """Queue a letter to an address that is no player's. False for a reply past its budget."""
        fields: dict[str, Any] = {"priority": Priority.CODE if draft.code else Priority.ORDINARY}
        if answering:
            most = REPLIES_EACH_DAY[budget]
            if outbox.next_slot(self.session, address, budget, self.now, most, DAY) > self.now:
                return False
            draft.subject = draft.subject or self._reply_subject(draft, answering)
            fields |= {"budget": budget, "thread": _references(answering)}
        self._queue(draft, address, html=draft.html(self.config), **fields)
        return True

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
