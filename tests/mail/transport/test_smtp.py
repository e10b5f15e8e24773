"""Sending, against a real SMTP server."""

import stat

import pytest
from aiosmtpd.smtp import AuthResult

from dealer.errors import TryLater
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import LetterDeferred, LetterRejected
from tests.mail.transport.smtp_server import LETTER, serving
from tests.support.samples import ALICE, DEALER, configured, free_port

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def authenticate(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password.decode() in ("secret", "sécret"), handled=False)


def requiring_login(tls, **settings):
    usual = {"security": "starttls", "ca_file": tls.ca_file, "user": "orc"}
    return serving(
        usual | settings, tls_context=tls.context, authenticator=authenticate, auth_required=True
    )


def test_letters_share_a_connection_until_it_goes_stale():
    with serving() as (server, sender):
        sender.send(ALICE, LETTER)
        sender.send(ALICE, LETTER)
        first = server.connections[0]
        first.loop.call_soon_threadsafe(first.transport.abort)
        sender.send(ALICE, LETTER)
    assert server.letters == [(DEALER, [ALICE], LETTER)] * 3
    assert [connection is first for connection in server.connections] == [True, True, False]


@pytest.mark.parametrize(
    ("step", "answer", "failure"),
    [
        ("RCPT", "550 5.1.1 No such user", LetterRejected),
        ("RCPT", "452 4.2.2 Full", LetterDeferred),
        ("RCPT", "554 5.7.1 Relay access denied", LetterDeferred),
        ("RCPT", "421 Closing", TryLater),
        ("DATA", "554 5.7.1 Spam: Red AS", LetterRejected),
        ("DATA", "451 Later", LetterDeferred),
        ("MAIL", "553 Not your address", TryLater),
    ],
)
def test_a_refusal_is_blamed_rightly_and_the_next_letter_goes(step, answer, failure):
    with serving() as (server, sender):
        server.answers[step] = answer
        with pytest.raises(failure, match=answer[:3]) as error:
            sender.send(ALICE, LETTER)
        sender.send(ALICE, LETTER)
    assert server.letters == [(DEALER, [ALICE], LETTER)]
    assert "Red AS" not in str(error.value)


@pytest.mark.parametrize(
    "credential",
    [
        {"password": "secret"},
        {"password": "sécret"},
        {"password_env": "DEALER_TEST_PASSWORD"},
        {"password_command": "echo secret; echo notes"},
        {"token_command": "echo t0ken"},
    ],
)
def test_each_kind_of_login(tls, monkeypatch, credential):
    monkeypatch.setenv("DEALER_TEST_PASSWORD", "secret")
    with requiring_login(tls, **credential) as (server, sender):
        sender.check()
        assert server.letters == []
        sender.send(ALICE, LETTER)
    assert len(server.letters) == 1


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"password": "hunter2"}, "refused the login"),
        ({"token_command": "echo hunter2"}, "token_command"),
        ({"password_command": "true"}, "printed nothing"),
        ({"password": "secret", "ca_file": None}, "not trusted"),
        ({"password": "secret", "ca_file": "missing.pem"}, "ca_file"),
        ({"password": "secret", "security": "tls"}, "smtp.security"),
        ({"user": None}, "smtp.user"),
    ],
)
def test_a_wrong_setting_keeps_the_letter_and_names_the_fix(tls, settings, advice):
    with (
        requiring_login(tls, **settings) as (_, sender),
        pytest.raises(TryLater, match=advice) as error,
    ):
        sender.send(ALICE, LETTER)
    assert "hunter2" not in str(error.value)


def test_a_token_too_long_for_a_command_follows_the_servers_challenge(tls):
    with requiring_login(tls, token_command=f"echo {'t0ken' * 120}") as (server, sender):
        sender.send(ALICE, LETTER)
    assert len(server.letters) == 1


def test_tls_from_the_start(tls):
    settings = {"security": "tls", "ca_file": tls.ca_file}
    with serving(settings, ssl_context=tls.context) as (server, sender):
        sender.send(ALICE, LETTER)
    assert len(server.letters) == 1


def test_starttls_never_falls_back_to_plain_text():
    with (
        serving({"security": "starttls"}) as (_, sender),
        pytest.raises(TryLater, match="STARTTLS"),
    ):
        sender.send(ALICE, LETTER)


def test_a_server_that_is_down_means_try_later():
    with pytest.raises(TryLater, match="Connection refused"):
        Sender(configured(smtp={"host": "127.0.0.1", "port": free_port()})).check()


def test_without_a_server_letters_go_to_a_private_maildir(tmp_path):
    Sender(configured(game={"maildir": tmp_path / "sent"})).send(ALICE, LETTER)
    (file,) = (tmp_path / "sent" / "new").iterdir()
    assert file.read_bytes() == LETTER.replace(b"\r\n", b"\n")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "sent").stat().st_mode) == 0o700


def test_a_maildir_that_cannot_be_made_means_try_later(tmp_path):
    (tmp_path / "sent").touch()
    with pytest.raises(TryLater, match=r"game\.maildir"):
        Sender(configured(game={"maildir": tmp_path / "sent"})).check()
