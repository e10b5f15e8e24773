"""A Trade in two posts or by a reply, and letters that say what to do next."""

from collections import Counter

import pytest

from rules.office import nweek
from tests.support.clients import links_in
from tests.support.nomic import WARY

OFFER = "trade with Bob: give Red AS for Blue 7H"


def dealt(nomic):
    nomic.grant("Rob", "Red AS, Red 2C")
    nomic.grant("Bob", "Blue 7H")
    return nomic


@pytest.fixture
def game(nomic):
    return dealt(nomic)


def last_line(letters):
    """The one command that a letter offers."""
    [letter] = letters
    [command] = links_in(letter.html)
    return command


def test_two_posts_and_five_letters_settle_a_trade(trusting):
    game = dealt(trusting)
    offered = game.write("Rob", OFFER, public=True)
    assert "mailto:business@" in offered.to("Bob")[0].html
    accepted = game.write("Bob", last_line(offered.to("Bob")), public=True)
    assert game.hand("Bob") == {"Red AS"}
    assert len(offered + accepted) == 5
    assert {letter.subject.removeprefix("[B Nomic] ") for letter in accepted} == {
        "Rob and Bob have traded",
        "Your Trade with Bob is done",
        "Your Trade with Rob is done",
    }


def test_each_letter_ends_with_the_step_that_leads_on(game):
    statement = last_line(game.write("Rob", OFFER).to("Rob"))
    show = last_line(game.post("Rob", statement).to("Rob"))
    [shown] = letters = game.write("Rob", show).to("Bob")
    assert "Rob offers you Red AS for Blue 7H, which you hold" in letters.text
    statement = last_line(game.reply("Bob", shown, last_line(letters)).to("Bob"))
    assert game.hand("Bob") == {"Blue 7H"}  # The rule's statement is still needed.
    game.post("Bob", statement)
    assert game.hand("Bob") == {"Red AS"}


@pytest.mark.parametrize("answer", ["accept", "yes", "I accept."])
def test_a_reply_to_a_shown_offer_needs_no_other_proof(make_nomic, answer):
    game = dealt(make_nomic(auth=WARY, forum=None))
    [shown] = game.write_and_confirm("Rob", f"{OFFER} and show it").to("Bob")
    assert "Red AS" not in game.reply("Bob", shown, answer).to("Carol").text
    assert game.hand("Bob") == {"Red AS"}


def test_an_offer_that_replaces_the_one_seen_is_not_accepted(game):
    letters = game.post("Rob", OFFER).to("Bob")
    game.post("Rob", OFFER.replace("AS", "2C"))
    assert "not one that stands" in game.post("Bob", last_line(letters)).text
    [shown] = game.write("Rob", f"{OFFER} and show it").to("Bob")
    assert "2C" not in game.write("Rob", OFFER.replace("AS", "2C")).to("Bob").text
    assert "not one that stands" in game.reply("Bob", shown, "accept").text
    assert game.hand("Bob") == {"Blue 7H"}


def test_nobody_else_can_accept_or_see_a_shown_offer(game):
    game.write("Rob", f"{OFFER} and show it")
    letters = game.write("Carol", f"accept Rob's offer {game.state.entry}\ntrades")
    assert "Refused" in letters.text
    assert "Red AS" not in letters.text


@pytest.mark.parametrize("forum", [{}, {"forum": None}])
def test_one_message_gives_each_reader_one_letter(make_nomic, forum):
    game = dealt(make_nomic(**forum))
    moves = "reveal Red AS anyway\nreveal Red 2C anyway\nattack new with Bob\nattack new with Bob"
    letters = game.write("Rob", moves)
    assert set(Counter(letter.recipient for letter in letters).values()) == {1}
    assert "attack 2 join" in letters.to("Bob").text
    assert letters.to("forum" if game.config.forum else "Carol").text.count("Rob Revealed") == 2


def test_a_subject_has_both_a_lapse_and_a_deal(game):
    game.write("Rob", OFFER)
    game.act(nweek.Begin())
    [letter] = game.act(nweek.Begin()).to("Rob")
    assert "lapsed" in letter.text
    assert "have lapsed; Your new card for nweek 3" in letter.subject


@pytest.fixture
def old_offer(trusting):
    """Rob's Trade with Bob lacks only Rob's statement."""
    game = dealt(trusting)
    game.grant("Carol", "Blue KH")
    game.write("Rob", OFFER)
    game.post("Bob", "trade with Rob: give Blue 7H for Red AS")
    return game


def test_a_statement_that_could_serve_two_trades_is_asked_about(old_offer):
    game = old_offer
    game.post("Carol", "trade with Rob: give Blue KH for Red AS")
    game.write("Rob", "accept Carol's trade")
    [question] = letters = game.write("Rob", "I am conducting a Trade.", public=True)
    assert "1: trade with Bob" in letters.text and "2: trade with Carol" in letters.text
    assert "Red AS" in game.hand("Rob")
    game.reply("Rob", question, "2")
    assert game.hand("Carol") == {"Red AS"}


@pytest.mark.parametrize(
    "post",
    [
        "accept Carol's trade\nI am conducting a Trade.",
        "I am conducting a Trade.\naccept Carol's trade",
    ],
)
def test_a_needless_statement_of_one_trade_does_not_settle_another(old_offer, post):
    old_offer.post("Carol", "trade with Rob: give Blue KH for Red 2C")
    assert "I ask because" in old_offer.write("Rob", post, public=True).text
    assert old_offer.hand("Bob") == {"Blue 7H"}


def test_a_statement_that_introduces_an_offer_does_not_settle_another(old_offer):
    post = "I am conducting a Trade.\ntrade with Carol: give Red 2C for Blue KH"
    assert "Which did you mean?" in old_offer.write("Rob", post, public=True).text
    assert old_offer.hand("Bob") == {"Blue 7H"}


def test_a_statement_serves_the_only_trade_in_hand(old_offer):
    old_offer.write("Rob", "I am conducting a Trade.", public=True)
    assert old_offer.hand("Bob") == {"Red AS"}


def test_two_steps_in_one_message_say_once_how_the_trade_stands(trusting):
    game = dealt(trusting)
    letters = game.post("Rob", f"trade with Bob\n{OFFER}")
    assert [letters.to(each).text.count("Red AS for Blue 7H") for each in ("Rob", "Bob")] == [1, 1]
    assert "Send me your offer" not in letters.text
    letters = game.post("Bob", "trade with Rob\naccept Rob's trade")
    assert "is open" not in letters.text and "You gave Bob Red AS" in letters.to("Rob").text
