"""The manual's cron line and systemd unit, run as printed, with a password that a shell mangles."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.daemons import eventually
from tests.support.imap_server import imap_server
from tests.support.nomic import Nomic

ROOT = Path(__file__).parents[2]
PASSWORD = "abcd efgh $ijk l'mn #op"


def recipe(language, word):
    page = (ROOT / "docs/minister.md").read_text()
    blocks = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return next(block for block in blocks if word in block)


@pytest.fixture
def home(tmp_path):
    """A home as the manual describes it, with a game whose mailbox holds one `hand`."""
    program = tmp_path / ".local/bin/dealer"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nPYTHONPATH="{ROOT}" exec "{sys.executable}" -m dealer "$@"\n')
    program.chmod(0o755)
    with imap_server(PASSWORD) as server:
        login = tomllib.loads(recipe("toml", "password_command"))
        imap = {key: value for key, value in server.settings.items() if key != "password"}
        nomic = Nomic(tmp_path / "game", imap=imap | login)
        (nomic.folder / "password").write_text(f"{PASSWORD}\n")
        server.deliver(nomic.message("Rob", "hand"))
        nomic.store.ledger.close()
        yield tmp_path


def bare_environment(home):
    return {"HOME": str(home), "PATH": os.defpath}


def has_answered(home):
    return any(b"and hold" in file.read_bytes() for file in home.glob("game/sent/new/*"))


def test_the_cron_line_answers_mail(home):
    *_, line = recipe("crontab", "serve").split(maxsplit=5)
    assert "%" not in line  # Cron takes it for a line end.
    subprocess.run(["/bin/sh", "-c", line], cwd=home, env=bare_environment(home), check=True)
    assert has_answered(home)


def test_the_systemd_unit_waits_for_the_network_and_answers_mail(home):
    file = home / "dealer.service"
    file.write_text(recipe("ini", "[Unit]").replace("/home/dealer", str(home)))
    if shutil.which("systemd-analyze"):
        verdict = subprocess.run(["systemd-analyze", "verify", file], capture_output=True)
        assert b"dealer.service" not in verdict.stderr
    unit = configparser.ConfigParser()
    unit.read(file)
    assert unit["Unit"]["Wants"] == unit["Unit"]["After"] == "network-online.target"
    command, folder = shlex.split(unit["Service"]["ExecStart"]), unit["Service"]["WorkingDirectory"]
    with subprocess.Popen(command, cwd=folder, env=bare_environment(home)) as daemon:
        try:
            eventually(lambda: has_answered(home))
        finally:
            daemon.terminate()
    assert daemon.returncode == 0
