"""`on behalf of`: the other player is asked, and the writer moves and learns nothing."""

import pytest

from tests.support.nomic import WARY
from tests.support.samples import BOTH_WAYS

FOR_BOB = "on behalf of Bob: reveal Red AS, Blue AS"


@pytest.fixture
def game(trusting):
    trusting.grant("Bob", "Red AS, Blue AS")
    trusting.grant("Rob", "Red KS, Blue KS")
    return trusting


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        FOR_BOB,
        "On behalf of Bob, I reveal my pair.",
        "On Bob's behalf, I reveal my pair.",
        "On behalf of Bob:\n* reveal AS, AS",
    ],
)
def test_the_other_players_yes_makes_it_eir_move(game, words, public):
    before = game.state
    [question] = game.write("Rob", words, public=public).to("Bob")
    assert game.state == before and "Rob would make a move for you" in question.subject
    assert "Bob Revealed" in game.reply("Bob", question, "yes").to("forum").text
    assert not game.hand("Bob") and len(game.hand("Rob")) == 2


def test_the_writer_cannot_use_the_code(game):
    code = game.write("Rob", FOR_BOB).to("Bob").code
    assert "no code of yours" in game.write("Rob", f"confirm {code}").text


def test_the_writer_hears_the_same_whatever_the_other_holds_or_answers(game):
    held, lacked = game.write("Rob", FOR_BOB), game.write("Rob", FOR_BOB.replace("AS", "QS"))
    assert held.to("Rob").text.replace("AS", "QS") == lacked.to("Rob").text
    assert not game.reply("Bob", held.to("Bob")[0], "no").to("Rob")
    refused = game.reply("Bob", lacked.to("Bob")[0], "yes")
    assert "Refused" in refused.to("Bob").text and len(refused) == 1


@pytest.mark.parametrize(
    "words",
    [
        "on behalf of Bob: reveal Red KS, Blue",
        "on behalf of Bob: hand",
        "on behalf of Bob: change address to rob@new.example",
        "on behalf of Orc: minister next nweek",
        "on behalf of Bob: on behalf of Carol: reveal Red KS, Blue KS",
        "on behalf of Rob: reveal Red KS, Blue KS",
    ],
)
def test_what_cannot_be_put_to_another_is_refused(game, words):
    before = game.state
    [letter] = letters = game.write("Rob", words)
    assert "Refused" in letters.text or "could not read" in letters.text
    assert game.state == before and "[confirm" not in letter.subject


@pytest.mark.parametrize("joint", ["; ", " and ", ". I also ", " and\n"])
def test_it_covers_every_move_on_its_line(game, joint):
    letters = game.write("Rob", f"{FOR_BOB}{joint}reveal Red KS, Blue KS")
    assert "> reveal Red KS, Blue KS" in letters.to("Bob").text
    assert len(game.hand("Rob")) == 2


@pytest.mark.parametrize(
    ("words", "subject"),
    [
        ("I reveal my pair on behalf of Bob.", "Cards"),
        ("I act on behalf of Bob to reveal my pair.", "Cards"),
        ("I reveal my pair.", "On behalf of Bob"),
    ],
)
def test_the_writers_yes_to_other_wordings_only_asks_the_other_player(game, words, subject):
    [question] = game.write("Rob", words, public=True, Subject=subject)
    assert "on your behalf" in game.reply("Rob", question, "Yes, the first").to("Bob").text
    assert len(game.hand("Rob")) == 2


def test_a_move_that_may_be_for_either_is_a_choice(game):
    letters = game.write("Rob", "On behalf of Bob:\nI vote FOR 12.\nI reveal my pair.")
    assert "1: on behalf of Bob: reveal" in letters.text and "2: reveal" in letters.text


def test_headings_inside_one_another_without_end_are_refused(game):
    [letter] = game.write("Rob", "on behalf of Bob: I " * 300 + "reveal my pair")
    assert "Nothing in your message was run" in letter.text


def test_talk_for_another_player_is_only_talk(game):
    assert not game.write("Rob", "On behalf of Bob, I vote FOR Proposal 12.", public=True)


def test_nobody_is_asked_more_than_thrice_a_day_by_one_player(game):
    assert [len(game.write("Rob", FOR_BOB).to("Bob")) for _ in range(4)] == [1, 1, 1, 0]
    assert game.write("Carol", FOR_BOB).to("Bob")
    game.wait(hours=25)
    assert game.write("Rob", FOR_BOB).to("Bob")


def test_a_forgery_does_not_trouble_the_other_player(make_nomic):
    game = make_nomic(auth=WARY)
    [question] = game.write("Rob", FOR_BOB)
    assert game.reply("Rob", question, "yes").to("Bob")


def test_a_statement_is_public_if_the_request_was(game):
    [private] = game.write("Rob", "on behalf of Bob: trade with Carol").to("Bob")
    assert "must be public" in game.reply("Bob", private, "yes").text
    [posted] = game.write("Rob", "on behalf of Bob: trade with Carol", public=True).to("Bob")
    assert "Trade with Carol is open" in game.reply("Bob", posted, "yes").to("Bob").text


def test_the_lists_copy_does_not_make_the_statement_the_writers(game):
    words = "on behalf of Bob: trade with Carol"
    [question] = game.write("Rob", words, **BOTH_WAYS).to("Bob")
    game.reply("Bob", question, "yes")
    game.write("Rob", words, public=True, **BOTH_WAYS)
    assert "no open Trades" in game.write("Rob", "trades").text


@pytest.mark.parametrize("heading", ["On behalf of Bob:", "At next nweek:"])
@pytest.mark.parametrize(
    "under",
    [
        "\nwant any 7\nI vote FOR 12.\nwant any King",
        "\n- want any 7\n- vote FOR 12\n- want any King",
        "\nwant any 7\n\nI vote FOR 12.\n\nwant any King",
        "\nwant any 7\npoints\nwant any King",
        " I vote FOR 12. I reveal Red AS and Blue AS.",
    ],
)
def test_a_move_that_may_be_under_a_heading_is_not_made_as_the_writers_own(game, heading, under):
    before = game.state.entry
    [question] = game.write("Rob", heading + under)
    assert game.state.entry == before
    assert f"{heading.lower()} " in question.text.lower()
    assert "reply" in question.text.lower()
