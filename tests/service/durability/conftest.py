import pytest

from dealer.service import sending
from rules.office.by_hand import Adjust
from tests.service.durability.trading import TRUSTING_THE_LIST
from tests.support.samples import free_port


@pytest.fixture
def make_traders(make_nomic, sink):
    """Games in which Rob holds Red AS and Bob Blue KD, with a thousand points each."""

    def make(**sections):
        nomic = make_nomic(
            auth=TRUSTING_THE_LIST,
            listen={"protocol": "smtp", "host": "127.0.0.1", "port": free_port()},
            smtp=sink.settings,
            **sections,
        )
        for name, card in (("Rob", "Red AS"), ("Bob", "Blue KD")):
            nomic.grant(name, card)
            nomic.act(Adjust(nomic.number(name), 990, "a test"))
        sending.send_all(nomic.store)
        nomic.letters()
        sink.letters.clear()
        return nomic

    return make
