"""Reading the files that people type and save, in whatever encoding their editor chose."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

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


def read_text(path: Path) -> str:
    """The file's text, with plain line ends. It may be in any form of Unicode, or Windows-1252."""
    data = read_bytes(path)
    text = UnicodeDammit(data, [json.detect_encoding(data), "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Parse TOML, taking a no-break space between its words for a space, as web pages write it."""
    try:
        return tomllib.loads(_STRING_OR_SPACE.sub(lambda found: found[1] or " ", text))
    except tomllib.TOMLDecodeError as error:
        hint = ' Use straight quotes: ".' if set(text) & set("“”‘’") else ""
        raise Refusal(f"{path} is not valid TOML: {error}.{hint}") from error
