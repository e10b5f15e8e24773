"""Taking mail by SMTP and LMTP."""

import logging
import smtplib
from contextlib import contextmanager

import pytest

from dealer.mail.parsing import limits
from dealer.mail.parsing.message import read
from dealer.mail.transport.listener import listening
from rules.errors import Refusal
from tests.support.samples import ALICE, CONFIG, DEALER, FORUM, configured, free_port, mail


@contextmanager
def connected(protocol="smtp", accept=None):
    taken, port = [], free_port()
    config = configured(listen={"protocol": protocol, "port": port})
    client = smtplib.LMTP if protocol == "lmtp" else smtplib.SMTP
    with (
        listening(config, accept or (lambda *arguments: taken.append(arguments))),
        client("127.0.0.1", port, "client.test", timeout=20) as connection,
    ):
        yield connection, taken


def address_envelope(client):
    client.ehlo()
    client.mail(ALICE)
    client.rcpt(DEALER)


@pytest.mark.parametrize("protocol", ["smtp", "lmtp"])
def test_the_bytes_arrive_as_they_were_sent(protocol):
    sent = [
        mail(),
        mail("x" * 200_000 + ".\n"),
        mail(".\n..\n.hand\nThe end.\n"),
        b".\r\n",
        b"Subject: bare\n\nline feeds \xff\r\n",
    ]
    with connected(protocol) as (client, taken):
        for raw in sent:
            client.sendmail(ALICE, [DEALER.upper()], raw)
    assert taken == [(raw, True) for raw in sent]


def test_a_dot_after_a_bare_line_feed_smuggles_no_second_message():
    data = b"one\n.\r\nMAIL FROM:<bob@example.org>\r\n"
    with connected() as (client, taken):
        address_envelope(client)
        client.docmd("DATA")
        client.send(data + b".\r\n")
        assert client.getreply()[0] == 250
    assert taken == [(data, True)]


def test_an_empty_sender_shows_as_automatic():
    with connected() as (client, taken):
        client.sendmail("", [DEALER], mail())
    assert read(taken[0][0], CONFIG).kind == "automatic"


def test_other_recipients_are_refused():
    with connected() as (client, taken), pytest.raises(smtplib.SMTPRecipientsRefused):
        client.sendmail(ALICE, ["bob@game.test", FORUM], mail())
    assert taken == []


def test_a_failed_commit_asks_for_a_retry_and_leaks_nothing(caplog):
    def fail(raw, via_our_server):
        raise RuntimeError(raw)

    caplog.set_level(logging.DEBUG)
    with connected(accept=fail) as (client, _), pytest.raises(smtplib.SMTPDataError) as refusal:
        client.sendmail(ALICE, [DEALER], mail("reveal Red AS\n"))
    assert refusal.value.smtp_code == 451
    assert "Red AS" not in str(refusal.value) + caplog.text


def test_lmtp_answers_for_each_recipient():
    with connected("lmtp") as (client, taken):
        client.sendmail(ALICE, [DEALER, DEALER], mail())
        assert client.getreply()[0] == 250
    assert len(taken) == 1


def test_an_oversized_message_is_refused_and_the_next_is_taken(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1000)
    with connected() as (client, taken):
        address_envelope(client)
        assert client.data(mail("A line.\n" * 500))[0] == 552
        client.sendmail(ALICE, [DEALER], mail())
    assert taken == [(mail(), True)]


def test_a_port_in_use_is_refused_until_it_is_free():
    config = configured(listen={"port": free_port()})
    for _ in range(2):
        with listening(config, print), pytest.raises(Refusal, match=r"in use.*listen\.port"):
            listening(config, print).__enter__()


def test_stopping_hangs_up_on_clients():
    config = configured(listen={"port": free_port()})
    with listening(config, print):
        client = smtplib.SMTP("127.0.0.1", config.listen.port, "client.test", timeout=20)
    with pytest.raises(smtplib.SMTPServerDisconnected, match=r"closed(?!: timed out)"):
        client.noop()
