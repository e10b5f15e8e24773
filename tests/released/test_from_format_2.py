import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from dealer.ledger import inbox
from dealer.ledger.database import Ledger
from dealer.ledger.schema import Outcome

OUTCOMES = {
    "": ((), ""),
    "answered, passed to the Minister": ((Outcome.ANSWERED, Outcome.PASSED_ON), ""),
    "awaits a code; later confirmed": ((Outcome.AWAITS_A_CODE, Outcome.LATER_CONFIRMED), ""),
    "a copy of message 12: done, refused": ((Outcome.COPY, Outcome.DONE, Outcome.REFUSED), "12"),
    "from a stranger, who was told so; pruned": ((Outcome.STRANGER_TOLD, Outcome.PRUNED), ""),
    "not read: it is bulk, or a list's; pruned": (
        (Outcome.NOT_READ, Outcome.PRUNED),
        "it is bulk, or a list's",
    ),
    Outcome.DIGEST.value: ((Outcome.DIGEST,), ""),
    "done, it raised {KeyError}": ((Outcome.FAULT,), "done, it raised {KeyError}"),
}


def test_the_words_of_old_outcomes_are_understood_or_else_kept_whole(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-2.db"), tmp_path))
    with closing(sqlite3.connect(path)) as connection, connection:
        for number, words in enumerate(OUTCOMES, 1):
            connection.execute("UPDATE mail SET outcome = ? WHERE id = ?", [words, number])
    with closing(Ledger(path)) as ledger, ledger.read_only() as session:
        upgraded = [inbox.get(session, number) for number in range(1, len(OUTCOMES) + 1)]
    assert [(mail.outcomes, mail.detail) for mail in upgraded] == list(OUTCOMES.values())
    assert upgraded[-1].outcome == "done, it raised {KeyError}"
