"""A read-only connection to an IMAP server, whose failures are raised as TryLater or Refusal."""

import imaplib
import re
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, ProtocolError

from dealer.config import Imap
from dealer.errors import TryLater
from dealer.mail.transport import account
from dealer.mail.transport.fetched import Place, without_bom
from rules.errors import Refusal

WHOLE = ["BODY.PEEK[]"]

_TIMEOUT = SocketTimeout(connect=10, read=60)
_IDLE_SECONDS = 10  # mail that lands just before IDLE wakes nobody
_IDLE_REPLY_SECONDS = 10
_POLL_INSTEAD_SECONDS = 3600  # after IDLE has gone unanswered
_IDLE_CHECK_SECONDS = 0.25
_FETCH_TRIES = 3
_SPAM_NAME = re.compile(r"(?:.*[./])?(?:spam|junk(?: e-?mail| mail)?|bulk(?: mail)?)", re.I)
_FAILURES = (OSError, IMAPClientError)

# Faults of the account or the connection, which no one message can cause.
# The codes are RFC 5530's, and the words Gmail's and Microsoft's.
_GENERAL = {
    r"\[OVERQUOTA\]|bandwidth": "the account is over its quota",
    r"\[(?:LIMIT|THROTTLED)\]|throttled|too many": "the account is throttled, after too much use",
    r"\[INUSE\]": "another program has locked the mailbox",
    r"authenticated but not connected": (
        "it took the login, but could not open the mailbox. If this lasts, check imap.user, "
        "and that IMAP is turned on for it"
    ),
}
_BUSY = re.compile(r"\[SERVERBUG\]|unavailable|temporar|try again|system error", re.IGNORECASE)

# Or it cannot read the result of a search that finds over about 160,000 messages.
imaplib._MAXLINE = 100_000_000  # type: ignore[attr-defined]


class Reply(NamedTuple):
    """Some or all of a message, with its arrival and its size if those were asked for."""

    raw: bytes
    arrived: datetime
    size: int


class Gone(Refusal):
    """Another program has deleted or moved a message."""


@contextmanager
def _parsing() -> Iterator[None]:
    """Raise as ProtocolError whatever the libraries raise for a reply that they did not expect."""
    try:
        yield
    except (*_FAILURES, Refusal, TryLater):
        raise
    except Exception as error:
        raise ProtocolError from error


class ImapSession:
    """Logs in, opens folders, searches and fetches. It changes nothing in the mailbox."""

    def __init__(self, settings: Imap) -> None:
        self._settings = settings
        self._client: Any = None
        self._selected = ("", 0)
        self._count = 0  # of the open folder's messages
        self._poll_until = 0.0
        self.warning = ""  # of the folders that `folders` did not find
        self.others: Sequence[Place] = ()  # messages by which to tell if the server is at fault

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Log in for the length of a `with` block."""
        try:
            self._connect()
            yield
            with suppress(*_FAILURES):
                self._client.logout()
        except _FAILURES as error:
            raise _in_our_words(self._settings, error) from None
        finally:
            self._hang_up()

    @_parsing()
    def select(self, folder: str) -> tuple[int, int]:
        """Open a folder afresh. Returns its UIDVALIDITY and the highest UID it has given out."""
        with _refusing(lambda _: f"Cannot open the folder {folder!r}. Check imap.folders."):
            status = self._client.select_folder(folder, readonly=True)
        self._selected = (folder, status[b"UIDVALIDITY"])
        self._count = status.get(b"EXISTS", 0)
        return status[b"UIDVALIDITY"], status.get(b"UIDNEXT", 1) - 1

    def resume(self, folder: str, validity: int) -> None:
        """Return to a folder whose UIDs are already known. Raises TryLater if they have changed."""
        if self._selected != (folder, validity) and self.select(folder)[0] != validity:
            raise TryLater(f"The folder {folder!r} was renumbered while it was being read.")

    def folders(self) -> list[str]:
        """Those of `imap.folders` that exist. Any name for spam stands for the server's own."""
        found, missing = [], []
        for name in self._settings.folders:
            if name == "INBOX" or self._exists(name):
                found.append(name)
            elif _SPAM_NAME.fullmatch(name) and (spam := self.spam_folders()):
                found += spam
            else:
                missing.append(repr(name))
        absence = f"The mailbox has no folder {' or '.join(missing)}. Check imap.folders."
        if not found:
            raise Refusal(absence)
        self.warning = f"{absence} The others are read." if missing else ""
        return list(dict.fromkeys(found))

    @_parsing()
    def _exists(self, folder: str) -> bool:
        try:
            self.select(folder)
        except Refusal:  # One that is listed is only shut, and may hold a move.
            return any(name == folder for *_, name in self._client.list_folders())
        return True

    @_parsing()
    def spam_folders(self) -> list[str]:
        """The folders that are marked as spam (RFC 6154), or named so."""
        return [
            name
            for flags, _, name in self._client.list_folders()
            if b"\\Noselect" not in flags and (b"\\Junk" in flags or _SPAM_NAME.fullmatch(name))
        ]

    @_parsing()
    def search(self, *criteria: object) -> list[int]:
        """The UIDs of the open folder's messages that match, in order."""
        self._client.noop()  # Dovecot shows new mail only after one
        # imapclient's own search takes only one line of results.
        verdict, lines = self._client._imap.uid("SEARCH", *map(str, criteria))
        if verdict == "OK":
            return sorted({int(uid) for line in lines if line for uid in line.split()})
        self.select(self._selected[0])
        if self._count:  # Some servers refuse any search of an empty folder.
            raise IMAPClientError(lines)
        return []

    def check_still_there(self, place: Place) -> None:
        """Raise Gone if a message is no longer in its place."""
        validity, _ = self.select(place.folder)
        if validity != place.validity or place.uid not in self.search("UID", place.uid):
            raise Gone(f"It is no longer where it was in the folder {place.folder!r}.")

    def search_after(self, uid: int, *criteria: object) -> list[int]:
        """Like `search`, but only above a UID."""
        # "n:*" matches the last message even if that is below n.
        return [each for each in self.search("UID", f"{uid + 1}:*", *criteria) if each > uid]

    def latest(self, most: int, *criteria: object) -> list[int]:
        """Like `search`, but only among the last `most` messages."""
        if not self._count:
            return []
        return self.search(f"{max(1, self._count - most + 1)}:*", *criteria)

    def fetch(self, uids: Sequence[int], items: list[str]) -> dict[int, Reply]:
        """Ask once for these messages. Any or all of them may be missing from the result."""
        try:
            with _parsing():
                answer = self._client.fetch(uids, items)
                replies = {uid: reply for uid in answer if (reply := _reply(answer[uid]))}
        except _FAILURES as error:
            if account.cause_in(str(error), _GENERAL):
                raise
            if _hung_up(error):  # as Dovecot does on a damaged message
                self._reconnect()
            return {}
        # No message is empty, though a server in trouble may say so.
        return {uid: reply for uid, reply in replies.items() if reply.raw or items != WHOLE}

    def fetch_with_retries(self, place: Place, items: list[str]) -> Reply | None:
        """Fetch one message, or return None if it keeps failing while one of `others` succeeds.

        If the others fail too, the server is at fault and not the message, so it raises TryLater.
        It raises Gone if the message has been deleted.
        """
        for attempt in range(_FETCH_TRIES):
            if attempt > 0:
                self.check_still_there(place)
                others = [other for other in self.others if other != place][:_FETCH_TRIES]
                if not any(self.fetch_one(other, items) for other in others):
                    raise TryLater(
                        f"{self._settings.host} cannot hand over mail just now. It stopped at "
                        f"message {place.uid} of the folder {place.folder!r}."
                    )
            # After a hang-up, the second try is a new connection's first.
            if reply := self.fetch_one(place, items) or self.fetch_one(place, items):
                return reply
        return None

    def fetch_one(self, place: Place, items: list[str]) -> Reply | None:
        """Ask once for a message in any folder."""
        self.resume(place.folder, place.validity)
        return self.fetch([place.uid], items).get(place.uid)

    def wait(self, stop: threading.Event) -> None:
        """Wait until there may be new mail: by IDLE where that works, or else by the clock."""
        if not self._client.has_capability("IDLE") or time.monotonic() < self._poll_until:
            stop.wait(self._settings.poll_seconds)
            return
        try:
            self._idle(min(self._settings.poll_seconds, _IDLE_SECONDS), stop)
        except TimeoutError:
            # Microsoft's IDLE can be dead for hours while everything else works.
            self._poll_until = time.monotonic() + _POLL_INSTEAD_SECONDS
            self._reconnect()

    @_parsing()
    def _idle(self, seconds: float, stop: threading.Event) -> None:
        self._client.socket().settimeout(_IDLE_REPLY_SECONDS)
        # imapclient's own idle fails if news comes before the server's go-ahead.
        imap = self._client._imap
        self._client._idle_tag = tag = imap._command("IDLE")
        deadline = time.monotonic() + seconds
        while imap._get_response() is not None:
            if imap.tagged_commands[tag]:
                raise TimeoutError("IDLE was refused, which is as bad as no answer.")
            deadline = 0
        while not stop.is_set() and time.monotonic() < deadline:
            began = time.monotonic()
            news = self._client.idle_check(_IDLE_CHECK_SECONDS)
            # After a hang-up it returns nothing, at once, for ever.
            if news or time.monotonic() - began < _IDLE_CHECK_SECONDS / 2:
                break
        self._client.socket().settimeout(_IDLE_REPLY_SECONDS)  # idle_check resets it
        self._client.idle_done()
        self._client.socket().settimeout(_TIMEOUT.read)

    def _reconnect(self) -> None:
        folder, validity = self._selected
        self._hang_up()
        self._connect()
        self.resume(folder, validity)

    @_parsing()
    def _connect(self) -> None:
        settings = self._settings
        secret = account.secret(settings, "imap")
        context = None if settings.security == "none" else account.tls_context(settings, "imap")
        self._client = client = IMAPClient(
            settings.host,
            account.port(settings, "imap"),
            ssl=settings.security == "tls",
            ssl_context=context,
            timeout=_TIMEOUT,
        )
        client.normalise_times = False
        # Or else it makes two more copies of every message, cards and all, for a debug log.
        client._imap.debug = 0
        if settings.security == "starttls":
            with _refusing(lambda _: f"{settings.host} offers no STARTTLS. Check imap.security."):
                client.starttls(context)
        with _refusing(lambda reply: account.bad_login(settings, "imap", reply)):
            if settings.token_command:
                client.oauth2_login(settings.user, secret)
            elif (settings.user + secret).isascii():
                client.login(settings.user, secret)
            else:
                client.plain_login(settings.user, secret)
        if client.has_capability("ID"):  # NetEase opens no folder until it is told.
            client._imap.xatom("ID", '("name" "nomic-dealer")')

    def _hang_up(self) -> None:
        client, self._client, self._selected = self._client, None, ("", 0)
        if client:
            with suppress(*_FAILURES):
                client.shutdown()


def _reply(items: dict[bytes, Any]) -> Reply | None:
    """What was fetched of one message, if that has a BODY[...] item. Servers respell its name."""
    raw = next((value for name, value in items.items() if name.startswith(b"BODY[")), None)
    if raw is None:
        return None
    arrived, size = items.get(b"INTERNALDATE") or datetime.now(UTC), items.get(b"RFC822.SIZE")
    return Reply(without_bom(raw), arrived.astimezone(UTC), size if isinstance(size, int) else 0)


def _in_our_words(settings: Imap, error: Exception) -> TryLater | Refusal:
    """What to raise for a failure, with a text that does not quote the server."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return Refusal(account.unreachable(settings, "imap", error))
    cause = account.cause_in(str(error), _GENERAL)
    if not cause and _hung_up(error):
        return TryLater(account.unreachable(settings, "imap", error))
    if isinstance(error, ProtocolError):
        cause = "it sent a reply that cannot be read"
    cause = cause or "it is busy, or refused a command"
    return TryLater(f"{settings.host} cannot hand over mail just now: {cause}.")


@contextmanager
def _refusing(advice: Callable[[str], str]) -> Iterator[None]:
    """Turn the server's "no" into a Refusal with the advice for it, unless it means "not now"."""
    try:
        yield
    except IMAPClientError as error:
        reply = str(error)
        if _hung_up(error) or account.cause_in(reply, _GENERAL) or _BUSY.search(reply):
            raise
        raise Refusal(advice(reply)) from None


def _hung_up(error: BaseException) -> bool:
    """Whether the connection is lost. imapclient turns a hang-up at login into a LoginError."""
    causes = (error, error.__context__)
    return any(isinstance(cause, OSError | IMAPClientAbortError) for cause in causes)
