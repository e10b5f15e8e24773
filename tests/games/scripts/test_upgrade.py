"""Rules and entries that an earlier release let through still run, and still audit."""

from contextlib import contextmanager

import pytest

from dealer.service import alerts
from rules.errors import Refusal
from rules.games.scripts import powers, running
from rules.games.scripts.evaluating import Evaluator, Fault
from tests.support.scripts import enact, enacted, makes, refused

LEAKY = """
    counters.stash = { of = "game", secret = true }
    rules.fill = { args.other = "player", do = "game.stash = len(other.hand)" }
    rules.spill = { reveals = ["stash"], do = 'tell(me, f"{game.stash}")' }
    rules.blab.do = 'tell(players[0], f"{me.hand}")'
"""


def fail(_, what):
    raise Fault(what)


@pytest.fixture
def earlier_release(monkeypatch):
    """One that saw no leaks, failed a run at any slip, and had no limit on text."""

    @contextmanager
    def running_it():
        with monkeypatch.context() as patch:
            patch.setattr(powers, "is_declared", lambda *_: True)
            patch.setattr(Evaluator, "slipped", fail)
            patch.setattr(running, "MOST_TOLD", 10**9)
            yield

    return running_it


def test_a_leaking_rule_runs_on_and_is_told_of_but_blocks_nothing(game, earlier_release, tmp_path):
    with earlier_release():
        enact(game, LEAKY)
    makes(game, "Rob", "fill Bob\nspill")
    assert "cannot say" in refused(game, "Rob", "preview spill")
    assert "cannot say" in refused(game, "Bob", "preview blab")
    lesson = "the mover can learn something of players"
    alerts.alert_minister(game.store)
    assert lesson in game.letters().to("Orc").text and lesson in game.cli("status")
    game.cli(f"site {tmp_path / 'site'}")
    page = (tmp_path / "site/rules.html").read_text()
    assert "players&#39; hands. It declares &#34;stash&#34;. Warning" in page

    game.amend(hand_limit=9, rules={"spill": {"text": "New words."}, "blab": {"enabled": False}})
    for change in ({"blab": {"enabled": True}}, {"spill": {"do": 'tell(me, f"{game.stash}!")'}}):
        with pytest.raises(Refusal, match="add reveals"):
            game.amend(rules=change)


def test_old_verdicts_on_pending_amendments_audit(game, earlier_release, monkeypatch):
    with earlier_release():
        game.enact("rules.blab.do = 'tell(players[0], f\"{me.hand}\")'", "--at-nweek 2")
        game.cli("nweek next")
    game.enact('rules.tip.do = "pay(me, bank, 1)"', "--at-nweek 3")
    with monkeypatch.context() as patch:
        patch.setattr("rules.office.amendment.judge", refuse)
        game.cli("nweek next")
    assert enacted(game) == ["blab"]
    assert "Check that they are that old" in game.cli("audit")


def refuse(*_):
    raise Refusal("No.")


def test_old_failures_and_long_texts_audit(nomic, earlier_release):
    enact(
        nomic,
        f"""
        rules.fumble.do = "deal(me, 1); n = players[9]"
        rules.gate = {{ on = "before deal", do = "require(1 // (me != players[1]))" }}
        rules.rant.do = 'for n in range(9): tell(forum, "{"la " * 999}")'
        """,
    )
    with earlier_release():
        assert "failed" in nomic.write("Rob", "fumble\nrant").text
        nomic.cli("nweek next")
    assert [len(nomic.hand(name)) for name in ("Rob", "Bob")] == [1, 0]
    assert "No faults" in nomic.cli("audit")


def test_a_failure_that_no_release_would_have_had_is_a_fault(nomic, monkeypatch):
    enact(nomic, 'rules.tip.do = "pay(bank, me, 1)"')
    with monkeypatch.context() as patch:
        patch.setattr(running.Run, "go", lambda run: fail(run, "it divided by zero"))
        assert "failed" in nomic.write("Rob", "tip").text
    assert "has another outcome" in nomic.cli("audit", status=1)
