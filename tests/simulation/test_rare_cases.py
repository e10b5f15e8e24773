"""Cases that a seeded game meets too seldom for a short run to be sure of them."""

import pytest

from tests.simulation.driver import Driver, codes_in
from tests.simulation.setting import Setting


@pytest.fixture
def driver(tmp_path):
    driver = Driver(tmp_path, Setting("nothing"))
    for player in ("Orc", "Rob", "Bob", "Robert"):
        driver.minister("join", player, 10)
    driver.minister("appoint", "Orc", bytes(32), False)
    driver.minister("grant", "Robert", ["Red AS"])
    driver.minister("grant", "Bob", ["Red KD"])
    yield driver
    driver.store.ledger.close()


def send(driver, author, text, route, identity="<both@players.test>"):
    return driver.deliver(driver.copy(author, text, route=route, proven=True, Message_ID=identity))


def test_a_statement_counts_though_its_direct_copy_came_right_after_a_cancellation(driver):
    send(driver, "Rob", "trade with Bob", "list", "<1@players.test>")
    send(driver, "Rob", "cancel trade with Bob", "private", "<2@players.test>")
    send(driver, "Rob", "trade with Bob", "direct")
    send(driver, "Rob", "trade with Bob", "list")
    assert driver.position()["steps"] == [("Rob", "Bob", "statement", 1)]


def test_a_statement_that_its_own_message_cancelled_is_not_made_by_the_lists_copy(driver):
    text = "trade with Bob: give Red AS for Red KD\ncancel trade with Bob\nreveal Red AS anyway"
    send(driver, "Robert", text, "direct")
    send(driver, "Robert", text, "list")
    assert driver.position()["steps"] == []


def test_commands_run_once_though_a_player_they_name_leaves_between_the_copies(driver):
    text = "reveal Red KD anyway\ntrade with Rob"
    send(driver, "Bob", text, "direct")
    driver.minister("leave", "Rob")
    driver.minister("grant", "Bob", ["Red KD"])
    letters = send(driver, "Bob", text, "list")
    assert not codes_in(letters)


def test_a_code_outlives_a_player_whose_name_is_only_part_of_the_partners(driver):
    offer = driver.copy("Bob", "trade with Robert: give Red KD for Red AS")
    [code] = codes_in(driver.deliver(offer))
    driver.minister("leave", "Rob")
    driver.write("Bob", f"confirm {code}")
    assert driver.position()["steps"] == [("Bob", "Robert", "offer", 1)]


def test_a_statement_and_a_reveal_under_it_are_two_commands(driver):
    send(driver, "Bob", "trade with Rob\n\nreveal Red KD anyway", "direct")
    assert driver.hand("Bob") == set()


def test_a_code_answered_twice_runs_once_though_its_reveal_is_possible_again(driver):
    [code] = codes_in(driver.deliver(driver.copy("Bob", "reveal Red KD anyway")))
    driver.write("Bob", f"confirm {code}")
    assert driver.minister("grant", "Bob", ["Red KD"])
    driver.write("Bob", f"confirm {code}")
    assert driver.hand("Bob") == {"Red KD"}


def test_a_preview_stops_later_moves_only_if_it_cannot_be_read(driver):
    """What follows may have been meant as part of it, and no secret hangs on the refusal."""
    send(driver, "Bob", "preview reveal Gold 8C\n\nreveal Red KD anyway", "private")
    assert driver.hand("Bob") == {"Red KD"}
    send(driver, "Bob", "preview reveal Red 8C\n\nreveal Red KD anyway", "private", "<2@a.test>")
    assert driver.hand("Bob") == set()
