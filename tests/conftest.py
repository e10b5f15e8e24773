import gc
import os
import random
import secrets

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine

from dealer.ledger import database
from tests.support import plugins
from tests.support.daemons import Sink
from tests.support.games import play_everything, trade
from tests.support.nomic import WARY, Nomic

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Or else each of the many processes that tests start would compile the whole product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Deals and codes are the same in every run of a test, so that none fails only now and then.
_chance = random.Random()
secrets.choice, secrets.token_bytes = _chance.choice, _chance.randbytes
os.register_at_fork(after_in_child=_chance.seed)


def pytest_fixture_setup(fixturedef, request):
    its_test = request.node.nodeid if fixturedef.scope == "function" else ""
    _chance.seed(f"{its_test} {fixturedef.argname} {getattr(request, 'param_index', 0)}")


def pytest_runtest_call(item):
    _chance.seed(item.nodeid)


def pytest_collection_finish():
    """Keep the garbage collector from walking through every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def shared_statements():
    """Thousands of ledgers are opened here, so they share the SQL that SQLAlchemy compiles."""
    first, compiled = create_engine("sqlite://"), {}
    first.connect().close()  # A dialect learns the server's version at its first connection.
    first.dispose()

    def sharing(*arguments, **options):
        engine = create_engine(*arguments, **options)
        engine.dialect = first.dialect  # It is part of each statement's key.
        engine.update_execution_options(compiled_cache=compiled)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", sharing)
        yield


@pytest.fixture
def make_nomic(tmp_path):
    """Makes games, each in a folder of its own, and closes them afterwards."""
    made = []

    def make(**options):
        made.append(Nomic(tmp_path / f"game{len(made)}", **options))
        return made[-1]

    yield make
    for game in made:
        game.store.ledger.close()


@pytest.fixture
def nomic(make_nomic):
    """Private mail is believed, so that a test need not confirm every move."""
    return make_nomic()


@pytest.fixture
def trusting(make_nomic):
    """Posts to the forum are believed too."""
    return make_nomic(auth={"dkim": False, "trust": ["private", "forum"]})


@pytest.fixture
def wary(make_nomic):
    """The default: nothing is believed without proof."""
    return make_nomic(auth=WARY)


@pytest.fixture
def auction(tmp_path, monkeypatch):
    """Installs the example plug-in, and gives a function that uninstalls it."""
    yield plugins.install(tmp_path / "installed", monkeypatch)
    plugins.forget()


@pytest.fixture
def sink():
    with Sink() as server:
        yield server


@pytest.fixture(scope="session")
def long_game(tmp_path_factory):
    """It is shared, so no test may change it."""
    game = play_everything(Nomic(tmp_path_factory.mktemp("long"), players=()))
    yield game
    game.nomic.store.ledger.close()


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
