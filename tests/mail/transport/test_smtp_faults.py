"""Whose fault a refusal is, with made-up replies in the manner of Gmail and Microsoft."""

import pytest
from aiosmtpd.smtp import AuthResult

from dealer import providers
from dealer.errors import TryLater
from dealer.mail.transport.smtp_faults import LetterInterrupted, LetterRejected
from dealer.service import sending
from tests.mail.transport.smtp_server import LETTER, serving
from tests.support.nomic import flat
from tests.support.samples import ALICE, DEALER, configured

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.mark.parametrize("step", ["MAIL", "RCPT", "DATA"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("550 5.4.5 Daily user sending limit exceeded", "quota is used up"),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "quota"),
        ("554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", "restricted"),
        ("554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException", "game.address"),
        ("554 5.2.2 mailbox full", "own mailbox is full"),
        ("550 5.2.251 Sender throttled", "own mailbox is full"),
        ("550 5.2.254 Sender throttled", "throttled"),
        ("551 5.7.1 Not authorised to send from this header address", "may not send as"),
        ("550 5.7.0 From address is not one of your addresses", "may not send as"),
        ("550 5.7.30 Basic authentication is not supported", "token_command"),
        ("550 You are over your hourly limit", "quota"),
    ],
)
def test_a_fault_of_the_account_fails_no_letter_and_is_named(step, answer, cause):
    with serving() as (server, sender):
        server.answers[step] = answer
        with pytest.raises(TryLater, match=cause):
            sender.send(ALICE, LETTER)
        sender.send(ALICE, LETTER)
    assert len(server.letters) == 1


@pytest.mark.parametrize(
    ("step", "answer", "failure"),
    [
        ("MAIL", "552 5.3.4 Over the sending size limit", LetterRejected),
        ("RCPT", "552 5.2.2 The recipient is over quota", LetterRejected),
        (
            "DATA",
            "554 5.2.0 STOREDRV.Submission.Exception:InvalidRecipientsException",
            LetterRejected,
        ),
        ("DATA", "421 4.3.0 Closing", LetterInterrupted),
    ],
)
def test_a_fault_of_the_letter_is_not_put_down_to_the_account(step, answer, failure):
    with serving() as (server, sender), pytest.raises(failure):
        server.answers[step] = answer
        sender.send(ALICE, LETTER)


def test_too_many_logins_is_not_called_a_wrong_password():
    def refuse(*_):
        return AuthResult(success=False, handled=False, message="454 4.7.0 Too many login attempts")

    login = {"user": "orc", "password": "secret"}
    with (
        serving(login, authenticator=refuse, auth_require_tls=False) as (_, sender),
        pytest.raises(TryLater, match=r"454 4\.7\.0.*too many tries") as error,
    ):
        sender.check()
    assert "password" not in str(error.value)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ("550 5.7.30 Basic authentication is not supported", "no password will work"),
        ("535 5.7.139 Unsuccessful, basic authentication is disabled", "no password will work"),
        ("535 5.7.139 SmtpClientAuthentication is disabled for the Tenant", "Authenticated SMTP"),
        ("535 5.7.139 Unsuccessful, the user credentials were incorrect", "and the password"),
    ],
)
def test_a_refused_login_gets_the_advice_that_fits(answer, advice):
    def refuse(*_):
        return AuthResult(success=False, handled=False, message=answer)

    login = {"user": "orc", "password": "secret"}
    with (
        serving(login, authenticator=refuse, auth_require_tls=False) as (_, sender),
        pytest.raises(TryLater, match=advice),
    ):
        sender.check()


def test_check_fails_if_our_address_is_refused_at_any_step(make_nomic, sink):
    nomic, refusal = make_nomic(smtp=sink.settings), "551 5.7.1 Not authorised to send from that"
    sink.refusals[DEALER] = "450 4.2.0 Greylisted"
    assert "FAILED" not in nomic.cli("check")
    sink.refusals[DEALER] = refusal
    assert "may not send as game.address" in flat(nomic.cli("check", status=1))
    sink.refusals.clear()
    sink.verdict = lambda raw: refusal
    nomic.write("Rob", "hand")
    with pytest.raises(TryLater):
        sending.send_all(nomic.store)
    assert "may not send as game.address" in flat(nomic.cli("check", status=1))


def test_a_busy_answer_to_the_sender_is_not_called_a_wrong_address():
    with serving() as (server, sender), pytest.raises(TryLater, match="busy") as error:
        server.answers["MAIL"] = "451 4.3.0 Not now"
        sender.check()
    assert "game.address" not in str(error.value)


@pytest.mark.parametrize(
    ("host", "limits", "expected"),
    [
        ("SMTP.gmail.com", {}, 450),
        ("smtp.office365.com", {}, 9000),
        ("smtp-mail.outlook.com", {}, 270),
        ("smtp.notgmail.com", {}, 0),
        ("smtp.gmail.com", {"letters_per_day": 0}, 0),
        ("smtp.example.org", {"letters_per_day": 30}, 30),
    ],
)
def test_the_daily_budget_goes_by_the_provider_unless_it_is_set(host, limits, expected):
    assert providers.letters_per_day(configured(smtp={"host": host}, limits=limits)) == expected
