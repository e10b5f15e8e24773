"""Files are read as people save them, and a new file never replaces another."""

import pytest

from dealer.files import new_file, parse_toml, read_text
from rules.errors import Refusal

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_usual_encoding_gives_the_same_text(tmp_path, encoding):
    (file := tmp_path / "saved").write_bytes("name\r\nZoë’s\r".encode(encoding))
    assert read_text(file) == "name\nZoë’s\n"


def test_toml_that_was_copied_with_its_markdown_fence_is_told_so(tmp_path):
    with pytest.raises(Refusal, match="Markdown"):
        parse_toml("```toml\na = 1\n```\n", tmp_path)


def test_a_no_break_space_is_a_space_between_words_and_itself_in_a_string(tmp_path):
    text = "# Rob's\na\xa0=\xa0'x\xa0y'\n" + 'b\xa0= "\\"\xa0"\nc = """\n\xa0"\n"""\xa0'
    assert parse_toml(text, tmp_path) == {"a": "x\xa0y", "b": '"\xa0', "c": '\xa0"\n'}


def test_a_file_that_appears_during_the_writing_is_not_overwritten(tmp_path):
    path = tmp_path / "backup.db"
    with pytest.raises(Refusal, match="will not be overwritten"), new_file(path) as scratch:
        scratch.write_text("ours")
        path.write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]
