"""A command comes back from the ledger as it went in."""

import sqlite3
from contextlib import closing

import pytest

from dealer.commands import stored
from dealer.commands.catalogue import all_commands
from dealer.ledger import upgrade
from dealer.reading.parser import parse
from tests.reading.roster import ROB, STATE

FORMS = [form.replace("CODE", "2ABCDEFGHJ") for kind in all_commands() for form in kind.usage]


@pytest.mark.parametrize(
    "form", [*FORMS, "reveal AS, Blue AS as a pair", "preview attack hit Bob's 7C"]
)
def test_every_command_survives_being_stored(form):
    commands = parse(form, STATE, ROB).commands
    again = stored.loads(stored.dumps(commands))
    assert commands and again == commands


@pytest.mark.parametrize("form", FORMS)
def test_every_short_form_reads_back_as_the_same_command(form):
    [command] = parse(form, STATE, ROB).commands
    assert parse(command.spell(STATE), STATE, ROB).commands == [command]


@pytest.mark.parametrize(
    "form",
    [
        "minister log nweek 0",
        "minister hand all at nweek 3",
        "minister undo 4, 5 alone because [ALONE? this] and REASON",
        "minister say Bob publicly trade with Carol; hand",
        "attack open short for 3 and always draw",
    ],
)
def test_a_short_form_has_only_the_parts_that_were_given_and_keeps_their_text(form):
    [command] = parse(form, STATE, ROB).commands
    assert command.spell(STATE) == form


def test_the_stored_form_stays_readable():
    [reveal] = stored.loads('[{"is": "pooker.Reveal", "cards": ["AS", "Blue AS"]}]')
    assert [getattr(card, "back", None) for card in reveal.cards] == [None, "Blue"]


@pytest.mark.parametrize(
    ("format_2", "spelled"),
    [
        ('"minister.Minister", "advances": true, "left_out": []', "next nweek"),
        ('"minister.Minister", "advances": false, "left_out": []', "report"),
        ('"minister.Note", "text": "Hello", "publishes": true', "report note: Hello"),
        ('"minister.EndTerm", "successor": null', "resign"),
        (f'"minister.EndTerm", "successor": {ROB}', "appoint Rob"),
        (
            f'"minister.EditPlayer", "player": {ROB}, "change": "nickname", "name": "Robin"',
            "players nickname Rob to Robin",
        ),
        (
            f'"minister.EditPlayer", "player": {ROB}, "change": "inactive", "name": ""',
            "players inactive Rob",
        ),
    ],
)
def test_a_duty_that_awaits_its_code_survives_the_upgrade_from_format_2(format_2, spelled):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE code (code, understood)")
        connection.execute("INSERT INTO code VALUES ('A', ?)", [f'[{{"is": {format_2}}}]'])
        upgrade.rename_waiting_duties(connection)
        [[understood]] = connection.execute("SELECT understood FROM code")
    [duty] = stored.loads(understood)
    assert duty.spell(STATE) == f"minister {spelled}"
