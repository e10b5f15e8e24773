"""Turns a letter into bytes, marked so that the Dealer knows its own and robots do not answer."""

import binascii
import secrets
from collections.abc import Sequence
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, quote
from hashlib import sha256

from dealer.config import Config
from dealer.mail.parsing.charsets import tidy
from dealer.mail.parsing.headers import LOOP_HEADER, domain, message_ids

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
    name = _one_line(f"{config.game.name} Dealer")
    phrase = f'"{quote(name)}"' if _is_plain(name) else _encoded(name)
    fields = {
        "From": f"{phrase} <{config.game.address}>",
        "To": _one_line(recipient),
        "Reply-To": "" if is_post else config.game.address,  # Gmail may rewrite From.
        "Subject": _unstructured(subject),
        "Date": format_datetime(date),
        "Message-ID": _one_line(message_id),
        "In-Reply-To": "".join(thread[-1:]),
        "References": "\n ".join(cited),
        "Auto-Submitted": "" if is_post else automatic,  # Sympa drops a post that has it.
        "X-Auto-Response-Suppress": "All",
        LOOP_HEADER: config.game.address,
        "MIME-Version": "1.0",
    }
    head = "".join(f"{field}: {value}\n" for field, value in fields.items() if value)
    body = _part("plain", text) if html is None else _alternatives(text, html, message_id)
    return (head + body).replace("\n", "\r\n").encode()


def _alternatives(text: str, html: str, message_id: str) -> str:
    """A multipart body with the same letter as text and as HTML."""
    # The Message-ID is random, so no text can hold this; and a letter sent twice is the same.
    boundary = f"=_{sha256(message_id.encode()).hexdigest()[:24]}"
    return (
        f'Content-Type: multipart/alternative;\n boundary="{boundary}"\n\n'
        f"--{boundary}\n{_part('plain', text)}\n"
        f"--{boundary}\n{_part('html', html)}\n"
        f"--{boundary}--\n"
    )


def _part(subtype: str, text: str) -> str:
    """A text part with its headers, quoted-printable only if it must be."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    encoding = "7bit"
    if not text.isascii() or "\0" in text or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        encoding = "quoted-printable"
        text = binascii.b2a_qp(text.encode(errors="replace")).decode()
    return (
        f"Content-Type: text/{subtype}; charset=utf-8\n"
        f"Content-Transfer-Encoding: {encoding}\n\n{text}"
    )


def _unstructured(text: str) -> str:
    line = _one_line(text)
    return line if _is_plain(line) else _encoded(line)


def _one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def _is_plain(line: str) -> bool:
    """Whether a line can stand in a header as it is, and be read back the same."""
    return line.isascii() and "=?" not in line and len(line) < _LONGEST_LINE // 3


def _encoded(line: str) -> str:
    return Header(line, "utf-8", header_name="Subject").encode()
