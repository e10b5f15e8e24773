"""A move that waits, for a yes, an nweek or a draw, is still the move that was agreed."""

import pytest

from rules.games.attack_poker.events import Tables
from rules.office import nweek
from rules.office.kept_moves import Later
from tests.support import relay
from tests.support.games import mover, start_table, take_turn

PAIR = "reveal Red AS, Blue AS"
STOPPED = "may no longer be what you meant"


@pytest.fixture
def game(trusting):
    trusting.amend(dealing={"backs": ["Fish"]})
    trusting.grant("Rob", "Red AS, Blue AS")
    return trusting


@pytest.fixture
def held_up(game):
    """A rule waits for the beacon."""
    game.amend(beacon=relay.RULES, rules={"luck": {"do": 'deal(me, 1, "Fish")'}})
    game.write("Carol", "luck")
    return game


def test_a_yes_for_a_turn_that_has_ended_is_void(game):
    name = mover(game, start_table(game, "Rob", "Bob"))
    [asked] = game.write("Carol", f"on behalf of {name}: attack discard").to(name)
    assert "attack 1 discard" in asked.text
    for _ in range(2):
        take_turn(game, 1)
    assert "void" in game.reply(name, asked, "yes").text and game.table().turn == 3


def test_a_yes_from_before_a_table_began_is_void(game):
    [asked] = game.write("Carol", "on behalf of Rob: attack resign").to("Rob")
    start_table(game, "Rob", "Bob")
    assert "void" in game.reply("Rob", asked, "yes").text and not game.table().ended


def test_a_move_that_was_kept_at_one_table_is_not_made_at_another(game):
    start_table(game, "Rob", "Bob")
    game.write("Rob", "at next nweek: attack resign")
    assert STOPPED in game.write("Bob", "attack resign").to("Rob").text
    start_table(game, "Rob", "Carol")
    game.act(nweek.Begin())
    assert not game.table(2).ended and "No faults" in game.cli("audit")


@pytest.mark.parametrize("when", ["", "--at-nweek 2"])
def test_a_kept_move_is_stopped_when_its_price_changes(game, when):
    game.amend(moves={"buy": {"pay": 1, "deal": 1}})
    game.write("Rob", f"at next nweek: buy; {PAIR}")
    game.enact("moves.buy.pay = 9", when)
    game.cli("nweek next")
    assert STOPPED in game.letters().to("Rob").text and game.points("Rob") == 11
    assert "No faults" in game.cli("audit")


def test_a_players_kept_moves_do_not_stop_each_other(game):
    game.write("Rob", "trade with Bob: give Red AS for Red 2C")
    game.write(
        "Rob", "at next nweek: cancel trade with Bob; trade with Bob: give Red AS for Red 3C"
    )
    assert "You offer Bob Red AS for Red 3C" in game.act(nweek.Begin()).to("Rob").text


def test_no_kept_move_outlasts_the_term_that_discloses_it(game):
    game.write("Rob", "at nweek 5: attack new with robot")
    game.cli("minister vacate --yes")
    assert "the term ended" in game.letters().to("Rob").text and not Later.of(game.state).moves


def test_a_kept_move_of_two_actions_is_made_whole(game):
    game.write("Rob", "at next nweek: attack new with Bob and always draw")
    game.write("Bob", "at next nweek: want any King")
    assert "beacon" not in game.act(nweek.Begin()).text
    assert game.table().always_draw and "No faults" in game.cli("audit")


def test_each_queued_table_keeps_its_standing_order(held_up):
    for name in ("Rob", "Bob"):
        held_up.write(name, "attack new with Carol and always draw")
    relay.bring_rounds(held_up)
    tables = Tables.of(held_up.state).running.values()
    assert [[*table.always_draw] for table in tables] == [[2], [3]]


def test_a_standing_order_lapses_with_a_table_that_too_few_join(game):
    game.write("Rob", "attack new with Bob\nattack resign")
    assert "Refused" not in game.write("Bob", "attack join and always draw").text


def test_behind_a_draw_a_move_is_judged_in_its_turn_by_every_door(held_up):
    unheld = "reveal Red KS, Blue KS"
    assert "would wait" in held_up.write("Rob", f"preview {unheld}").text
    [question] = held_up.write("Rob", f"{unheld}\n\nOr so I hope.")
    assert "waits behind" in held_up.reply("Rob", question, "yes").text
    assert "waits behind" in held_up.write("Orc", f"minister say Rob {PAIR}").to("Rob").text
    assert "refused" in relay.bring_rounds(held_up).text and held_up.points("Rob") == 11


def test_a_preview_does_not_show_that_a_trade_would_disturb_a_draw(game):
    game.grant("Bob", "Red 2C")
    game.post("Rob", "trade with Bob")
    game.post("Bob", "trade with Rob")
    game.write("Bob", "trade with Rob: give Red 2C for Red AS")
    game.amend(beacon=relay.RULES)
    game.cli("take Bob --random 1 --reason fine")
    text = game.write("Rob", "preview trade with Bob: give Red AS for Red 2C").to("Rob").text
    assert "I cannot say whether it would" in text


def test_to_cancel_a_number_that_is_not_kept_asks_which_and_stays_them_all(game):
    game.write("Rob", f"at next nweek: {PAIR}; want any King")
    [question] = asked = game.write("Rob", "cancel later move 99")
    assert PAIR in asked.text
    game.act(nweek.Begin())
    assert len(Later.of(game.state).moves) == 2
    letters = game.reply("Rob", question, "1")
    assert game.points("Rob") == 10 and "advert" in letters.text


def test_a_question_that_is_outdated_is_not_asked_again(wary):
    [question] = wary.write("Rob", "want any King")
    wary.amend(hand_limit=9)
    [letter] = wary.reply("Rob", question, "Ooh, tricky.").to("Rob")
    assert "void" in letter.text and "[confirm" not in letter.subject
