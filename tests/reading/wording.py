"""Scores the reader on the made-up posts in wording/: python -m tests.reading.wording

Each post follows a line such as "== long: reveal Red AS, Blue AS", which gives its kind and its
moves. A post of the kind "ask" must make no move and get a letter, and "talk" needs none. The
labels are model-labelled. Rob writes, and has made Wonko an offer. Zoë has posted one to Rob.
"""

import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from dealer.language.command import Order
from dealer.mail.parsing.message import read
from dealer.play.understanding import understand
from tests.support.nomic import Nomic

SETS = sorted((Path(__file__).parent / "wording").glob("*.txt"))


def game(folder):
    nomic = Nomic(folder, players=("Orc in a Spacesuit", "Rob", "Zoë", "Wonko"))
    nomic.grant("Rob", "Fish 9D, Red 2C")
    nomic.grant("Zoë", "Blue QD")
    nomic.post("Zoë", "trade with Rob: give Blue QD for Red 2C")
    nomic.write("Rob", "trade with Wonko: give Fish 9D for Red 3S")
    return nomic


def posts(path):
    """The kind, the moves and the text of each post in a set."""
    _, *fields = re.split(r"^== (\w+):? ?(.*)\n", path.read_text("utf-8"), flags=re.MULTILINE)
    return [fields[at : at + 3] for at in range(0, len(fields), 3)]


def verdict(nomic, kind, moves, text):
    """One of "right", "asked", "nagged", "silent" and "wrong"."""
    subject, body = re.fullmatch(r"(?:Subject: (.*?)\n)?(.*)", text, re.DOTALL).groups("a note")
    message = read(nomic.message("Rob", body, public=True, Subject=subject), nomic.config)
    with nomic.store.read_only() as transaction:
        parsed = understand(transaction, message).parsed
    made = "; ".join(it.spell(nomic.state) for it in parsed.commands if isinstance(it, Order))
    if made:
        return "right" if made == moves else "wrong"
    is_answered = parsed.commands or parsed.doubt
    if kind == "talk":
        return "nagged" if is_answered else "right"
    if not is_answered:
        return "silent"
    return "right" if kind == "ask" else "asked"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        nomic = game(Path(folder))
        for path in SETS:
            verdicts = [(post, verdict(nomic, *post)) for post in posts(path)]
            print(path.stem, sorted(Counter(f"{post[0]} {it}" for post, it in verdicts).items()))
            for (_, _, text), it in verdicts:
                if it != "right":
                    print(f"  {it:7}{text[:200]!r}")
