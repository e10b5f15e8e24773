"""What a judge can be shown, and what a host cannot change."""

from hashlib import sha256

import pytest

from tests.support.forging import FACE, faults, tamper
from tests.support.games import entries, letters, save_mbox


def test_the_state_is_shown_as_it_stood_after_any_entry(played):
    assert played.json("state --at 7")["players"]["Bob"]["hand"] == []
    assert played.json("state --at 8")["players"]["Bob"]["hand"] == ["Fish KD"]
    assert played.json("state --at 13") == played.json("state")
    assert "no entry 14" in played.cli("state --at 14", status=1)
    assert (
        "after entry 8: 10 points, and Fish KD"
        in played.write("Orc", "minister hand Bob at 8").text
    )


def test_the_log_is_cut_to_entries_or_to_an_nweek(played):
    played.cli("nweek next")
    played.grant("Carol", "Fish 9C")
    assert [row["entry"] for row in played.json("log --entry 12 --entry 7")] == [7, 12]
    assert [row["entry"] for row in played.json("log --nweek 2")] == [14, 15]
    assert "no entry 99" in played.cli("log --entry 99", status=1)
    assert "Entry 15" in played.write("Orc", "minister log Fish 9C").text


@pytest.fixture
def confirmed(wary):
    """Entry 8 is a Reveal, which message 1 asked for and message 2 confirmed."""
    wary.grant("Rob", "Red AS, Blue AS")
    (wary.folder / "move.eml").write_bytes(raw := wary.message("Rob", "reveal Red AS, Blue AS"))
    wary.write("Rob", f"confirm {wary.deliver(raw).code}")
    return wary


def test_an_entry_seals_its_messages_and_anyone_can_check_one(confirmed):
    folder = confirmed.folder
    assert (
        entries(confirmed)[-1].messages[1] == sha256((folder / "move.eml").read_bytes()).hexdigest()
    )
    confirmed.cli(f"disclose {folder}/d.json --entry 8 --yes")
    verify = f"verify {folder}/d.json --message {folder}/move.eml"
    assert "behind these entries: 8" in confirmed.cli(verify)
    (folder / "move.eml").write_bytes(confirmed.message("Rob", "reveal Red AS, Blue AS"))
    assert "No opened entry sealed" in confirmed.cli(verify, status=1)


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE mail SET raw = raw || 'x' WHERE id = 1",
        "UPDATE mail SET raw = raw || 'x' WHERE id = 2",
        "UPDATE journal SET mail = 1 WHERE number = 8",
        "UPDATE journal SET mail = NULL",
    ],
)
def test_a_host_cannot_swap_the_evidence(confirmed, script):
    tamper(confirmed, script)
    assert "message that it sealed" in faults(confirmed)[8]


@pytest.fixture
def dealt(nomic):
    """Entry 8 has dealt each player a card. Rob's and Bob's letters are saved."""
    nomic.cli("nweek next")
    for name in ("rob", "bob"):
        theirs = [each for each in letters(nomic) if each.recipient == f"{name}@example.org"]
        save_mbox(nomic, nomic.folder / name, theirs)
    return nomic


def test_one_players_part_of_a_deal_is_opened_alone(dealt):
    file = dealt.folder / "part.json"
    dealt.cli(f"disclose {file} --entry 8 --player Rob --yes")
    assert [
        name for name in ("Rob", "Bob", "Carol") if min(dealt.hand(name)) in file.read_text()
    ] == ["Rob"]
    output = dealt.cli(f"verify {file} {dealt.folder}/rob --player rob")
    assert "Rob's part of entry 8, 1 card, is as it was sealed" in output
    assert "dealt to rob: 1." in output and not FACE.search(output)
    assert (
        "did not deal to Rob" in faults(dealt, f"verify {file} {dealt.folder}/bob --player Rob")[8]
    )
    file.write_text(file.read_text().replace(min(dealt.hand("Rob")), "Fish AS"))
    assert "A part of it was changed" in faults(dealt, f"verify {file}")[8]


def test_a_part_that_is_not_there_is_refused(dealt):
    line = f"disclose {dealt.folder}/d --entry 8 --player Orc --yes"
    assert "dealt em nothing" in dealt.cli(line, status=1)


def test_verify_checks_whose_cards_they_are_and_says_when_it_checked_no_deal(dealt):
    folder = dealt.folder
    dealt.cli(f"disclose {folder}/running --yes")
    assert "but no deal could be checked" in dealt.cli(f"verify {folder}/running {folder}/rob")
    dealt.cli("minister vacate --yes")
    dealt.cli(f"disclose {folder}/ended --yes")
    assert dealt.cli(f"verify {folder}/ended {folder}/rob --player Rob").endswith("No faults.\n")
    assert 8 in faults(dealt, f"verify {folder}/ended {folder}/bob --player Rob")
    assert "Did you mean Rob" in dealt.cli(
        f"verify {folder}/ended {folder}/rob --player Robb", status=1
    )


def test_an_nweeks_deal_is_not_opened_whole_while_its_cards_are_live(dealt):
    line = f"disclose {dealt.folder}/d --entry 8 --yes"
    assert "--player" in dealt.cli(line, status=1)
    assert not (dealt.folder / "d").exists()
    dealt.cli("minister vacate --yes")
    dealt.cli(line)
