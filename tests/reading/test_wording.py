"""The reader meets its targets on each set of made-up posts."""

from collections import Counter

import pytest

from tests.reading import wording


@pytest.mark.parametrize("path", wording.SETS, ids=lambda path: path.stem)
def test_no_move_is_wrong_or_missed_and_most_run_at_once(tmp_path, path):
    nomic = wording.game(tmp_path / "game")
    verdicts = [(post, wording.verdict(nomic, *post)) for post in wording.posts(path)]
    assert not [post for post, verdict in verdicts if verdict in ("wrong", "silent")]
    posts = Counter(kind for (kind, _, _), _ in verdicts)
    right = Counter(kind for (kind, _, _), verdict in verdicts if verdict == "right")
    for kind, share in {"long": 2 / 3, "ordinary": 0.8, "talk": 0.85}.items():
        assert right[kind] >= share * posts[kind], kind
