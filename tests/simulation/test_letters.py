"""What holds of every letter: it fits the page, and sent back it runs nothing."""

import re
import textwrap
from contextlib import closing

import pytest
from wcwidth import wcswidth

from dealer.mail.parsing.message import read
from dealer.play.understanding import understand
from tests.simulation.driver import Driver
from tests.simulation.openings import FOUNDERS
from tests.simulation.setting import Setting
from tests.support.games import letters, start_table, take_turn
from tests.support.nomic import Nomic

pytestmark = pytest.mark.simulation

_HTML = {"Content_Type": "text/html; charset=utf-8"}


def _quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def _rewrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


def _narrowed(text, width):
    """As a client does that breaks long lines, and does not mark what spills over."""
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


WAYS_BACK = {
    "quoted": lambda letter: (_quoted(letter.text), {}),
    "quoted and broken": lambda letter: (_narrowed(_quoted(letter.text), 72), {}),
    "bare": lambda letter: (letter.text, {}),
    "rewrapped": lambda letter: (_rewrapped(letter.text, 30), {}),
    "on one line": lambda letter: (" ".join(letter.text.split()), {}),
    "HTML only": lambda letter: (letter.html or f"<pre>{letter.text}</pre>", _HTML),
}


def novel(letters):
    """Those that use a word which none before them did. The rest would only take time."""
    known = set()
    for letter in letters:
        words = set(re.findall(r"\b[a-z]{4,}", letter.text))
        if not words <= known:
            known |= words
            yield letter


def letters_of(played):
    return [letter for moment in played.moments for letter in moment.step.letters]


@pytest.fixture(scope="module")
def letters_with_tables(tmp_path_factory):
    nomic = Nomic(tmp_path_factory.mktemp("tables"))
    with closing(nomic.store.ledger):
        table = start_table(nomic, "Rob", "Bob")
        while not nomic.table(table).ended:
            take_turn(nomic, table)
        return letters(nomic)


def too_wide(letters):
    lines = (line for letter in letters for line in letter.text.splitlines())
    return [line for line in lines if not 0 <= wcswidth(line) <= 72]


def commands_run(folder, letters):
    """Each letter's commands as the intake reads them. In private mail it reads the most."""
    driver, found = Driver(folder, Setting("nothing")), []
    for player in FOUNDERS:
        driver.minister("join", player, 10)
    with closing(driver.store.ledger), driver.store.read_only() as transaction:
        for letter in novel(letters):
            for way, send_back in WAYS_BACK.items():
                text, fields = send_back(letter)
                raw = driver.copy("Rob", text, Subject=letter.subject, **fields)
                reading = understand(transaction, read(raw, driver.config))
                found += [(way, letter.subject, command) for command in reading.commands]
    return found


def test_no_line_of_a_letter_is_over_72_columns(played):
    assert too_wide(letters_of(played)) == []


def test_no_line_of_a_letter_about_a_table_is_over_72_columns(letters_with_tables):
    assert too_wide(letters_with_tables) == []


def test_no_letter_holds_a_command_when_it_is_sent_back(played, tmp_path):
    assert commands_run(tmp_path, letters_of(played)) == []


def test_no_letter_about_a_table_holds_a_command_when_it_is_sent_back(
    letters_with_tables, tmp_path
):
    assert commands_run(tmp_path, letters_with_tables) == []


@pytest.mark.parametrize("way", WAYS_BACK)
def test_letters_with_live_codes_and_moves_change_nothing_as_proven_mail(nomic, way):
    nomic.grant("Rob", "Red AS, Blue AS")
    letters = [
        *nomic.write("Rob", "hand\nhelp\ntrade with Bob: give Red AS for Red KD"),
        *nomic.write("Rob", "reveal Red AS, Blue AS", public=True),
        *nomic.write("Bob", "attack new with Rob"),
        *nomic.write("Rob", "attack join"),
    ]
    before = nomic.state
    for letter in letters:
        text, fields = WAYS_BACK[way](letter)
        for player in ("Rob", "Bob"):
            nomic.write(player, text, Subject=f"Re: {letter.subject}", **fields)
    assert nomic.state == before
