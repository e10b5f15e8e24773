"""The one-time codes that the Dealer mails to players.

One that comes back proves that its sender can read the player's mail.
"""

import re
import secrets
from datetime import datetime, timedelta

from sqlmodel import Session, col, insert, select

from dealer.ledger.database import execute, scalar
from dealer.ledger.schema import Code

CODE_LIFE = timedelta(days=7)

# No 0, 1, I, L or O, which get misread. The leading digit keeps a code from being a word.
_DIGITS = "23456789"
_ALPHABET = _DIGITS + "ABCDEFGHJKMNPQRSTUVWXYZ"
PATTERN = re.compile(rf"\b[{_DIGITS}][{_ALPHABET}]{{9}}\b", re.IGNORECASE | re.ASCII)

_WORDS_PER_QUERY = 500  # SQLite limits the parameters of a statement
_ISSUE = insert(Code)


def new() -> str:
    """A random code, which is not yet good for anything."""
    return secrets.choice(_DIGITS) + "".join(secrets.choice(_ALPHABET) for _ in range(9))


def issue(session: Session, player: int, now: datetime, after_entry: int, **columns: object) -> str:
    """Store a new code for a player, with any other columns of `Code`, and return it."""
    code, expires = new(), now + CODE_LIFE
    known = {"code": code, "player": player, "expires": expires, "after_entry": after_entry}
    execute(session, _ISSUE, **known, **columns)
    return code


def is_live(code: Code, now: datetime) -> bool:
    """Whether a code can still be used."""
    return not code.used and not code.void and now < code.expires


def found_in(session: Session, text: str) -> list[Code]:
    """The codes that a text bears, live or not, in the order written."""
    words = list(dict.fromkeys(word.upper() for word in PATTERN.findall(text)))
    rows: dict[str, Code] = {}
    for start in range(0, len(words), _WORDS_PER_QUERY):
        query = select(Code).where(col(Code.code).in_(words[start : start + _WORDS_PER_QUERY]))
        rows |= {row.code: row for row in session.exec(query)}
    return [rows[word] for word in words if word in rows]


def unused_code_for(session: Session, mail: int) -> Code | None:
    """The code that was sent about a message, unless it has been used."""
    code = scalar(session, "SELECT code FROM code WHERE mail = ? AND NOT used", mail)
    return session.get_one(Code, code) if code else None


def void_all(session: Session, why: str, player: int | None = None) -> None:
    """Void every unused code, or only those of one player."""
    query = select(Code).where(col(Code.used).is_(False), col(Code.void).is_(None))
    for code in session.exec(query.where(Code.player == player) if player else query):
        code.void = why
