"""Running a server in a process group of its own, so that none of it outlives its user."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.daemons import eventually, listens

PATIENCE_SECONDS = 60


class Missing(Exception):
    """A server cannot run on this machine. The text says what to do about it."""


def program(name, *folders):
    places = [*map(str, folders), os.environ.get("PATH", ""), "/usr/sbin"]
    if not (found := shutil.which(name, path=os.pathsep.join(places))):
        raise Missing(f"{name} is not installed. Run .ci/install-servers as root.")
    return found


@contextmanager
def open_folder():
    """Servers drop to other users, who must reach it, and the path of a socket must be short."""
    with tempfile.TemporaryDirectory(prefix="dealer-", dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def awaited(check):
    """As `eventually`, but it looks less often, since looking takes time from the servers."""
    return eventually(lambda: check() or time.sleep(0.08), PATIENCE_SECONDS)


def run(*command):
    done = subprocess.run(
        command, input="", capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def running(command, log, *ports):
    """Yields the process once it listens on all the ports."""
    with log.open("a") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )

    def ready():
        assert process.poll() is None, log.read_text()
        return all(map(listens, ports))

    try:
        eventually(ready, PATIENCE_SECONDS)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(2)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
