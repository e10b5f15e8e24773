"""Two seeded games, played a message at a time, and then looked at by many tests."""

from typing import NamedTuple

import pytest

from tests.simulation.setting import Setting
from tests.simulation.simulation import Simulation, Step

SETTINGS = {
    "no forum": Setting(bad_luck=0, longest_backlog=1),
    "a forum": Setting("footer", bad_luck=0, longest_backlog=1),
}
SEED, MESSAGES = 1, 250


class Moment(NamedTuple):
    """A step, with the product's state after it and what it made of the last message."""

    step: Step
    state: object
    outcome: str


class Played(NamedTuple):
    moments: list
    entries: list


@pytest.fixture(scope="session", params=SETTINGS.values(), ids=SETTINGS)
def played(request, tmp_path_factory):
    moments = []

    def watch(driver, step):
        outcome = driver.last_outcome() if step.is_mail else ""
        moments.append(Moment(step, driver.state, outcome))

    simulation = Simulation(tmp_path_factory.mktemp("played"), SEED, request.param, watch)
    return Played(moments, simulation.play(MESSAGES))
