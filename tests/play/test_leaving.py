"""Leaving the game takes the player's yes, and then the Minister's."""

import pytest

from rules.office import nweek


def put_to_minister(game, words="leave the game", **fields):
    [question] = letters = game.write("Rob", words, **fields)
    assert "for good" in letters.text
    [request] = game.reply("Rob", question, "yes").to("Orc")
    assert "Rob asks to leave" in request.subject and 2 in game.state.roster
    return request


@pytest.mark.parametrize(
    ("words", "public"),
    [
        ("leave the game", False),
        ("I deregister.", True),
        ("I hereby deregister myself from B Nomic.", False),
    ],
)
def test_both_say_yes(trusting, words, public):
    trusting.grant("Rob", "Red AS")
    request = put_to_minister(trusting, words, public=public)
    trusting.act(nweek.Begin())
    assert "removed you" in trusting.reply("Orc", request, "yes").to("Rob").text
    assert 2 not in trusting.state.roster and 2 not in trusting.state.holders.values()


def test_the_player_is_told_of_a_no(nomic):
    assert "still a player" in nomic.reply("Orc", put_to_minister(nomic), "no").to("Rob").text
    assert 2 in nomic.state.roster


@pytest.mark.parametrize(
    "words",
    [
        "I deregister Bob.",
        "I intend to deregister Bob, without objection.",
        "Bob said that e might deregister.",
        "I deregister from the Guild.",
        "Should I deregister?",
        "Anyone may leave the game.",
    ],
)
def test_talk_of_leaving_gets_no_letter(trusting, words):
    assert not trusting.write("Rob", words, public=True)


def test_the_minister_must_first_leave_office(nomic):
    assert "Appoint another first" in nomic.write("Orc", "leave the game").text
