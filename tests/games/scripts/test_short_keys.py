"""The short keys tell what happened, and show nobody a hand's size."""

from tests.support.scripts import enact, makes


def test_a_letter_names_only_the_cards_that_went(game):
    enact(game, 'moves.raid = { take = "all", their_cards = ["Fish"], take_to = "pool" }')
    game.grant("Bob", "Fish 2C, Red AS")
    letters = makes(game, "Rob", "raid Bob")
    assert "all of" not in letters.text and "Fish 2C" in letters.to("Bob").text
    assert "2C" not in letters.to("Rob").text and game.hand("Bob") == {"Red AS"}


def test_a_deal_to_a_full_hand_is_neither_told_of_nor_shown_by_the_price(game):
    treat = 'moves.treat = { pay = 2, pay_if_dealt = true, deal = 1, deal_to = "player" }'
    enact(game, f"hand_limit = 1\n{treat}")
    game.grant("Bob", "Red AS")
    assert "dealt" not in makes(game, "Rob", "treat Bob").text.replace("are dealt nothing", "")
    makes(game, "Rob", "treat Carol")
    assert game.points("Rob") == 6


def test_the_preview_says_what_others_can_learn(game):
    shown = game.enact('moves.peek.look = 1\nupkeep.Maid = { holding = ["QS"], points = -2 }')
    assert "the mover sees 1 random card" in shown
    assert "points show" in shown


def test_asking_with_cards_that_have_no_rank_is_refused(game):
    toml = 'extra_cards.Red = ["Joker"]\nmoves.beg = { ask = "rank", cards = ["Joker"], take = 1 }'
    assert "needs a card with a Rank" in game.enact(toml, status=1)


def test_upkeep_reaches_an_empty_hand(game):
    enact(game, "upkeep.Rent.points = -1")
    game.cli("nweek next")
    assert game.points("Rob") == 9
