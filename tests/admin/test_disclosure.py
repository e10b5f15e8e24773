"""A player checks a disclosure with nothing but the file and eir own mail."""

import json
import re
import shlex
from datetime import timedelta

import pytest
from click.testing import CliRunner

from dealer.cli import main
from rules.games.attack_poker.events import Ended
from rules.games.attack_poker.table import shuffled
from rules.office.dealing import Dealt
from tests.support.forging import FACE, cut, faults, rewrite, with_event
from tests.support.games import entries, letters, save_mbox, secrets, start_table, take_turn
from tests.support.nomic import Letters


class Player:
    """E has no config and no ledger."""

    def __init__(self, folder):
        self.file = folder / "disclosed.json"

    def gets(self, nomic, options=""):
        self.file.unlink(missing_ok=True)
        nomic.cli(f"disclose {self.file} {options} --yes")
        return json.loads(self.file.read_text())

    def cli(self, line, status=0):
        arguments = ["--config", str(self.file.with_name("none.toml")), *shlex.split(line)]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def verifies(self, saved="", status=0):
        return self.cli(f"verify {self.file} {saved}", status)

    def finds(self, saved=""):
        return faults(self, f"verify {self.file} {saved}")


@pytest.fixture
def player(tmp_path):
    return Player(tmp_path)


@pytest.fixture
def ended(played):
    played.cli("minister vacate --yes")
    return played


def opened(disclosed):
    return [each["number"] for each in disclosed["entries"] if "body" in each]


def test_an_ended_term_is_checked_in_full(ended, player, tmp_path):
    assert opened(player.gets(ended)) == list(range(1, 15))
    output = player.verifies(save_mbox(ended, tmp_path / "rob", Letters(letters(ended)).to("Rob")))
    assert "Entries decided again by the rules: 14. Dealt cards drawn again: 2." in output
    assert "The saved mail agrees" in output
    assert "Not checked" not in output


def openable(long_game):
    """The running term's entries, but for its deal to everyone."""
    running_term = range(long_game.vacancy + 1, long_game.nomic.state.entry + 1)
    return [number for number in running_term if number != long_game.deal]


def test_an_honest_game_with_everything_in_it_passes(long_game, player, tmp_path):
    nomic = long_game.nomic
    saved = save_mbox(nomic, tmp_path / "all.mbox")
    running_term = openable(long_game)
    for chosen in ([], *([number] for number in running_term[::4]), running_term):
        player.gets(nomic, " ".join(f"--entry {number}" for number in chosen))
        output = player.verifies() if len(chosen) == 1 else player.verifies(saved)
        assert "No faults" in output
        assert chosen or not FACE.search(output)


def test_it_says_what_could_not_be_checked(long_game, player):
    report = long_game.nomic.state.clock.report
    player.gets(long_game.nomic, f"--entry {report}")
    closed, undecided, *rest = player.verifies().splitlines()
    assert f"not opened: {long_game.vacancy + 1}-" in closed
    spans = re.findall(r"(\d+)-(\d+)", undecided.partition("not disclosed: ")[2])
    assert any(int(first) <= report <= int(last) for first, last in spans)
    assert "rewritten and resealed would pass" in "".join(rest)


def test_no_running_secret_is_disclosed_even_with_every_entry_opened(long_game, player):
    nomic = long_game.nomic
    every = " ".join(
        f"--entry {entry.number}" for entry in entries(nomic) if entry.number != long_game.deal
    )
    disclosed, text = player.gets(nomic, every), player.file.read_text()
    running = {nomic.state.term.commitment, nomic.table(long_game.running).commitment}
    vault = secrets(nomic)
    assert disclosed["secrets"].keys() == vault.keys() - running
    assert not any(vault[commitment].hex() in text for commitment in running)
    assert "@" not in text


def test_the_running_term_stays_closed_but_for_the_chosen_entries(played, player):
    assert opened(player.gets(played)) == []
    assert not FACE.search(player.file.read_text())
    disclosed = player.gets(played, "--entry 8")
    assert (opened(disclosed), disclosed["secrets"]) == ([4, 8], {})  # Entry 4 gives Bob's name.
    assert {face[0] for face in FACE.finditer(player.file.read_text())} == {"KD"}
    assert sum("nonce" in each for each in disclosed["entries"]) == 2
    assert "not opened: 1-3, 5-7, 9-13." in player.verifies()


def test_a_new_term_shows_nothing_of_its_hands(ended, player):
    ended.cli("minister appoint Orc")
    ended.cli("deal --all --count 5 --back Corporate")
    assert max(opened(player.gets(ended))) == 14
    assert "Corporate " not in player.file.read_text()


def test_a_running_table_shows_neither_its_pile_nor_the_drawn_card(nomic, player):
    number = start_table(nomic, "Rob", "Bob")
    pack = shuffled(secrets(nomic)[nomic.table(number).commitment])
    assert nomic.table(number).source == "pile"
    player.gets(nomic)
    assert {face[0] for face in FACE.finditer(player.file.read_text())} == set(pack[:10])


def test_an_ended_table_is_checked_while_the_term_runs(nomic, player):
    number = start_table(nomic, "Rob", "Bob")
    take_turn(nomic, number)
    nomic.write("Rob", "attack resign")
    disclosed = player.gets(nomic)
    assert list(disclosed["secrets"]) == [nomic.table(number).commitment]
    assert "not disclosed: 7.\n" in player.verifies()  # Only the invitation needs the roster.

    rewrite(nomic, nomic.state.entry, with_event(Ended, winners=(2,)))
    player.gets(nomic)
    assert "another outcome" in player.finds()[nomic.state.entry]


def test_a_player_catches_a_chosen_card(ended, player):
    dealt = {card for event in entries(ended)[8].events for card in event.cards}
    chosen = next(c for c in ended.state.pool() if c.back == "Red" and c not in {*dealt, "Red AS"})
    rewrite(ended, 9, with_event(Dealt, cards=(chosen,)))
    player.gets(ended)
    assert "another outcome" in player.finds()[9]


def edit(disclosed):
    disclosed["entries"][7]["body"] = disclosed["entries"][7]["body"].replace("KD", "KH")


def withhold(disclosed):
    del disclosed["entries"][8]["body"], disclosed["entries"][8]["nonce"]


def change_secret(disclosed):
    disclosed["secrets"] = dict.fromkeys(disclosed["secrets"], "00" * 32)


@pytest.mark.parametrize(
    ("change", "entry", "words"),
    [
        (edit, 8, "changed after it was sealed"),
        (withhold, 9, "withheld"),
        (change_secret, 6, "not the one that it committed to"),
        (lambda disclosed: disclosed["secrets"].clear(), 14, "secret that it releases is missing"),
        (lambda disclosed: disclosed["entries"].pop(3), 4, "missing"),
        (lambda disclosed: disclosed["entries"].reverse(), 1, "missing"),
        (lambda disclosed: disclosed["entries"].clear(), 1, "empty"),
        (lambda disclosed: disclosed["entries"][2].pop("nonce"), 3, "changed"),
        (lambda disclosed: disclosed["entries"][2].update(leaf="00"), 3, "does not follow"),
        (lambda disclosed: disclosed["entries"][2].update(body="{"), 3, "cannot be read"),
    ],
)
def test_a_tampered_disclosure_fails(ended, player, change, entry, words):
    change(disclosed := player.gets(ended))
    player.file.write_text(json.dumps(disclosed))
    assert words in player.finds()[entry]


def test_mail_from_after_the_disclosure_is_no_alarm(ended, player, tmp_path):
    player.gets(ended)
    ended.cli("minister appoint Bob")
    output = player.verifies(save_mbox(ended, tmp_path / "all.mbox"))
    assert "Not checked: 1 letter from after" in output
    assert "up to entry 14." in output


def test_mail_from_before_the_disclosure_must_be_in_it(played, player, tmp_path):
    report = letters(played)[-1]
    report.written -= timedelta(minutes=1)
    cut(played, 12)
    player.gets(played)
    assert "cut short" in player.finds(save_mbox(played, tmp_path / "report", [report]))[13]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: "", "not a whole disclosure"),
        (lambda text: text[:-40], "not a whole disclosure"),
        (lambda text: "[" * 100_000, "not a whole disclosure"),
        (lambda text: text.replace('"seal": "', '"seal": "x'), "not a whole disclosure"),
        (lambda text: "[]", "not a disclosure"),
        (lambda text: text.replace('"format": 4', '"format": 5'), "from a newer release"),
    ],
)
def test_what_is_no_disclosure_is_refused_plainly(nomic, player, change, words):
    player.gets(nomic)
    player.file.write_text(change(player.file.read_text()))
    assert words in player.verifies(status=1)


def test_a_disclosure_survives_being_saved_by_windows(ended, player):
    player.gets(ended)
    player.file.write_bytes(player.file.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert "No faults" in player.verifies()


def test_disclosing_is_deliberate(ended, player):
    assert "these entries: 1-14" in ended.cli(f"disclose {player.file}", status=1, typed="n\n")
    assert "no entry 99" in ended.cli(f"disclose {player.file} --entry 99 --yes", status=1)
    assert not list(player.file.parent.glob("*disclosed*"))
    player.gets(ended)
    assert "exists already" in ended.cli(f"disclose {player.file} --yes", status=1)
