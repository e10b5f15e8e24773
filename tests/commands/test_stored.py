"""A command comes back from the ledger as it went in."""

import pytest

from dealer.commands import stored
from dealer.commands.catalogue import all_commands
from dealer.commands.parser import parse
from tests.commands.roster import ROB, STATE

FORMS = [form.replace("CODE", "2ABCDEFGHJ") for kind in all_commands() for form in kind.usage]


@pytest.mark.parametrize(
    "form", [*FORMS, "reveal AS, Blue AS as a pair", "preview attack hit Bob's 7C"]
)
def test_every_command_survives_being_stored(form):
    commands = parse(form, STATE, ROB).commands
    again = stored.loads(stored.dumps(commands))
    assert commands and again == commands


def test_the_stored_form_stays_readable():
    [reveal] = stored.loads('[{"is": "pooker.Reveal", "cards": ["AS", "Blue AS"]}]')
    assert [getattr(card, "back", None) for card in reveal.cards] == [None, "Blue"]
