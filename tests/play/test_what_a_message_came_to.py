"""A letter gives its own reader the net result, once, under a subject that says it."""

from datetime import timedelta

import pytest

from dealer.language.cursor import read_cards
from rules.games.pooker.planning import hint
from rules.games.pooker.scoring import game_called
from rules.office import nweek
from rules.office.report import Publish
from tests.support.clients import links_in
from tests.support.games import trade
from tests.support.samples import DEALER, FORUM

OFFER = "trade with Bob: give Red AS for Blue 7H"
# The Full House scores 14, but takes a card from each of two Flushes, which score 24.
TWO_FLUSHES = "Red AH, Blue AH, Red 9H, Red 7H, Red 2H, Red AS, Red 9S, Red JS, Red 5S, Red 3S"


@pytest.fixture
def game(trusting):
    trusting.amend(dealing={"backs": ["Fish"]})
    trusting.grant("Rob", "Red AS, Blue AS")
    trusting.grant("Bob", "Blue 7H")
    return trusting


def subject(letters):
    [letter] = letters
    return letter.subject.removeprefix("[B Nomic] ")


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("reveal Red AS, Blue AS", "Your Pair scored 1 point"),
        ("reveal Red KS", "A command was refused"),
        ("have Red AS\nreveal my pair", "Your advert is on the market; Your Pair scored 1 point"),
        (OFFER, "Your Trade with Bob needs your statement"),
    ],
)
def test_the_subject_is_the_readers_outcome(game, words, outcome):
    assert subject(game.write("Rob", words).to("Rob")) == outcome


def test_an_advert_that_is_withdrawn_has_not_lapsed(game):
    game.write("Rob", "want any King")
    assert subject(game.write("Rob", "withdraw adverts")) == "Your advert is off the market"


def test_commands_are_quoted_only_if_one_is_refused_or_several_are_answered(game):
    assert ">" not in game.write("Rob", "hand").text
    assert "> reveal Red KS Refused." in game.write("Rob", "reveal Red KS").text
    assert "> points" in game.write("Rob", "hand\npoints").text


def test_a_showdown_at_the_turn_is_named_and_stands_above_the_report(game):
    game.write("Rob", "at next nweek: reveal my best hand")
    letters = game.write_and_confirm("Orc", "minister next nweek")
    post = letters.to("forum")
    assert subject(post) == "Rob's Showdown: Pair; Report of the Ministry of Cards, nweek 1"
    assert post.text.index("Rob Revealed") < post.text.index("Report for nweek")
    assert not letters.to("Orc") and game.points("Rob") == 11


def test_the_report_has_a_line_for_each_entry_and_its_commitment_once(game):
    trade(game, "Rob", "Red AS", "Bob", "Blue 7H")
    entry, report = game.state.entry, game.act(Publish()).text
    assert f"* Entry {entry}: Rob and Bob traded." in report
    assert "Rob 2 Blue, 1 Red 9 (-1)" in report
    assert report.count(game.state.term.commitment) == 1 and "Showdown" not in report


def test_a_reply_to_a_cc_copy_goes_after_ten_minutes_if_the_list_is_silent(game):
    [letter] = letters = game.write("Rob", OFFER, To=FORUM, Cc=DEALER).to("Rob")
    assert letter.due - letter.written == timedelta(minutes=10)
    assert "Bob has your offer" in letters.text and "when the list's copy" in letters.text


def test_an_offer_says_whether_its_reader_holds_the_card(game):
    assert "which you hold" in game.post("Rob", OFFER).to("Bob").text
    text = game.post("Rob", OFFER.replace("Bob", "Carol")).to("Carol").text
    assert "You do not hold Blue 7H" in text and "which you hold" not in text


def test_a_deal_recalls_only_the_trades_that_need_its_reader(game):
    game.post("Rob", OFFER)
    letters = game.act(nweek.Begin())
    assert "accept Rob's offer" in letters.to("Bob").text and "Bob" not in letters.to("Rob").text


def test_an_undo_gives_the_net_result(game):
    game.grant("Rob", "Red 7H")
    trade(game, "Rob", "Red AS", "Bob", "Blue 7H")
    traded = game.state.entry
    game.write("Rob", "reveal Red 7H, Blue 7H")
    game.cli(f"undo {traded} {game.state.entry} --reason J91 --yes")
    letter = game.letters().to("Rob")
    assert subject(letter) == "A Trade and a Reveal are undone"
    assert "In all, you get back Red AS, Red 7H." in letter.text and "Blue 7H" not in letter.text


def test_a_card_in_ones_own_pile_is_not_lost(game):
    stow = {"on": "move", "args": {"card": "my card"}, "do": "move(card, me, me.vault)"}
    game.amend(piles={"vault": {"of": "player"}}, rules={"stow": stow})
    text = game.write("Rob", "stow Red AS\nhistory").text
    assert "You laid Red AS in your vault" in text and "lost" not in text


def test_the_reveals_that_are_suggested_keep_the_best_total(game):
    game.cli("take Rob 'Red AS' --reason P1")
    game.grant("Carol", TWO_FLUSHES)
    [letter] = letters = game.write("Carol", "hand")
    assert "24 in all" in letters.text and len(links_in(letter.html)) == 2
    game.write("Carol", "reveal my best hand\nreveal my best hand")
    assert game.points("Carol") == 10 + 24
    assert "nothing in your hand" in game.write("Carol", "reveal my best hand").text


def test_a_reveal_past_the_limit_is_not_offered(game):
    game.amend(pooker={"per_nweek": 1})
    game.grant("Rob", "Red 2C, Blue 2C")
    [letter] = letters = game.write("Rob", "reveal Red 2C, Blue 2C").to("Rob")
    assert not links_in(letter.html) and "once the rules allow it" in letters.text


@pytest.mark.parametrize(
    ("cards", "held", "better", "sorts"),
    [
        ("Red 6H, Red 7S, Blue 9D, Blue 10C", 0, "Straight", ["Eight"]),
        ("Red KD, Blue KD, Red 7H, Blue 7H", 3, "Full House", ["King", "Seven"]),
        ("Red 2H, Red 5H, Blue 9H, Blue KH", 0, "Flush", ["card of Hearts"]),
        ("Red 5H, Red 6H, Blue 8H, Blue 9H", 0, "Straight Flush", ["Seven of Hearts"]),
        ("Red 2C, Fish KS, Fish KH", 0, "Pair", ["Two"]),
    ],
)
def test_a_hint_names_the_cards_that_would_make_the_best_hand(nomic, cards, held, better, sorts):
    hand, pooker = read_cards(cards, nomic.state), game_called(nomic.state.ruleset, "Pooker")
    found = hint(hand, pooker, held)
    assert (found.way.name, found.sorts) == (better, sorts)


def test_only_a_deal_has_a_hint_and_it_ignores_who_holds_the_cards(game):
    others = [f"{back} A{suit}" for back in ("Red", "Blue") for suit in "HDC"]
    game.grant("Carol", ", ".join(others))
    hinted = "any Red or Blue Ace makes Three of a Kind, for 5."
    assert hinted in game.act(nweek.Begin()).to("Rob").text
    assert "makes" not in game.write("Rob", "hand").text


def test_an_invitation_whose_host_has_left_offers_no_game(game):
    [invitation] = game.write("Rob", "attack new with Bob").to("Bob")
    game.cli("player remove Rob --yes")
    [shown] = game.write("Bob", "attack show").to("Bob")
    assert not links_in(shown.html)
    text = game.reply("Bob", invitation, "attack 1 join and always draw").to("Bob").text
    assert "there will be no game" in text
    assert "joined table 1." not in text and "Refused" not in text


def test_a_turns_plays_are_grouped_and_its_card_is_pictured(game):
    [letter] = game.write("Rob", "attack new with 5 robots and always draw")
    drawn = letter.text.partition("You drew ")[2].partition(".")[0]
    assert "Keep or discard it:" in letter.text and f'aria-label="{drawn}"' in letter.html
    for group in letter.text.split("\n\n"):
        assert ("1 hit" in group) == group.startswith("Hit Robot")
        assert ("1 steal" in group) == group.startswith("Steal from Robot")
