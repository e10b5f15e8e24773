"""Runs in the record: under a beacon, undone, handed over, and as rules and players go."""

import pytest

from rules.errors import Refusal
from rules.games.scripts.events import Runs
from tests.support import relay
from tests.support.games import trade
from tests.support.scripts import counter, enact, makes, pile, refused

RULES = """
    counters = { luck = {}, hunch.secret = true }
    piles.sleeve = {}

    [rules.buy]
    do = '''
    pay(me, bank, 4)
    deal(me, 1)
    '''

    [rules.stow]
    args = { card = "my card" }
    do = '''
    move(card, me, me.sleeve)
    pay(me, bank, 1)
    me.luck += 1
    me.hunch = 77
    later(5, "chime", who=me)
    '''

    [rules.chime]
    on = "timer"
    args = { who = "player" }
    do = "pay(bank, who, 3)"

    [rules.tip]
    args = { other = "player", amount = "number" }
    do = "pay(me, other, amount)"
"""


@pytest.fixture
def stowed(game):
    enact(game, RULES)
    game.grant("Rob", "Red AS")
    makes(game, "Rob", "stow Red AS")
    return game


def test_under_a_beacon_later_changes_wait_in_order_and_are_judged_in_turn(stowed):
    stowed.amend(beacon=relay.RULES)
    stowed.write("Bob", "buy")
    assert "waits behind it" in stowed.write("Bob", "tip Rob 7").text
    stowed.write("Carol", "tip Bob 1")
    assert "waits for a round" in stowed.cli("points Carol --add 5 --reason P3")
    assert not stowed.wait(hours=6).to("Rob")
    assert [stowed.points(name) for name in ("Rob", "Bob", "Carol")] == [9, 10, 10]

    stowed.restart()
    assert "has had its turn, and was refused" in relay.bring_rounds(stowed).to("Bob").text
    stowed.wait(seconds=1)
    assert [stowed.points(name) for name in ("Rob", "Bob", "Carol")] == [12, 7, 14]
    assert len(stowed.hand("Bob")) == 1


def test_under_a_beacon_a_refusal_comes_at_once(stowed):
    stowed.cli("points Bob --set 3 --reason P3")
    stowed.amend(beacon=relay.RULES)
    assert "Refused" in refused(stowed, "Bob", "buy")


def test_a_trade_that_waits_behind_a_rule_settles(stowed):
    stowed.grant("Rob", "Fish 2C")
    stowed.grant("Carol", "Fish KD")
    stowed.amend(beacon=relay.RULES)
    stowed.write("Bob", "buy")
    trade(stowed, "Rob", "Fish 2C", "Carol", "Fish KD")
    relay.bring_rounds(stowed)
    assert stowed.hand("Rob") == {"Fish KD"}


def test_a_forbidden_trade_stays_open(game):
    enact(game, "[rules.embargo]\non = 'before trade'\ndo = 'require(nweek > 1, \"Not yet.\")'")
    game.grant("Rob", "Fish 2C")
    game.grant("Bob", "Fish KD")
    assert "Not yet." in trade(game, "Rob", "Fish 2C", "Bob", "Fish KD").text
    game.cli("nweek next")
    game.post("Rob", "trade with Bob: give Fish 2C for Fish KD")
    assert game.hand("Rob") == {"Fish KD"}


def test_an_undo_puts_back_cards_points_and_counters_and_cancels_timers(stowed):
    stowed.cli(f"undo {stowed.state.entry} --reason J4 --yes")
    assert (stowed.hand("Rob"), stowed.points("Rob")) == ({"Red AS"}, 10)
    assert (stowed.state.counters, Runs.of(stowed.state).timers) == ({}, {})
    stowed.letters()
    makes(stowed, "Rob", "buy")
    assert "cannot be undone" in stowed.cli(
        f"undo {stowed.state.entry} --reason J4 --yes", status=1
    )


def test_only_its_player_sees_a_pile_or_a_secret_counter(stowed, tmp_path):
    own = stowed.write("Rob", "hand").text
    assert 'pile "sleeve": Red AS' in own and '"hunch": 77' in own
    assert "leave Red AS out" in stowed.cli("points Bob --add 1 --reason 'Red AS'", status=1)
    stowed.cli("report --send")
    stowed.cli(f"site {tmp_path / 'site'}")
    public = stowed.letters().text + stowed.write("Bob", "hand\nreport\nrules").text
    assert 'Rob\'s counter "luck": 1' in public and 'hunch": 77' not in public
    assert '"sleeve":' not in public
    front = (tmp_path / "site/index.html").read_text()
    assert "luck" in front and "hunch" not in front and "sleeve" not in front
    assert stowed.json("state")["piles"] == [
        {"player": "Rob", "name": "sleeve", "cards": ["Red AS"]}
    ]


def test_timers_wait_through_a_pause(stowed):
    stowed.cli("nweek pause")
    stowed.wait(hours=6)
    assert "paused" in refused(stowed, "Bob", "buy") and stowed.points("Rob") == 9
    stowed.cli("nweek resume")
    stowed.wait(seconds=1)
    assert stowed.points("Rob") == 12


def test_a_handover_keeps_counters_and_timers_and_the_term_verifies(stowed, make_nomic):
    stowed.cli(f"handover {stowed.folder}/next --yes")
    new = make_nomic(players=())
    new.cli(f"import {stowed.folder}/next --yes")
    new.cli("minister appoint Carol")
    new.wait(hours=6)
    assert (counter(new, "luck", "Rob"), counter(new, "hunch", "Rob")) == (1, 0)
    assert (new.points("Rob"), new.state.piled) == (12, {})
    new.cli(f"disclose {new.folder}/term.json --yes")
    assert "No faults" in new.cli(f"verify {new.folder}/term.json")


def test_nothing_is_repealed_from_under_a_rule(stowed):
    for change in ({"piles": {"sleeve": False}}, {"rules": {"chime": False}}):
        with pytest.raises(Refusal, match=r"rules\.stow"):
            stowed.amend(**change)
    with pytest.raises(Refusal, match="while its timers wait"):
        stowed.amend(rules={"stow": False, "chime": {"args": {"who": "player", "n": "number"}}})
    stowed.amend(rules={"stow": False, "chime": False}, piles={"sleeve": False})
    assert "Red AS" in stowed.state.pool() and not Runs.of(stowed.state).timers


def test_a_player_who_leaves_loses_eir_belongings_and_eir_timer_does_nothing(stowed):
    rob = stowed.number("Rob")
    assert pile(stowed, "sleeve", "Rob")
    stowed.cli("player remove Rob --yes")
    stowed.wait(hours=6)
    assert (stowed.state.piled, stowed.state.counters, stowed.state.points[rob]) == ({}, {}, 9)


def test_the_rules_as_toml_enact_the_same_rules(stowed, make_nomic):
    new = make_nomic()
    new.enact(stowed.cli("rules show"))
    assert new.state.ruleset == stowed.state.ruleset
