"""Puts finished letters in the outbox, and decides their recipient, thread and time.

A letter that waits for a round of the beacon, or for the list's copy of a post, is due only a
little after that. If it comes in time, the letter is taken back and written on, so that its reader
gets one and not two.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

import msgspec

from dealer.config import Config
from dealer.language.command import Answer
from dealer.ledger import addresses, codes, memos, outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import Letter, Priority
from dealer.letters import public
from dealer.letters.letter import Draft
from dealer.letters.private import PrivateDrafts
from dealer.mail.parsing.message import Message
from dealer.mail.transport.compose import new_message_id
from rules.model.state import State
from rules.office import waiting

PATIENCE = timedelta(minutes=1)  # after a round of the beacon is due
PATIENCE_WITH_LIST = timedelta(minutes=10)
DAY = timedelta(days=1)
REPLIES_EACH_DAY = {"outsider": 5, "stranger": 1}  # to one address that is no player's
_OLD_MARKS = re.compile(rf"^(re: *)+| ?\[(confirm|turn) {codes.PATTERN.pattern}\]", re.IGNORECASE)

# Replies to proven mail, to unproven private mail and to unproven posts are counted apart, so that
# a flood of one kind holds up no other. A reply to a valid code is in no budget.
Budget = Literal["proven", "unproven", "posted"] | None


class Postponed(msgspec.Struct):
    """A queued letter's draft, kept so that what it waits for can be added to it."""

    message_id: str
    awaits: set[str]  # the ids of draws, or the `copy_of` a message
    draft: Draft
    due: datetime  # when it would have gone


def copy_of(mail: int) -> str:
    """What a reply waits for, while the list's copy of this message is still to come."""
    return f"the copy of message {mail}"


@dataclass
class Dispatch:
    """Queues the letters that one message, or one action of the Minister's, has led to."""

    config: Config
    session: Session
    letters: PrivateDrafts
    now: datetime
    mail: int | None
    answering: Message | None  # the message that any reply is to
    budget: Budget = None
    awaits_copy_of: int | None = None  # the message whose statements wait for the list
    _resumed: dict[int, tuple[Letter, Postponed]] = field(default_factory=dict)  # by player

    def resume(self, awaited: str) -> None:
        """Take back the unsent letters that wait for something, so that it goes in them."""
        for postponed in self._postponed():
            letter = self._queued(postponed) if awaited in postponed.awaits else None
            if letter and letter.player and letter.player not in self._resumed:
                self.letters.drafts[letter.player] = postponed.draft
                self._resumed[letter.player] = letter, postponed

    def queue_all(self, posts: list[Draft], state: State) -> None:
        """Finish and queue the public letters and the private. A message gives each reader one."""
        for post in posts:
            post.parts = [it for it in post.parts if not (it.event and it.event.is_moot(state))]
        posts = [post for post in posts if post.parts]
        for post in [public.together(posts)] if self.mail and posts else posts:
            self._to_forum(post, state)
        # One who has left may have no address, since another has taken it.
        readers = [player for player in self.letters.drafts if addresses.of(self.session, player)]
        postponed = [*filter(None, (self._to_player(player, state) for player in readers))]
        if postponed or self._resumed:
            postponed += filter(self._queued, self._postponed())
            data = msgspec.json.encode(postponed, enc_hook=str).decode()
            memos.put(self.session, memos.POSTPONED, data)

    def to_outsider(self, draft: Draft, address: str, state: State, budget: str | None) -> bool:
        """Queue a letter to an address that is no player's. False for a reply past its budget."""
        thread = ""
        if budget and self.answering:
            most = REPLIES_EACH_DAY[budget]
            if outbox.next_slot(self.session, address, budget, self.now, most, DAY) > self.now:
                return False
            draft.answers, thread = self._subject_of(self.answering), _references(self.answering)
        html = draft.html(self.config, ())
        self._queue(draft, address, state, html=html, budget=budget, thread=thread)
        return True

    def _to_forum(self, post: Draft, state: State) -> None:
        """Queue a public letter: to the list, or to every player if the game has none."""
        if self.config.forum:
            self.letters.leave_to_forum(post)
            self._queue(post, self.config.forum.address, state)
            return
        for player in state.roster:
            if self.mail:
                self.letters.enclose(player, post)
            else:
                self._queue(post, addresses.of(self.session, player)[0], state, player=player)

    def _to_player(self, player: int, state: State) -> Postponed | None:
        """Queue what a player is to be told. If that waits for something, return its draft."""
        draft = self.letters.drafts[player]
        if self.answering and player == self.letters.replying_to:
            draft.answers = self._subject_of(self.answering)
        finished = self.letters.finished(state, player)
        awaits = self._note_waits(finished, player, state)
        if not finished.parts:
            return None
        letters = [finished] if self.mail else finished.one_for_each_turn()
        message_id, *_ = [self._queue_private(each, player, state) for each in letters]
        if not message_id or not (awaits or player in self._resumed):
            return None
        [letter] = outbox.with_message_ids(self.session, [message_id])
        if player in self._resumed:
            self._take_place(letter, *self._resumed[player])
        if not awaits or finished.is_urgent:
            return None
        postponed = Postponed(message_id, {*awaits}, draft, letter.due)
        letter.due = max(letter.due, *awaits.values())
        return postponed

    def _note_waits(self, draft: Draft, player: int, state: State) -> dict[str, datetime]:
        """Say what a letter's news waits for. Return how long the letter may wait for each."""
        awaits = {}
        begun = {draw.id for draw in waiting.new_draws(self.letters.before, state)}
        begun |= self._resumed[player][1].awaits if player in self._resumed else set()
        draws = [it for it in waiting.draws(state) if it.id in begun and player in it.players]
        is_reply = player == self.letters.replying_to
        if draws and (draft.parts or is_reply):
            each_once = [*{(draw.what, draw.round): draw for draw in draws}.values()]
            draft.add(self.letters.writer(state, player).part(Answer("beacon.waits", each_once)))
            if not self.letters.next_steps(state, player):  # A kept draft would lack them.
                awaits = {draw.id: max(self.now, draw.due) + PATIENCE for draw in draws}
        if self.awaits_copy_of and is_reply:
            draft.add(self.letters.writer(state, player).part(Answer("general.awaits_list")))
            awaits[copy_of(self.awaits_copy_of)] = self.now + PATIENCE_WITH_LIST
        return awaits

    def _queue_private(self, draft: Draft, player: int, state: State) -> str | None:
        # Never From, Reply-To or Cc, which anyone can write.
        recipient = addresses.of(self.session, player)[0]
        fields: dict[str, object] = {}
        if self.answering and player == self.letters.replying_to:
            fields["thread"] = _references(self.answering)
            if self.budget and (most := self.config.limits.replies_per_hour):
                if not (due := self._slot(draft, recipient, self.budget, most)):
                    return None
                fields |= {"budget": self.budget, "due": due}
        if len(draft.occasions) == 1:
            fields["occasion"] = occasion = draft.occasions[0]
            draft.ticket = codes.issue(
                self.session, player, self.now, state.entry, occasion=occasion
            )
        html = draft.html(self.config, state.ruleset.packs)
        return self._queue(draft, recipient, state, player=player, html=html, **fields)

    def _take_place(self, new: Letter, old: Letter, postponed: Postponed) -> None:
        """Give a new letter the thread and time of the one that was taken back, and delete that."""
        new.thread, new.mail, new.budget = old.thread, new.mail or old.mail, old.budget
        # If the clock was ahead when the old letter was written, its date is not to be trusted.
        new.due = self.now if old.written > self.now else max(self.now, min(postponed.due, old.due))
        # Had the old letter been deleted sooner, the new one could have been given its number.
        outbox.take_back(self.session, old)

    def _postponed(self) -> list[Postponed]:
        data = memos.get(self.session, memos.POSTPONED) or "[]"
        return msgspec.json.decode(data, type=list[Postponed])

    def _queued(self, postponed: Postponed) -> Letter | None:
        letters = outbox.with_message_ids(self.session, [postponed.message_id])
        return next((letter for letter in letters if letter.status == "queued"), None)

    def _subject_of(self, message: Message) -> str:
        """A message's subject, less old codes."""
        return _OLD_MARKS.sub("", message.subject)[:200].strip() or self.config.game.name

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

    def _queue(self, draft: Draft, recipient: str, state: State, **fields: object) -> str:
        """Put a letter in the outbox, with any other fields of `Letter`. Returns its Message-ID."""
        outbox.queue(
            self.session,
            message_id=(message_id := new_message_id(self.config)),
            written=self.now,
            mail=self.mail,
            recipient=recipient,
            subject=draft.subject(self.config),
            text=draft.text(self.config),
            priority=_priority(draft, state),
            **{"due": self.now, **fields},
        )
        return message_id


def _priority(draft: Draft, state: State) -> Priority:
    if draft.occasions or state.clock.report in draft.seals:
        return Priority.TURN_OR_REPORT
    return Priority.CODE if draft.code else Priority.ORDINARY


def _references(message: Message) -> str:
    """The References for a reply to a message."""
    return " ".join(filter(None, (*message.references, message.message_id)))
