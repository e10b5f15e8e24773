"""Files are read as people save them."""

import pytest

from dealer.files.text import parse_toml, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_usual_encoding_gives_the_same_text(tmp_path, encoding):
    (file := tmp_path / "saved").write_bytes("name\r\nZoë’s\r".encode(encoding))
    assert read_text(file) == "name\nZoë’s\n"


def test_a_no_break_space_is_a_space_between_words_and_itself_in_a_string(tmp_path):
    text = "# Rob's\na\xa0=\xa0'x\xa0y'\n" + 'b\xa0= "\\"\xa0"\nc = """\n\xa0"\n"""\xa0'
    assert parse_toml(text, tmp_path) == {"a": "x\xa0y", "b": '"\xa0', "c": '\xa0"\n'}
