"""Named moves have all that other moves have, and give nothing away."""

import re

import pytest

from dealer.games.moves.commands import NamedMove
from dealer.reading.grammar import Grammar
from rules.errors import Refusal
from tests.support.games import start_table
from tests.support.nomic import flat

MOVES = {
    "angle": {"pay": 2, "deal": 1, "backs": ["Fish"], "per_nweek": 1},
    "gift": {"give": 1, "per_nweek": 1},
    "pinch": {"pay": 1, "take": 1},
    "peek": {"look": 1},
    "give": {"give": 1},
    "draw": {"deal": 1},
    "go fish": {"discard": 2, "deal": 1},
}


@pytest.fixture
def game(nomic):
    nomic.amend(moves=MOVES)
    nomic.grant("Rob", "Red AS, Red 7H")
    return nomic


def read(game, text, forum=False):
    cursor = Grammar(text, game.state, game.number("Rob"), forum)
    command = cursor.command()
    return command and not cursor.rest(1) and command.spell(game.state)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Angle for 2 points", "angle"),
        ("angle for a Fish card", "angle"),
        ("pay 2 points to angle", "angle"),
        ("am angling", "angle"),
        ("draw a card", "draw"),
        ("gift my Red Ace of Spades to Bob", "gift Bob Red AS"),
        ("make a gift to Bob: Red AS", "gift Bob Red AS"),
        ("pinch a card from Bob", "pinch Bob"),
        ("peek at Bob's hand", "peek Bob"),
        ("go fish with Red AS and 7H", "go fish Red AS, 7H"),
        ("give Bob Red AS", "give Bob Red AS"),
        ("give Bob Red AS for Red 2C", "trade with Bob: give Red AS for Red 2C"),
    ],
)
def test_a_move_is_read_in_plain_english(game, text, meant):
    assert read(game, text) == meant


@pytest.mark.parametrize("text", ["gift Bob 5 points", "draw a conclusion", "move to adjourn"])
def test_other_business_on_the_forum_is_no_move(game, text):
    assert read(game, text, forum=True) is None


def test_words_that_are_two_commands_are_asked_about(game):
    start_table(game, "Rob", "Bob")
    with pytest.raises(Refusal, match=r'"move draw" or "attack draw pile"'):
        read(game, "draw")
    assert isinstance(Grammar("move draw", game.state, 2, False).command(), NamedMove)


def test_a_move_has_help_and_a_line_in_the_report(game):
    assert "gift PLAYER CARD" in game.write("Rob", "help").text
    assert "pays 2 points to the Dealer" in game.write("Rob", "help angle").text
    assert "Rob gave you Red AS" in game.write("Rob", "gift Bob AS").to("Bob").text
    assert 'Rob made the move "gift", naming Bob.' in flat(game.cli("report"))
    assert game.json("report")["received"]["Bob"] == {"Red": 1}


def test_neither_a_preview_nor_a_held_move_foretells_a_card(wary):
    wary.amend(moves=MOVES)
    wary.grant("Bob", "Fish KD")
    before = wary.state
    letters = wary.write("Rob", "preview angle\npreview pinch Bob\npeek Bob")
    assert not re.search(r"Fish (10|\w)[SHDC]", letters.text)
    assert wary.state == before
    assert "Fish KD" in wary.write("Rob", f"confirm {letters.code}").to("Rob").text


@pytest.mark.parametrize("text", ["preview pinch Bob", "gift Bob AS", "preview angle"])
def test_the_mover_cannot_tell_a_full_hand_or_an_empty_pool(make_nomic, text):
    seen = []
    for fish in (0, 52):
        game = make_nomic()
        game.amend(moves=MOVES, hand_limit=52)
        game.grant("Rob", "Red AS")
        game.cli(
            f"deal Bob --back Fish --count {fish}" if fish else "points Bob --add 1 --reason x"
        )
        game.letters()
        seen.append(re.sub(r"\w{64}", "", game.write("Rob", text).to("Rob").text))
        assert len(game.hand("Bob")) <= 52
    assert seen[0] == seen[1]


def test_a_move_that_finds_nothing_is_paid_for_and_a_full_hand_is_not_charged(game):
    assert "No card came to you" in game.write("Rob", "pinch Bob").to("Rob").text
    game.amend(hand_limit=2)
    assert "Your hand is full" in game.write("Rob", "angle").text
    assert game.points("Rob") == 9


def test_an_undo_puts_back_a_gift_and_its_use_but_never_what_chance_decided(game):
    game.amend(hand_limit=1)
    game.grant("Bob", "Fish KD")
    game.write("Rob", "gift Bob Red AS")
    assert game.hand("Bob") == {"Fish KD"}
    game.cli(f"undo {game.state.entry} --reason 'Judgement 4'")
    assert (game.hand("Rob"), game.hand("Bob")) == ({"Red AS", "Red 7H"}, {"Fish KD"})
    assert "You gave Carol" in game.write("Rob", "gift Carol Red AS").text
    game.amend(hand_limit=0)
    for text in ("angle", "pinch Bob"):
        game.write("Rob", text)
        assert "second roll" in game.cli(f"undo {game.state.entry} --reason no", status=1)
    assert "No faults" in game.cli("audit")
