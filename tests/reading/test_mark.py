"""A first line that begins "Dealer, now:" runs, whatever else the message says."""

import pytest

PAIR, SEVENS = "reveal Red AS, Blue AS", "reveal Red 7H, Blue 7H"
CHAT = "I hope this is wise. If not, never mind; Bob says it is only a draft."
ALL = {"Red AS", "Blue AS", "Red 7H", "Blue 7H"}


@pytest.fixture
def game(make_nomic):
    nomic = make_nomic(auth={"dkim": False, "trust": ["private"]})
    nomic.grant("Rob", ", ".join(ALL))
    return nomic


@pytest.mark.parametrize(
    "text",
    [
        f"Dealer, now: {PAIR}\n\n{CHAT}",
        f"\n  DEALER NOW: {PAIR}.\n{CHAT}",
        f"dealer,now:{PAIR}\nunless Bob objects",
        f"Dealer, now:\n\n- {PAIR}\n\n{CHAT}",
        f"Dealer, now: reveal Red AS,\nBlue AS\n{CHAT}",
        f"Dealer, now: {PAIR}\nRed KD is what I want next",
        f"Dealer, now: {PAIR}\n\nNothing in this message is a game action.",
        f"Dealer, now: {PAIR}\n\n{'Red KD, ' * 3000}",
    ],
)
def test_the_marked_move_runs(game, text):
    game.write("Rob", text, Subject="Only a draft")
    assert game.hand("Rob") == {"Red 7H", "Blue 7H"}


def test_a_mark_that_ends_its_line_covers_the_list_under_it(game):
    game.write("Rob", f"Dealer, now:\n{PAIR}\n{SEVENS}\n{CHAT}")
    assert not game.hand("Rob")


@pytest.mark.parametrize(
    "text",
    [f"Dealer, now: {PAIR}\n{SEVENS}\n{CHAT}", f"Dealer, now:\n{PAIR}\n\n{CHAT}\n\n{SEVENS}"],
)
def test_a_move_that_it_does_not_cover_is_asked_about(game, text):
    [letter] = game.write("Rob", text).to("Rob")
    assert game.hand("Rob") == {"Red 7H", "Blue 7H"}
    game.reply("Rob", letter, "yes")
    assert not game.hand("Rob")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (f"{CHAT}\n\nDealer, now: {PAIR}", "cards"),
        (f"> Dealer, now: {PAIR}\n\n{CHAT}", "cards"),
        (CHAT, f"Dealer, now: {PAIR}"),
        (f"Dealer, now: {PAIR} if 12 passes", "cards"),
        (f"Dealer, now: {PAIR}. Oh and Red 7H too.", "cards"),
        (f"Dealer, now: {PAIR},\nand a seven if you like", "cards"),
    ],
)
def test_it_is_no_mark_anywhere_else_or_before_half_a_line(game, text, subject):
    assert game.write("Rob", text, Subject=subject).to("Rob")
    assert game.hand("Rob") == ALL


def test_a_posted_mark_with_no_move_is_answered(game):
    assert "no move after" in game.write("Rob", "Dealer, now: do the usual", public=True).text


def test_it_settles_what_is_meant_and_not_who_wrote(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    assert "cannot prove" in wary.write("Rob", f"Dealer, now: {PAIR}\n\n{CHAT}").text
    assert wary.hand("Rob")
