"""Mailman 3 on loopback, with only the runners that posts and commands need."""

import configparser
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.servers.processes import Missing, open_folder, run, running
from tests.support.samples import free_port

DOMAIN = "lists.game.test"
PROGRAMS = Path(__file__).parents[2] / ".venv-mailman" / "bin"

_NEEDED = ("command", "in", "out", "pipeline", "virgin")
_UNNEEDED = ("archive", "bounces", "digest", "nntp", "rest", "retry", "task")


class Mailman(NamedTuple):
    port: int
    process: subprocess.Popen


def require():
    if not (PROGRAMS / "master").exists():
        raise Missing("Mailman 3 is not installed. Run .ci/install-servers as root.")


@contextmanager
def serving(lists, relay_port):
    """`lists` gives each list's DMARC action and members. Mail comes in by LMTP."""
    require()
    port = free_port()
    with open_folder() as folder:
        path = folder / "mailman.cfg"
        _write_config(path, port, relay_port)
        wanted = json.dumps({"domain": DOMAIN, "lists": lists})
        run(PROGRAMS / "python", "-I", Path(__file__).with_name("make_lists.py"), path, wanted)
        with running([PROGRAMS / "master", "-C", path], folder / "output.log", port) as process:
            yield Mailman(port, process)


def _write_config(path, port, relay_port):
    config = configparser.ConfigParser(interpolation=None)
    config["mailman"] = {"site_owner": "owner@example.org", "layout": "temporary"}
    config["paths.temporary"] = {"var_dir": path.with_name("var")}
    config["mta"] = {
        "incoming": "mailman.mta.null.NullMTA",
        "lmtp_host": "127.0.0.1",
        "lmtp_port": port,
        "smtp_host": "127.0.0.1",
        "smtp_port": relay_port,
    }
    # By default it downloads the list of public suffixes.
    config["dmarc"] = {"org_domain_data_url": path.with_name("no-suffixes").as_uri()}
    # By default each runner looks at its queue only once a second.
    config.read_dict({f"runner.{name}": {"sleep_time": "0.02s"} for name in _NEEDED})
    config.read_dict({f"runner.{name}": {"start": "no"} for name in _UNNEEDED})
    with path.open("w") as file:
        config.write(file)
