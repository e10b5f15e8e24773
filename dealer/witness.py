"""Saved letters as witnesses: the seals that they bear, and the cards they say were dealt."""

import re
from collections.abc import Iterator, Sequence
from email import message_from_bytes
from pathlib import Path

from dealer.letters.letter import CLOSING, OPENING
from dealer.mail.files import messages
from dealer.textfile import read_text
from rules.audit import Witness
from rules.errors import Refusal

_SEAL = re.compile(r"\bentry ([0-9]{1,12}), seal ([0-9a-f]{64})\b", re.IGNORECASE)
_DEALT = re.compile(r"You were dealt ([^.]{1,5000})\.")


def witnesses(paths: Sequence[Path]) -> list[Witness]:
    found = []
    for path in paths:
        here = [each for source, text in _texts(path) for each in _letters(source, text)]
        if not here:
            raise Refusal(f'{path} holds no seal. Look for "Entry N, seal" in a report or receipt.')
        found += here
    return found


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    for number, fetched in enumerate(messages(path), 1):
        message = message_from_bytes(fetched.raw)
        if "from" not in message and "content-type" not in message and path.is_file():
            yield str(path), read_text(path)  # It was pasted.
            return
        source = f"{path} (message {number})" if number > 1 else str(path)
        parts = [part for part in message.walk() if part.get_content_maintype() == "text"]
        for part in [part for part in parts if part.get_content_subtype() == "plain"] or parts:
            if isinstance(payload := part.get_payload(decode=True), bytes):
                text = payload.decode(errors="replace")
                html = part.get_content_subtype() == "html"
                yield source, re.sub(r"<[^<>]*>", " ", text) if html else text


def _letters(source: str, text: str) -> Iterator[Witness]:
    unwrapped = " ".join(text.replace(">", " ").split())
    for letter in unwrapped.split(OPENING.partition(",")[0]):
        if seals := [(int(number), bytes.fromhex(seal)) for number, seal in _SEAL.findall(letter)]:
            # Only a whole letter is sure to bear the seal of the deal that it tells of.
            whole, closing, _ = letter.partition(CLOSING)
            deals = _DEALT.findall(whole) if closing else []
            yield Witness(source, seals, frozenset(c for deal in deals for c in deal.split(", ")))
