"""Trades, by mail."""

from itertools import permutations

import pytest

from rules.games.trading.events import Trades
from rules.office import by_hand, nweek, term
from tests.support.games import trade

ROBS = "trade with Bob: give Red AS, Fish 2C for Red KD, Blue 7H"
BOBS = "trade with Rob: give Blue 7H, Red KD for Red AS, Fish 2C"
STEPS = (
    ("post", "Rob", "I am conducting a Trade with Bob."),
    ("post", "Bob", "I am conducting a Trade."),
    ("write", "Rob", ROBS),
    ("write", "Bob", BOBS),
)


def dealt(nomic):
    nomic.grant("Rob", "Red AS, Fish 2C")
    nomic.grant("Bob", "Red KD, Blue 7H")
    return nomic


@pytest.fixture
def game(nomic):
    return dealt(nomic)


def take(game, steps=STEPS):
    return [getattr(game, how)(name, text) for how, name, text in steps][-1]


def settled(game):
    return game.hand("Rob") == {"Red KD", "Blue 7H"}


def standing(game):
    return len(Trades.of(game.state).steps)


@pytest.mark.parametrize("steps", list(permutations(STEPS)))
def test_four_steps_in_any_order_settle_a_trade(game, steps):
    take(game, steps[:3])
    assert not settled(game)
    letters = take(game, steps[3:])
    assert settled(game)
    assert [game.points(name) for name in ("Orc", "Rob", "Bob")] == [12, 9, 9]
    assert "Rob and Bob completed a Trade" in letters.to("forum").text
    assert "Red" not in letters.to("forum").text
    assert "and hold" in letters.to("Rob").text
    assert standing(game) == 0


def test_an_offer_on_the_forum_is_its_own_statement(game):
    game.post("Rob", ROBS)
    game.post("Bob", BOBS)
    assert settled(game)


def test_a_private_statement_does_not_count_and_stops_nothing(game):
    letters = game.write("Rob", f"trade with Bob\n\n{ROBS}")
    assert "must be public" in letters.text
    assert standing(game) == 1


def test_with_no_forum_the_dealer_tells_everyone_once(make_nomic):
    game = dealt(make_nomic(forum=None))
    assert "Rob states that e is conducting a Trade." in game.write("Rob", ROBS).to("Carol").text
    assert not game.write("Rob", ROBS).to("Carol")
    assert "completed a Trade" in game.write("Bob", BOBS).to("Carol").text
    assert settled(game)


def test_the_partner_hears_what_to_do_but_never_the_offer(game):
    letters = game.write("Rob", ROBS)
    assert "You offer Bob Red AS, Fish 2C for Red KD, Blue 7H" in letters.to("Rob").text
    assert "Send me your offer" in letters.to("Bob").text
    assert "Red" not in letters.to("Bob").text + game.write("Bob", "trades").text


def test_every_failure_looks_the_same_to_the_partner(make_nomic):
    mismatch, lacks_card, lacks_fee = games = [dealt(make_nomic()) for _ in range(3)]
    lacks_card.cli("take Bob 'Red KD' --reason x")
    lacks_fee.act(by_hand.Adjust(3, -10, "x"))
    notices = set()
    for game in games:
        take(game, STEPS[:3])
        letters = game.write("Bob", BOBS.replace("Red AS", "Red 2S") if game is mismatch else BOBS)
        assert not settled(game)
        assert ("cannot settle while" in letters.to("Bob").text) == (game is not mismatch)
        notices.add(letters.to("Rob").text.partition("Entry")[0])
    [notice] = notices
    assert "did not settle" in notice


def test_a_failed_trade_is_tried_again_only_by_a_step(game):
    game.act(by_hand.Adjust(3, -10, "x"))
    take(game)
    game.act(by_hand.Adjust(3, 1, "x"))
    assert not settled(game)
    game.write("Bob", BOBS)
    assert settled(game)


def test_a_new_offer_replaces_the_last(game):
    game.write("Rob", "trade with Bob: give Red AS for Red 2D")
    game.write("Rob", ROBS)
    text = game.write("Rob", "trades").text
    assert "lapses when nweek 2 ends" in text and "for Red KD, Blue 7H" in text
    assert "2D" not in text


def test_a_statement_naming_nobody_serves_the_only_trade_that_lacks_one(game):
    game.post("Rob", "trade with Carol: give Red AS for Red 2D")
    game.write("Rob", ROBS)
    assert "show offer to Bob" in game.post("Rob", "I am conducting a Trade.").text
    assert "your next Trade" in game.post("Rob", "I am conducting a Trade.").text


def test_a_preview_does_not_say_whether_it_would_settle(game):
    take(game, STEPS[:3])
    assert "I cannot say whether it would" in game.write("Bob", f"preview {BOBS}").text
    assert not settled(game)


def test_cancelling_removes_only_ones_own_steps(game):
    take(game, STEPS[:3])
    game.write("Bob", BOBS.replace("Red AS", "Red 2S"))
    assert "Rob cancelled" in game.write("Rob", "I withdraw my Trade.").to("Bob").text
    assert {step.player for step in Trades.of(game.state).steps} == {3}
    assert "no steps to cancel" in game.write("Rob", "cancel trade with Bob").text


def test_steps_lapse_when_the_nweek_after_theirs_ends(game):
    game.write("Rob", ROBS)
    game.act(nweek.Begin())
    game.post("Bob", "trade with Rob")
    assert "from nweek 1 lapsed" in game.act(nweek.Begin()).to("Rob").text
    assert standing(game) == 1


def test_steps_lapse_with_the_office_or_the_partner(game):
    game.write("Rob", ROBS)
    game.write("Rob", "trade with Carol: give Red AS for Red 2D")
    game.cli("player remove Carol --yes")
    assert standing(game) == 1
    game.act(term.Vacate())
    assert standing(game) == 0
    assert "There is no Dealer" in game.write("Rob", ROBS).text


@pytest.mark.parametrize(
    ("offer", "because"),
    [
        ("trade with Orc: give Red AS for Red KD", "is the Dealer"),
        ("trade with Rob: give Red AS for Red KD", "with yourself"),
        ("trade with Bob: give Red AS for Red KD, Red 2D", "same number"),
        ("trade with Bob: give Red AS for Red AS", "named twice"),
    ],
)
def test_a_bad_offer_is_refused_and_the_partner_hears_nothing(game, offer, because):
    [letter] = letters = game.write("Rob", offer)
    assert because in letters.text
    assert (letter.recipient, standing(game)) == ("rob@example.org", 0)


def test_the_dealers_history_has_the_fees(nomic):
    nomic.grant("Rob", "Red AS")
    nomic.grant("Bob", "Red KD")
    trade(nomic, "Rob", "Red AS", "Bob", "Red KD")
    assert f"entry {nomic.state.entry}: +2 points" in nomic.write("Orc", "history").text


def test_an_offer_to_someone_who_is_no_player_is_not_taken_for_a_reveal(nomic):
    nomic.grant("Rob", "Red 6D, Blue 6D")
    text = nomic.write("Rob", "I give Erin Red 6D in exchange for Blue 6D.").to("Rob").text
    assert "I could not read this" in text and "reveal" not in text
