"""`dealer init` takes a Minister from nothing to a game that can deal."""

import os
import pty
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dealer import config
from dealer.cli import main
from dealer.cli.setting_up import Interview
from dealer.play.store import GameWriter
from dealer.providers import letters_per_day
from tests.support.daemons import Sink


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DEALER_CONFIG", "DEALER_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def at_a_terminal(*answers):
    ours, theirs = pty.openpty()
    os.write(ours, "".join(f"{answer}\n" for answer in answers).encode())
    command = [sys.executable, "-m", "dealer", "init"]
    done = subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_it_asks_checks_and_appoints_and_then_one_command_deals(here):
    answers = ["B Nomic", "no address", "d@a.test", "list@a.test", "", "y"]
    shown = at_a_terminal(*answers, "Orc", "d@a.test", "Orc", "orc@a.test")
    assert "not a plain" in shown and "drand" not in shown
    assert shown.index("ok      letters go to the Maildir") < shown.index("Orc is the Minister")
    assert "subscribe d@a.test" in shown
    assert config.load(here / "config.toml").forum.list_id == "list.a.test"
    for line in ("player add Rob rob@a.test", "nweek next"):
        assert CliRunner().invoke(main, line.split()).exit_code == 0
    assert any("You were dealt" in letter.read_text() for letter in here.glob("sent/new/*"))
    assert "original rules give a new player nothing" in shown
    assert CliRunner().invoke(main, ["hand", "Rob"]).output.count(" 5 points") == 1


@pytest.mark.parametrize(("option", "cards", "points"), [("", 0, 0), ("--newcomers 3 7", 3, 7)])
def test_an_opening_hand_is_given_only_if_it_is_asked_for(here, option, cards, points):
    made = f"init --name B --address d@a.test --minister Orc orc@a.test {option}"
    for line in (made, "player add Rob rob@a.test"):
        assert CliRunner().invoke(main, line.split()).exit_code == 0
    store = GameWriter(config.load(here / "config.toml"))
    assert (len(store.state().hand(2)), store.state().points[2]) == (cards, points)
    store.ledger.close()


@pytest.mark.parametrize(
    ("address", "user", "smtp", "authserv_id", "budget"),
    [
        ("orc+cards@Gmail.com", "orc@Gmail.com", "smtp.gmail.com", "mx.google.com", 450),
        ("orc@fastmail.com", "orc@fastmail.com", "smtp.fastmail.com", "messagingengine.com", 0),
        ("orc@hotmail.com", "orc@hotmail.com", "smtp-mail.outlook.com", "mx.microsoft.com", 270),
        ("orc@icloud.com", "orc@icloud.com", "smtp.mail.me.com", None, 180),
        (
            "o@b.onmicrosoft.com",
            "o@b.onmicrosoft.com",
            "smtp.office365.com",
            "mx.microsoft.com",
            90,
        ),
    ],
)
def test_it_knows_a_large_provider_by_the_address(here, address, user, smtp, authserv_id, budget):
    made = config.parse(Interview(is_live=False).config_text("B", address, None), here / "c.toml")
    assert (made.imap.user, made.smtp.host, made.auth.authserv_id) == (user, smtp, authserv_id)
    assert letters_per_day(made) == budget
    assert made.smtp.token_command == (
        f"oama access {user}" if "microsoft" in str(authserv_id) else None
    )


def test_a_server_of_ones_own_may_have_any_port_and_security(here):
    with CliRunner().isolation(input="\nimap.a.test\n\nstarttls\n1143\ntls\n\nsecret\n"):
        text = Interview(is_live=True).config_text("B", "dealer@a.test", None)
    made = config.parse(text, here / "c.toml")
    assert (made.imap.port, made.imap.security) == (1143, "starttls")
    assert (made.smtp.host, made.smtp.port, made.smtp.security) == ("smtp.a.test", 465, "tls")


def test_letters_that_were_saved_before_smtp_was_set_are_mailed_once_it_is(here):
    def run(line):
        assert CliRunner().invoke(main, line.split()).exit_code == 0

    run("init --name B --address d@a.test --forum list@a.test --minister Orc orc@a.test")
    run("player add Rob rob@a.test")
    saved = len([*here.glob("sent/new/*")])
    with Sink() as sink, (here / "config.toml").open("a", buffering=1) as file:
        file.write(f'[smtp]\nhost = "127.0.0.1"\nport = {sink.port}\nsecurity = "none"\n')
        run("serve --once")
        run("serve --once")
    assert len(sink.letters) == saved
    assert {each["to"] for each in sink.letters} == {"list@a.test", "orc@a.test", "rob@a.test"}


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away.")
def test_root_makes_no_lock_that_the_games_own_user_cannot_take(here):
    CliRunner().invoke(main, ["init", "--name", "B", "--address", "d@a.test"])
    for lock in here.glob("*-lock"):
        lock.unlink()
    os.chown(here / "ledger.db", 4321, 4321)
    assert CliRunner().invoke(main, ["serve", "--once"]).exit_code == 0
    assert {lock.stat().st_uid for lock in here.glob("*-lock")} == {4321}


def test_a_domain_of_ones_own_may_be_at_a_provider_and_a_typed_password_is_kept(here):
    with CliRunner().isolation(input='\nGmail\nabcd "efgh" ijkl\n'):
        text = Interview(is_live=True).config_text("B", "dealer@example.org", None)
    made = config.parse(text, here / "c.toml")
    assert made.imap.host == "imap.gmail.com"
    assert made.smtp.password.get_secret_value() == 'abcd "efgh" ijkl'


def test_a_failed_check_is_shown_and_its_mending_comes_first(here):
    text = Interview(is_live=False).config_text("B", "dealer@gmail.com", None)
    (here / "config.toml").write_text(re.sub(r"(imap|smtp).gmail.com", "127.0.0.1", text))
    shown = at_a_terminal("", "")
    assert "FAILED" in shown and "DEALER_PASSWORD" in shown
    steps = shown.partition("Next:")[2]
    assert steps.index("edit config.toml") < steps.index("appoint") < steps.index("player add")
