"""How `dealer site` treats the folder that it is given."""

import os
import stat

import pytest

from rules.office import report
from tests.site.games import reveal
from tests.site.reading import site_of


@pytest.fixture
def folder(nomic):
    (nomic.folder / "site").mkdir()
    return nomic.folder / "site"


def test_writing_again_brings_the_pages_up_to_date(nomic):
    assert site_of(nomic)["showdowns.html"].cards == []
    reveal(nomic, 2, "Red AS, Blue AS")
    assert site_of(nomic)["showdowns.html"].cards == ["Blue AS", "Red AS"]


def test_stale_pages_go_and_other_files_stay(nomic, make_nomic, folder):
    theirs = {"report-1.html": "<p>Mine", "style.css": "p {}", "CNAME": "cards.example.org"}
    for name, text in theirs.items():
        (folder / name).write_text(text)
    longer = make_nomic()
    longer.act(report.Publish())
    longer.cli(f"site '{folder}'")
    stale = folder / f"report-{longer.state.entry}.html"
    assert stale.exists()
    nomic.cli(f"site '{folder}'")
    assert not stale.exists()
    assert {name: (folder / name).read_text() for name in theirs} == theirs
    assert len(list(folder.iterdir())) == 8 + len(theirs)


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_bytes(b"\xff my own rules"),
        lambda path: path.symlink_to("elsewhere.html"),
        lambda path: path.mkdir(),
    ],
    ids=["file", "link", "folder"],
)
def test_something_else_under_a_pages_name_stops_everything(nomic, folder, make):
    make(folder / "rules.html")
    assert "rules.html is not a page that the Dealer" in nomic.cli(f"site '{folder}'", status=1)
    assert [path.name for path in folder.iterdir()] == ["rules.html"]


def test_a_web_server_can_read_it_whatever_the_umask(nomic):
    top, umask = nomic.folder / "www", os.umask(0o077)
    try:
        nomic.cli(f"site '{top / 'cards'}'")
    finally:
        os.umask(umask)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (top, *top.rglob("*"))}
    assert modes == {(True, 0o755), (False, 0o644)}


def test_the_folder_that_holds_the_ledger_is_refused(nomic):
    assert "every hand with it" in nomic.cli(f"site '{nomic.folder}'", status=1)
    assert not list(nomic.folder.glob("*.html"))


def test_a_file_is_not_a_folder(nomic):
    assert "is a file" in nomic.cli(f"site '{nomic.config_path}'", status=2)
    assert "Cannot use" in nomic.cli(f"site '{nomic.config_path / 'site'}'", status=1)
