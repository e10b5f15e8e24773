"""Whose fault a refusal is, with made-up replies in the manner of Gmail and Microsoft."""

import pytest
from aiosmtpd.smtp import AuthResult

from dealer.errors import TryLater
from dealer.mail.transport import providers
from dealer.mail.transport.smtp import LetterInterrupted, LetterRejected
from tests.mail.transport.smtp_server import LETTER, serving
from tests.support.samples import ALICE, configured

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
