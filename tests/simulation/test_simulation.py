"""The product agrees with the naive model, and the model with the published figures."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulation.model.cards import contained
from tests.simulation.model.game import SCORES, Game
from tests.simulation.simulation import Simulation


def test_a_game_with_some_of_everything_agrees_with_the_model_and_passes_its_audit(played):
    """Playing it compares each step, so what is left to show is that much happened."""
    wanted = ("codes", "forgeries", "restarts", "pooker.revealed", "trading.traded")
    wanted += ("trading.lapsed", "report.reported", "ministry.vacated", "roster.left")
    assert [name for name in wanted if not played.counts[name]] == []


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_a_game_under_random_amendments_agrees_with_the_model_and_passes_its_audit(tmp_path, seed):
    simulation = Simulation(tmp_path, seed, lawmaking=True)
    simulation.play(150)
    assert simulation.counts["amendment.amended"] > 6
    assert simulation.counts["moves.made"] > 3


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
    script = "import sys, tests.simulation.model.post; print({'dealer', 'rules'} & {*sys.modules})"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
