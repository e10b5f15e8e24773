"""Gmail's dots, tags and googlemail.com are all one address."""

import pytest

from dealer.ledger import addresses
from rules.errors import Refusal


@pytest.fixture
def game(nomic):
    nomic.cli("player edit Rob --address rob.orc@gmail.com")
    nomic.cli("player edit Bob --address b.ob@example.org")
    return nomic


def owner(game, address):
    with game.store.ledger.read_only() as session:
        return addresses.owner(session, game.state, address)


@pytest.mark.parametrize("address", ["roborc@gmail.com", "r.ob.orc+nomic@googlemail.com"])
def test_any_spelling_is_the_players(game, address):
    assert owner(game, address) == game.number("Rob")


@pytest.mark.parametrize("address", ["rob@gmail.com", "roborc@notgmail.com", "bob@example.org"])
def test_other_accounts_and_other_providers_are_not(game, address):
    assert owner(game, address) is None


def test_no_other_player_can_be_given_a_spelling(game):
    state, bob = game.state, game.number("Bob")
    with game.store.ledger.writing() as session, pytest.raises(Refusal, match="Rob's address"):
        addresses.assign(session, game.config, state, bob, ["roborc+2@gmail.com"])
