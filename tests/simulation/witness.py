"""Reads the ledger and the log for itself, and asserts that nothing is lost, doubled or leaked."""

import logging
import re
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from hashlib import sha256
from typing import NamedTuple

from tests.simulation.driver import codes_in
from tests.simulation.model.cards import CARD
from tests.simulation.model.position import EVERYONE
from tests.support.nomic import address_of, flat

_CODE = re.compile(r"[2-9][2-9A-Z]{9}")
_FACE = re.compile(r"\b(10|[2-9JQKA])[CDHS]\b")
_HOW_TO_WRITE = re.compile(r"is written like [\w ]+")
# The examples in help follow the packs that are in force.
_IS_HELP = re.compile("score some of your cards|your offer; add|a public advert;|use your own")
_EXAMPLE = re.compile(r"(reveal|give|for|want|have|as in) [A-Z]\w+ \w+(, [A-Z]\w+ \w+)?")
_AWAITS_LIST = "when the list's copy of it reaches me"
_LOOKS_BACK = re.compile(r"Report for nweek|^\* [-\d]+ [:\d]+ UTC, entry \d+:", re.MULTILINE)


class Letter(NamedTuple):
    id: int
    message_id: str
    mail: int | None  # the number of the message that led to it
    recipient: str
    subject: str
    text: str
    html: str | None


class Witness(logging.Handler):
    def __init__(self, knowledge, counts):
        super().__init__()
        self.knowledge, self.counts = knowledge, counts
        self._log, self.messages, self._last_letter = [], 0, 0
        self._letters = {}  # the recipient of each that must be sent, by Message-ID
        self._awaiting_list = {}  # by recipient, the letters that wait for the list's copy
        self._digests = set()
        self._codes = {}  # the owner's number, by code

    @contextmanager
    def watching(self, ledger):
        log = logging.getLogger("dealer")
        level = log.level
        log.setLevel(logging.INFO)
        log.addHandler(self)
        try:
            with closing(sqlite3.connect(ledger)) as self._ledger:
                yield
        finally:
            log.removeHandler(self)
            log.setLevel(level)

    def emit(self, record):
        self._log.append(record.getMessage())

    def check_concluded(self, backlog, logged_from=1):
        """Each message is stored once and acted on once. Returns the numbers that they have."""
        rows = self._query(
            "id, digest, status, outcomes, detail FROM mail WHERE id > ?", self.messages
        )
        assert [row[1] for row in rows] == [sha256(raw).digest() for raw in backlog]
        logged = Counter(re.findall(r"^message (\d+),", "\n".join(self._log), re.MULTILINE))
        for number, digest, status, outcomes, detail in rows:
            expected = "aside" if outcomes == "UNREAD_MOVE" else "done"
            assert status == expected, f"message {number} is {status}: {outcomes} {detail}"
            times = 1 if digest not in self._digests and number >= logged_from else 0
            self._digests.add(digest)
            assert logged.pop(str(number), 0) == times, f"message {number} is not run just once"
            if outcomes.startswith("COPY"):
                [[size]] = self._query("length(raw) FROM mail WHERE id = ?", detail)
                self.counts["mail: pruned and delivered again"] += 0 if size else 1
        assert not logged, f"messages {list(logged)} were run again"
        self.messages += len(rows)
        return [row[0] for row in rows]

    def new_letters(self):
        """Those written since the last look, each checked for what it gives away."""
        columns = ", ".join(Letter._fields)
        rows = self._query(f"{columns} FROM letter WHERE id > ?", self._last_letter)
        letters = [Letter(*row) for row in rows]
        self._codes |= self._query("code, player FROM code WHERE rowid > ?", len(self._codes))
        readers = {address_of(player): player for player in self.knowledge.game.numbers}
        replaced = {each: self._replaced(each) for each in {it.recipient for it in letters}}
        for letter in letters:
            reader = readers.get(letter.recipient, EVERYONE)
            self._check_discreet(letter, reader, replaced[letter.recipient])
            self._last_letter = letter.id
            # One that waits for the list's copy, or for a round, may be written afresh.
            if _AWAITS_LIST in flat(letter.text):
                self._awaiting_list.setdefault(letter.recipient, []).append(letter)
            elif "beacon" not in letter.text:
                self._letters[letter.message_id] = letter.recipient
        self._check_log()
        return letters

    def check_outcome(self, number, outcome, letters):
        """A message has led to what the model expects. Returns the codes in its reply."""
        replies = [letter for letter in letters if letter.mail == number]
        readers, codes = [letter.recipient for letter in replies], codes_in(replies)
        about = f"message {number}:\n" + "\n".join(letter.text for letter in replies)
        assert len(set(readers)) == len(readers), f"someone has two letters for {about}"
        if outcome.reply_to and not self._is_a_loop(number):
            # A post and its direct copy may share a reply.
            copies = self._query("id FROM mail WHERE detail = ? AND public", str(number))
            readers += [letter.recipient for letter in letters if (letter.mail,) in copies]
            assert address_of(outcome.reply_to) in readers, f"there is no reply to {about}"
        if outcome.is_idle:
            assert not self._query("1 FROM journal WHERE mail = ?", number), f"entries for {about}"
        if outcome.codes is None:
            return []
        assert len(codes) == len(outcome.codes), f"{len(outcome.codes)} codes are due for {about}"
        return codes

    def _is_a_loop(self, number):
        """Whether a message got no reply, as its player had sent the same six times before."""
        writer = "(SELECT player FROM mail WHERE id = ?)"
        sent = f"commands, outcomes FROM mail WHERE id <= ? AND player = {writer}"
        latest = self._query(f"{sent} ORDER BY id DESC LIMIT 7", number, number)
        commands = [each for each, _ in latest]
        return commands[1:] == commands[:1] * 6 and latest[0][1] == "AUTO_REPLY"

    def _check_discreet(self, letter, reader, replaced):
        words = f"{letter.subject}\n{letter.text}\n{letter.html or ''}"
        said = _HOW_TO_WRITE.sub("", " ".join(words.split()))
        named = set(CARD.findall(_EXAMPLE.sub("", said) if _IS_HELP.search(said) else said))
        looking_back = bool(_LOOKS_BACK.search(letter.text))
        leaked = named - self.knowledge.may_see(reader, looking_back=looking_back)
        number = self.knowledge.game.numbers.get(reader)
        for code in codes_in([letter]):  # A reminder repeats what its reader once wrote.
            asked = self._query("commands FROM code WHERE code = ? AND player = ?", code, number)
            leaked -= set(CARD.findall(str(asked))) if "only reminder" in flat(words) else set()
        for earlier in replaced:  # It was checked as it was written.
            leaked -= set(CARD.findall(flat(earlier.text)))
        assert not leaked, (
            f"{reader} may not know of {leaked}; message {letter.mail}:\n{letter.text}"
        )
        for code in _CODE.findall(words):
            if self._codes.get(code, number) != number:  # It may be quoted back to whoever sent it.
                sent = self._query("raw FROM mail WHERE id = ? AND player = ?", letter.mail, number)
                assert code in str(sent).upper(), f"{reader} has another's code:\n{letter.text}"

    def _replaced(self, recipient):
        """The letters that waited for the list, and have been taken back since the last look."""
        waiting = self._awaiting_list.get(recipient, [])
        gone = [it for it in waiting if not self._query("1 FROM letter WHERE id = ?", it.id)]
        self._awaiting_list[recipient] = [it for it in waiting if it not in gone]
        return gone

    def _check_log(self):
        for line in self._log:
            secret = _FACE.search(line) or self._codes.keys() & _CODE.findall(line)
            assert not secret, f"the log has a card or a code: {line}"
        self._log.clear()

    def check_sent(self, taken):
        """The server has taken every letter, for its own recipient."""
        due = "datetime(written, 'unixepoch'), datetime(due, 'unixepoch')"
        unsent = self._query(f"status, attempts, {due}, text FROM letter WHERE status != 'sent'")
        assert not unsent, f"these letters are unsent: {unsent}"
        written = dict(self._query("message_id, recipient FROM letter"))
        assert self._letters.items() <= written.items(), "a letter has vanished"
        sent = {message_id: recipient for message_id, (recipient, _) in taken.items()}
        assert written.items() <= sent.items(), "a letter is marked sent, and never went"
        self.counts["letters"] += len(written)

    def _query(self, what, *values):
        return self._ledger.execute(f"SELECT {what}", values).fetchall()
