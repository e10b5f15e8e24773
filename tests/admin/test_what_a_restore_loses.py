"""A restore makes no move that a player did not want, and loses none in silence."""

import pytest

from rules.games.trading.events import Trades
from rules.office import nweek
from rules.office.kept_moves import Later
from tests.admin.test_restore import back_up, restore, set_aside
from tests.support import relay
from tests.support.games import letters, start_table, take_turn
from tests.support.nomic import flat

ACES, SEVENS = "reveal Red AS, Blue AS", "reveal Red 7H, Blue 7H"
OFFER = "trade with Rob: give Red KD for Red AS"


@pytest.fixture
def game(nomic):
    nomic.amend(dealing={"per_nweek": 0})
    nomic.grant("Rob", "Red AS, Blue AS, Red 7H, Blue 7H")
    nomic.grant("Bob", "Red KD")
    yield nomic
    assert "No faults" in nomic.cli("audit")


def kept(game):
    return [(move.nweek, move.words) for move in Later.of(game.state).moves]


def retry(game):
    game.cli("mail retry all")
    assert not set_aside(game)


def test_no_entry_number_is_used_again(game):
    backup = back_up(game)
    game.write("Rob", f"want any King\n{ACES}\n{SEVENS}")
    lost = game.state.entry
    restore(game, backup)
    assert game.state.entry == lost and "lost in a restore" in game.cli("log")


def test_a_retried_cancel_cancels_what_it_did(game):
    backup = back_up(game)
    game.write("Rob", f"at next nweek: {ACES}")
    game.write("Rob", f"at next nweek: {SEVENS}")
    game.write("Rob", f"cancel later move {game.state.entry}")
    restore(game, backup)
    retry(game)
    assert kept(game) == [(2, ACES)]


def test_what_was_taken_back_after_the_backup_stays_taken_back(game):
    game.write("Rob", f"at next nweek: {ACES}")
    game.post("Bob", OFFER)
    backup = back_up(game)
    game.write("Rob", "cancel later moves")
    game.write("Bob", "cancel trade with Rob")
    restore(game, backup)
    assert not kept(game) and not Trades.of(game.state).steps and not set_aside(game)


def test_a_trade_that_was_confirmed_and_settled_is_made_again_with_no_new_code(game):
    backup = back_up(game)
    game.post("Bob", OFFER)
    game.post("Rob", f"accept Bob's offer {game.state.entry}")
    restore(game, backup)
    assert "Red KD" in game.hand("Bob")
    retry(game)
    assert game.hand("Bob") == {"Red AS"}


@pytest.mark.parametrize("has_mail", [False, True])
def test_a_lost_turn_is_made_again_in_its_place(game, has_mail):
    backup = back_up(game)
    if has_mail:
        game.write("Rob", f"at next nweek: {ACES}")
    game.cli("nweek next")
    if has_mail:
        game.write("Rob", f"at next nweek: {SEVENS}")
    restore(game, backup)
    if has_mail:
        assert "had reached nweek 2" in game.cli("status")
        retry(game)
        assert game.hand("Rob") == {"Red 7H", "Blue 7H"} and kept(game) == [(3, SEVENS)]
    assert game.state.nweek == 2
    assert any("Replacement report" in each.subject for each in letters(game))
    game.cli("nweek next")
    assert "Replacement" not in game.letters().to("forum")[-1].subject


def test_a_move_is_asked_about_if_its_rules_were_lost(game):
    backup = back_up(game)
    game.amend(pooker={"scores": {"Pair": 9}})
    game.write("Rob", ACES)
    restore(game, backup)
    retry(game)
    assert "Red AS" in game.hand("Rob") and "[confirm " in letters(game)[-1].subject


def test_a_move_that_was_refused_is_not_made_by_a_retry(game):
    backup = back_up(game)
    game.cli("take Rob 'Red AS' --reason P9")
    game.write("Rob", ACES)
    restore(game, backup)
    retry(game)
    assert "Red AS" in game.hand("Rob")


def test_each_difference_in_a_players_own_view_is_told(game):
    backup = back_up(game)
    game.write("Rob", f"at next nweek: {ACES}")
    restore(game, backup)
    [told] = [each for each in letters(game) if "gone back" in each.subject]
    assert told.recipient == "rob@example.org" and ACES in told.text


def test_one_who_was_admitted_since_is_told_and_is_admitted_again_by_a_retry(game):
    backup = back_up(game)
    game.write_and_confirm("Orc", "minister players add Erin erin@example.org. Or so I hope.")
    game.write("Erin", "want any King")
    restore(game, backup)
    assert any("before you joined" in each.subject for each in letters(game))
    retry(game)
    assert "want any King" in game.write("Erin", "market").text.replace("wants", "want")


@pytest.mark.parametrize("draws", [False, True])
def test_a_table_that_has_drawn_since_is_called_off(game, draws):
    number = start_table(game, "Rob", "Bob")
    backup = back_up(game)
    if draws:
        take_turn(game, number)
        take_turn(game, number)
    restore(game, backup)
    assert game.table(number).ended == draws
    assert any("drawn or ended" in flat(each.text) for each in letters(game)) == draws


def test_the_nweek_can_be_moved_forward_with_no_deal(nomic):
    nomic.cli("nweek set 33")
    assert "moved forward" in nomic.cli("nweek set 30", status=1)
    nomic.write_and_confirm("Orc", "minister nweek set 40")
    assert (nomic.state.nweek, nomic.hand("Rob")) == (40, set())


def test_a_turn_that_was_ordered_by_mail_is_made_once_and_not_asked_about(game):
    backup = back_up(game)
    game.write_and_confirm("Orc", "minister next nweek")
    restore(game, backup)
    game.letters()
    retry(game)
    assert game.state.nweek == 2
    assert not any("[confirm" in letter.subject for letter in game.letters())


def test_a_lost_turn_waits_for_a_rule_of_the_turn_before_it(game):
    luck = {"on": "nweek ends", "do": "deal(players[0], 1)"}
    game.amend(beacon=relay.RULES, rules={"luck": luck})
    backup = back_up(game)
    for _ in range(2):
        game.act(nweek.Begin())
        relay.bring_rounds(game)
    restore(game, backup)
    for _ in range(2):
        relay.bring_rounds(game)
        game.wait(seconds=1)
    assert game.state.nweek == 3


def test_a_cancel_in_doubt_still_holds_its_move(game):
    game.write("Rob", f"at next nweek: {ACES}")
    backup = back_up(game)
    assert game.write("Rob", f"cancel later move {game.state.entry}\n\nMy cat sent that.").code
    restore(game, backup)
    game.cli("mail dismiss 2")
    game.cli("nweek next --yes")
    assert game.state.nweek == 2 and "Red AS" in game.hand("Rob")


def test_a_cancel_in_doubt_is_asked_about_again_and_holds_a_move_that_is_kept_again(game):
    backup = back_up(game)
    game.write("Rob", f"at next nweek: {ACES}")
    game.write("Rob", f"cancel later move {game.state.entry}\n\nMy cat sent that.")
    restore(game, backup)
    retry(game)
    game.cli("nweek next --yes")
    assert kept(game) == [(2, ACES)] and "Red AS" in game.hand("Rob")


def test_a_second_restore_remembers_what_the_first_lost(game):
    backup = back_up(game)
    game.write("Rob", f"at next nweek: {SEVENS}")
    game.cli("nweek next --yes")
    restore(game, backup)
    restore(game, backup)
    retry(game)
    assert game.state.nweek == 2 and game.hand("Rob") == {"Red AS", "Blue AS"}


def test_a_cancelled_offer_does_not_settle_with_one_that_came_before_the_retry(game):
    backup = back_up(game)
    game.post("Bob", OFFER)
    game.write("Bob", "cancel trade with Rob")
    restore(game, backup)
    game.post("Rob", "trade with Bob: give Red AS for Red KD")
    retry(game)
    assert game.hand("Bob") == {"Red KD"}
