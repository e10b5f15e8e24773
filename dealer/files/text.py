"""Files that people type and save, in whatever encoding their editor chose."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from rules.errors import Refusal


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        text = data.decode(_encoding(data))
    except UnicodeError as error:
        raise Refusal(f"Cannot tell how {path} is encoded. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\xa0", " "))  # as pasted from a web page
    except tomllib.TOMLDecodeError as error:
        hint = ' Use straight quotes: ".' if set(text) & set("“”‘’") else ""
        raise Refusal(f"{path} is not valid TOML: {error}.{hint}") from error


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-le" if data[0] else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"
