"""How much of a message the Dealer will read. Past any of these it reads none."""

MEBIBYTE = 1024 * 1024

MESSAGE_BYTES = 25 * MEBIBYTE
TEXT_BYTES = MEBIBYTE
HEADER_BYTES = MEBIBYTE // 2  # of all the parts together
DEPTH = 20
PARTS = 1000

TOO_LARGE = f"The message is larger than {MESSAGE_BYTES // MEBIBYTE} MiB."
TOO_MUCH_TEXT = f"The message holds more than {TEXT_BYTES // MEBIBYTE} MiB of text."
TOO_MANY_HEADERS = f"The message has more than {HEADER_BYTES // 1024} KiB of headers."
TOO_DEEP = f"The message's parts are nested more than {DEPTH} deep."
TOO_MANY_PARTS = f"The message has more than {PARTS:,} parts."


class PastLimit(Exception):
    """Its text is one of the sentences above."""
