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
EXPECTED = {
    "mail": """minister, vague, talk, answer, answer in public, table, duplicate, old, forged,
        tampered, replayed, private signed, private vouched for, private unproven, list signed,
        list unproven, direct signed, pruned and delivered again""",
    "code": "yes, no, never, forged",
    "question": "yes, no, never",
    "choice": "yes",
    "deed": "amend_later, import_position, import_points",
    "event": """pooker.revealed, trading.traded, trading.lapsed, moves.made, moves.owed,
        market.met, attack_poker.started, amendment.amended, report.reported, ministry.vacated,
        roster.edited, nweek.clock_set, nweek.clock_mended, beacon.settled""",
    "action": "nweek.begin by daemon, nweek.begin by minister",
    "fault": """restart, crash while storing, crash while acting, crash while sending,
        failed commit while acting, full disk while acting, lock while acting,
        the clock slips back, the clock leaps and returns, the relay is down, the relay lies,
        the server defers, the server is down, the server hangs up,
        the server takes and hangs up""",
    "players": "renamed",
    "letters": "sent again",
}


def test_games_with_every_feature_and_fault_lose_double_and_leak_nothing(tmp_path):
    """Playing makes the checks, so what is left to show is that each thing really happened."""
    missing = {f"{kind}: {it.strip()}" for kind in EXPECTED for it in EXPECTED[kind].split(",")}
    for seed, setting in enumerate(SETTINGS * 4):
        simulation = Simulation(tmp_path / str(seed), seed, setting._replace(bad_luck=6))
        simulation.play(450)
        missing -= set(+simulation.counts)
        if not missing and seed + 1 >= len(SETTINGS):
            break
    assert not missing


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
