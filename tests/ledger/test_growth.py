"""Nothing that is done daily reads through the old mail. Work is counted in SQLite's own steps."""

from dealer.ledger import sqlite
from dealer.service import alerts
from tests.support import old_mail
from tests.support.nomic import WARY


def test_a_day_s_work_is_the_same_however_much_mail_came_before(make_nomic, monkeypatch):
    steps = []

    def connect(path, connect=sqlite.connect):
        connection = connect(path)
        connection.set_progress_handler(lambda: steps.append(1), 1)
        return connection

    def steps_for_a_day(entries):
        nomic = make_nomic(auth=WARY, limits={"replies_per_hour": 30})
        old_mail.write(nomic, entries)
        nomic.grant("Rob", "Red AS, Blue AS")
        with monkeypatch.context() as patch:
            patch.setattr(sqlite, "connect", connect)
            nomic.restart()
            steps.clear()
            nomic.post("Rob", "I reveal Red AS, Blue AS.")
            nomic.write("Bob", "hand\nhistory")
            nomic.write("Zed", "Who is this?")
            nomic.wait(days=1)
            alerts.alert_minister(nomic.store)
            nomic.cli("status")
            nomic.cli("nweek next")
        assert nomic.points("Rob") == 11
        return len(steps)

    assert steps_for_a_day(2000) < 1.1 * steps_for_a_day(100)
