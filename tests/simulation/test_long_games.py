"""The long simulation."""

import pytest

from tests.simulation.simulation import Simulation
from tests.simulation.test_simulation import SETTINGS

pytestmark = pytest.mark.simulation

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
