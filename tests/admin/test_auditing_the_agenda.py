"""The audit fails a host who passes over a kept move or a rule, and passes an honest one."""

import pytest

from dealer.commands import stored
from dealer.play import transaction
from rules.errors import Refusal
from rules.games.scripts.actions import Trigger
from rules.office import nweek
from tests.support import relay
from tests.support.forging import faults

PAIR = "reveal Red AS, Blue AS"


@pytest.fixture
def game(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red KD, Blue KD")
    return nomic


def both_checks(game):
    """What `audit` finds, and what `verify` does once the term has ended."""
    game.cli("minister vacate --yes")
    game.cli(f"disclose {game.folder}/term.json --yes")
    return [faults(game, line) for line in ("audit", f"verify {game.folder}/term.json")]


@pytest.mark.parametrize("is_swapped", [True, False])
def test_a_kept_move_that_is_swapped_or_never_made(game, monkeypatch, is_swapped):
    game.write("Rob", f"at next nweek: {PAIR}")
    make = transaction._make_kept_move

    def crooked(writing, move):
        [reveal] = stored.loads(move.command)
        if is_swapped:
            other = reveal.but(cards=game.state.hand(move.player)[2:4])
            make(writing, move.but(command=stored.dumps([other])))

    monkeypatch.setattr(transaction, "_make_kept_move", crooked)
    game.act(nweek.Begin())
    for found in both_checks(game):
        assert [*found.values()] == [" The kept move that it calls is not made next."]


def test_a_rule_that_is_dropped(game, monkeypatch):
    game.amend(rules={"tax": {"on": "after reveal", "do": "pay(me, bank, 1)"}})

    def refused(trigger, decision):
        raise Refusal("The host would rather not.")

    with monkeypatch.context() as patch:
        patch.setattr(Trigger, "decide", refused)
        game.write("Rob", PAIR)
    for found in both_checks(game):
        assert [*found.values()] == [" It drops a job that the rules would have carried out."]


def test_a_move_at_a_table_that_waited_behind_a_rule_verifies_in_mid_term(game):
    game.write("Rob", "attack new with Bob")
    game.amend(beacon=relay.RULES, rules={"luck": {"do": "deal(me, 1)"}})
    game.write("Carol", "luck")
    assert "waits behind" in game.write("Bob", "attack decline").text
    relay.bring_rounds(game)
    game.cli(f"disclose {game.folder}/term.json --yes")
    assert "No faults" in game.cli(f"verify {game.folder}/term.json")


def test_a_name_that_only_a_closed_entry_gives_is_no_error(game):
    game.cli("minister appoint Carol --yes")
    [letter] = game.grant("Bob", "Fish 2C").to("Bob")
    (game.folder / "saved.txt").write_text(letter.text)
    game.cli("player edit Bob --name Robin")
    game.cli(f"disclose {game.folder}/term.json --yes")
    line = f"verify {game.folder}/term.json {game.folder}/saved.txt --player Robin"
    assert "No faults were found, but" in game.cli(line)
