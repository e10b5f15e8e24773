"""In doubt the Dealer asks, in one letter, and the answer makes the move or drops it."""

import json

import pytest

from rules.games.trading.events import Trades
from tests.support.samples import BOTH_WAYS

DOUBTFUL = "I reveal Red AS and Blue AS. Or so I hope."
SEVENS = {"Red 7H", "Blue 7H"}


@pytest.fixture
def game(trusting):
    """All mail is believed, so every code is a question."""
    trusting.grant("Rob", "Red AS, Blue AS, Red 7H, Blue 7H")
    return trusting


@pytest.mark.parametrize("public", [False, True])
def test_one_letter_says_what_was_doubtful_and_yes_makes_the_move(game, public):
    [letter] = game.write("Rob", DOUBTFUL, public=public)
    assert '"Or so I hope."' in letter.text and "> reveal Red AS, Blue AS" in letter.text
    assert len(game.hand("Rob")) == 4
    game.reply("Rob", letter, "yes\n-- Rob")
    assert game.hand("Rob") == SEVENS


def test_a_doubt_and_a_lack_of_proof_share_one_code(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    [letter] = wary.write("Rob", DOUBTFUL, public=True)
    wary.reply("Rob", letter, "OK")
    assert not wary.hand("Rob")


def test_no_voids_the_code_and_says_so(game):
    [letter] = game.write("Rob", DOUBTFUL)
    assert "now void" in game.reply("Rob", letter, "No").text
    assert "you said no" in game.reply("Rob", letter, "yes").text
    assert len(game.hand("Rob")) == 4


@pytest.mark.parametrize(
    "text",
    [
        "I reveal Red 7H and Blue 7H. No, wait, the Aces.",
        "reveal Red 7H, Blue 7H\nNope, hang on.",
        "I reveal Red 7H and Blue 7H. Never mind.",
    ],
)
def test_a_no_about_a_move_of_the_same_message_is_not_taken_for_an_answer(game, text):
    letters = game.write("Rob", text)
    assert "> no" not in letters.text and "no question of mine" not in letters.text
    assert letters.code and len(game.hand("Rob")) == 4


def test_a_no_beside_a_new_move_still_answers_the_question_that_waits(game):
    [letter] = game.write("Rob", DOUBTFUL)
    assert "now void" in game.reply("Rob", letter, "No.\n\nreveal Red 7H, Blue 7H").text


def test_a_lone_no_is_told_that_nothing_waits(game):
    assert "no question of mine" in game.write("Rob", "No.").text


def test_a_qualified_yes_gets_the_question_again(game):
    [letter] = game.write("Rob", DOUBTFUL)
    [again] = game.reply("Rob", letter, "Yes, but only tomorrow.")
    assert len(game.hand("Rob")) == 4
    game.reply("Rob", again, "yes")
    assert game.hand("Rob") == SEVENS


def test_two_readings_have_no_default(game):
    [letter] = game.write("Rob", "I reveal my pair.")
    assert "1: reveal Blue AS, Red AS" in letter.text and "2: reveal Blue 7H, Red 7H" in letter.text
    [again] = game.reply("Rob", letter, "yes")
    assert len(game.hand("Rob")) == 4
    game.reply("Rob", again, "2")
    assert "not run twice" in game.reply("Rob", letter, "1").text
    assert game.hand("Rob") == {"Red AS", "Blue AS"}


@pytest.mark.parametrize("text", ["I reveal both my aces.", "reveal AS AS", "reveal Red AS, AS"])
def test_a_description_with_one_reading_runs_at_once(game, text):
    game.write("Rob", text, public=True)
    assert game.hand("Rob") == SEVENS


def test_a_confirmed_statement_is_as_public_as_its_post(game):
    [letter] = game.write("Rob", "I am conducting a Trade with Bob. At long last.", public=True)
    game.reply("Rob", letter, "yes")
    assert [(step.kind, step.partner) for step in Trades.of(game.state).steps] == [("statement", 3)]


@pytest.mark.parametrize(("answer", "steps"), [("yes", 1), ("no", 0)])
def test_a_doubtful_statement_is_asked_about_though_its_direct_copy_comes_first(
    game, answer, steps
):
    text = "I am conducting a Trade with Bob. Actually, wait."
    [letter] = game.write("Rob", text, **BOTH_WAYS)
    game.write("Rob", text, public=True, **BOTH_WAYS)
    assert not Trades.of(game.state).steps
    game.reply("Rob", letter, answer)
    assert len(Trades.of(game.state).steps) == steps


def test_a_proven_second_copy_does_not_answer_a_question(game):
    game.write("Rob", DOUBTFUL, public=True, **BOTH_WAYS)
    assert not game.write("Rob", DOUBTFUL, **BOTH_WAYS)
    assert len(game.hand("Rob")) == 4


def test_a_proven_second_copy_does_not_redeem_an_expired_code(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", "reveal Red AS, Blue AS", public=True, **BOTH_WAYS)
    nomic.wait(days=8)
    assert "over seven days old" in nomic.write("Rob", "reveal Red AS, Blue AS", **BOTH_WAYS).text
    assert len(nomic.hand("Rob")) == 2


def test_a_second_yes_under_the_same_message_id_is_no_duplicate(game):
    for cards in ("Red AS, Blue AS", "Red 7H, Blue 7H"):
        [letter] = game.write("Rob", f"reveel {cards}")
        game.reply("Rob", letter, "yes", Message_ID="<same@example.org>")
    assert not game.hand("Rob")


def test_a_proven_yes_needs_neither_the_subject_nor_the_quote(game):
    [letter] = game.write("Rob", DOUBTFUL)
    game.write("Rob", "yes", Subject="Re:", In_Reply_To=letter.message_id)
    assert game.hand("Rob") == SEVENS


@pytest.mark.parametrize(("words", "seats"), [("Sure, I'm in", 2), ("No thanks.", 1)])
def test_a_plain_answer_to_an_invitation_joins_or_declines(nomic, words, seats):
    [invitation] = nomic.write("Rob", "attack new with Bob").to("Bob")
    nomic.reply("Bob", invitation, words)
    assert (len(nomic.table().seats), nomic.table().invited) == (seats, ())


@pytest.mark.parametrize(
    "text",
    [
        "TTttPF\n\n> I reveal Red AS and Blue AS.",
        "Rob wrote:\n> I reveal Red AS and Blue AS.\n\nI do so.",
        "Oops, wrong list. This time to the public forum.\n\n> reveal Red AS, Blue AS",
    ],
)
def test_a_quoted_move_can_be_made_by_pointing_at_it(game, text):
    game.write("Rob", text, public=True)
    assert game.hand("Rob") == SEVENS


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Hello.\n\n-- \nRob\nI reveal Red AS and Blue AS.", "cards"),
        ("", "I reveal Red AS and Blue AS"),
        ("I reveal Red AS and Blue AS.", "Just a draft"),
    ],
)
def test_a_move_in_an_odd_place_on_the_forum_is_asked_about(game, text, subject):
    [letter] = game.write("Rob", text, public=True, Subject=subject)
    assert len(game.hand("Rob")) == 4
    game.reply("Rob", letter, "yes")
    assert game.hand("Rob") == SEVENS


def test_an_auto_responder_that_holds_a_move_moves_nothing_and_is_not_answered_for_ever(game):
    away = {"text": "I reveal Red AS and Blue AS.", "Subject": "Automatic reply: your message"}
    replies = [len(game.write("Rob", **away)) for _ in range(9)]
    assert (replies[0], replies[-1], len(game.hand("Rob"))) == (1, 0, 4)


def test_talk_on_the_forum_gets_no_letter(game):
    assert not game.write("Rob", "I will reveal Red AS and Blue AS next nweek.", public=True)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("reveal Red AS, Blue AS", "runs it, because"),
        (DOUBTFUL, 'asks, because you also wrote "Or so I hope."'),
        ("I might reveal Red AS, Blue AS", "keeps quiet, because the sentence only talks"),
    ],
)
def test_explain_says_why(game, tmp_path, text, verdict):
    (file := tmp_path / "post.eml").write_bytes(game.message("Rob", text, public=True))
    assert verdict in game.cli(f"explain {file}")
    assert json.loads(game.cli(f"explain --json {file}"))["verdict"].startswith(verdict)


@pytest.mark.parametrize(
    ("writer", "text", "verdict"),
    [
        ("Rob", "reveal Red AS, Blue AS", "sends a code for any move that needs proof"),
        ("Rob", "hand", "runs it"),
        ("Orc", "minister resign", "sends a code first"),
        ("Eve", "reveal Red AS, Blue AS", "makes no move"),
    ],
)
def test_explain_does_not_say_that_an_unproven_move_runs(wary, tmp_path, writer, text, verdict):
    (file := tmp_path / "move.eml").write_bytes(wary.message(writer, text))
    assert f"the Dealer {verdict}" in wary.cli(f"explain {file}")
