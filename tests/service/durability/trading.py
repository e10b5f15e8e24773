"""Trades to interrupt, and what must be true once they are over."""

from collections import defaultdict

from dealer.ledger import inbox, outbox
from tests.support.daemons import text_of
from tests.support.games import entries
from tests.support.nomic import flat

TRUSTING_THE_LIST = {"dkim": False, "authserv_id": "mx.game.test", "trust": ["forum"]}


def from_the_list(nomic, name, text):
    """A post that needs no code, since our own server vouches for the list."""
    vouched = "mx.game.test; dkim=pass header.d=lists.game.test"
    return nomic.message(name, text, public=True, Authentication_Results=vouched)


def offers(nomic):
    """Forum posts without end: each two swap Rob's card and Bob's."""
    robs, bobs = "Red AS", "Blue KD"
    while True:
        yield from_the_list(nomic, "Rob", f"trade with Bob: give {robs} for {bobs}")
        yield from_the_list(nomic, "Bob", f"Dealer, now: trade with Rob: give {bobs} for {robs}")
        robs, bobs = bobs, robs


def is_quiet(nomic):
    with nomic.store.ledger.read_only() as session:
        return not inbox.oldest_waiting(session) and not outbox.unsent(session)


def assert_traded(nomic, times):
    """Every offer counted, in order, and none twice."""
    movers = [entry.action.player for entry in entries(nomic) if entry.actor == "player"]
    assert movers == [nomic.number("Rob"), nomic.number("Bob")] * times
    assert nomic.hand("Rob") == {"Blue KD" if times % 2 else "Red AS"}
    points = [nomic.points(name) for name in ("Rob", "Bob", "Orc")]
    assert points == [1000 - times, 1000 - times, 10 + 2 * times]


def assert_all_sent(letters, sink):
    """Each went at least once, and nothing went under any other Message-ID."""
    arrived = defaultdict(set)
    for copy in sink.letters:
        arrived[copy["message-id"].strip()].add((copy["to"], text_of(copy)))
    assert arrived == {each.message_id: {(each.recipient, flat(each.text))} for each in letters}
