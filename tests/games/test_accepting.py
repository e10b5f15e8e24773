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


WORSE = "trade with Rob: give Fish 9D for Red 2C"


@pytest.fixture
def replaced(game):
    """Bob has posted an offer and then a worse one. These are Rob's letters about them."""
    [first] = game.post("Bob", OFFER, Message_ID="<first@bob>").to("Rob")
    [second] = game.post("Bob", WORSE, Message_ID="<second@bob>").to("Rob")
    return first, second


@pytest.mark.parametrize(
    ("words", "headers"),
    [
        ("accept Bob's trade", {}),
        ("accept trade", {}),
        (f"> {OFFER}\n\naccept Bob's trade", {}),
        (f"> {OFFER}\n\nI accept.", {}),
        (f"> {WORSE}\n>> {OFFER}\n\naccept Bob's trade", {}),
        ("accept Bob's trade", {"In_Reply_To": "<first@bob>"}),
        (f"> {OFFER}\n\naccept Bob's trade", {"In_Reply_To": "<second@bob>"}),
    ],
)
def test_an_offer_that_its_taker_may_not_have_seen_is_asked_about(game, replaced, words, headers):
    [question] = letters = game.write("Rob", words, public=True, **headers)
    assert game.hand("Rob") == {"Red 2C"}
    assert "I ask because" in letters.text and "2C for Fish 9D" in letters.text
    game.reply("Rob", question, "yes")
    assert game.hand("Rob") == {"Fish 9D"}


@pytest.mark.parametrize(
    ("words", "headers"),
    [
        (f"> {WORSE}\n\naccept Bob's trade", {}),
        ("accept Bob's trade", {"In_Reply_To": "<second@bob>"}),
        (f"> {WORSE}\n>> {OFFER}\n\naccept Bob's trade", {"In_Reply_To": "<second@bob>"}),
    ],
)
def test_an_answer_to_the_new_offer_takes_it(game, replaced, words, headers):
    game.write("Rob", words, public=True, **headers)
    assert game.hand("Rob") == {"Fish 9D"}


def test_a_reply_to_a_letter_is_of_the_offer_in_that_letter(game, replaced):
    first, second = replaced
    assert 'Reply "yes" to make your offer' in game.reply("Rob", first, "accept").text
    assert "give Bob Red 2C for Fish 9D" in game.reply("Rob", second, "accept").text


@pytest.mark.parametrize("first", [f"{OFFER}\ncancel trade with Rob", f"reveal Red 3C\n{OFFER}"])
def test_an_offer_that_was_withdrawn_or_never_made_may_be_the_one_meant(game, first):
    game.post("Bob", first)
    game.post("Bob", WORSE)
    assert (
        'Reply "yes" to make your offer'
        in game.write("Rob", "accept Bob's trade", public=True).text
    )


def test_an_offer_does_not_stand_in_for_another_players(game):
    game.post("Carol", "trade with Rob: give Red KD for Red 2C\ncancel trade with Rob")
    game.post("Bob", WORSE)
    assert 'Reply "yes" to make your offer' in game.write("Rob", "accept trade", public=True).text
    game.wait(days=8)
    game.write("Rob", "accept trade", public=True)
    assert game.hand("Rob") == {"Fish 9D"}


def test_offers_of_a_trade_that_has_settled_are_forgotten_unless_answered(game):
    game.post("Bob", OFFER, Message_ID="<old@bob>")
    game.post("Rob", "accept Bob's trade")
    game.post("Bob", "trade with Rob: give Fish 9D for Blue QD")
    game.write("Rob", "accept Bob's trade", public=True, In_Reply_To="<old@bob>")
    assert game.hand("Rob") == {"Blue QD"}
    game.write("Rob", "accept Bob's trade", public=True)
    assert game.hand("Rob") == {"Fish 9D"}


def test_an_answer_to_an_advert_does_not_take_an_offer_of_other_cards(game):
    game.post("Bob", WORSE)
    game.post("Bob", "have Blue QD")
    letters = game.write("Rob", "> have Blue QD\n\naccept Bob's trade", public=True)
    assert "other cards than you named or quoted" in letters.text
    assert game.hand("Rob") == {"Red 2C"}


@pytest.fixture
def unsigned(nomic):
    """A game whose posts need a yes."""
    nomic.grant("Rob", "Red 2C, Red 3C")
    nomic.grant("Bob", "Blue QD, Fish 9D")
    return nomic


def test_the_minister_can_enter_an_acceptance_of_an_offer_that_awaits_its_yes(unsigned):
    unsigned.write("Bob", OFFER, public=True)
    assert "Refused" not in unsigned.cli('say Rob "accept Bob\'s trade"')
    assert "Blue QD" in unsigned.write("Rob", "trades").text


def test_an_acceptance_that_waited_keeps_to_the_offer_of_its_day(unsigned):
    unsigned.post("Bob", OFFER)
    [question] = unsigned.write("Rob", "accept Bob's trade", public=True)
    unsigned.post("Bob", WORSE)
    assert "did not settle" in unsigned.reply("Rob", question, "yes").text
    assert "Red 2C" in unsigned.hand("Rob")


def test_an_acceptance_that_waited_does_not_take_an_offer_made_since(unsigned):
    [question] = unsigned.write("Rob", "reveal Red 3C anyway\naccept Bob's trade", public=True)
    unsigned.post("Bob", WORSE)
    assert 'Reply "yes" to make your offer' in unsigned.reply("Rob", question, "yes").text
    assert unsigned.hand("Rob") == {"Red 2C"}


def test_an_offer_that_awaits_its_yes_can_be_accepted_with_no_second_post(unsigned):
    [question] = unsigned.write("Bob", OFFER, public=True)
    assert "The next step is eirs" in unsigned.post("Rob", "accept Bob's trade").to("Rob").text
    unsigned.reply("Bob", question, "yes")
    assert "Blue QD" in unsigned.hand("Rob")


def test_an_offer_that_its_writer_disowned_cannot_be_accepted(unsigned):
    [question] = unsigned.write("Bob", OFFER, public=True)
    unsigned.reply("Bob", question, "no")
    assert "no offer to you from Bob" in unsigned.post("Rob", "accept Bob's trade").text


def test_a_forged_offer_does_not_sell_the_real_one(unsigned):
    unsigned.post("Bob", WORSE)
    unsigned.write("Bob", OFFER, public=True)
    letters = unsigned.write("Rob", f"> {OFFER}\n\naccept Bob's trade")
    assert "Your own offer, of Red 2C for Blue QD" in letters.text
    assert "Which did you mean?" in unsigned.write("Rob", "accept Bob's trade").text
