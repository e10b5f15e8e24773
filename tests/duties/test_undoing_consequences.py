"""An undo takes in what its entry set off, and its preview names what it leaves."""

import pytest

from tests.support.games import trade

PAIR = "reveal Red AS, Blue AS"


def reveal_under(nomic, script):
    """Returns the number of the Reveal's entry."""
    nomic.amend(rules={"bonus": {"on": "after reveal", "do": script}})
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", PAIR)
    return nomic.state.entry - 1


@pytest.mark.parametrize(("words", "points"), [("", 10), ("alone", 25)])
def test_it_takes_in_the_runs_that_were_set_off(nomic, words, points):
    entry = reveal_under(nomic, "pay(bank, me, 15)")
    nomic.write_and_confirm("Orc", f"minister undo {entry} {words} because Judgement 1")
    assert nomic.points("Rob") == points and "No faults" in nomic.cli("audit")


def test_a_run_that_was_undone_already_is_left_out(nomic):
    entry = reveal_under(nomic, "pay(bank, me, 15)")
    for number in (entry + 1, entry):
        nomic.cli(f"undo {number} --reason 'Judgement 1' --yes")
    assert nomic.points("Rob") == 10


def test_a_run_that_drew_lots_is_named_and_the_forum_hears_that_it_is_not_exact(nomic):
    entry = reveal_under(nomic, 'deal(me, 1, "Fish")')
    asked = nomic.write("Orc", f"minister undo {entry} because Judgement 1")
    assert f"Entry {entry + 1}, the run of a rule that was set off, drew lots" in asked.text
    assert "nearest remedy" in nomic.write("Orc", f"confirm {asked.code}").to("forum").text


def test_its_preview_offers_to_include_later_entries_that_used_its_cards(nomic):
    nomic.grant("Rob", "Red AS, Fish 2C")
    nomic.grant("Bob", "Blue AS")
    trade(nomic, "Rob", "Fish 2C", "Bob", "Blue AS")
    entry = nomic.state.entry
    nomic.write("Rob", PAIR)
    wider = f"minister undo {entry}, {entry + 1} because Judgement 1"
    assert wider in nomic.write("Orc", f"minister undo {entry} because Judgement 1").text
    nomic.write_and_confirm("Orc", wider)
    assert (nomic.hand("Rob"), nomic.points("Rob")) == ({"Red AS", "Fish 2C"}, 10)


def test_its_preview_warns_of_a_secret_that_it_would_bare(nomic):
    nomic.amend(counters={"bid": {}})
    nomic.amend(counters={"bid": {"secret": True}})
    asked = nomic.write("Orc", f"minister undo {nomic.state.entry} because Judgement 1")
    assert 'everyone will see the counter "bid"' in asked.text


def test_its_preview_says_that_a_rule_comes_back_in_another_order(nomic):
    rule = {"on": "after reveal", "do": "pay(bank, me, 1)"}
    nomic.amend(rules={"first": rule, "second": rule})
    nomic.amend(rules={"first": {"repealed": True}})
    asked = nomic.write("Orc", f"minister undo {nomic.state.entry} because Judgement 1")
    assert '"first" comes back at the end of the order' in asked.text
    nomic.write("Orc", f"confirm {asked.code}")
    assert [*nomic.state.ruleset["rules"]] == ["second", "first"]


def test_its_preview_says_that_the_deal_in_an_amendments_entry_stands(nomic):
    nomic.enact("hand_limit = 7", "--at-nweek 2")
    nomic.cli("nweek next")
    asked = nomic.write("Orc", f"minister undo {nomic.state.entry} because Judgement 1")
    assert "and its deal, stands" in asked.text
