"""Makes games repeatable, and notes what each letter is made of, so that no law reads wording."""

import secrets
from contextlib import contextmanager
from random import Random
from types import SimpleNamespace

import pytest

from dealer.ledger import game_reader
from dealer.letters import pieces
from dealer.letters.render import Writer
from dealer.service import sending, worker
from rules.engine import trial
from rules.model.plugins import require
from tests.support import plugins

# The commands that these blocks of a template show are examples, and no offers.
_EXAMPLE_BLOCKS = ("usage", "help", "welcome", "how_to_play", "example")


class Rig:
    """Chance and the clock are those of the `game` that is being played just now."""

    def __init__(self):
        self.game = None
        self.is_example = {}  # by command, as it was last shown; a letter may be finished later
        self.forget()

    def forget(self):
        self.passages = []  # the reader, label and filling of each that has been written
        self.titles = {}  # the label and filling behind each subject

    @contextmanager
    def installed(self, folder, *, with_plugin):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(secrets, "token_bytes", lambda size: self._dice("secret").randbytes(size))
            patch.setattr(secrets, "token_hex", lambda size: self._dice("id").randbytes(size).hex())
            patch.setattr(secrets, "choice", lambda among: self._dice("code").choice(among))
            patch.setattr(game_reader, "datetime", SimpleNamespace(now=lambda _: self.game.now))
            patch.setattr(worker, "BATCH_SECONDS", 600)
            patch.setattr(trial, "warnings", lambda *_: [])  # It takes seconds.
            for name in ("send_all", "send_unless_running"):  # The game takes its own letters.
                patch.setattr(sending, name, lambda _: 0)
            self._watch_writers(patch)
            if with_plugin:
                plugins.install(folder / "plug-ins", patch)
                require("auction")
            try:
                yield self
            finally:
                plugins.forget()

    def _dice(self, purpose):
        self.game.rolls[purpose] += 1
        return Random(f"{self.game.seed} {purpose} {self.game.rolls[purpose]}")

    def _watch_writers(self, patch):
        say, subject = Writer.say, Writer.subject
        within, examples = [], set()  # the blocks that are being written, and their examples

        def watched_say(writer, label, it=None):
            within.append(label)
            try:
                said = say(writer, label, it)
            finally:
                within.pop()
            self.passages.append((writer._names["me"], label, it))
            written = (piece for block in pieces.parse(said) for piece in block)
            shown = {piece.plain for piece in written if piece.kind != "echo"}
            examples.update(shown if label.partition(".")[2] in _EXAMPLE_BLOCKS else ())
            if not within:
                self.is_example |= {text: text in examples for text in shown}
                examples.clear()
            return said

        def watched_subject(writer, label, it=None):
            title = subject(writer, label, it)
            self.titles.setdefault((writer._names["me"], title), (label, it))
            return title

        patch.setattr(Writer, "say", watched_say)
        patch.setattr(Writer, "subject", watched_subject)
