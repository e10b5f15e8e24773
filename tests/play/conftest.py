import pytest

from dealer.mail.auth import proof
from tests.support import signing


@pytest.fixture
def signed(make_nomic, monkeypatch):
    """A game that checks DKIM signatures, in which Rob holds a Pair."""
    monkeypatch.setattr(proof, "dns_lookup", signing.lookup)
    game = make_nomic(auth={"dkim": True})
    game.grant("Rob", "Red AS, Blue AS")
    return game
