"""Dovecot on loopback: every address has a mailbox, filled by LMTP and read by IMAP."""

import grp
import os
import pwd
from contextlib import contextmanager
from email import message_from_bytes, policy
from typing import NamedTuple

from imapclient import IMAPClient

from tests.servers.processes import PATIENCE_SECONDS, open_folder, program, running
from tests.support.samples import free_port

PASSWORD = "ace-of-spades"

_CONFIG = """\
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
hostname = mailboxes.test
protocols = imap lmtp
listen = 127.0.0.1
ssl = no
default_login_user = {login}
default_internal_user = {internal.pw_name}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/homes/%u allow_all_users=yes
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {ports.imap_port}
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    port = {ports.lmtp_port}
  }}
}}
"""


class Dovecot(NamedTuple):
    imap_port: int
    lmtp_port: int

    def account(self, address):
        """The Dealer's [imap] section for this mailbox."""
        where = {"host": "127.0.0.1", "port": self.imap_port, "security": "none"}
        return where | {"user": address, "password": PASSWORD}


class Mailbox:
    """Shows the mail that has come since it was opened."""

    def __init__(self, dovecot, address):
        self._client = IMAPClient(
            "127.0.0.1", dovecot.imap_port, ssl=False, timeout=PATIENCE_SECONDS
        )
        self._client.login(address, PASSWORD)
        self._client.select_folder("INBOX", readonly=True)
        self._seen, self._messages = set(self._client.search()), []

    def messages(self):
        self._client.noop()  # Dovecot's search does not look for new mail.
        for uid in sorted(set(self._client.search()) - self._seen):
            raw = self._client.fetch(uid, "BODY.PEEK[]")[uid][b"BODY[]"]
            self._messages.append(message_from_bytes(raw, policy=policy.default))
            self._seen.add(uid)
        return self._messages

    def close(self):
        self._client.shutdown()


@contextmanager
def serving():
    dovecot, ports = program("dovecot"), Dovecot(free_port(), free_port())
    # Dovecot will not do its work as root.
    names = ("dovenull", "dovecot", "nobody")
    login, internal, owner = (
        pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam(name) for name in names
    )
    with open_folder() as folder:
        (folder / "homes").mkdir()
        os.chown(folder / "homes", owner.pw_uid, owner.pw_gid)
        path = folder / "dovecot.conf"
        path.write_text(
            _CONFIG.format(
                folder=folder,
                ports=ports,
                password=PASSWORD,
                login=login.pw_name,
                internal=internal,
                group=grp.getgrgid(internal.pw_gid).gr_name,
                owner=owner,
            )
        )
        with running([dovecot, "-F", "-c", path], folder / "output.log", *ports):
            yield ports
