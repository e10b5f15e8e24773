"""Taking over a game from a spreadsheet, and handing it on."""

import pytest

from dealer.admin import position, spreadsheet
from dealer.admin.sheets.source import Source

CLEAN = """\
name,address,points,cards
Orc,orc@example.org,3,
Zoë,zoe@example.org,12,"Red AS, Blue 10H"
Bob,bob@example.org,0,Fish 2C
"""
PLAYERS = {
    "Orc": {"points": 3, "hand": []},
    "Zoë": {"points": 12, "hand": ["Red AS", "Blue 10H"]},
    "Bob": {"points": 0, "hand": ["Fish 2C"]},
}
SEMICOLONS = CLEAN.replace(",", ";").replace("AS;", "AS,")
SAVED = {
    "clean": CLEAN.encode(),
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "semicolons": f"sep=;\n{SEMICOLONS.replace(';12;', ';12,00;')}".encode(),
    "title and blank rows": f"B Nomic, nweek 31\n\n{CLEAN},,,\n\n".encode(),
    "other headings": CLEAN.replace(
        "name,address,points,cards", "Player , E-mail,SCORE,Hand"
    ).encode(),
    "letter case": CLEAN.replace("Red AS", "red a♠").replace("zoe@", "Zoë <ZOE@").encode(),
    "unquoted list": CLEAN.replace('"', "").encode(),
    "a card to a line": CLEAN.replace("AS, ", "AS\n").encode(),
}


@pytest.fixture
def empty(make_nomic):
    return make_nomic(players=())


def load(game, data, options="--yes", status=0):
    (path := game.folder / "players.csv").write_bytes(data)
    return game.cli(f"import {path} {options}", status=status)


@pytest.mark.parametrize("how", SAVED)
def test_however_it_was_saved_it_gives_the_same_game(empty, how):
    load(empty, SAVED[how], "--nweek 31 --yes")
    empty.cli("minister appoint Orc")
    state = empty.json("state")
    assert (state["nweek"], state["players"]) == (31, PLAYERS)
    assert "Red AS, Blue 10H" in empty.letters().to("zoe").text
    assert not any(empty.json("report")["received"].values())


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Fish 2C", "Fish 1C", "Row 4: I expected a card"),
        ("Fish 2C", "Red AS", "Row 4: Red AS is in row 3 already"),
        (",12,", ",1.234,", "Row 3: Write points as a whole number"),
        (",12,", ",-1,", "Row 3: -1 is a debt"),
        ("bob@example.org", "", "Row 4: 'Bob' has no mail address"),
        ("bob@", "orc@", "Row 4: orc@example.org is Orc's address"),
        ("Bob,", "ORC,", "Row 4: ORC is in an earlier row"),
        ("points", "pionts", "Row 1: there is no column called 'pionts'"),
        ("address", "post", "no row of headings"),
    ],
)
def test_a_fault_names_its_row_and_nothing_is_loaded(empty, old, new, fault):
    assert fault in load(empty, CLEAN.replace(old, new).encode(), status=1)
    assert (empty.state.entry, empty.letters()) == (1, [])


def test_it_previews_and_asks_first(empty):
    assert "Red AS, Blue 10H" in load(empty, CLEAN.encode(), "", status=1)
    assert (empty.state.entry, empty.letters()) == (1, [])


def test_the_dealer_may_be_appointed_first(make_nomic):
    game = make_nomic(players=("Orc",))
    assert "Row 2: Orc is the Dealer" in load(
        game, CLEAN.replace("3,", "3,Red 2S").encode(), status=1
    )
    load(game, CLEAN.encode())
    assert game.json("state")["players"] == PLAYERS


WRONG = b"""\
name,address,points,cards,nicknames
Orc,orc@example.org,30,Red 2S,Bob
Zoe,zoe@example.org,1,Fish 2C,
Dave,dave@example.org,5,Red AS,
"""


def test_a_wrong_import_is_replaced_by_the_next(empty):
    load(empty, WRONG, "--nweek 13 --yes")
    empty.cli("minister appoint Orc --yes")
    empty.cli("player add Erin erin@example.org --points 2")
    empty.write("Zoe", "claim of error: those are not my cards")
    said = load(empty, CLEAN.encode(), "--nweek 31 --yes")
    assert "replaces the earlier import, and removes Dave" in said
    state = empty.json("state")
    assert (state["nweek"], state["players"]) == (31, PLAYERS | {"Erin": {"points": 2, "hand": []}})
    letters = empty.letters()
    assert "Disregard" in letters.to("zoe").text
    assert "Red AS, Blue 10H" in letters.to("zoe").text
    assert "Fish 2C" not in letters.to("zoe").text
    assert "Red AS" not in letters.to("dave").text
    load(empty, WRONG.replace(b"Red 2S", b""))
    assert set(empty.json("state")["players"]) == {"Orc", "Zoe", "Dave", "Erin"}
    empty.cli("nweek next")
    assert "No faults" in empty.cli("audit")


def test_swapped_addresses_are_mended_before_their_letters_go(empty):
    swapped = CLEAN.replace("zoe@", "x@").replace("bob@", "zoe@").replace("x@", "bob@")
    (file := empty.folder / "swapped.csv").write_text(swapped.replace("2C", "3C"), "utf-8")
    with empty.store.transaction() as transaction:  # This queues its letters, and sends none.
        position.load(transaction, spreadsheet.read(Source(file), empty.state).rows, None)
    load(empty, CLEAN.encode())
    letters = empty.letters()
    assert "3C" not in letters.text
    for name, own, others in (("zoe", "10H", "2C"), ("bob", "2C", "10H")):
        assert "Welcome" in letters.to(name).text
        assert own in letters.to(name).text
        assert others not in letters.to(name).text


def test_a_replacement_that_fails_leaves_the_first_import(empty):
    load(empty, CLEAN.encode())
    before = empty.state, empty.json("player list")
    load(empty, CLEAN.replace("bob@", "zoe@").encode(), status=1)
    assert (empty.state, empty.json("player list")) == before


@pytest.mark.parametrize(
    "play", ["nweek next", "grant Bob 'Red 3C' --reason P1", "say Bob 'want any King' --reason P1"]
)
def test_after_a_move_or_a_deal_the_import_stands(empty, play):
    load(empty, CLEAN.encode())
    empty.cli("minister appoint Orc")
    empty.cli(play)
    assert "Play has begun" in load(empty, CLEAN.encode(), status=1)


def test_the_next_dealer_starts_from_the_handover(nomic, empty):
    nomic.cli("player add =1+1 sum@example.org two@example.org --nickname Sum --points 7")
    nomic.cli("player edit Bob --inactive")
    nomic.enact("trading.fee = 2")
    nomic.grant("Rob", "Red AS")
    folder = nomic.folder / "next"
    nomic.cli(f"handover {folder} --yes")
    report, vacancy = nomic.letters().to("forum")
    assert "Report" in report.subject
    assert "term has ended" in vacancy.subject
    empty.cli(f"rules amend {folder}/rules.toml --reason Handover")
    empty.cli(f"import {folder}/roster.csv --yes")
    assert empty.json("player list") == nomic.json("player list")
    assert (empty.state.ruleset, empty.state.holders) == (nomic.state.ruleset, {})


def test_a_column_that_only_resembles_one_of_ours_is_ignored(empty):
    assert "ignored: Awards" in load(empty, b"name,address,Awards\nRob,rob@example.org,Champion\n")


def test_a_nickname_with_a_semicolon_survives_a_handover(nomic, empty):
    nomic.cli("player edit Rob --nickname 'tl;dr' --nickname Robbie")
    nomic.cli(f"handover {nomic.folder}/next --yes")
    empty.cli(f"import {nomic.folder}/next/roster.csv --yes")
    assert empty.state.players[2].nicknames == ("tl;dr", "Robbie")
