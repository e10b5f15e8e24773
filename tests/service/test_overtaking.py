"""A private question need not wait behind a burst of list talk. A move always does."""

from datetime import timedelta

import pytest

from dealer.play import intake
from dealer.service import overtaking, receiving, worker


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(overtaking, "_MOST_SECONDS", 3600)


def behind_talk(nomic, *messages, waited=timedelta(seconds=2)):
    """The letters that are written out of turn, when these wait behind fifty made-up posts."""
    talk = [nomic.message("Rob", f"I object to proposal {n}.", public=True) for n in range(50)]
    for raw in talk + [nomic.message(name, text) for name, text in messages]:
        receiving.receive(nomic.store, raw, "a test")
    nomic.ahead += waited
    overtaking.Overtaker(nomic.store).answer_questions()
    return nomic.letters()


def test_a_question_is_answered_first_and_only_once(nomic):
    [letter] = behind_talk(nomic, ("Rob", "hand"))
    assert "Rob's hand" in letter.text
    assert nomic.json("status")["messages"] == {"done": 1, "waiting": 50}
    worker.act_on_all(nomic.store)
    assert not nomic.letters()


def test_a_move_waits_and_so_do_its_writer_s_later_questions_but_nobody_else_s(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    early = behind_talk(nomic, ("Rob", "reveal Red AS, Blue AS"), ("Rob", "hand"), ("Bob", "hand"))
    assert early == early.to("Bob") != []
    assert nomic.points("Rob") == 10
    worker.act_on_all(nomic.store)
    assert "no cards" in nomic.letters().to("Rob")[-1].text


def test_a_code_does_not_overtake_the_post_that_exposed_it(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    code = wary.write("Rob", "reveal Red AS, Blue AS").code
    receiving.receive(wary.store, wary.message("Bob", f"Look: {code}", public=True), "a test")
    assert not behind_talk(wary, ("Rob", f"hand\nconfirm {code}"))
    worker.act_on_all(wary.store)
    assert wary.points("Rob") == 10


def test_nothing_overtakes_posts_that_have_only_just_come(nomic):
    assert not behind_talk(nomic, ("Rob", "hand"), waited=timedelta(minutes=-1))


def test_a_question_that_raises_is_left_for_the_worker(nomic, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "act_on", None)
        assert not behind_talk(nomic, ("Rob", "hand"))
    worker.act_on_all(nomic.store)
    assert "Rob's hand" in nomic.letters().text
