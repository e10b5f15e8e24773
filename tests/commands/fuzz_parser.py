"""Fuzzes the command parser: python -m tests.commands.fuzz_parser -max_total_time=600

It needs atheris, which the ordinary tests do not.
"""

import sys

import atheris

with atheris.instrument_imports(include=["dealer.commands"]):
    from tests.commands.roster import read
    from tests.commands.test_parser import FORMS, ONLY_TALK

# Bytes that are not ASCII stand for whole words, so that the fuzzer gets deep into the grammar.
WORDS = sorted({word for text in (*dict(FORMS), *ONLY_TALK) for word in text.split()})


def parse_anything(data):
    if data[:1] == b"\0":
        text = data[1:].decode(errors="replace")
    else:
        pairs = zip(data[::2], data[1::2], strict=False)
        text = "".join(
            chr(low) if high < 64 and low < 128 else f"{WORDS[(high * 256 + low) % len(WORDS)]} "
            for high, low in pairs
        )
    for spelled in read(text, forum=len(data) % 2 == 1):
        assert spelled == "?" or read(f"{spelled}.") == [spelled], (text, spelled)


if __name__ == "__main__":
    atheris.Setup(sys.argv, parse_anything)
    atheris.Fuzz()
