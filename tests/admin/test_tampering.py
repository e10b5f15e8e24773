"""Each way of cooking the books is caught, at the entry where it was done."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from dealer.ledger import journal
from rules.engine import audit, codec
from rules.engine.undo import Undo
from rules.model.transfers import Moved, Paid
from rules.office.dealing import Dealt
from rules.office.report import Reported
from rules.office.term import Restore
from tests.support.forging import FACE, cut, faults, reseal, rewrite, tamper, with_event
from tests.support.games import save_mbox, secrets

EDIT = (
    "UPDATE journal SET body = CAST(replace(body, 'Fish KD', 'Fish KH') AS BLOB) WHERE number = 8"
)
SWAP = """
    UPDATE journal SET number = -8 WHERE number = 8;
    UPDATE journal SET number = 8 WHERE number = 7;
    UPDATE journal SET number = 7 WHERE number = -8;
"""


def test_an_honest_game_with_everything_in_it_passes(long_game, tmp_path):
    nomic = long_game.nomic
    output = nomic.cli(f"audit --against {save_mbox(nomic, tmp_path / 'all.mbox')}")
    assert f"Entries decided again by the rules: {nomic.state.entry}." in output
    assert f"vouches for all up to entry {nomic.state.entry}." in output
    assert "with its source, drand round 5000000: 9f86d081" in output
    assert not FACE.search(output)


def test_the_past_is_judged_by_the_rules_then_in_force(played):
    played.amend(trading={"fee": 3}, pooker={"scores": {"Pair": 9}}, packs=["Blue"])
    assert "No faults" in played.cli("audit")


@pytest.mark.parametrize(
    ("script", "entry", "words"),
    [
        (EDIT, 8, "seal does not follow"),
        ("DELETE FROM journal WHERE number = 9", 9, "missing: the next entry is 10"),
        ("DELETE FROM journal WHERE number = 1", 1, "missing"),
        (SWAP, 7, "written as entry 8"),
        ("DELETE FROM journal WHERE number > 11", 12, "once ran to 13"),
        ("DELETE FROM journal", 1, "the journal is empty"),
        ("UPDATE journal SET nonce = x'' WHERE number = 3", 3, "changed after it was sealed"),
        ("UPDATE journal SET seal = 7 WHERE number = 13", 13, "seal does not follow"),
        ("UPDATE journal SET body = x'ff00' WHERE number = 9", 9, "cannot be read"),
        ("UPDATE journal SET body = 'Red AS' WHERE number = 9", 9, "cannot be read"),
        ("UPDATE journal SET number = -4 WHERE number = 9", -4, "written as entry 9"),
        ("UPDATE secret SET secret = zeroblob(32)", 6, "not the one that it committed to"),
        ("UPDATE secret SET secret = 'text'", 6, "secret that it committed to is missing"),
        ("DELETE FROM secret", 6, "secret that it committed to is missing"),
    ],
)
def test_tampering_is_caught(played, script, entry, words):
    tamper(played, script)
    assert words in faults(played)[entry]


@pytest.mark.parametrize(
    ("script", "entry", "words"),
    [
        (EDIT, 11, "from where the card was not"),
        ("DELETE FROM journal WHERE number = 9", 9, "missing"),
        (SWAP, 8, "written as entry 7"),
    ],
)
def test_resealing_does_not_hide_it(played, script, entry, words):
    tamper(played, script)
    reseal(played)
    assert words in faults(played)[entry]


def test_a_dealer_who_deals_a_chosen_card_and_reseals_is_caught(played):
    # It has the right Back and nobody holds it, so only drawing again can tell.
    chosen = next(card for card in played.state.pool() if card.back == "Red" and card.rank == "K")
    rewrite(played, 9, with_event(Dealt, cards=(chosen,)))
    assert faults(played) == {9: " Decided again by the rules, dealing.deal has another outcome."}


@pytest.mark.parametrize(
    ("entry", "change", "words"),
    [
        (12, with_event(Paid, points=20), "another outcome"),
        (11, with_event(Paid, points=0), "fees paid and the fees received differ"),
        (12, with_event(Paid, points=-50), "below zero"),
        (8, with_event(Moved, taker=1), "gives a card to the Dealer"),
        (13, with_event(Reported, received={}), "does not report the cards"),
        (12, lambda entry: entry.but(actor="minister"), "another outcome"),
        (12, lambda entry: entry.but(action=entry.action.but(player=3)), "would have refused"),
    ],
)
def test_a_resealed_entry_must_still_follow_the_rules(played, entry, change, words):
    rewrite(played, entry, change)
    assert words in faults(played)[entry]


def test_a_restore_must_name_the_seal_before_it(nomic):
    nomic.act(Restore("00" * 32))
    assert "another seal" in faults(nomic)[7]


def test_every_fault_is_listed(played):
    rewrite(played, 12, with_event(Paid, points=20))
    tamper(played, "UPDATE journal SET nonce = zeroblob(16) WHERE number = 2; DELETE FROM secret")
    tamper(played, "DELETE FROM journal WHERE number = 13")
    assert list(faults(played)) == [2, 6, 12, 13]


def test_only_saved_mail_shows_a_history_that_was_cut_short(played, tmp_path):
    saved = save_mbox(played, tmp_path / "saved.mbox")
    cut(played, 11)
    assert "would pass" in played.cli("audit")
    found = faults(played, f"audit --against {saved}")
    assert list(found) == [12, 13]
    assert "cut short" in found[12]


def test_only_saved_mail_shows_a_history_that_was_rewritten_within_the_rules(played, tmp_path):
    saved = save_mbox(played, tmp_path / "saved.mbox")
    rewrite(played, 7, lambda entry: entry.but(at=entry.at.replace(year=2001)))
    assert "would pass" in played.cli("audit")
    found = faults(played, f"audit --against {saved}")
    assert min(found) == 7
    assert "rewritten" in found[7]


@pytest.mark.parametrize(
    "script", ["DROP TABLE secret", "DROP TABLE journal", "ALTER TABLE journal DROP COLUMN nonce"]
)
def test_a_ledger_that_lacks_a_table_is_called_damaged(nomic, script):
    tamper(nomic, script)
    assert "is damaged" in nomic.cli("audit", status=1)


def places(value):
    """Each place in some JSON, as its container and its key."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD_VALUES = [
    *(None, True, 0, -1, 2, 3, 99, 10**30, "", "Red AS", "AS", "Plaid 2C", [], [2, 2], {}),
    *("2027-01-01T00:00:00", "9999-12-31T23:59:59Z", "0001-01-01T00:00:00+23:00"),
]


def test_no_forged_value_crashes_the_audit_or_gets_a_face_printed(long_game):
    with long_game.nomic.store.ledger.read_only() as session:
        links = journal.links(session)
    vault = secrets(long_game.nomic)

    @settings(max_examples=30)
    @given(st.sampled_from(links), st.randoms(use_true_random=True))
    def check(link, chance):
        for _ in range(50):  # What cannot be read is too easy.
            entry = json.decode(link.body)
            container, key = chance.choice(list(places(entry)))
            container[key] = chance.choice(ODD_VALUES)
            if (body := json.encode(entry)) != link.body and is_readable(body):
                break
        forged = [each._replace(body=body) if each is link else each for each in links]
        found = audit.audit(forged, vault).faults
        assert link.number in {fault.entry for fault in found} or body == link.body
        assert not FACE.search(str(found))

    check()


def is_readable(body):
    try:
        return bool(codec.decode(body))
    except codec.Undecodable:
        return False


def test_an_undo_with_the_retired_tag_is_judged_by_the_state_that_it_leaves(played):
    played.cli("undo 12 --reason void --yes")
    rewrite(played, 14, lambda it: it.but(action=Undo(12, "void"), events=it.events[:-1]))
    assert "No faults" in played.cli("audit")
    rewrite(played, 14, with_event(Paid, points=0))
    assert "has another outcome" in faults(played)[14]
