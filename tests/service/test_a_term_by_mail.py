"""A whole term, with a holiday and a dispute. The shell only sets it up, and runs `serve`."""

import re
from itertools import count
from types import SimpleNamespace

import pytest
import tomli_w
from click.testing import CliRunner

from dealer import config
from dealer.cli import main
from dealer.ledger import journal
from dealer.play.store import GameWriter
from rules.engine.audit import audit
from tests.support.daemons import hand_over, serving, text_of
from tests.support.forging import FACE
from tests.support.nomic import WARY, address_of
from tests.support.samples import DEALER, FORUM, LIST_ID, free_port, mail


class Players:
    """Writes to the running daemon, and reads what it sends. Nobody's mail carries any proof."""

    def __init__(self, host, sink):
        self.host, self.sink, self.ids = host, sink, count()

    def write(self, name, text, words, subject="cards", reader=None):
        """Send a message, and wait for a letter with these words in it."""
        self.sink.forget(self.host)
        fields = {"From": address_of(name), "Message_ID": f"<{next(self.ids)}@example.org>"}
        hand_over(self.host, mail(text, Subject=subject, **fields))
        return self.sink.wait_for(reader or address_of(name), words)

    def do(self, name, text, shown="", reader=None):
        """Send a command, check what is spelled out, and say yes. Returns the answer."""
        asked = self.write(name, text, "I ask because")
        assert shown in text_of(asked)
        return text_of(self.write(name, "yes", "End of letter", asked["subject"], reader))

    def hears(self, name, words):
        return text_of(self.sink.wait_for(FORUM if name == "forum" else address_of(name), words))


@pytest.fixture
def host(tmp_path, sink):
    settings = {
        "game": {"name": "B Nomic", "address": DEALER},
        "forum": {"address": FORUM, "list_id": LIST_ID},
        "auth": WARY,
        "limits": {"replies_per_hour": 0},
        "listen": {"port": free_port()},
        "smtp": sink.settings,
    }
    (path := tmp_path / "config.toml").write_text(tomli_w.dumps(settings))
    host = SimpleNamespace(folder=tmp_path, config_path=path, config=config.load(path))
    for line in ("init", "minister appoint Orc --address orc@example.org"):
        assert CliRunner().invoke(main, ["--config", str(path), *line.split()]).exit_code == 0
    return host


def the_game_begins(game):
    added = (f"minister players add {name} {address_of(name)}" for name in ("Rob", "Bob", "Carol"))
    game.do("Orc", "\n".join(added))
    game.hears("Carol", "Welcome")
    game.do("Orc", "minister amend because Proposal 1\n[pooker.scores]\nPair = 4", "Pair", FORUM)
    game.hears("forum", "The rules were amended")
    game.do("Orc", "minister grant Rob Fish 2C, Red AS, Blue AS because Proposal 2 passed")
    game.do("Orc", "minister deal Bob 2 Corporate")


def a_holiday(game):
    """Returns the entry of a Reveal that is made in it."""
    game.do("Orc", "minister deputy Bob\nminister note: I am away until May.")
    game.hears("Bob", "Bob was appointed")
    entry = re.search(r"Entry (\d+), seal", game.do("Rob", "reveal Red AS, Blue AS"))[1]
    replies = game.do("Bob", "minister points Carol +5 because Proposal 3 passed")
    game.hears("forum", "Bob, as the Minister's deputy, changed Carol's points by +5")
    replies += game.do("Bob", "minister players add Erin erin@example.org")
    game.write("Bob", "minister take Rob Fish 2C because I can", "Only the sitting Dealer")
    report = game.do("Bob", "minister report", reader=FORUM)
    assert "I am away until May." in report and "deputy, admitted Erin" in report
    assert not FACE.search(replies)
    return entry


def a_dispute(game, reveal):
    game.do("Orc", "minister deputy none\nminister deal Carol Red suit Spades rank A")
    game.write("Carol", "Is anybody there? Rob seems to have cheated.", "passed what you wrote")
    game.hears("Orc", "Rob seems to have cheated")
    game.do("Carol", "claim of error: Rob was not allowed to Reveal")
    claim = re.search(r"minister accept (\d+)", game.hears("Orc", "Carol claims error"))[1]
    assert "awaits you" in game.do("Orc", "minister status")
    assert f"Entry {reveal}, nweek" in game.do("Orc", "minister log Rob")
    undo = f"minister undo {reveal} because Judgement 1"
    asked = game.write("Orc", undo, "Red AS is now with Carol")
    game.write("Orc", "no", "I have dropped it", asked["subject"])
    game.do("Orc", f"minister accept {claim}\nminister take Carol Red AS because Judgement 1")
    game.do("Orc", undo, "Rob's points: -4")
    game.hears("forum", "back where they were")
    game.hears("Rob", "you lose 4 points and get back")
    game.do("Orc", "minister correction because of Judgement 1", reader=FORUM)
    assert f"Entry {reveal} (undone by entry" in game.hears("forum", "Corrected report")


def the_term_ends(game):
    game.do("Orc", "minister next nweek", reader=FORUM)
    game.hears("Erin", "You were dealt")
    game.do("Orc", "minister players remove Erin", "Erin will leave the game")
    assert "All is well" in game.do("Orc", "minister status")
    game.do("Orc", "minister appoint Bob", "Your term will end")
    game.hears("Rob", "Orc's term as Dealer has ended")
    game.hears("forum", "Bob was appointed Dealer")


def test_a_whole_term_is_held_by_mail(host, sink):
    game = Players(host, sink)
    with serving(host):
        the_game_begins(game)
        a_dispute(game, a_holiday(game))
        the_term_ends(game)
    store = GameWriter(host.config)
    with store.ledger.read_only() as session:
        result = audit(journal.links(session), journal.all_secrets(session))
    store.ledger.close()
    assert (result.faults, result.undecided) == ([], [])
