"""The servers are started once, and a game and its daemon once for each route through them."""

import os
from contextlib import ExitStack, closing

import pytest

from tests.servers.network import ROUTES, wired
from tests.servers.players import Players
from tests.servers.processes import Missing
from tests.support.daemons import serving
from tests.support.nomic import Nomic


@pytest.fixture(scope="session")
def required():
    """Calls what needs a server. If that is missing, the test is skipped, or in CI fails."""

    def call(needs_server):
        try:
            return needs_server()
        except Missing as missing:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))

    return call


@pytest.fixture(scope="session")
def network(required):
    with ExitStack() as stack:
        yield required(lambda: stack.enter_context(wired()))


@pytest.fixture(scope="module", params=ROUTES, ids=lambda route: route.name)
def route(request):
    return request.param


@pytest.fixture(scope="module")
def game(network, route, tmp_path_factory):
    nomic = Nomic(tmp_path_factory.mktemp(route.name), **network.sections(route))
    with closing(nomic.store.ledger), serving(nomic):
        yield nomic


@pytest.fixture
def players(network, route, game):
    with closing(Players(network, route)) as players:
        yield players
    # Pytest shows these only if the test has failed.
    print((game.folder / "daemon.log").read_text())
    print(*network.postfix.log.read_text().splitlines()[-40:], sep="\n")
