"""The report, the office, the schedule and amendments."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from wcwidth import width

from dealer.service import receiving
from rules.games.trading.events import Trades
from rules.office import nweek, term
from tests.simulation.driver import reports_in
from tests.support.nomic import flat


def test_the_report_counts_each_card_once_even_if_it_is_gone(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red 2C")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    received = {"Orc": {}, "Rob": {"Blue": 1, "Red": 2}, "Bob": {}, "Carol": {}}
    assert nomic.json("report")["received"] == nomic.json("report --send")["received"] == received
    assert nomic.json("report")["received"]["Rob"] == {}


def test_the_report_lists_what_was_done_by_hand_with_no_faces(nomic):
    nomic.cli("grant Rob 'Red AS' --reason 'Proposal 7'")
    nomic.cli("take Rob 'red ace of spades' --reason 'Judgement 2'")
    nomic.cli("deal Bob --suit hearts --rank Q --back blue")
    nomic.cli("say Bob 'trade with Rob: give Blue QH for Red 2C' --reason 'By phone'")
    nomic.cli("points Carol --set 3 --reason Fine")
    assert len(nomic.letters().to("Carol")) == 1
    report = flat(nomic.cli("report"))
    for line in (
        "granted Rob 1 card (Red). Reason: Proposal 7.",
        "took 1 card from Rob. Reason: Judgement 2.",
        "a deal to Bob, limited by Suit and Rank.",
        "entered a Trade offer for Bob. Reason: By phone.",
        "changed Carol's points by -7.",
    ):
        assert line in report
    assert not re.search(r"\b(AS|QH|2C|Hearts)\b", report)


def test_the_report_keeps_to_72_columns_with_any_names_and_packs(make_nomic):
    nomic = make_nomic(players=("Orc", "李明", "A" * 40))
    nomic.enact('packs = ["Red", "Blue", "Fish", "Corporate", "Hot Pink", "Ultramarine"]')
    nomic.cli("deal --all --count 30")
    nomic.letters()
    nomic.cli("report --send")
    [letter] = nomic.letters()
    lines = letter.text.splitlines()
    assert letter.html is None
    assert max(map(width, lines)) <= 72
    [received] = reports_in([letter])
    assert [backs.total() for backs in received.values()] == [0, 30, 30]


def test_asking_for_the_report_gets_the_last_one_published(nomic):
    nomic.cli("report --send")
    nomic.grant("Rob", "Fish 2C")
    text = nomic.write("Bob", "report").text
    assert "Rob none 10" in text


def test_advancing_acts_on_waiting_mail_and_reports_unless_that_is_out(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    receiving.receive(nomic.store, nomic.message("Rob", "reveal Red AS, Blue AS"), "a test")
    nomic.cli("nweek next --except Bob")
    letters = nomic.letters()
    assert "Rob Revealed" in letters.to("forum")[-1].text
    assert "hold no cards" in letters.to("Bob").text
    assert "You were dealt" in letters.to("Carol").text
    nomic.cli("report --send")
    nomic.cli("nweek next")
    assert len(nomic.letters().to("forum")) == 1


def test_a_new_dealer_is_a_new_game(nomic):
    nomic.grant("Rob", "Red AS")
    commitment = nomic.state.term.commitment
    assert "already" in nomic.cli("minister appoint Orc")
    nomic.cli("minister appoint Bob", status=1, typed="n\n")
    assert (nomic.hand("Rob"), nomic.state.term.commitment) == ({"Red AS"}, commitment)
    nomic.cli("minister appoint Bob", typed="y\n")
    assert (nomic.hand("Rob"), nomic.points("Rob")) == (set(), 10)
    assert nomic.state.term.commitment in nomic.letters().to("forum").text
    assert nomic.json("report")["received"]["Rob"] == {"Red": 1}


@pytest.fixture
def scheduled(make_nomic):
    return make_nomic(schedule={"every_days": 7, "first": datetime.now(UTC) + timedelta(days=1)})


def nweek_after(game, days):
    game.wait(days=days)
    return game.state.nweek


def test_the_schedule_advances_once_however_many_dates_were_missed(scheduled):
    assert [nweek_after(scheduled, days) for days in (0, 1, 6, 1, 29, 0)] == [1, 2, 2, 3, 4, 4]


def test_an_advance_by_hand_stands_for_the_next_scheduled_one(scheduled):
    scheduled.cli("nweek next")
    scheduled.cli("nweek next")
    assert [nweek_after(scheduled, days) for days in (1, 7)] == [3, 4]


def test_dates_that_pass_in_a_pause_are_not_made_up_for(scheduled):
    scheduled.cli("nweek pause")
    assert nweek_after(scheduled, 10) == 1
    scheduled.act(nweek.SetClock(paused=False))
    assert [nweek_after(scheduled, days) for days in (0, 5)] == [1, 2]


def test_a_restore_does_not_run_past_dates_again(scheduled):
    scheduled.ahead += timedelta(days=2)
    scheduled.act(term.Restore(""))
    assert [nweek_after(scheduled, days) for days in (0, 6)] == [1, 2]


def test_the_schedule_waits_for_mail_that_came_in_time(scheduled):
    receiving.receive(scheduled.store, scheduled.message("Rob", "hand"), "a test")
    assert nweek_after(scheduled, 1) == 1


def test_an_amendment_changes_the_future_and_not_the_past(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red 2C, Fish 2C")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    shown = nomic.enact('[pooker]\nbacks = ["red", "fish"]\nscores.pair = 4')
    assert "pooker.scores.Pair 1 4" in shown
    assert "Reason: P9." in nomic.letters().to("forum").text
    nomic.write("Rob", "reveal Red 2C, Fish 2C")
    nomic.restart()
    assert nomic.points("Rob") == 15
    assert "No faults" in nomic.cli("audit")


def test_a_pack_can_be_added_and_retired(nomic):
    nomic.enact('packs = ["Red", "Blue", "Hot Pink"]\n[dealing]\nbacks = ["Hot Pink"]')
    nomic.cli("nweek next")
    [card] = nomic.hand("Rob")
    assert card.back == "Hot Pink"
    nomic.enact('packs = ["Red", "Blue"]')
    assert f"{card} went back to the pool" in nomic.letters().to("Rob").text
    assert (nomic.hand("Rob"), nomic.state.ruleset.dealing.backs) == (set(), ())
    assert "Hot Pink" in nomic.cli("report")


def test_only_an_amendment_to_trading_lapses_steps(nomic):
    nomic.write("Rob", "trade with Bob: give Red AS for Red KD")
    nomic.enact("dealing.per_nweek = 2")
    assert Trades.of(nomic.state).steps
    nomic.enact("trading.fee = 0")
    assert not Trades.of(nomic.state).steps


def test_the_rules_as_shown_are_an_amendment_that_changes_nothing(nomic):
    assert "Nothing has changed" in nomic.enact(nomic.cli("rules show"))
