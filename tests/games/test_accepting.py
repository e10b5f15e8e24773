"""`accept` mirrors what the forum has seen, and nothing else."""

import pytest

from tests.support.samples import BOTH_WAYS

OFFER = "trade with Rob: give Blue QD for Red 2C"


@pytest.fixture
def game(trusting):
    trusting.grant("Rob", "Red 2C")
    trusting.grant("Bob", "Blue QD, Fish 9D")
    return trusting


@pytest.mark.parametrize(
    "words", ["accept Bob's trade", "accept", "I accept Bob's offer.", f"> {OFFER}\n\nDeal!"]
)
def test_on_the_forum_it_is_the_statement_too(game, words):
    game.post("Bob", OFFER)
    game.write("Rob", words, public=True)
    assert game.hand("Rob") == {"Blue QD"}


def test_an_offer_whose_direct_copy_came_first_is_public(game):
    for public in (False, True):
        game.write("Bob", OFFER, public=public, **BOTH_WAYS)
    game.write("Rob", "accept Bob's trade", public=True)
    assert game.hand("Rob") == {"Blue QD"}


def test_a_bare_yes_to_the_partner_is_asked_about_in_private(game):
    game.post("Bob", OFFER)
    [question] = game.write("Rob", "Bob: you're on.", public=True)
    assert game.hand("Rob") == {"Red 2C"}
    game.reply("Rob", question, "yes")
    assert game.hand("Rob") == {"Blue QD"}


def test_a_private_offer_gets_the_same_answer_as_none(game):
    unoffered = game.write("Rob", "accept Bob's trade").text
    game.write("Bob", OFFER)
    assert game.write("Rob", "accept Bob's trade").text == unoffered
    assert "no offer to you from Bob" in unoffered


def test_a_private_offer_that_replaced_a_public_one_is_not_shown(game):
    game.post("Bob", OFFER)
    game.write("Bob", "trade with Rob: give Fish 9D for Red 2C")
    letters = game.write("Rob", "accept Bob's trade", public=True).to("Rob")
    assert "did not settle" in letters.text and "9D" not in letters.text


def test_an_offer_that_was_cancelled_cannot_be_accepted(game):
    game.post("Bob", OFFER)
    game.write("Bob", f"cancel trade with Rob\n{OFFER}")
    assert "no offer to you from Bob" in game.write("Rob", "accept Bob's trade").text


def test_two_offers_are_a_choice(game):
    game.post("Bob", OFFER)
    game.post("Carol", "trade with Rob: give Red KD for Red 2C")
    assert "Which did you mean?" in game.write("Rob", "accept trade", public=True).text
    assert game.hand("Rob") == {"Red 2C"}


def test_a_no_to_a_shown_offer_is_understood_and_changes_nothing(game):
    [shown] = game.write("Bob", f"{OFFER} and show it").to("Rob")
    before = game.state
    [letter] = letters = game.reply("Rob", shown, "No thanks")
    assert "binds you to nothing" in letters.text and letter.recipient == "rob@example.org"
    assert game.state == before
