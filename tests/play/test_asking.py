"""The question: what it says, when it is repeated, and what waits for its answer."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.nomic import WARY
from tests.support.samples import BOTH_WAYS

PAIR = "reveal Red KD, Blue KD"
DOUBTFUL = f"I {PAIR}. Or so I hope."
CANCEL = "I cancel my trade with Bob. Or so I hope."
CANCEL_KEPT = "cancel later moves\n\nOr so I hope."


@pytest.fixture
def game(trusting):
    trusting.grant("Rob", "Red KD, Blue KD")
    return trusting


def test_the_question_leads_with_the_move_and_its_link(game):
    [letter] = letters = game.write("Rob", f"hand\n\n{DOUBTFUL}")
    assert letter.subject == f"[B Nomic] Shall I make your Reveal? [confirm {letters.code}]"
    opening, move, link, why, score = letter.text.split("\n\n")[1:6]
    assert opening == 'Reply "yes" to make your Reveal now, or "no" to drop it:'
    assert move == f"> {PAIR}" and link.startswith(f"  confirm {letters.code}")
    assert why.startswith("I ask because ") and "Or so I hope" in letters.text
    assert "Pair, for 1 point" in score and letters.text.count(f"> {PAIR}") == 1


def test_standing_advice_is_given_once(wary):
    wary.grant("Rob", "Red KD, Blue KD")
    first, second = (wary.write("Rob", DOUBTFUL, public=True).text for _ in range(2))
    assert "Dealer, now:" in first and "Cc" in first
    assert "Dealer, now:" not in second and "Cc" not in second


def test_an_unproven_move_is_asked_about_with_no_word_of_a_condition(wary):
    text = wary.write("Rob", "want any King").text
    assert "I ask because I cannot prove that you sent it." in text and "condition" not in text


def test_a_doubtful_move_that_would_be_refused_asks_nothing(game):
    [letter] = letters = game.write("Bob", DOUBTFUL)
    assert "Refused." in letter.text and "it was not made" in letters.text
    assert "confirm" not in letter.subject + letter.text


@pytest.fixture
def scheduled(make_nomic):
    first = datetime.now(UTC) + timedelta(days=3)
    game = make_nomic(auth=WARY, schedule={"every_days": 7, "first": first})
    game.grant("Rob", "Red KD, Blue KD")
    return game


@pytest.mark.parametrize("copies", [[True], [False, True], [True, False]])
def test_a_post_that_waits_gets_one_reminder_a_day_before_its_nweek_ends(scheduled, copies):
    for public in copies:
        scheduled.write("Rob", PAIR, public=public, **BOTH_WAYS)
    assert not scheduled.wait(hours=47)
    [reminder] = scheduled.wait(hours=2)
    assert f"> {PAIR}" in reminder.text
    assert "[confirm" not in "".join(letter.subject for letter in scheduled.wait(hours=100))
    scheduled.reply("Rob", reminder, "yes")
    assert scheduled.points("Rob") == 11


def test_with_no_schedule_each_post_is_recalled_a_day_before_its_code_ends(wary):
    codes = [wary.write("Rob", f"want any {rank}", public=True).code for rank in (2, 3)]
    assert not wary.wait(hours=143)
    assert [letter.subject[-11:-1] for letter in wary.wait(hours=2)] == codes


def test_what_no_longer_waits_or_was_private_gets_no_reminder(scheduled):
    [declined] = scheduled.write("Rob", "want any King", public=True)
    scheduled.reply("Rob", declined, "no")
    scheduled.write("Rob", "want any Queen")
    scheduled.write("Rob", PAIR, public=True)
    scheduled.write_and_confirm("Rob", PAIR)
    assert not scheduled.wait(hours=49)


@pytest.fixture
def offered(game):
    game.grant("Bob", "Fish 2C")
    game.write("Rob", "trade with Bob: give Red KD for Fish 2C", public=True)
    return game


def accept(game):
    return game.write("Bob", "accept Rob's trade", public=True)


@pytest.mark.parametrize(("answer", "settles"), [("yes", False), ("no", True), (None, True)])
def test_a_doubtful_cancel_holds_its_trade_until_it_is_answered(offered, answer, settles):
    [question] = offered.write("Rob", CANCEL)
    assert "cannot settle" in question.text
    told = accept(offered).to("Bob").text
    assert "did not settle" in told and "cancel" not in told
    assert not offered.wait(days=6) and offered.hand("Bob") == {"Fish 2C"}
    if answer:
        offered.reply("Rob", question, answer)
    else:
        offered.wait(days=1)
    assert offered.hand("Bob") == {"Red KD" if settles else "Fish 2C"}
    assert "No faults" in offered.cli("audit")


def test_a_new_offer_ends_the_stay(offered):
    offered.write("Rob", CANCEL)
    offered.write("Rob", "trade with Bob: give Blue KD for Fish 2C", public=True)
    offered.write("Bob", "trade with Rob: give Fish 2C for Blue KD", public=True)
    assert offered.hand("Bob") == {"Blue KD"}


def test_a_cancel_that_anyone_could_have_forged_holds_nothing(wary):
    wary.post("Rob", "trade with Bob: give Red KD for Fish 2C")
    before = wary.state
    assert wary.write("Rob", CANCEL).code and wary.state == before


@pytest.mark.parametrize(("answer", "points"), [("yes", 10), ("no", 11), (None, 11)])
def test_a_doubtful_cancel_holds_its_kept_move_until_it_is_answered(game, answer, points):
    game.write("Rob", f"at next nweek: {PAIR}")
    [question] = game.write("Rob", CANCEL_KEPT)
    game.cli("nweek next")
    assert game.points("Rob") == 10
    if answer:
        game.reply("Rob", question, answer)
    game.wait(days=7)
    assert game.points("Rob") == points
    assert "No faults" in game.cli("audit")


def test_a_reply_that_cannot_be_read_gets_the_question_again(game):
    [question] = asked = game.write("Rob", DOUBTFUL)
    again = game.reply("Rob", question, "Ooh, tricky.")
    assert f"> {PAIR}" in again.text and again.code == asked.code


def test_a_reply_that_cannot_be_read_gets_the_choices_of_a_table_again(game):
    [invitation] = game.write("Rob", "attack new with Bob").to("Bob")
    [again] = game.reply("Bob", invitation, "Ooh, tricky.").to("Bob")
    assert "attack 1 join" in again.text and "attack 1 decline" in again.text
    started = game.reply("Bob", again, "attack join")
    mover = game.state.name(game.table().mover)
    for words in ("Ooh, tricky.", "attack cver 5H"):
        assert "attack 1 discard" in game.reply(mover, started.to(mover)[-1], words).to(mover).text


def test_a_reply_that_cannot_be_read_gets_a_shown_offer_again(game):
    offer = "trade with Bob: give Red KD for Fish 2C and show it"
    [shown] = game.write("Rob", offer).to("Bob")
    assert "accept Rob's offer" in game.reply("Bob", shown, "Ooh, tricky.").to("Bob").text
