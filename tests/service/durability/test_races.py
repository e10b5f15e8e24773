"""Processes that read the same state and then write at once."""

from itertools import islice

import pytest

from tests.service.durability.launcher import launched
from tests.service.durability.trading import assert_all_sent, assert_traded, offers
from tests.support.forks import FORKS


def race(nomic, first, second):
    barrier = FORKS.Barrier(2)
    with (
        launched(nomic, *first, barrier=barrier) as one,
        launched(nomic, *second, barrier=barrier) as other,
    ):
        one.join(60)
        other.join(60)
        return sorted([one.exitcode, other.exitcode])


@pytest.mark.parametrize(
    ("verb", "rest", "statuses"),
    [
        ("deal", ["--back", "Fish", "--suit", "S", "--rank", "A"], [0, 0]),
        ("grant", ["Fish AS", "--reason", "a race"], [0, 1]),
    ],
)
def test_one_of_two_processes_gets_the_last_card(nomic, verb, rest, statuses):
    assert race(nomic, [verb, "Rob", *rest], [verb, "Bob", *rest]) == statuses
    assert sorted(map(list, (nomic.hand("Rob"), nomic.hand("Bob")))) == [[], ["Fish AS"]]
    assert nomic.letters().text.count("Fish AS") >= 1
    assert "No faults" in nomic.cli("audit")


def test_mail_that_two_processes_take_at_once_counts_once(make_traders, sink, tmp_path):
    nomic = make_traders()
    files = [tmp_path / f"{number}.eml" for number in range(6)]
    for file, raw in zip(files, islice(offers(nomic), 6), strict=True):
        file.write_bytes(raw)
    ingest = ["ingest", *map(str, files)]
    assert race(nomic, ingest, ingest) == [0, 0]
    assert_traded(nomic, 3)
    assert_all_sent(nomic.letters(), sink)
