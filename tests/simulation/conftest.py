"""A few seeded games, played once and then looked at by many tests."""

from typing import NamedTuple

import pytest

from tests.simulation.simulation import Simulation, Step

SEEDS = {"no forum": 0, "a forum": 10, "a trusted forum": 5}
MESSAGES = 200


class Moment(NamedTuple):
    """A step, with the product's state after it and what it made of the last message."""

    step: Step
    state: object
    outcome: str


class Played(NamedTuple):
    counts: dict
    moments: list
    entries: list


@pytest.fixture(scope="session", params=SEEDS.values(), ids=SEEDS)
def played(request, tmp_path_factory):
    moments = []

    def watch(driver, step):
        outcome = "" if step.deed else driver.mail(most=1)[0].outcome
        moments.append(Moment(step, driver.state, outcome))

    simulation = Simulation(tmp_path_factory.mktemp("played"), request.param, watch)
    entries = simulation.play(MESSAGES)
    return Played(simulation.counts, moments, entries)
