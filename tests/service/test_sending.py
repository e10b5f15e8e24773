"""What becomes of a letter that the mail server will not take."""

import time
from datetime import timedelta
from threading import Event

import pytest

from dealer.errors import TryLater
from dealer.ledger import outbox
from dealer.mail.transport import smtp
from dealer.service import daemon, receiving, sending, worker
from tests.support.daemons import Sink, eventually, serving

ROB, BOB = "rob@example.org", "bob@example.org"


@pytest.fixture
def nomic(make_nomic, sink):
    """Rob and then Bob have asked for their hands, and the answers have yet to be sent."""
    nomic = make_nomic(smtp=sink.settings)
    sending.send_all(nomic.store)
    sink.letters.clear()
    for name in ("Rob", "Bob"):
        nomic.write(name, "hand")
    return nomic


def send_after(nomic, **duration):
    nomic.ahead += timedelta(**duration)
    sending.send_all(nomic.store)


def is_hand_of(recipient, raw):
    return f"To: {recipient}".encode() in raw and b"Your hand in" in raw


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
    sink.refusals.update(dict.fromkeys((ROB, BOB), "421 Try later"))
    with serving(nomic):
        eventually(lambda: "is not taking mail now" in nomic.cli("status"))
        sink.refusals.clear()
        eventually(lambda: "All is well" in nomic.cli("status") and len(sink.letters) == 2)
    assert recipients(sink) == [ROB, BOB]


@pytest.mark.parametrize("answer", ["421 4.3.0 Closing", "554 5.2.2 Mailbox full"])
def test_a_letter_that_always_breaks_the_connection_is_named_and_blocks_no_other(
    nomic, sink, answer
):
    sink.verdict = lambda raw: is_hand_of(ROB, raw) and answer
    nomic.write("Rob", "help")
    send_after(nomic)
    assert sorted(recipients(sink)) == [BOB, ROB]
    assert f"to {ROB} is queued: Other letters go, but not this one" in nomic.cli("status")
    send_after(nomic, minutes=1)  # It is alone now, and still does not stop the sender.
    sink.verdict = lambda raw: None
    send_after(nomic, hours=1)
    assert len(sink.letters) == 3
    assert "All is well" in nomic.cli("status")


def test_a_letter_that_may_have_gone_is_not_sent_again_at_once(nomic, sink):
    taken = []
    sink.verdict = lambda raw: is_hand_of(ROB, raw) and (taken.append(raw) or Sink.HANG_UP)
    nomic.write("Rob", "help")
    send_after(nomic)
    send_after(nomic)
    assert (len(taken), recipients(sink)) == (1, [BOB, ROB])
    assert "never said if it took it" in nomic.cli("status")
    sink.verdict = lambda raw: None
    send_after(nomic, minutes=1)
    assert "All is well" in nomic.cli("status")


def test_a_server_may_be_slow_to_take_a_letter(nomic, sink, monkeypatch):
    monkeypatch.setattr(smtp, "_TIMEOUT_SECONDS", 0.5)
    sink.verdict = lambda raw: time.sleep(0.7 * is_hand_of(ROB, raw))
    send_after(nomic)
    assert (recipients(sink), "All is well" in nomic.cli("status")) == ([ROB, BOB], True)


def test_a_stop_waits_for_no_slow_server_and_forgets_no_letter_that_went(nomic, sink, monkeypatch):
    monkeypatch.setattr(daemon, "STOP_SECONDS", 0)
    stuck, freed = Event(), Event()
    sink.verdict = lambda raw: is_hand_of(BOB, raw) and (stuck.set() or not freed.wait(20))
    with daemon.Daemon(nomic.store).running():
        assert stuck.wait(20)
    unsent = eventually(lambda: [it for it in nomic.json("mail list")["letters"] if it["error"]])
    freed.set()
    assert [each["to"] for each in unsent] == [BOB]
    assert eventually(lambda: len(nomic.json("mail list")["letters"]) == 1)


def test_a_whole_batch_of_such_letters_does_not_hide_a_good_one(nomic, sink):
    sink.refusals.update(dict.fromkeys((ROB, BOB), "421 Closing"))
    nomic.cli(f"mail dismiss {nomic.json('mail list')['letters'][-1]['number']}")
    for _ in range(sending.BATCH):
        nomic.write("Rob", "hand")
    nomic.write("Carol", "hand")
    with pytest.raises(TryLater, match=f"It stopped at letter L[0-9]+ to {ROB}"):
        send_after(nomic)
    assert recipients(sink) == ["carol@example.org"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("550 5.4.5 Daily user sending limit exceeded", "sending quota is used up"),
        ("554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", "restricted the account"),
        ("421 4.7.0 Try again later", "not taking mail now (421 4.7.0)"),
    ],
)
def test_the_providers_bad_day_costs_no_letter_an_attempt(nomic, sink, answer, cause):
    sink.verdict = lambda raw: answer
    for _ in range(3):
        with pytest.raises(TryLater):
            send_after(nomic)
    assert cause in nomic.cli("status")
    assert cause in nomic.cli("check")
    assert [each["error"] for each in nomic.json("mail list")["letters"]] == ["", ""]
    sink.verdict = lambda raw: None
    send_after(nomic)
    assert recipients(sink) == [ROB, BOB]
    assert "All is well" in nomic.cli("status")


def test_a_spent_quota_is_asked_about_once_for_the_whole_queue(nomic, sink):
    sink.verdict = lambda raw: "550 5.4.5 Daily user sending limit exceeded"
    sink.connections.clear()
    with pytest.raises(TryLater):
        send_after(nomic)
    assert len(sink.connections) == 1


def test_a_waiting_message_can_be_dismissed_and_brought_back(nomic):
    number = receiving.receive(nomic.store, nomic.message("Carol", "hand"), "a test")
    nomic.cli(f"mail dismiss {number}")
    worker.act_on_all(nomic.store)
    assert not nomic.letters()
    nomic.cli(f"mail retry {number}")
    assert "and hold" in nomic.letters().text
