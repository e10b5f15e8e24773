import pytest

from tests.support.relay import RULES, Relay


@pytest.fixture
def relay():
    with Relay() as server:
        yield server


@pytest.fixture
def make_bound(make_nomic, relay):
    """Makes games under a beacon of our own."""

    def make(**sections):
        nomic = make_nomic(**{"beacon": {"urls": [relay.url]}} | sections)
        nomic.amend(beacon=RULES)
        return nomic

    return make


@pytest.fixture
def bound(make_bound):
    return make_bound()
