"""How much of a message the Dealer will read."""

MEBIBYTE = 1024 * 1024

# Past any of these, it reads none of the message.
MESSAGE_BYTES = 25 * MEBIBYTE
TEXT_BYTES = MEBIBYTE
HEADER_BYTES = MEBIBYTE // 2  # of all the parts together
DEPTH = 20
PARTS = 1000

# Past any of these, the rest of the text is in doubt. They bound the time that sorting it takes.
LINES = 50_000
TAGS = 50_000
MARKER_CHARACTERS = 100_000  # in lines that look as if they might introduce a quote
DOUBTS = 100  # doubtful passages that are kept separate; any more are joined into one

TOO_LARGE = f"The message is larger than {MESSAGE_BYTES // MEBIBYTE} MiB."
TOO_MUCH_TEXT = f"The message holds more than {TEXT_BYTES // MEBIBYTE} MiB of text."
TOO_MANY_HEADERS = f"The message has more than {HEADER_BYTES // 1024} KiB of headers."
TOO_DEEP = f"The message's parts are nested more than {DEPTH} deep."
TOO_MANY_PARTS = f"The message has more than {PARTS:,} parts."


class PastLimit(Exception):
    """A message is too big to read. The error's text tells its sender which limit it is past."""
