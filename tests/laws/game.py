"""A seeded game that can be copied, and all that comes of one step in it."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from html import unescape
from itertools import count
from urllib.parse import unquote

from dealer.ledger import addresses, inbox, journal, outbox
from dealer.service import receiving, worker
from tests.support.nomic import Nomic, address_of, flat
from tests.support.samples import DEALER, FORUM

START = datetime(2027, 1, 4, tzinfo=UTC)
_LINK = re.compile(r'href="mailto:([^?]*)\?subject=([^&]*)&amp;body=([^"]*)"')
_FRAME = re.compile(r"===.*===|Entry \d+, seal|\b[0-9a-f]{64}\b")
_FAILURES = {"REFUSED", "UNREADABLE", "NO_COMMAND", "PASSED_ON", "TALK", "SKIPPED", "NOT_RUN"}
_numbers = count(1)


@dataclass(frozen=True)
class Mail:
    """A message that a player might send."""

    sender: str  # an address
    text: str
    route: str = "private"  # or "list", or "cc" for the direct copy of a post
    proven: bool = True
    subject: str = "my move"
    answers: "Letter | None" = None
    number: int = 0  # the two copies of a post share one

    def __str__(self):
        proof = "proven" if self.proven else "unproven"
        under = self.answers.subject if self.answers else self.subject
        return f"{self.sender} ({self.route}, {proof}, {under!r}): {self.text!r}"

    def numbered(self):
        return replace(self, number=self.number or next(_numbers))


@dataclass(frozen=True)
class Letter:
    """A letter of the Dealer's, with what the rig saw of how it was made."""

    recipient: str
    player: int | None
    mail: int | None
    message_id: str
    subject: str
    text: str
    is_due: bool  # or else it waits, and may be written afresh
    titles: list[tuple]  # each outcome in its subject, with the label and filling behind it
    links: list[Mail]
    examples: list[Mail]

    @property
    def body(self):
        return flat(_FRAME.sub("", self.text))

    @property
    def code(self):
        return next(iter(re.findall(r"\[confirm (\w+)\]", self.subject)), None)

    def answered(self, text):
        return Mail(self.recipient, text, answers=self)


@dataclass
class Step:
    """All that came of some messages, or of something that the host did."""

    before: object
    after: object
    entries: list
    mails: list  # as the ledger has them
    letters: list[Letter]
    passages: list

    def __str__(self):
        letters = (f"-> {it.recipient}: {it.subject}\n{it.body[:1200]}" for it in self.letters)
        return "\n".join([f"{self.outcomes} {self.actions}", *letters])

    @property
    def outcomes(self):
        names = (outcome.name for mail in self.mails for outcome in mail.outcomes)
        return [name for name in names if name != "LATER_CONFIRMED"]

    @property
    def actions(self):
        return [entry.action.label for entry in self.entries]

    @property
    def events(self):
        return [event for entry in self.entries for event in entry.events]

    @property
    def writer(self):
        return self.mails[0].player if self.mails else None

    @property
    def refusal(self):
        """Why the writer's command failed, or None. A refused question counts too."""
        refusals = [*self.said("general.refused"), *self.said("general.unreadable")]
        is_own = not {"later.call", "agenda.drop"} & {*self.actions}
        failures = [*(refusals if is_own else ()), *sorted(_FAILURES & {*self.outcomes})]
        return str(failures[0]) if failures else None

    @property
    def question(self):
        return next((letter for letter in self.letters if letter.code), None)

    def said(self, label):
        """What filled in each passage with this label."""
        return [it for _, each, it in self.passages if each == label]

    def text_to(self, player):
        return " ".join(letter.body for letter in self.letters if letter.player == player)


class Game(Nomic):
    def __init__(self, folder, rig, seed, **sections):
        self.rig, self.seed, self.rolls, self.now = rig, seed, Counter(), START
        rig.game = self
        auth = {"dkim": False, "authserv_id": "mx.game.test"}
        super().__init__(folder, players=(), auth=auth, **sections)

    def clock(self):
        return self.now

    def become(self, other):
        """Be a copy of another game. That is far quicker than opening a ledger."""
        copy_ledger(other.config.game.ledger, self.config.game.ledger)
        self.store._head, self.now, self.rolls = other.store._head, other.now, other.rolls.copy()
        return self

    def addresses(self, player):
        with self.store.ledger.read_only() as session:
            return addresses.of(session, player) or [address_of(self.state.name(player))]

    def mail(self, player, text, **fields):
        return Mail(self.addresses(player)[0], text, **fields)

    def cli(self, line, **options):
        self.rig.game = self
        return super().cli(line, **options)

    def do(self, *deeds):
        """Each deed is a Mail, or a function of the game. Messages wait, and are run together."""
        self.rig.game, before, numbers = self, self.state, []
        store = self.store
        self.rig.forget()
        with self.store.ledger.read_only() as session:
            known = {letter.message_id for letter in outbox.unsent(session)}
        for deed in deeds:
            if isinstance(deed, Mail):
                numbers.append(receiving.receive(self.store, self._raw(deed.numbered()), "a test"))
            else:
                deed(self)
        worker.act_on_all(self.store)
        with self.store.ledger.writing() as session:
            after = self.store.head(session).state
            entries = _new_entries(session, before, is_restored=self.store is not store)
            mails = [inbox.get(session, number) for number in numbers]
            queued = [each for each in outbox.unsent(session) if each.status == "queued"]
            letters = [self._as_letter(each) for each in queued if each.message_id not in known]
            outbox.mark_sent(session, [it.id for it in queued if it.due <= self.now], self.now)
        return Step(before, after, entries, mails, letters, self.rig.passages)

    def do_and_confirm(self, mail):
        """The step in which a message's commands are run: its own, or that of the "yes"."""
        step = self.do(mail)
        while step.question and step.question.player:
            step = self.do(step.question.answered("yes"))
        return self.do(step.question.answered("yes")) if step.question else step

    def _raw(self, mail):
        text, domain = mail.text, mail.sender.partition("@")[2]
        fields = {"From": mail.sender, "Subject": mail.subject, "Message_ID": f"<{mail.number}@a>"}
        if letter := mail.answers:
            quoted = "".join(f"> {line}\n" for line in letter.text.splitlines())
            text += f"\n\nThe Dealer wrote:\n{quoted}"
            subject = f"Re: {letter.subject.removeprefix('Re: ')}"
            fields |= {"Subject": subject, "In_Reply_To": letter.message_id}
        route = mail.route if self.config.forum else "private"
        if route == "cc":
            fields |= {"To": FORUM, "Cc": DEALER}
        proof = f"dkim=pass header.d={domain}" if mail.proven else "dkim=none"
        verdict = f"Authentication-Results: mx.game.test; {proof}\n"
        return self.message("", text, public=route == "list", top=verdict, **fields)

    def _as_letter(self, row):
        links, examples = [], []
        for to, subject, body in _LINK.findall(row.html or ""):
            text, route = unquote(unescape(body)), "list" if to == FORUM else "private"
            is_example = self.rig.is_example.get(text) or re.search(r"\b(NAME|CARDS?)\b", text)
            link = Mail(row.recipient, text, route, subject=unquote(subject))
            (examples if is_example else links).append(link)
        words = re.sub(r"^\[.*?\] | \[(confirm|turn) \w+\]", "", row.subject)
        known = self.rig.titles
        titles = [
            (outcome, *title)
            for outcome in words.split("; ")
            if (title := known.get((row.player, outcome)) or known.get((None, outcome)))
        ]
        stored = row.recipient, row.player, row.mail, row.message_id, row.subject, row.text
        return Letter(*stored, row.due <= self.now, titles, links, examples)


def _new_entries(session, before, *, is_restored):
    if not is_restored:
        return list(journal.entries(session, before.entry + 1))
    entries = list(journal.entries(session))
    restore = max(entry.number for entry in entries if entry.action.label == "ministry.restore")
    return entries[restore - 1 :]


def copy_ledger(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)
