"""A restore undoes no safeguard: what has ended stays ended, and a dropped address dropped."""

import multiprocessing
import os

import pytest

from dealer.admin import restore as restoring
from dealer.service import sending
from rules.office.by_hand import Adjust
from tests.admin.test_restore import ACES, REVEAL, back_up, restore, sent, set_aside, with_aces
from tests.support.games import letters, mover, save_mbox, start_table


def lose_ledger(nomic):
    nomic.store.ledger.close()
    nomic.config.game.ledger.unlink()


def test_a_term_that_has_ended_since_is_ended_again(nomic):
    backup = back_up(with_aces(nomic))
    nomic.cli("minister vacate --yes")
    assert "There is no Dealer" in restore(nomic, backup)
    assert (nomic.state.term, nomic.hand("Rob")) == (None, set())
    assert "No faults" in nomic.cli("audit")


def test_a_table_that_has_ended_since_is_called_off(nomic):
    number = start_table(nomic, "Rob", "Bob")
    backup = back_up(nomic)
    nomic.write("Rob", "attack resign")
    restore(nomic, backup)
    assert nomic.table(number).ended
    assert "is called off" in " ".join(each.text for each in letters(nomic))
    assert "called off" in nomic.write("Rob", f"attack {number} show").text
    nomic.cli(f"site {nomic.folder}/site")
    assert "No faults" in nomic.cli("audit")


def test_a_turn_is_not_sent_to_an_address_that_was_dropped(nomic):
    name = mover(nomic, start_table(nomic, "Rob", "Bob"))
    backup, known = back_up(nomic), len(letters(nomic))
    nomic.cli(f"player edit {name} --address new@example.net")
    restore(nomic, backup)
    theirs = {each.recipient for each in letters(nomic) if each.player == nomic.number(name)}
    assert theirs == {"new@example.net"} and letters(nomic)[known:]


def test_with_no_old_ledger_deals_and_private_letters_wait_for_the_ministers_word(nomic):
    start_table(nomic, "Rob", "Bob")
    backup = back_up(nomic)
    lose_ledger(nomic)
    assert "dealer vouch" in restore(nomic, backup)
    assert "dealer vouch" in nomic.cli("deal Rob", status=1)
    nomic.write("Rob", "hand")
    sending.send_all(nomic.store)
    assert not any(b"To: rob@" in raw for raw in sent(nomic))
    assert "is not running" in nomic.cli("vouch --ended 'table 2' --yes", status=1)
    nomic.cli("vouch --ended 'table 1' --yes")
    nomic.cli("deal Rob")
    assert nomic.table(1).ended and any(b"To: rob@" in raw for raw in sent(nomic))
    assert "No restore waits" in nomic.cli("vouch --yes", status=1)


def test_only_those_who_went_back_are_told_and_one_command_runs_their_mail(nomic):
    backup = back_up(with_aces(nomic))
    for name, text in (("Rob", REVEAL), ("Bob", "hand"), ("Carol", "points")):
        nomic.write(name, text)
    output = restore(nomic, backup)
    assert all(name in output for name in ("Rob", "Bob", "Carol"))
    told = [each.recipient for each in letters(nomic) if "gone back" in each.subject]
    assert told == ["rob@example.org"]
    nomic.cli("mail retry 1-2")
    assert (nomic.points("Rob"), set_aside(nomic)) == (11, [3])
    nomic.cli("mail retry all")
    assert not set_aside(nomic)


def test_letters_about_lost_entries_are_reported_as_that(nomic, tmp_path):
    backup = back_up(nomic)
    saved = save_mbox(nomic, tmp_path / "saved", nomic.act(Adjust(2, 5, "a prize")))
    restore(nomic, backup)
    nomic.cli(f"disclose {tmp_path}/term.json --yes")
    for line in (f"audit --against {saved}", f"verify {tmp_path}/term.json {saved}"):
        output = nomic.cli(line)
        assert "Lost entry 7" in output and "FAILED" not in output


def test_the_list_of_unconfirmed_posts_shows_no_hand_after_a_restore(wary):
    with_aces(wary)
    for name in ("Rob", "Bob"):
        wary.write(name, "I reveal my pair", public=True)
    restore(wary, back_up(wary))
    assert [post["player"] for post in wary.json("report")["awaited"]] == ["Rob", "Bob"]


def killed_at(step, config, backup):
    """Restore, but die just before the process's rename or removal of that number."""
    steps = iter(range(step, -1, -1))

    def dying(change):
        return lambda *paths, **options: change(*paths, **options) if next(steps) else os._exit(9)

    for name in ("rename", "replace", "link", "unlink"):
        setattr(os, name, dying(getattr(os, name)))
    restoring.restore(config, backup)


@pytest.mark.parametrize("step", range(8))
def test_a_kill_leaves_the_old_ledger_or_the_new(nomic, step):
    backup = back_up(with_aces(nomic))
    nomic.write("Rob", REVEAL)
    nomic.store.ledger.close()
    forks = multiprocessing.get_context("fork")
    process = forks.Process(target=killed_at, args=(step, nomic.config, backup))
    process.start()
    process.join()
    nomic.restart()
    assert (nomic.hand("Rob"), nomic.points("Rob")) in ((ACES, 10), (set(), 11))


@pytest.mark.parametrize("how", ["the ledger is lost", "an older backup came between"])
def test_a_kept_move_is_stopped_if_its_cancel_cannot_be_seen(nomic, how):
    older, newer = with_aces(nomic).folder / "older.db", nomic.folder / "newer.db"
    nomic.cli(f"backup {older}")
    nomic.write("Rob", f"at next nweek: {REVEAL}")
    nomic.cli(f"backup {newer}")
    nomic.write("Rob", "cancel later moves")
    if how == "the ledger is lost":
        lose_ledger(nomic)
    else:
        restore(nomic, older)
    restore(nomic, newer)
    nomic.cli("vouch --yes")
    assert any("I will not make" in it.text for it in letters(nomic) if it.status != "aside")
    if set_aside(nomic):
        nomic.cli("mail dismiss all")
    nomic.cli("nweek next")
    assert nomic.points("Rob") == 10
