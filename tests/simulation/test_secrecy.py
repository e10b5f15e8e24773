"""The test of secrecy: which faces a player holds makes no difference to anyone else's mail."""

import pytest

from tests.simulation.twins import AmendedTwins, Twins


@pytest.mark.parametrize("kind", [Twins, AmendedTwins])
@pytest.mark.parametrize("seed", range(4))
def test_two_games_that_differ_in_one_hands_faces_look_alike_to_everyone_else(tmp_path, seed, kind):
    compared = 0
    for story, (one, other) in kind(tmp_path, seed).play(steps=30):
        assert one == other, story
        compared += len(one)
    assert compared > 30
