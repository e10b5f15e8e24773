"""The site tells nothing that the forum has not been told."""

import re
from datetime import UTC, datetime
from random import Random
from types import SimpleNamespace

import pytest

from dealer.ledger import journal
from rules.engine.public_record import public_record
from rules.model.cards import Card
from rules.office import by_hand, dealing, nweek, report
from tests.site.games import open_table, play, reveal
from tests.site.reading import site_of
from tests.support.nomic import Nomic

WITH_EXAMPLES = ("market.html", "play.html", "rules.html")
HASH = re.compile(r"\b[0-9a-f]{64}\b")


@pytest.fixture(autouse=True)
def _time_stands_still(monkeypatch):
    now = datetime.now(UTC)
    monkeypatch.setattr(Nomic, "clock", lambda _: now)


def without_hashes(nomic):
    return {name: HASH.sub("HASH", page.source) for name, page in site_of(nomic).items()}


def test_games_that_differ_only_in_hidden_faces_have_the_same_site(make_nomic, monkeypatch):
    games = make_nomic(), make_nomic()  # Their terms' secrets differ, and so will their deals.
    for nomic, (robs, bobs) in zip(games, [("2C", "3C"), ("KD", "QD")], strict=True):
        same_packs = SimpleNamespace(token_bytes=Random(1).randbytes)
        monkeypatch.setattr("dealer.play.transaction.secrets", same_packs)
        reveal(nomic, 2, "Red AS, Blue AS")
        nomic.grant("Rob", f"Fish {robs}")
        nomic.grant("Bob", f"Fish {bobs}")
        nomic.act(dealing.Deal((2, 3, 4), 3, ("Red",)))
        nomic.post("Rob", "I am conducting a Trade with Bob.")
        nomic.post("Bob", "I am conducting a Trade with Rob.")
        nomic.write("Rob", f"trade with Bob: give Fish {robs} for Fish {bobs}")
        nomic.write("Bob", f"trade with Rob: give Fish {bobs} for Fish {robs}")
        assert f"Fish {bobs}" in nomic.hand("Rob")
        nomic.write("Carol", "trade with Rob: give Fish 9S for Fish 3C")  # held in one game only
        nomic.act(by_hand.Take(3, (Card(f"Fish {robs}"),), "a fine"))
        play(nomic, open_table(nomic, 2, 3), turns=4)
        nomic.act(report.Publish(), nweek.Begin())
    assert games[0].hand("Carol") != games[1].hand("Carol")
    assert without_hashes(games[0]) == without_hashes(games[1])


def test_a_secret_move_changes_no_page(nomic):
    nomic.act(report.Publish())
    before = {name: page.source for name, page in site_of(nomic).items()}
    assert "seal" in nomic.write("Rob", "trade with Bob: give Corporate 2C for Red 3D").text
    assert {name: page.source for name, page in site_of(nomic).items()} == before


def test_what_awaits_its_report_adds_only_bare_seals(nomic):
    nomic.act(report.Publish())
    before, entry = site_of(nomic), nomic.state.entry
    nomic.grant("Rob", "Fish 7H, Corporate 2C")
    nomic.write("Rob", "trade with Bob: give Corporate 2C for Red 3D")
    nomic.act(
        dealing.Deal((2, 3), 5, suit="H", reason="Hearts week"),
        by_hand.Take(2, (Card("Fish 7H"),), "A fine"),
    )
    after = site_of(nomic)
    bare = "".join(f"Entry {number}, seal HASH " for number in range(entry + 4, entry, -1))
    assert f"Entries 1 to {entry + 4} {bare}Report" in HASH.sub("HASH", after["seals.html"].text)
    changed = [name for name, page in after.items() if page.source != before[name].source]
    assert changed == ["seals.html"]


def test_reasons_appear_with_the_report_that_lists_them(nomic):
    nomic.act(by_hand.Adjust(2, 5, "Best proposal"))
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.cli('say Rob "reveal Red AS, Blue AS" --reason "Sent by pigeon"')
    reasons = ("Best proposal", "a test", "Sent by pigeon")

    def told():
        everything = " ".join(page.source for page in site_of(nomic).values())
        return [reason for reason in reasons if reason in everything]

    assert told() == []
    nomic.act(report.Publish())
    assert told() == list(reasons)


def test_a_running_table_keeps_its_secret_and_its_drawn_card(nomic):
    number = open_table(nomic, 2, 3)
    with nomic.store.ledger.read_only() as session:
        secrets = journal.all_secrets(session)
    drawn = nomic.table().drawn(secrets[nomic.table().commitment])
    site = site_of(nomic)
    assert drawn
    assert len(set(site[f"table-{number}.html"].cards)) == 10
    for name, page in site.items():
        assert drawn not in page.cards
        assert name in WITH_EXAMPLES or not re.search(rf"\b{drawn}\b", page.text)
        assert not any(secret.hex() in page.source for secret in secrets.values())
        assert "@example.org" not in page.text  # where the players are


def test_the_pages_are_never_handed_a_hidden_card(nomic):
    nomic.grant("Rob", "Fish 7H")
    nomic.write("Rob", "trade with Bob: give Fish 7H for Corporate 2C")
    reveal(nomic, 3, "Red AS, Blue AS")
    nomic.act(report.Publish(), nweek.Begin())
    with nomic.store.ledger.read_only() as session:
        handed = repr(public_record(journal.sealed(session)))
    named = set(re.findall(r"(?:Red|Blue|Fish|Corporate) \w{1,2}[SHDC]\b", handed))
    assert named == {"Red AS", "Blue AS"}
