"""Turns a letter into bytes, marked so that the Dealer knows its own and robots do not answer."""

import quopri
import secrets
from collections.abc import Sequence
from datetime import datetime
from email.generator import BytesGenerator
from email.header import Header
from email.message import Message
from email.policy import Compat32
from email.utils import format_datetime, formataddr
from hashlib import sha256
from io import BytesIO

from dealer.address import domain
from dealer.config import Config
from dealer.mail.parsing.charsets import tidy
from dealer.mail.parsing.headers import LOOP_HEADER, message_ids

_LONGEST_LINE = 998  # RFC 5322, 2.1.1


class _AsGiven(Compat32):
    """Writes headers as they are given. Folding each afresh takes most of the time of a letter."""

    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\n".replace("\n", self.linesep).encode()


class _AtOnce(BytesGenerator):
    """Writes a part's text in one piece. Line by line, it takes as long as all the rest."""

    def _write_lines(self, lines: str) -> None:
        self.write(lines.replace("\n", "\r\n"))


_POLICY = _AsGiven(linesep="\r\n")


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
        "To": _one_line(recipient),
        "Reply-To": "" if is_post else config.game.address,  # Gmail may rewrite From.
        "Subject": _header_text(subject),
        "Date": format_datetime(date),
        "Message-ID": _one_line(message_id),
        "In-Reply-To": "".join(thread[-1:]),
        "References": "\n ".join(cited),
        "Auto-Submitted": "" if is_post else automatic,  # Sympa drops a post that has it.
        "X-Auto-Response-Suppress": "All",
        LOOP_HEADER: config.game.address,
        "MIME-Version": "1.0",
    }
    letter = _part("plain", text) if html is None else _alternatives(text, html, message_id)
    for name, value in fields.items():
        if value:
            letter[name] = value
    _AtOnce(written := BytesIO(), mangle_from_=False, policy=_POLICY).flatten(letter)
    return written.getvalue()


def _alternatives(text: str, html: str, message_id: str) -> Message:
    """A multipart body with the same letter as text and as HTML."""
    # The Message-ID is random, so no text can hold this; and a letter sent twice is the same.
    boundary = f"=_{sha256(message_id.encode()).hexdigest()[:24]}"
    both = Message()
    both.add_header("Content-Type", "multipart/alternative", boundary=boundary)
    both.attach(_part("plain", text))
    both.attach(_part("html", html))
    return both


def _part(subtype: str, text: str) -> Message:
    """A text part, quoted-printable only if it must be."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    fits = text.isascii() and "\0" not in text and max(map(len, text.split("\n"))) <= _LONGEST_LINE
    part = Message()
    part["Content-Type"] = f"text/{subtype}; charset=utf-8"
    part["Content-Transfer-Encoding"] = "7bit" if fits else "quoted-printable"
    part.set_payload(text if fits else quopri.encodestring(text.encode(errors="replace")))
    return part


def _header_text(text: str) -> str:
    """Text for a header: as it is if it will be read back the same, and otherwise encoded."""
    line = _one_line(text)
    if line.isascii() and "=?" not in line and len(line) < _LONGEST_LINE // 3:
        return line
    return Header(line, "utf-8", header_name="Subject").encode()


def _one_line(text: str) -> str:
    return " ".join(tidy(text).split())
