"""In a text file, every cell that holds something is used or named. All the files are made up."""

import pytest

from dealer.admin import spreadsheet
from dealer.admin.sheets.source import Source
from rules.errors import Refusal
from rules.model.state import State

ADA, WORK = "ada@example.org", "ada@work.example"


@pytest.fixture
def read(tmp_path):
    def read(text, saved_in="utf-8", encoding=None):
        (file := tmp_path / "players.csv").write_bytes(text.encode(saved_in))
        return spreadsheet.read(Source(file, encoding), State())

    return read


@pytest.mark.parametrize(
    ("cell", "addresses"),
    [
        (f"Ada Lovel ({ADA})", [ADA]),
        (f"Lovel, Ada <{ADA}>; Ada at work [{WORK}]", [ADA, WORK]),
        (f'"Ada" <{ADA}>', [ADA]),
        (f"{ADA} <mailto:{ADA}>", [ADA, ADA]),
        (f"mailto:{ADA}", [ADA]),
        (f"'{ADA}'", [ADA]),
        (f"{ADA} (checked in May)", [ADA]),
        (f"{ADA} (home) or {WORK} (work)", [ADA, WORK]),
        (f"{ADA} ::: {WORK}", [ADA, WORK]),
        ("o'neil+nomic@example.org", ["o'neil+nomic@example.org"]),
    ],
)
def test_an_address_may_be_written_as_mail_programs_write_it(read, cell, addresses):
    quoted = cell.replace('"', '""')
    assert read(f'name,email\nAda,"{quoted}"').rows[0].addresses == addresses


@pytest.mark.parametrize(
    "cell",
    [
        "ada. lovel@example.org",
        "ada lovel@example.org",
        "ada,lovel@example.org",
        "ada:lovel@example.org",
        "ada.\nlovel@example.org",
        "ada\xa0lovel@example.org",
        "ada@mail.example. org",
        "ada@mail.example .org",
        "Ada <ada. lovel@example.org>",
        f"{ADA} ada at work.example",
        f"{ADA} (no longer) {WORK}",
    ],
)
def test_no_part_of_a_cell_is_taken_for_the_address(read, cell):
    with pytest.raises(Refusal, match="B2"):
        read(f'name,email\nAda,"{cell}"')


@pytest.mark.parametrize(
    "rows",
    [
        'Ada,"a@example.org\nBen,b@example.org\n',
        'Ada,"a@example.org',
        'Ada,"a@example.org\nBen,"b@example.org"\n',
        'Ada,"a@example.org\nBen,b@example.org"\n',
        'Ada,a@example.org,"tall\nBen,b@example.org,"short"\n',
        'Ada,a@example.org,"tall\nBen,b@example.org,5ft 2"\n',
        'Ada,a@example.org,"\nBen,b@example.org,"\n',
        'Ada,a@example.org, "\nBen,b@example.org,tall\nCy,c@example.org,"\n',
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_an_open_quote_swallows_no_row(read, rows, separator):
    with pytest.raises(Refusal, match=r"Row 2: .*quotation mark"):
        read(f"name,email,notes\n{rows}".replace(",", separator))


@pytest.mark.parametrize(
    ("after", "rest"),
    [("", ""), (",", ""), (",notes", ""), (",cards", ",Red AS"), (",notes,cards", ",,Red AS")],
)
def test_a_comma_does_not_cut_a_number_short(read, after, rest):
    with pytest.raises(Refusal, match=r"Row 2: .*D2"):
        read(f"name,email,points{after}\nAda,{ADA},1,200{rest}\nBen,b@example.org,3\n")


def test_a_column_of_numbers_may_follow_the_points(read):
    sheet = read(f"name,email,points,best\nAda,{ADA},1,200\nBen,b@example.org,3,40\n")
    assert (sheet.rows[0].points, sheet.notes) == (1, ["These columns are ignored: best."])


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#NAME?", "#BEZUG!", "Err:502", "#####"])
def test_an_error_that_was_saved_as_text_is_no_name(read, error):
    with pytest.raises(Refusal, match="Cell A2 shows the error"):
        read(f"name,email\n{error},{ADA}")


CONTACTS = {
    "Gmail": "First Name,Middle Name,Last Name,Nickname,Labels,E-mail 1 - Label,E-mail 1 - Value,"
    f"E-mail 2 - Label,E-mail 2 - Value,Address 1 - City\nAda,,Lovel,Al,* all,Home,{ADA},,{WORK},",
    "older Gmail": "Name,Given Name,Family Name,Nickname,E-mail 1 - Type,E-mail 1 - Value\n"
    f"Ada Lovel,Ada,Lovel,Al,* Home,{ADA} ::: {WORK}",
    "Outlook": "Title,First Name,Last Name,Nickname,Car Phone,E-mail Address,E-mail Type,"
    f"E-mail Display Name,E-mail 2 Address\n,Ada,Lovel,Al,,{ADA},SMTP,Ada ({ADA}),{WORK},",
    "Thunderbird": "First Name,Last Name,Display Name,Nickname,Primary Email,Secondary Email,"
    f'Home Address,Notes\nAda,Lovel,,Al,{ADA},{WORK},1 High St,"Met in May\nLikes cards, tea"',
}


@pytest.mark.parametrize("program", CONTACTS)
def test_exported_contacts_are_a_roster(read, program):
    [row] = read(CONTACTS[program]).rows
    assert (row.name, row.addresses, row.nicknames) == ("Ada Lovel", [ADA, WORK], ("Al",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Phone\nAda,1", "Row 1 lacks only a column headed 'address'"),
        ("BEGIN:VCARD\nFN:Ada\nEND:VCARD", "vCard"),
        ("Name,Email (old),Email (new)\n", "more than one column gives the address"),
        (f"Name,Email,Points\nAda,{ADA},7.5", "not '7.5'. See cell C2"),
        (f"Name,Email,Points\nAda,{ADA},1\nBen,b@example.org,2\nCy,,3", "'Cy' has no mail"),
    ],
)
def test_a_refusal_names_its_cause(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_y_and_n_are_yes_and_no(read):
    rows = read(f"name,email,active\nAda,{ADA},Y\nBen,b@example.org,n").rows
    assert [row.active for row in rows] == [True, False]


def test_a_player_who_was_sorted_above_the_headings_is_named(read):
    [note] = read(f"Ada,{ADA}\nName,Email\nZed,zed@example.org").notes
    assert note == f"Row 1 is above the headings, and is passed over: 'Ada, {ADA}'."


def test_an_encoding_that_is_assumed_is_named_and_another_can_be_given(read):
    text = f"name,email\rRené,{ADA}\r"
    assert "read as Windows-1252" in read(text, "mac-roman").notes[0]
    for encoding in ("mac-roman", "utf-16-le"):
        sheet = read(text, encoding, encoding)
        assert (sheet.rows[0].name, sheet.notes) == ("René", [])
    with pytest.raises(Refusal, match="not in the encoding utf-8"):
        read(text, "mac-roman", "utf-8")
    with pytest.raises(Refusal, match="--encoding"):
        read(text.replace("é", "è"), "mac-roman")  # Windows-1252 has no such byte.


def test_a_file_of_points_takes_an_encoding_and_names_what_it_ignores(nomic, tmp_path):
    nomic.cli("player edit Rob --nickname René")
    (file := tmp_path / "points.csv").write_bytes("name,change,total\nRené,2,9".encode("mac-roman"))
    command = f"points --changes {file} --reason P1 --encoding"
    assert "'klingon' is unknown" in nomic.cli(f"{command} klingon", status=2)
    assert "ignored: total" in nomic.cli(f"{command} macintosh")
    assert nomic.points("Rob") == 12
