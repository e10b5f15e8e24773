"""The Minister gets one letter for each trouble, however often it is met."""

from datetime import UTC, datetime, timedelta

import pytest

from dealer.ledger import inbox, memos, outbox
from dealer.ledger.schema import Outcome
from dealer.service import alerts


def alerted(nomic):
    nomic.letters()
    alerts.alert_minister(nomic.store)
    return nomic.letters()


def set_aside(nomic):
    with nomic.store.ledger.writing() as session:
        raw = nomic.message("Rob", "hand")
        inbox.receive(
            session,
            raw,
            source="",
            via_our_server=True,
            now=nomic.clock(),
            aside=Outcome.BEFORE_RESTORE,
        )


def fail_address(nomic):
    [letter] = nomic.write("Rob", "hand")
    with nomic.store.ledger.writing() as session:
        outbox.mark_refused(session, letter.id, "550 no such user", None)


def lose_mailbox(nomic):
    memos.note(nomic.store.ledger, memos.IMAP_FAULT, f"Cannot connect at {nomic.clock()}.")
    assert not alerted(nomic)
    nomic.ahead += timedelta(minutes=10)


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        (set_aside, "minister mail show 1"),
        (fail_address, "rob@example.org is failed"),
        (lose_mailbox, "Cannot connect"),
        (lambda nomic: nomic.wait(days=11), "The report is overdue"),
    ],
)
def test_a_trouble_is_told_once_even_across_a_restart(nomic, trouble, words):
    assert not alerted(nomic)
    trouble(nomic)
    [letter] = letters = alerted(nomic)
    assert letter.recipient == "orc@example.org" and words in letters.text
    trouble(nomic)
    nomic.restart()
    assert not alerted(nomic)


def test_a_trouble_that_comes_back_is_told_again_only_after_a_day(nomic):
    told = []
    for hours in (1, 25, 0):
        lose_mailbox(nomic)
        told.append(len(alerted(nomic)))
        memos.note(nomic.store.ledger, memos.IMAP_FAULT, "")
        nomic.wait(hours=hours)
        assert not alerted(nomic)
    assert told == [1, 0, 1]


def test_a_report_that_the_schedule_cannot_publish_is_told_to_the_deputy_too(make_nomic):
    nomic = make_nomic(schedule={"every_days": 30, "first": datetime.now(UTC) + timedelta(days=20)})
    nomic.write("Orc", "minister deputy Bob")
    nomic.wait(days=19)
    assert not alerted(nomic)
    nomic.ahead += timedelta(days=2)
    assert [letter.recipient for letter in alerted(nomic)] == ["orc@example.org", "bob@example.org"]


def test_serving_once_writes_first(nomic):
    set_aside(nomic)
    nomic.cli("serve --once")
    nomic.cli("serve --once")
    [letter] = nomic.letters()
    assert (letter.status, letter.subject) == ("sent", "[B Nomic] The Ministry needs you")


def test_short_outages_of_the_mailbox_do_not_add_up_to_a_letter(nomic):
    for fault in ("Cannot connect.", "Timed out.", "") * 3:
        memos.note(nomic.store.ledger, memos.IMAP_FAULT, fault)
        assert not alerted(nomic)
        nomic.ahead += timedelta(minutes=6)
