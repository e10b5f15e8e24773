import pytest
from hypothesis import HealthCheck, settings

from tests.daemons import Sink
from tests.nomic import WARY, Nomic

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def make_nomic(tmp_path):
    """Makes games, each in a folder of its own, and closes them afterwards."""
    made = []

    def make(**options):
        made.append(Nomic(tmp_path / f"game{len(made)}", **options))
        return made[-1]

    yield make
    for game in made:
        game.desk.ledger.close()


@pytest.fixture
def nomic(make_nomic):
    """Private mail is believed, so that a test need not confirm every move."""
    return make_nomic()


@pytest.fixture
def wary(make_nomic):
    """The default: nothing is believed without proof."""
    return make_nomic(auth=WARY)


@pytest.fixture
def sink():
    with Sink() as server:
        yield server
