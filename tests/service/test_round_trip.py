"""Whether letters arrive: bounces, replies, the list's copies, and `dealer check --send`."""

import re
from datetime import timedelta

import pytest

from dealer.ledger import outbox
from dealer.ledger.schema import Letter
from dealer.mail.parsing.message import read
from dealer.service import sending
from tests.support.daemons import hand_over, serving
from tests.support.imap_server import imap_server
from tests.support.samples import DEALER, FORUM, LIST_ID, free_port, multipart, part

REPLACED = "<AM0PR01MB1234@eurprd01.prod.outlook.test>"


def through_the_list(raw):
    return f"List-Id: <{LIST_ID}>\r\n".encode() + raw.replace(b"Subject: ", b"Subject: [BUS] ", 1)


def through_microsoft(raw):
    moved = f"Message-ID: {REPLACED}\r\nX-Microsoft-Original-Message-ID:".encode()
    return raw.replace(b"Message-ID:", moved, 1)


def with_a_new_id(raw):
    return re.sub(rb"Message-ID: \S+", b"Message-ID: <new@lists.game.test>", raw, count=1)


def without_our_mark(raw):
    return re.sub(rb"X-Dealer-Loop: .*\n", b"", raw)


def posted(nomic, sink, hours_ago=2):
    """Sends a report, backdated, and returns its number and its bytes."""
    sending.send_all(nomic.store)
    with nomic.store.ledger.writing() as session:
        for earlier in outbox.posts_not_back(session, FORUM, nomic.clock()):
            earlier.status = "dismissed"
    nomic.cli("report --send")
    letter = nomic.letters().to("forum")[-1]
    with nomic.store.ledger.writing() as session:
        session.get_one(Letter, letter.id).sent_at -= timedelta(hours=hours_ago)
    return f"L{letter.id}", sink.raws[-1]


def test_a_post_that_does_not_come_back_is_named_until_it_is_dismissed(make_nomic, sink):
    nomic = make_nomic(smtp=sink.settings)
    posted(nomic, sink, hours_ago=0)
    assert "All is well" in nomic.cli("status")
    nomic.grant("Rob", "Red AS")
    number, _ = posted(nomic, sink)
    assert re.search(f"Letter {number}, .* has not come back from the list", nomic.cli("status"))
    nomic.cli(f"mail dismiss {number}")
    assert "All is well" in nomic.cli("status")


@pytest.mark.parametrize(
    "changes",
    [
        (),
        (through_microsoft,),
        (with_a_new_id,),
        (without_our_mark,),
        (with_a_new_id, without_our_mark),
    ],
)
def test_the_lists_copy_is_recognised_and_never_answered(make_nomic, sink, changes):
    nomic = make_nomic(smtp=sink.settings)
    _, raw = posted(nomic, sink)
    assert b"Auto-Submitted" not in raw
    for change in changes:
        raw = change(raw)
    assert not nomic.deliver(through_the_list(raw))
    assert "All is well" in nomic.cli("status")


def test_gmail_is_not_expected_to_show_a_post_until_it_has_shown_one(make_nomic, sink):
    nomic = make_nomic(smtp=sink.settings, game={"name": "B Nomic", "address": "orc@gmail.com"})
    _, raw = posted(nomic, sink)
    assert "All is well" in nomic.cli("status")
    nomic.deliver(through_the_list(with_a_new_id(raw)))
    nomic.grant("Rob", "Red AS")
    posted(nomic, sink)
    assert "has not come back" in nomic.cli("status")


def test_a_reply_is_matched_although_the_provider_replaced_the_message_id(make_nomic, sink):
    nomic = make_nomic(smtp=sink.settings)
    [letter] = nomic.write("Rob", "hand")
    sending.send_all(nomic.store)
    arrived = sink.letters[-1]
    assert arrived["Reply-To"] == DEALER
    references = f"{arrived['References']} {REPLACED}"
    reply = read(
        nomic.message("Rob", "yes", In_Reply_To=REPLACED, References=references), nomic.config
    )
    with nomic.store.ledger.read_only() as session:
        assert [each.id for each in outbox.replied_to(session, reply.references)] == [letter.id]


def test_a_bounce_is_matched_although_the_provider_replaced_the_message_id(make_nomic, sink):
    nomic = make_nomic(smtp=sink.settings)
    [letter] = nomic.write("Rob", "hand")
    sending.send_all(nomic.store)
    report = multipart(
        "report; report-type=delivery-status",
        part("message/delivery-status", "Action: failed\nStatus: 5.1.10"),
        part("message/rfc822", through_microsoft(sink.raws[-1]).decode()),
    )
    nomic.write("postmaster", report.pop("body"), **report)
    assert f"L{letter.id} to rob@example.org is bounced" in nomic.cli("status")


@pytest.fixture
def mailbox():
    with imap_server() as server:
        yield server


def test_a_test_letter_is_followed_into_the_mailbox_and_is_not_answered(make_nomic, sink, mailbox):
    nomic = make_nomic(smtp=sink.settings, imap=mailbox.settings)
    assert "has not come back in 0 seconds" in nomic.cli("check --send --wait 0", status=1)
    sink.pass_on = mailbox.deliver
    assert f"a test letter to {DEALER} was sent, and came back" in nomic.cli("check --send")
    sink.pass_on = lambda raw: mailbox.deliver(through_the_list(raw))
    assert f"a test letter to {FORUM} was sent, and came back" in nomic.cli("check --post")
    sink.pass_on = lambda raw: None
    nomic.cli("serve --once")
    assert not nomic.letters()


def test_a_test_letter_in_the_spam_folder_is_a_failure(make_nomic, sink, mailbox):
    nomic = make_nomic(smtp=sink.settings, imap=mailbox.settings)
    with mailbox.client() as client:
        client.create_folder("Spam")
    sink.pass_on = lambda raw: mailbox.deliver(raw, folder="Spam")
    assert "went to the spam folder 'Spam'" in nomic.cli("check --send", status=1)


def test_a_test_letter_reaches_the_listener_with_or_without_the_daemon(make_nomic, sink):
    nomic = make_nomic(smtp=sink.settings, listen={"port": free_port()})
    sending.send_all(nomic.store)
    sink.pass_on = lambda raw: hand_over(nomic, raw)
    assert "came back" in nomic.cli("check --send")
    with serving(nomic):
        assert "came back" in nomic.cli("check --send")


def test_a_test_letter_needs_a_server(nomic):
    assert "there is no [smtp]" in nomic.cli("check --send", status=1)
