"""What becomes of a letter that the mail server will not take."""

from datetime import timedelta

import pytest

from dealer.ledger import outbox
from dealer.service import sending
from tests.support.daemons import eventually, serving

ROB, BOB = "rob@example.org", "bob@example.org"


@pytest.fixture
def nomic(make_nomic, sink):
    """Rob and then Bob have asked for their hands, and the answers have yet to be sent."""
    nomic = make_nomic(smtp=sink.settings)
    sending.send_all(nomic.desk)
    sink.letters.clear()
    for name in ("Rob", "Bob"):
        nomic.write(name, "hand")
    return nomic


def send_after(nomic, **duration):
    nomic.ahead += timedelta(**duration)
    sending.send_all(nomic.desk)


def recipients(sink):
    return [letter["to"] for letter in sink.letters]


def test_a_deferred_letter_holds_up_no_other_and_goes_later(nomic, sink):
    sink.refusals[ROB] = "452 4.2.2 Mailbox full"
    send_after(nomic)
    sink.refusals.clear()
    send_after(nomic)
    assert recipients(sink) == [BOB]
    send_after(nomic, minutes=1)
    assert recipients(sink) == [BOB, ROB]
    assert "All is well" in nomic.cli("status")


def test_a_letter_that_is_deferred_for_days_is_left_to_the_minister(nomic, sink):
    sink.refusals[ROB] = "452 4.2.2 Mailbox full"
    for _ in range(outbox.MOST_ATTEMPTS - 1):
        send_after(nomic, hours=1)
    assert f"to {ROB} is queued" in nomic.cli("status")
    send_after(nomic, hours=1)
    assert f"to {ROB} is failed" in nomic.cli("status")


def test_a_rejected_letter_is_shown_and_can_be_sent_again(nomic, sink):
    sink.refusals[ROB] = "550 5.1.1 No such user"
    send_after(nomic)
    assert "refused the letter to rob@example.org (550 5.1.1)" in nomic.cli("status")
    sink.refusals.clear()
    nomic.cli("mail retry")
    assert recipients(sink) == [BOB, ROB]


def test_the_daemon_outlasts_a_server_that_is_not_taking_mail(nomic, sink):
    sink.refusals[ROB] = "421 Try later"
    with serving(nomic):
        eventually(lambda: "is not taking mail now" in nomic.cli("status"))
        sink.refusals.clear()
        eventually(lambda: "All is well" in nomic.cli("status") and len(sink.letters) == 2)
    assert recipients(sink) == [ROB, BOB]
