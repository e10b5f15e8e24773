"""What a command imports, in a process of its own."""

import subprocess
import sys
from pathlib import Path

ONLY_ON_UNIX = ("fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty")
SLOW = {"aiosmtpd", "bs4", "dkim", "dns", "imapclient", "jinja2", "rich", "smtplib", "wcwidth"}
DISCLOSURE = Path(__file__).parents[1] / "released" / "disclosure-2.json"


def python(script, folder):
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=folder, input="hand\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_player_can_play_watch_and_verify_without_the_modules_that_windows_lacks(tmp_path):
    script = f"""
import sys
sys.modules.update(dict.fromkeys({ONLY_ON_UNIX}))
from dealer.cli import main
for line in (["play"], ["demo", "game"], ["verify", {str(DISCLOSURE)!r}]):
    main(line, standalone_mode=False)
"""
    shown = python(script, tmp_path)
    for words in ("and hold", "Report for nweek 1", "No faults"):
        assert words in shown


def test_status_loads_nothing_that_reads_or_writes_mail(nomic):
    script = """
import sys
from dealer.cli import main
main(["status"], standalone_mode=False)
print(*sys.modules)
"""
    loaded = set(python(script, nomic.folder).split())
    assert "well." in loaded
    assert not loaded & {*SLOW, "dealer.reading", "dealer.games"}
