import pytest


@pytest.fixture
def game(nomic):
    """A game with no nweekly deal, which must pass the audit afterwards."""
    nomic.amend(dealing={"per_nweek": 0})
    yield nomic
    assert "No faults" in nomic.cli("audit")
