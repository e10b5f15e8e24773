"""Turns a letter into bytes, marked so that the Dealer knows its own and robots do not answer."""

import quopri
import secrets
from collections.abc import Sequence
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr
from hashlib import sha256

from dealer.address import domain
from dealer.config import Config
from dealer.mail.parsing.charsets import one_line
from dealer.mail.parsing.headers import LOOP_HEADER, message_ids

_LONGEST_LINE = 998  # RFC 5322, 2.1.1


def new_message_id(config: Config) -> str:
    """A random Message-ID in the game's domain."""
    return f"<{secrets.token_hex(16)}@{domain(config.game.address)}>"


def compose(
    config: Config,
    *,
    recipient: str,
    subject: str,
    text: str,
    html: str | None,
    message_id: str,
    date: datetime,
    references: Sequence[str] = (),
    cites_itself: bool = False,
) -> bytes:
    """A letter as it is sent, in ASCII with CRLF line ends.

    With `cites_itself`, its References end with its own Message-ID. Replies carry References on,
    so they can be matched to it even if the provider replaces the Message-ID, as Microsoft does.
    """
    thread = message_ids(" ".join(references))
    cited = [*thread, *message_ids(message_id)] if cites_itself else thread
    is_post = config.forum is not None and recipient == config.forum.address
    automatic = "auto-replied" if thread else "auto-generated"
    fields = {
        "From": formataddr((_header_text(f"{config.game.name} Dealer"), config.game.address)),
        "To": one_line(recipient),
        "Reply-To": "" if is_post else config.game.address,  # Gmail may rewrite From.
        "Subject": _header_text(subject),
        "Date": format_datetime(date),
        "Message-ID": one_line(message_id),
        "In-Reply-To": "".join(thread[-1:]),
        "References": "\n ".join(cited),
        "Auto-Submitted": "" if is_post else automatic,  # Sympa drops a post that has it.
        "X-Auto-Response-Suppress": "All",
        LOOP_HEADER: config.game.address,
        "MIME-Version": "1.0",
    }
    # The standard library's generator would take most of the time of a letter.
    addressing = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    head, body = _part("plain", text) if html is None else _alternatives(text, html, message_id)
    return f"{head}{addressing}\n{body}".replace("\n", "\r\n").encode()


def _alternatives(text: str, html: str, message_id: str) -> tuple[str, str]:
    """The Content- fields and the body of a multipart, with one letter as text and as HTML."""
    # The Message-ID is random, so no text can hold this; and a letter sent twice is the same.
    boundary = f"=_{sha256(message_id.encode()).hexdigest()[:24]}"
    parts = _part("plain", text), _part("html", html)
    both = "".join(f"--{boundary}\n{head}\n{body}\n" for head, body in parts)
    head = f'Content-Type: multipart/alternative; boundary="{boundary}"\n'
    return head, f"{both}--{boundary}--\n"


def _part(subtype: str, text: str) -> tuple[str, str]:
    """The Content- fields and the body of a text, which is quoted-printable only if it must be."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    fits = text.isascii() and "\0" not in text and max(map(len, text.split("\n"))) <= _LONGEST_LINE
    encoding = "7bit" if fits else "quoted-printable"
    head = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n"
    return head, text if fits else quopri.encodestring(text.encode(errors="replace")).decode()


def _header_text(text: str) -> str:
    """Text for a header: as it is if it will be read back the same, and otherwise encoded."""
    line = one_line(text)
    if line.isascii() and "=?" not in line and len(line) < _LONGEST_LINE // 3:
        return line
    return Header(line, "utf-8", header_name="Subject").encode()
