"""The product agrees with the naive model, and the model with the published figures."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulation.model.cards import contained
from tests.simulation.model.game import Game
from tests.simulation.model.rules import SCORES
from tests.simulation.setting import Setting
from tests.simulation.simulation import Simulation

SETTINGS = [
    Setting("munging", list_signs=True, opening="imported", schedule=True, beacon=True),
    Setting("footer", opening="upgraded", trusts_forum=True, tables=True),
    Setting("nothing", lawmaking=True, beacon=True),
    Setting(None, lawmaking=True, schedule=True),
]


@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_a_short_game_of_each_kind_agrees_with_the_model_despite_faults(tmp_path, seed):
    simulation = Simulation(tmp_path / "game", seed, SETTINGS[seed]._replace(bad_luck=6))
    simulation.play(100)
    assert any(happening.startswith("fault: ") for happening in +simulation.counts)


def test_the_model_deals_the_published_vectors():
    game = Game()
    for player in ("Rob", "Bob", "Orc"):
        game.join(player, 0)
    game.appoint("Orc", bytes(range(32)), awaits_salt=False)
    for player in ("Rob", "Bob", "Rob"):
        game.deal([player], backs=["Red", "Blue"])
    assert list(game.holders) == ["Red 10H", "Red AS", "Red 4H"]


@pytest.mark.parametrize(
    ("faces", "ace_low", "best"),
    [
        ("AS AS AH AD AC", True, "five of a kind"),
        ("10S JS QS KS AS", False, "royal flush"),
        ("AS 2S 3S 4S 5S", True, "straight flush"),
        ("AS 2S 3S 4S 5S", False, "flush"),
        ("7H 7H 2H 9H KH", True, "flush"),
        ("7H 7D 7S 2C 2D", True, "full house"),
        ("QS KD AS 2S 3S", True, None),
        ("7H 7D 2C 2D", True, "two pair"),
    ],
)
def test_the_model_ranks_the_hard_cases_as_ruled(faces, ace_low, best):
    assert max(contained(faces.split(), ace_low), key=SCORES.get, default=None) == best


def test_the_model_imports_nothing_of_the_product():
    names = ", ".join(file.stem for file in Path(__file__).with_name("model").glob("*.py"))
    script = f"import sys; from tests.simulation.model import {names}; "
    script += "print({'dealer', 'rules'} & {*sys.modules})"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
