"""Postfix on loopback. It has no SMTP client and asks no DNS, so no mail can leave."""

import os
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.servers.processes import Missing, open_folder, program, run, running

_SERVICES = """\
127.0.0.1:{port} inet n - n - - smtpd
postlog unix-dgram n - n - 1 postlogd
cleanup unix n - n - 0 cleanup
qmgr    unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
lmtp    unix - - n - - lmtp
error   unix - - n - - error
retry   unix - - n - - error
bounce  unix - - n - 0 bounce
defer   unix - - n - 0 bounce
trace   unix - - n - 0 bounce
flush   unix n - n - 0 flush
proxymap unix - - n - - proxymap
scache  unix - - n - 1 scache
"""


class Postfix(NamedTuple):
    port: int
    log: Path


def require():
    program("postfix")
    if os.geteuid():
        raise Missing("Only root can start Postfix. Run these tests as root.")


@contextmanager
def serving(port, routes):
    """`routes` gives the LMTP port for each domain or address. All other mail is refused."""
    require()
    with open_folder() as folder:
        etc, log = folder / "etc", folder / "postfix.log"
        for each in (etc, folder / "queue"):
            each.mkdir()
        settings = _settings(folder, log, routes)
        (etc / "main.cf").write_text("".join(f"{key} = {settings[key]}\n" for key in settings))
        (etc / "master.cf").write_text(_SERVICES.format(port=port))
        for file in etc.iterdir():  # Postfix waits for a config that was written just now.
            os.utime(file, (0, 0))
        run(program("postfix"), "-c", etc, "check")  # It lays out the queue.
        daemons = run(program("postconf"), "-c", etc, "-h", "daemon_directory").strip()
        with running([program("master", daemons), "-c", etc, "-d"], folder / "output.log", port):
            yield Postfix(port, log)


def _settings(folder, log, routes):
    transports = ", ".join(f"{key}=lmtp:inet:[127.0.0.1]:{port}" for key, port in routes.items())
    return {
        "compatibility_level": "3.6",
        "queue_directory": folder / "queue",
        "data_directory": folder / "data",
        "maillog_file": log,
        "maillog_file_prefixes": folder,
        "myhostname": "mx.game.test",
        "inet_protocols": "ipv4",
        "inet_interfaces": "127.0.0.1",
        "mynetworks": "127.0.0.1",
        "mydestination": "",
        "alias_maps": "",
        "relay_domains": " ".join({key.rpartition("@")[2] for key in routes}),
        "smtpd_relay_restrictions": "reject_unauth_destination",
        "transport_maps": f"inline:{{ {transports} }}",
        "default_transport": "error:no mail leaves this machine",
        "relay_transport": "$default_transport",
        "smtpd_peername_lookup": "no",
        "smtp_dns_support_level": "disabled",
        "lmtp_dns_support_level": "disabled",
        "in_flow_delay": "0",
    }
