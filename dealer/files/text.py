"""Reading the files that people type and save, in whatever encoding their editor chose."""

import re
import tomllib
from codecs import BOM_UTF8
from json import detect_encoding
from pathlib import Path
from typing import Any

from rules.errors import Refusal

_STRING_OR_SPACE = re.compile(
    r"""("{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*)|\xa0""",
    re.DOTALL,
)


def read_bytes(path: Path) -> bytes:
    """The file's bytes. Refuses, with the cause, if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, encoding: str | None = None) -> tuple[str, bool]:
    """The text, with plain line ends, and whether it had to be read as Windows-1252.

    That is so if it is not in the encoding given or, with none, in any form of Unicode.
    """
    try:
        text, is_legacy = data.decode(encoding or detect_encoding(data)), False
    except (UnicodeError, LookupError):
        text, is_legacy = data.removeprefix(BOM_UTF8).decode("windows-1252", "replace"), True
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), is_legacy


def read_text(path: Path) -> str:
    """The file's text. It may be in UTF-8, in Windows-1252, or begin with a byte-order mark."""
    return decode(read_bytes(path))[0]


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Parse TOML, taking a no-break space between its words for a space, as web pages write it."""
    try:
        return tomllib.loads(_STRING_OR_SPACE.sub(lambda found: found[1] or " ", text))
    except tomllib.TOMLDecodeError as error:
        if re.search("^```", text, re.MULTILINE):
            raise Refusal(
                f"{path} has the ``` lines of a Markdown page in it. Delete them."
            ) from error
        hint = ' Use straight quotes: ".' if set(text) & set("“”‘’") else ""
        raise Refusal(f"{path} is not valid TOML: {error}.{hint}") from error
