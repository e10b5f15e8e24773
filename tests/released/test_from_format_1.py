"""What was under way in a format 1 ledger goes on after the upgrade.

pending-1.db was written by that release. In it Rob has a code for inviting Mary and Jane, who are
not Mary Jane, and a statement to Mary that waits for the list's copy. A Trade has settled, and a
report is out.
"""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rules.games.trading.events import Trades
from tests.released.test_formats import query
from tests.support.samples import DEALER, FORUM


@pytest.fixture
def game(wary):
    wary.store.ledger.close()
    shutil.copyfile(Path(__file__).with_name("pending-1.db"), wary.config.game.ledger)
    wary.restart()
    wary.ahead = wary.state.at - datetime.now(UTC)
    wary.letters()
    return wary


def test_a_pending_code_runs_as_its_letter_spelled_it(game):
    [(code,)] = query(game.config.game.ledger, "SELECT code FROM code WHERE NOT used")
    game.write("Rob", f"confirm {code}")
    assert game.table().invited == (game.number("Mary"), game.number("Jane"))


def test_the_lists_copy_of_an_old_message_brings_its_statement_and_no_more(game):
    fields = {"To": FORUM, "Cc": DEALER, "Message_ID": "<both@example.org>"}
    game.post("Rob", "trade with Mary", **fields)
    assert [(step.kind, step.partner) for step in Trades.of(game.state).steps] == [("statement", 3)]
    assert "a copy of message" in game.cli("mail list")


def test_the_last_report_is_the_same_and_is_kept_without_control_characters(game):
    ledger = game.config.game.ledger
    [(posted,)] = query(ledger, "SELECT text FROM letter WHERE subject LIKE '%Report of%'")
    [letter] = game.write("Rob", "report", Message_ID="<new@example.org>")
    assert posted.partition("\n")[2] in letter.text
    [(kept,)] = query(ledger, "SELECT value FROM memo WHERE key = 'last report'")
    assert kept.isprintable() and "\\u001" not in kept


def test_old_fees_are_in_the_dealers_history(game):
    assert "+2 points" in game.write("Orc", "history").text
