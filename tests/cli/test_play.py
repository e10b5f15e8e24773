"""`dealer play`: a whole game from the terminal, with no config."""

import re

import pytest
from click.testing import CliRunner

from dealer.cli import main
from dealer.cli.made_up_games import Practice
from tests.support.games import moves_in
from tests.support.nomic import flat

CARD = r"(?:Red|Blue) \w+[SHDC]"


@pytest.fixture
def game(tmp_path):
    game = Practice(tmp_path)
    yield game
    game.close()


def text(letters):
    return flat(" ".join(letter.text for letter in letters))


@pytest.mark.parametrize("ending", ["quit\nhand\n", ""])
def test_it_shows_real_letters_and_leaves_nothing_behind(tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = CliRunner().invoke(main, ["play"], input=f"hand\n\nnext\n{ending}")
    assert result.exit_code == 0
    assert result.output.count("and hold") == 3
    assert result.output.count("You were dealt") == 2
    assert not list(tmp_path.iterdir())


def test_a_robot_trades_a_card_that_it_advertises(game):
    mine = re.search(f"You were dealt ({CARD})", text(game.begin()))[1]
    name, theirs = re.search(rf"(Ada|Hal): have ({CARD})", text(game.write("market"))).groups()
    assert "completed" not in text(game.write(f"trade with {name}: give {mine} for {theirs}"))
    assert f"got {theirs}, and paid" in text(game.write(f"show offer to {name}"))


@pytest.mark.parametrize("opening", ["attack new with robot", "attack new with Ada", "attack open"])
def test_a_table_is_played_out_by_copying_from_the_letters(game, opening):
    game.begin()
    letters = game.write(opening)
    for _ in range(150):
        if "is over" in text(letters):
            break
        letters = game.write(moves_in(letters[-1])[0])
    assert "is over" in text(letters)
