"""A game whose mail piles up, and so shares commits, comes out the same to the last letter."""

import secrets
from contextlib import closing
from random import Random

import pytest

from dealer.service import receiving, worker
from tests.simulation.driver import Driver
from tests.simulation.simulation import Simulation


def fix_chance(monkeypatch):
    chance = Random(0)
    monkeypatch.setattr(secrets, "token_bytes", chance.randbytes)
    monkeypatch.setattr(secrets, "choice", chance.choice)


@pytest.mark.parametrize("seed", [0, 7, 5])
def test_backlogs_change_no_letter(tmp_path, monkeypatch, seed):
    steps = []
    fix_chance(monkeypatch)
    played = Simulation(
        tmp_path / "one", seed, lambda driver, step: steps.append((driver.hour, step))
    )
    played.play(200)

    fix_chance(monkeypatch)
    driver = Driver(tmp_path / "many", has_forum=played.has_forum, trusts_forum=played.trusts_forum)
    batches, letters = [], []
    with closing(driver.desk.ledger):
        for hour, step in steps:
            if not step.deed:
                receiving.receive(driver.desk, step.raw, "a test")
                continue
            batches += iter(lambda: worker.act_on_batch(driver.desk), 0)
            driver.hour = hour
            if step.deed == ("wait",):
                letters += driver.wait()
            elif step.deed != ("restart",):
                driver.minister(*step.deed)
        letters += driver.letters()
    assert max(batches) >= 10
    expected = [letter.model_dump() for _, step in steps for letter in step.letters]
    assert [letter.model_dump() for letter in letters] == expected
