"""A move for later is kept, and is made and judged as its nweek begins."""

import pytest

from rules.office import nweek
from rules.office.kept_moves import MOST_EACH, Later
from tests.support import relay
from tests.support.nomic import WARY
from tests.support.samples import BOTH_WAYS

PAIR = "reveal Red AS, Blue AS"
LATER = f"at next nweek: {PAIR}"


def dealt(game):
    """Rob holds a pair, and deals are of cards that cannot be Revealed."""
    game.amend(dealing={"backs": ["Fish"]})
    game.grant("Rob", "Red AS, Blue AS")
    return game


@pytest.fixture
def game(trusting):
    return dealt(trusting)


def turn(game):
    return game.act(nweek.Begin())


def test_it_is_made_after_the_deal_and_survives_a_restart(game):
    [kept] = game.write("Rob", LATER)
    assert "start of nweek 2" in kept.text and game.points("Rob") == 10
    game.restart()
    letters = turn(game)
    [letter] = letters.to("Rob")
    assert game.points("Rob") == 11 and "Rob Revealed" in letters.to("forum").text
    assert letter.text.index("dealt") < letter.text.index("You kept this move")
    assert letter.text.count(", seal") == 2  # the deal's, and the last
    assert "Revealed" not in turn(game).text
    assert "No faults" in game.cli("audit")


def test_each_waits_for_its_own_nweek(game):
    game.write("Rob", f"at nweek 4: {PAIR}")
    assert ["Rob Revealed" in turn(game).text for _ in range(4)] == [False, False, True, False]


def test_it_is_judged_when_it_is_made(game):
    game.write("Bob", "at next nweek: reveal my pair")
    game.write("Rob", LATER)
    game.grant("Bob", "Red KS, Blue KS")
    game.write("Rob", PAIR)
    letters = turn(game)
    assert "Bob Revealed" in letters.to("forum").text and "Rob" not in letters.to("forum").text
    assert "Refused" in letters.to("Rob").text and "Red AS" not in letters.to("Bob").text


def test_one_that_has_become_unclear_is_not_made(game):
    game.write("Rob", "at next nweek: reveal my pair")
    game.grant("Rob", "Red KS, Blue KS")
    assert "Send the one that you mean" in turn(game).to("Rob").text
    assert game.points("Rob") == 10


def test_it_needs_proof_once(make_nomic):
    game = dealt(make_nomic(auth=WARY))
    game.write("Rob", LATER)
    assert "Revealed" not in turn(game).text
    game.write_and_confirm("Rob", LATER)
    assert "Rob Revealed" in turn(game).text


def test_a_yes_that_comes_after_its_nweek_has_begun_keeps_nothing(make_nomic):
    game = dealt(make_nomic(auth=WARY))
    [question] = game.write("Rob", LATER)
    turn(game)
    assert "has begun already" in game.reply("Rob", question, "yes").text


@pytest.mark.parametrize(
    ("copies", "told"),
    [
        ([False], "must be public"),
        ([True], "with Bob is open"),
        ([False, True], "with Bob is open"),
    ],
)
def test_it_is_as_public_as_its_message(game, copies, told):
    for public in copies:
        both = BOTH_WAYS if copies[1:] else {}
        game.write("Rob", "at next nweek: trade with Bob", public=public, **both)
    assert told in turn(game).to("Rob").text


def test_an_acceptance_is_of_the_offer_that_stood_when_it_was_written(game):
    game.grant("Bob", "Blue KH, Blue 2C")
    game.post("Bob", "trade with Rob: give Blue KH for Red AS")
    game.post("Rob", "at next nweek: accept Bob's trade")
    game.post("Bob", "trade with Rob: give Blue 2C for Red AS")
    assert "did not settle" in turn(game).text and "Red AS" in game.hand("Rob")


def test_a_player_lists_and_cancels_only_eir_own(game):
    game.write("Rob", f"{LATER}\nat nweek 9: go on leave")
    number = game.state.entry - 1
    assert f"At nweek 2: {PAIR}" in game.write("Rob", "later moves").text
    assert "no moves for later" in game.write("Bob", "later moves").text
    assert "no later move" in game.write("Bob", f"cancel later move {number}").text
    game.write("Rob", f"cancel later move {number}")
    assert "Revealed" not in turn(game).text
    game.write("Rob", "cancel later moves")
    assert not Later.of(game.state).moves


def test_there_is_a_limit_and_a_line_is_kept_whole_or_not_at_all(game):
    game.write("Rob", "\n".join([LATER] * (MOST_EACH - 1)))
    assert "You may keep" in game.write("Rob", f"{LATER}; {PAIR}").text
    assert len(Later.of(game.state).moves) == MOST_EACH - 1


@pytest.mark.parametrize(
    "words",
    [
        f"at nweek 1: {PAIR}",
        f"at nweek 0: {PAIR}",
        "at next nweek: reveal Red AS, Blue",
        "at next nweek: hand",
        "at next nweek: add address rob@phone.example",
        f"at next nweek: on behalf of Bob: {PAIR}",
    ],
)
def test_what_cannot_be_kept_is_not_made_now(game, words):
    before = game.state
    [letter] = game.write("Rob", words)
    assert game.state == before and "[confirm" not in letter.subject


@pytest.mark.parametrize(
    "words",
    [
        "Upon the start of the next nweek, I reveal my pair.",
        "At the beginning of nweek 2, I hereby lay down both my aces.",
        "I reveal my pair at the start of the next nweek.",
        "reveal my pair at next nweek",
        "When the next nweek begins, I reveal Red AS and Blue AS.",
    ],
)
def test_prose_is_asked_about_once(game, words):
    [question] = game.write("Rob", words, public=True)
    assert "would be kept" in question.text
    assert "I have kept" in game.reply("Rob", question, "yes").text and game.points("Rob") == 10
    assert "Rob Revealed" in turn(game).text


def test_other_business_for_later_is_only_talk(game):
    assert not game.write("Rob", "At the start of the next nweek, I vote FOR 12.", public=True)


def test_any_games_move_can_be_kept(game):
    game.enact("[moves.angle]\npay = 1\ndeal = 1")
    game.write("Rob", "at next nweek:\nangle\nattack new with Bob\nwant any King")
    game.write("Carol", "at next nweek: go on leave")
    assert game.points("Rob") == 10
    letters = turn(game)
    assert game.points("Rob") == 9 and "invited to Attack Poker" in letters.to("Bob").text
    assert "You are on leave" in letters.to("Carol").text and "beacon" not in letters.text
    assert "No faults" in game.cli("audit")


def test_a_move_of_an_enacted_rule_can_be_kept(game):
    args = 'args = { amount = "number", other = "other player" }'
    game.enact(f'[rules.tip]\n{args}\ndo = "pay(me, other, amount)"')
    game.write("Rob", "at next nweek: tip 4 Bob")
    game.write("Bob", "at next nweek: tip 14 Carol")
    turn(game)
    assert [game.points(each) for each in ("Rob", "Bob", "Carol")] == [6, 0, 24]
    assert "No faults" in game.cli("audit")


def test_under_a_beacon_it_waits_for_the_deal_and_goes_before_later_moves(make_nomic):
    game = dealt(make_nomic())
    game.amend(beacon=relay.RULES)
    game.write("Rob", f"{LATER}\nat nweek 3: want any King")
    turn(game)
    game.write("Rob", "reveal Red AS anyway")
    assert len(game.hand("Rob")) == 2
    relay.bring_rounds(game)
    assert game.points("Rob") == 11 and len(game.hand("Rob")) == 1
    assert [move.nweek for move in Later.of(game.state).moves] == [3]
    assert "No faults" in game.cli("audit")


def test_it_waits_for_a_deal_that_waits_for_the_salt(game):
    game.cli("minister appoint Carol --salt-from 'the lottery' --yes")
    game.write("Rob", LATER)
    game.grant("Rob", "Red AS, Blue AS")
    turn(game)
    assert game.points("Rob") == 10
    game.cli("minister salt 9f86")
    assert game.points("Rob") == 11


def test_one_that_is_undone_is_not_made_again(game):
    game.write("Rob", LATER)
    turn(game)
    game.cli(f"undo {game.state.entry} --reason 'Judgement 3'")
    turn(game)
    assert game.points("Rob") == 10 and "No faults" in game.cli("audit")


def test_it_ends_at_a_handover(game, make_nomic):
    game.post("Rob", "at next nweek: trade with Bob")
    game.cli(f"handover {game.folder}/next --yes")
    assert "the term ended" in game.letters().to("Rob").text
    new = make_nomic(players=())
    new.cli(f"import {game.folder}/next --yes")
    assert not Later.of(new.state).moves


def test_it_goes_when_its_player_does(game):
    game.write("Rob", LATER)
    game.cli("player remove Rob --yes")
    assert not Later.of(game.state).moves
