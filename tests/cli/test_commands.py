"""The command line as a Minister meets it: setting up, daily work, and mistakes."""

import json
import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from dealer import config
from dealer.cli import main
from tests.support.daemons import Sink
from tests.support.nomic import flat
from tests.support.samples import free_port

ROOT = Path(__file__).parents[2]


def dealer(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEALER_CONFIG", raising=False)
    return tmp_path


def test_from_nothing_to_a_first_report(here):
    assert "dealer init" in dealer("status", status=1)
    dealer("init", "--name", 'The "B" Nomic', "--address", "dealer@example.org")
    dealer("player", "add", "Orc", "orc@example.org")
    dealer("player", "add", "Rob", "Rob@Example.org", "--points", "4")
    dealer("minister", "appoint", "orc")
    dealer("nweek", "next")
    state = json.loads(dealer("state", "--json"))
    assert (state["nweek"], state["dealer"], state["players"]["Rob"]["points"]) == (2, "Orc", 4)
    assert len(state["players"]["Rob"]["hand"]) == 1
    sent = "".join(path.read_text() for path in here.glob("sent/new/*"))
    assert "Welcome, Rob" in sent
    assert "Report for nweek 1" in sent
    assert {path.stat().st_mode & 0o077 for path in here.glob("ledger.db*")} == {0}
    assert "already" in dealer("init", status=1)


def test_the_demo_leaves_a_game_to_go_on_with(here):
    shown = dealer("demo", "game")
    for scene in ("You were dealt", "completed a Trade", "Refused.", "Rob Revealed", "You drew"):
        assert scene in shown
    assert "Report for nweek 1" in shown
    assert "and hold" in dealer("--config", "game/config.toml", "say", "Rob", "hand")
    assert "holds a game already" in dealer("demo", "game", status=1)


def test_the_example_config_has_every_key_and_is_valid():
    text = (ROOT / "config.example.toml").read_text()
    everything = re.sub(r"(?m)^# (?=\[\w+\]|\w+ = )", "", text)
    sections = re.findall(r"(?ms)^\[(\w+)\](.*?)(?=^\[|\Z)", everything)
    keys = {f"{name}.{key}" for name, body in sections for key in re.findall(r"(?m)^(\w+) =", body)}
    assert keys == set(config.keys())
    assert config.parse(text, ROOT / "config.toml").game.ledger == ROOT / "ledger.db"
    one_credential = re.sub(r"(?m)^(password|password_command|token_command) =.*", "", everything)
    assert config.parse(one_credential, ROOT / "config.toml").schedule


def test_check_reports_every_fault_in_the_config(nomic):
    nomic.config_path.write_text(
        '[game]\nname = "N"\nadress = "a@b"\n[smpt]\n[auth]\ntrust = "forum"'
    )
    faults = nomic.cli("check", status=1)
    for fault in ("Did you mean game.address?", "Did you mean smtp?", "auth.trust: write a list"):
        assert fault in faults


def test_a_missing_ledger_is_not_made_by_accident(nomic):
    nomic.config_path.write_text('[game]\nname = "N"\naddress = "a@b"\nledger = "other.db"')
    assert "`dealer init` begins a new game" in nomic.cli("state", status=1)
    assert not (nomic.folder / "other.db").exists()


def test_no_letter_is_lost_while_the_mail_server_is_down(make_nomic):
    sink = Sink()
    nomic = make_nomic(smtp=sink.settings)
    assert "letters are queued" in nomic.cli("deal Rob")
    assert "FAILED" in nomic.cli("check", status=1)
    nomic.cli("serve --once", status=75)
    assert str(sink.port) in nomic.cli("status")
    with sink:
        nomic.cli("serve --once")
        assert sink.wait_for("rob@example.org", "You were dealt")
    assert "All is well" in nomic.cli("status")


def test_the_nweek_does_not_end_while_the_mailbox_is_out_of_reach(make_nomic):
    imap = {"host": "127.0.0.1", "port": free_port(), "user": "u", "password": "p"}
    nomic = make_nomic(imap=imap)
    nomic.cli("nweek next", status=75)
    assert nomic.state.nweek == 1


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("stauts", 2, "Did you mean status?"),
        ("hand Rbo", 1, "Did you mean Rob?"),
        ("hand", 2, "Name the players"),
        ("grant Rob 'Red 1S' --reason x", 1, "I expected a card"),
        ("grant Rob AS --reason x", 1, "with its Back"),
        ("grant Orc 'Red AS' --reason x", 1, "never holds a card"),
        ("grant Rob 'Red AS' --reason ' '", 1, "A reason must be"),
        ("take Rob 'Red AS' --reason x", 1, "does not hold"),
        ("deal Rob --back Reed", 1, "Did you mean"),
        ("deal Rob --count 0", 2, "--count"),
        ("points Rob --add -11 --reason x", 1, "never goes below zero"),
        ("points Rob --reason x", 2, "one of --add and --set"),
        ("player add rob new@example.org", 1, "already names Rob"),
        ("player add Eve rob@example.org", 1, "Rob's address already"),
        ("player add Eve dealer@game.test", 1, "the game's or the forum's"),
        ("player add Eve 'e@a\nBcc: x@y'", 1, "not a plain"),
        ("player add 'E\x1b[2Jve' eve@example.org", 1, "control or invisible"),
        ("player add '[[Eve]]' eve@example.org", 1, "cannot be a name"),
        ("player remove Orc --yes", 1, "Vacate the office first"),
        ("player remove Rob", 1, "give --yes"),
        ("minister salt abc", 1, "No salt is awaited"),
        ("nweek resume", 1, "running already"),
        ("say Rob 'reveal Red AS'", 1, "You do not hold"),
        ("import nowhere.csv", 1, "nowhere.csv: No such file"),
        ("rules amend nowhere.toml --reason P1", 1, "nowhere.toml: No such file"),
        ("mail dismiss", 2, "Missing argument"),
        ("ingest nowhere.eml", 1, "There is no nowhere.eml"),
        ("mail show 9", 1, "no message or letter"),
    ],
)
def test_a_mistake_gets_a_plain_message_and_changes_nothing(nomic, line, status, words):
    before = nomic.state
    assert words in flat(nomic.cli(line, status=status))
    assert (nomic.state, nomic.letters()) == (before, [])


def test_looking_at_a_hand_mails_nothing_unless_asked(nomic):
    assert "Rob's hand" in nomic.cli("hand Rob") + nomic.cli("say Rob hand")
    assert not nomic.letters()
    nomic.cli("hand --all --send")
    assert len(nomic.letters()) == 4


def test_state_shows_hands_steps_and_every_kind_of_table(nomic):
    nomic.grant("Rob", "Red AS")
    nomic.write("Rob", "trade with Bob: give Red AS for Blue 2C")
    nomic.write("Rob", "attack new with Bob\nattack new with Bob\nattack new with Carol")
    nomic.write("Bob", "attack 1 join\nattack 2 join\nattack 1 resign")
    shown = flat(nomic.cli("state"))
    assert "Rob: 10 points, and Red AS." in shown
    assert "Rob offered Bob Red AS for Blue 2C" in shown
    assert "Table 1 has ended, and Rob won." in shown
    assert re.search(r"Table 2,.* Draw pile: 41. .* [RB]ob's turn, .* has drawn \w+\.", shown)
    assert "Table 3 waits for Carol," in shown


def test_a_name_stays_text_in_letters_tables_and_csv(nomic):
    nomic.cli("player add '<b>[red]' b@example.org")
    nomic.cli("player add =1+1 sum@example.org")
    assert "&lt;b&gt;[red]" in nomic.write("b", "points")[-1].html
    assert "<b>[red]" in nomic.cli("player list")
    nomic.cli(f"handover {nomic.folder}/next --yes")
    assert "\n'=1+1," in (nomic.folder / "next/roster.csv").read_text()


def test_ingest_runs_a_message_once_and_explain_runs_nothing(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    path = nomic.folder / "move.eml"
    path.write_bytes(nomic.message("Rob", "I reveal AS (Red), Blue AS.\n\n> reveal Red 2C"))
    read = nomic.json(f"explain {path}")
    assert (read["kind"], read["author"]) == ("private", "rob@example.org")
    assert read["commands"] == ["reveal Red AS, Blue AS"]
    assert "Command: reveal Red AS" in flat(nomic.cli(f"explain {path}"))
    assert nomic.points("Rob") == 10
    nomic.cli("ingest -", typed=path.read_bytes())
    nomic.cli(f"ingest {path}")
    first, second = nomic.json("mail list --player Rob")["messages"], nomic.json("mail list")
    assert (first[0]["entries"], nomic.points("Rob")) == ("8", 11)
    assert second["messages"][1]["outcome"] == "a copy of message 1"
    assert "You Revealed" in nomic.cli("mail show 1")


def test_a_message_that_is_too_large_is_refused_and_not_kept_whole(nomic):
    nomic.cli("ingest -", typed=nomic.message("Rob", "hand\n" + "x" * 26 * 2**20, Subject="hand"))
    assert "larger than 25 MiB" in nomic.letters().to("Rob").text
    assert len(nomic.cli("mail show 1 --raw")) < 2**20


def every_command(group=main, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (*path, name)
        if isinstance(command := group.get_command(context, name), click.Group):
            yield from every_command(command, (*path, name))


def test_every_help_has_an_example():
    for path in every_command():
        assert re.search(rf"Example.*dealer {' '.join(path)}", dealer(*path, "--help"), re.DOTALL)


def test_the_shell_completes_commands_and_players(nomic):
    def completed(words):
        shell = {"COMP_WORDS": words, "COMP_CWORD": str(len(words.split()) - 1)}
        shell |= {"_DEALER_COMPLETE": "bash_complete", "DEALER_CONFIG": str(nomic.config_path)}
        return CliRunner().invoke(main, env=shell, prog_name="dealer").output

    assert completed("dealer au") == "plain,audit\n"
    assert completed("dealer hand c") == "plain,Carol\n"
    assert "_DEALER_COMPLETE" in dealer("completion", "zsh")


@pytest.mark.parametrize(
    "schedule",
    [
        "every_days = 1e-12\nfirst = 2030-01-07",
        "every_days = nan\nfirst = 2030-01-07",
        "every_days = 7\nfirst = 9999-12-31",
        "every_days = 7\nfirst = 0001-01-01T00:00:00+14:00",
    ],
)
def test_an_absurd_schedule_gets_a_message(nomic, schedule):
    nomic.config_path.write_text(f"{nomic.config_path.read_text()}\n[schedule]\n{schedule}\n")
    assert "needs mending:\n  schedule." in nomic.cli("status", status=1)


@pytest.mark.parametrize("section", ["smtp", "listen"])
@pytest.mark.parametrize("host", ["mail..example.org", "m" * 64])
def test_a_host_that_no_socket_would_take_gets_a_message(nomic, section, host):
    nomic.config_path.write_text(f'{nomic.config_path.read_text()}\n[{section}]\nhost = "{host}"\n')
    assert f"{section}.host: write a host's name" in nomic.cli("status", status=1)


def test_a_preview_of_the_report_needs_no_write_lock(nomic):
    with nomic.store.ledger.writing():
        assert "Back in May" in nomic.cli("report --note 'Back in May'")
