"""The reader meets its targets on each set of made-up posts."""

from collections import Counter

import pytest

from tests.reading import wording


@pytest.mark.parametrize("path", wording.SETS, ids=lambda path: path.stem)
def test_no_move_is_wrong_or_missed_and_little_talk_is_answered(tmp_path, path):
    nomic = wording.game(tmp_path / "game")
    verdicts = [(post, wording.verdict(nomic, *post)) for post in wording.posts(path)]
    assert not [post for post, verdict in verdicts if verdict in ("wrong", "silent")]
    talk = Counter(verdict for (kind, _, _), verdict in verdicts if kind == "talk")
    assert talk["nagged"] <= 0.15 * talk.total()


def test_two_in_five_everyday_moves_run_at_once(tmp_path):
    nomic = wording.game(tmp_path / "game")
    posts = [post for path in wording.SETS for post in wording.posts(path) if post[0] == "ordinary"]
    assert [wording.verdict(nomic, *post) for post in posts].count("right") >= 0.4 * len(posts)
