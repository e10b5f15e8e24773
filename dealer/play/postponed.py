"""Letters that wait for a round of the beacon, so that a player gets one letter and not two.

Such a letter is queued as usual, but is due only a minute after its round. If the round comes in
time, the letter is taken back and written on. If not, it goes, and says what is owed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from datetime import datetime, timedelta

import msgspec

from dealer.games.description import Weight
from dealer.language.command import Answer
from dealer.ledger import memos, outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import Letter
from dealer.letters.letter import Draft
from dealer.letters.private import PrivateDrafts
from rules.engine import game
from rules.model.awaiting import Awaited
from rules.model.state import State
from rules.office import waiting

PATIENCE = timedelta(minutes=1)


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
        """A copy of the draft to finish later. None if it asks something, and cannot wait."""
        for past in draft.prompts.keys() - game.occasions(state):
            draft.withdraw(past)
        return None if draft.prompts or draft.code else deepcopy(draft)

    def _stored(self) -> list[Postponed]:
        return msgspec.json.decode(
            memos.get(self._session, memos.POSTPONED) or "[]", type=list[Postponed]
        )

    def _queued(self, postponed: Postponed) -> Letter | None:
        letters = outbox.with_message_ids(self._session, [postponed.message_id])
        return next((letter for letter in letters if letter.status == "queued"), None)
