"""A new file never replaces another."""

import pytest

from dealer.files.atomic import new_file
from rules.errors import Refusal


def test_a_file_that_appears_during_the_writing_is_not_overwritten(tmp_path):
    path = tmp_path / "backup.db"
    with pytest.raises(Refusal, match="will not be overwritten"), new_file(path) as scratch:
        scratch.write_text("ours")
        path.write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]
