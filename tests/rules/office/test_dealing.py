"""Deals follow from the secret, and are fair."""

from collections import Counter

from rules.model import chance
from rules.office import nweek, roster, term
from rules.office.dealing import Deal
from tests.support.pure import Pure, pack

POOKER = ("Red", "Blue")


def test_the_published_vectors():
    game = Pure()
    drawn = [game.do(Deal((player,), backs=POOKER))[0].cards for player in (1, 2, 1)]
    assert drawn == [("Red 10H",), ("Red AS",), ("Red 4H",)]


def test_the_order_of_deals_does_not_steer_the_cards():
    game = Pure()
    assert [game.do(Deal((p,), backs=POOKER))[0].cards[0] for p in (2, 1)] == ["Red AS", "Red 10H"]


def test_every_card_is_as_likely_as_any_other():
    pool, each = pack("Red"), 60
    secrets = (number.to_bytes(32) for number in range(52 * each))
    counts = Counter(chance.draw(secret, "", 1, 1, pool) for secret in secrets)
    chi_squared = sum((counts[card] - each) ** 2 / each for card in pool)
    assert 24 < chi_squared < 88  # with 51 degrees of freedom, about 1 in 1,000 lies outside


def test_a_short_pool_favours_nobody():
    winners = Counter()
    for number in range(300):
        game = Pure(players=4, secret=number.to_bytes(32))
        game.do(Deal((1, 2, 3), backs=("Red",), suit="S", rank="A"))
        winners.update(game.state.holders.values())
    assert all(70 < winners[player] < 130 for player in (1, 2, 3))


def test_a_deal_goes_round_by_round_until_nothing_is_left():
    game = Pure(players=4)
    game.do(Deal((1, 2, 3), count=9, backs=POOKER, rank="A"))
    assert sorted(Counter(game.state.holders.values()).values()) == [2, 3, 3]
    assert len(game.do(Deal((1,), backs=("Fish",), count=60))[0].cards) == 52
    assert game.do(Deal((2,), backs=("Fish",))) == ()


def test_the_dealer_and_the_inactive_get_nothing():
    game = Pure()
    game.refuses(Deal((3,)), "never holds a card")
    game.do(roster.Edit(2, "P2", (), active=False))
    game.do(nweek.Begin())
    assert list(game.state.holders.values()) == [1]


def test_deals_wait_for_the_salt_which_is_entered_once():
    game = Pure()
    game.do(term.Vacate())
    game.do(nweek.Begin())  # skipped, not owed
    game.do(term.Appoint(3, game.commit(bytes(range(32))), "a dice server"))
    game.refuses(Deal((1,)), "wait for the salt")
    game.do(nweek.Begin(left_out=(2,)))
    assert not game.state.holders
    game.refuses(term.Salt("ABCD"), "lowercase hex")
    game.do(term.Salt("abcd"))
    # The lowest of the 104 lots, as `openssl dgst -mac HMAC` gives them by docs/formats.md.
    assert game.state.holders == {"Red 4H": 1}
    game.refuses(term.Salt("abce"), "entered once")
