"""A game whose messages share commits comes out the same, to the last letter, as one by one."""

import secrets
from functools import partial
from random import Random

import pytest

from dealer.service import worker
from tests.simulation.setting import Setting
from tests.simulation.simulation import Simulation

pytestmark = pytest.mark.simulation


def letters_of(folder, setting, most_to_a_commit):
    letters, chance = [], Random(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "token_bytes", chance.randbytes)
        patch.setattr(secrets, "choice", chance.choice)
        patch.setattr(worker, "act_on_batch", partial(worker.act_on_batch, most=most_to_a_commit))
        Simulation(folder, 7, setting, lambda _, step: letters.extend(step.letters)).play(150)
    return letters


@pytest.mark.parametrize("forum", [None, "footer"])
def test_backlogs_change_no_letter(tmp_path, forum):
    setting = Setting(forum, bad_luck=0)
    one_by_one = letters_of(tmp_path / "one", setting, 1)
    assert len(one_by_one) > 100
    assert letters_of(tmp_path / "many", setting, worker.BATCH) == one_by_one
