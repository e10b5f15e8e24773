"""What holds in any game, judged from the journal and the letters, with no help from the model."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from rules.model.transfers import Moved
from tests.simulation.driver import reported, reports_in
from tests.support.games import trade

pytestmark = pytest.mark.simulation


def events_of(entries, kind):
    return [event for entry in entries for event in entry.events if isinstance(event, kind)]


def test_a_card_leaves_one_holder_before_it_reaches_the_next(played):
    holders = {}
    for move in events_of(played.entries, Moved):
        for card in move.cards:
            assert holders.get(card) == move.giver, move
            holders[card] = move.taker


def test_only_players_other_than_a_sitting_dealer_hold_cards(played):
    for step, state, _ in played.moments:
        may_hold = set(state.roster) - {state.dealer} if state.dealer else set()
        assert set(state.holders.values()) <= may_hold, step.story


def test_no_balance_goes_below_zero(played):
    for step, state, _ in played.moments:
        assert min(state.points.values()) >= 0, step.story


def test_the_table_in_each_report_says_what_the_journal_does(played):
    letters = [letter for moment in played.moments for letter in moment.step.letters]
    totals = [sum(map(Counter.total, table.values())) for table in reports_in(letters)]
    assert any(totals)
    assert set(totals) == {sum(report.values()) for report in reported(played.entries)}


def test_a_known_game_has_these_balances_and_reports_each_card_once(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Fish 2C")
    nomic.grant("Bob", "Corporate KD")
    trade(nomic, "Rob", "Fish 2C", "Bob", "Corporate KD")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    nomic.cli("report --send")
    nomic.cli("deal Carol --count 2 --back Fish")
    nomic.cli("report --send")
    first, second = reports_in(nomic.letters())
    assert first["Rob"] == {"Red": 1, "Blue": 1, "Fish": 1, "Corporate": 1}
    assert (first["Bob"], first["Carol"]) == ({"Corporate": 1, "Fish": 1}, {})
    assert second == {"Orc": {}, "Rob": {}, "Bob": {}, "Carol": {"Fish": 2}}
    assert [nomic.points(name) for name in ("Orc", "Rob", "Bob", "Carol")] == [12, 10, 9, 10]


def test_a_refusal_changes_neither_the_state_nor_the_journal(played):
    refusals = 0
    for before, (step, state, outcome) in pairwise(played.moments):
        if step.refused or re.match(r"(answered, )*(refused|unreadable)", outcome):
            refusals += 1
            assert state == before.state, step.story  # It holds the number of the last entry.
    assert refusals > 10
    assert len(played.entries) == played.moments[-1].state.entry
