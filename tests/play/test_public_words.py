"""No hidden card gets into the office's published words, nor a private claim's words anywhere."""

import pytest

from tests.support.games import entries
from tests.support.nomic import flat

HELD = "Red QH, Blue 2H, Blue 10D, Fish JC"
SPELLINGS = [
    "Red QH",
    "red qh",
    "Red Queen of Hearts",
    "the queen of hearts",
    "Blue 2♥",
    "Blue TD",
    "10D (Blue)",
    "the JC",
    "eir Red Queen",
    "(Fish JC)",
    "Red 3S, and then Red QH.",
]


@pytest.fixture
def game(nomic):
    nomic.grant("Bob", HELD)
    return nomic


@pytest.mark.parametrize("card", SPELLINGS)
def test_a_held_card_is_refused_in_any_spelling_at_both_doors(game, card):
    before = game.state.entry
    assert "would be published" in game.cli(f"points Rob --add 1 --reason 'for {card}'", status=1)
    letters = game.write("Orc", f"minister points Rob +1 because of {card}")
    assert "would be published" in letters.to("Orc").text
    assert (game.state.entry, letters.to("forum")) == (before, [])


@pytest.mark.parametrize(
    "line",
    [
        "grant Rob 'Red AS' --reason 'e won Red AS'",
        "take Bob 'Red QH' --reason 'e lost Red QH'",
        "report --send --note 'Bob has Red QH'",
        "report --send --correction 'Bob has Red QH'",
        "minister deny 8 --reason 'Bob has Red QH'",
        "undo 7 --reason 'Bob has Red QH'",
        "deal Rob --reason 'like Red QH'",
        "say Bob 'want any King' --reason 'e has Red QH'",
    ],
)
def test_all_the_offices_words_pass_the_gate(game, line):
    game.write("Rob", "claim of error: the fee was wrong")
    game.cli("report --send")
    before = game.state.entry
    assert "would be published" in game.cli(line, status=1)
    assert game.state.entry == before


@pytest.mark.parametrize(
    "words", ["Proposal 12 passed, as it should", "Red 3S was lost", "an ad", "Ah, the Red Pack"]
)
def test_other_words_pass(game, words):
    game.cli(f"points Rob --add 1 --reason '{words}'")
    assert game.points("Rob") == 11


def test_a_deputy_learns_nothing_from_the_refusal(game):
    game.write("Orc", "minister deputy Rob")
    held, free = (
        game.write("Rob", f"minister note: who has {card}?").to("Rob").text.replace(card, "CARD")
        for card in ("Red QH", "Red KH")
    )
    assert held == free and "would be published" in held


@pytest.mark.parametrize("words", ["my Red seven", "my pair of 9's", "A-K-Q-J-10"])
def test_a_private_claim_is_read_by_the_minister_alone(game, words):
    letters = game.write("Rob", f"claim of error: {words} went missing")
    assert words in letters.to("Orc").text and words in game.cli("status")
    assert "Rob claims error" in game.cli("report") and words not in game.cli("report")
    game.cli("minister accept 8")
    game.cli("report --send")
    assert words not in game.letters().to("forum").text + repr(entries(game))


@pytest.mark.parametrize("card", ["BlueAS", "blueas", "Blue_AS", "BlueAceOfSpades"])
def test_a_card_is_found_though_its_words_are_run_together(nomic, card):
    nomic.grant("Rob", "Blue AS")
    assert "would be published" in nomic.cli(f"points Rob --add 1 --reason {card}", status=1)


def test_a_refusal_says_how_to_cite_a_rule_that_looks_like_a_card(nomic):
    nomic.grant("Rob", "Blue 2D")
    assert "Rule 2(d)" in flat(nomic.cli("points Rob --add 1 --reason 'Rule 2d'", status=1))
    nomic.cli("points Rob --add 1 --reason 'Rule 2(d)'")
    assert nomic.points("Rob") == 11
