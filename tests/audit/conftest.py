import pytest

from tests.audit.games import play_everything, trade
from tests.nomic import Nomic


@pytest.fixture(scope="session")
def long_game(tmp_path_factory):
    """It is shared, so no test may change it."""
    game = play_everything(Nomic(tmp_path_factory.mktemp("long"), players=()))
    yield game
    game.nomic.desk.ledger.close()


@pytest.fixture
def played(nomic):
    """Entries 7 and 8 are grants, 9 a deal, 10 and 11 a Trade, 12 a Reveal and 13 a report."""
    nomic.grant("Rob", "Red AS, Blue AS, Fish 2C")
    nomic.grant("Bob", "Fish KD")
    nomic.cli("deal Rob Bob --back Red")
    trade(nomic, "Rob", "Fish 2C", "Bob", "Fish KD")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    nomic.cli("report --send")
    assert nomic.state.entry == 13
    return nomic
