"""Fuzzes the reader: python -m tests.reading.fuzz_parser -max_total_time=600 -len_control=0

It looks for crashes, and for text that costs over three times what prose does.
It needs atheris, which the ordinary tests do not.
"""

import sys
import time

import atheris

with atheris.instrument_imports(include=["dealer.reading", "dealer.games", "dealer.language"]):
    from tests.reading.roster import read
    from tests.reading.test_parser import FORMS, ONLY_TALK

# Bytes that are not ASCII stand for whole words, so that the fuzzer gets deep into the grammar.
WORDS = sorted({word for text in (*dict(FORMS), *ONLY_TALK) for word in text.split()})


def seconds(unit):
    """The time that it takes to read a mebibyte of this, over and over."""
    text = unit * (2**20 // len(unit.encode()))
    started = time.process_time()
    read(text)
    return time.process_time() - started


TIMED_ONE_IN = 1000
PROSE_SECONDS = seconds("The committee met on a cold morning, and nobody had much to say.\n")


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
    if text and hash(data) % TIMED_ONE_IN == 0:
        assert seconds(text) < 3 * PROSE_SECONDS, text


if __name__ == "__main__":
    atheris.Setup(sys.argv, parse_anything)
    atheris.Fuzz()
