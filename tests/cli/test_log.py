"""The log settles disputes: who held what, and on whose word."""

import csv
import io

from tests.support.nomic import PLAYERS


def numbers(nomic, options):
    return [row["entry"] for row in nomic.json(f"log {options}")]


def test_the_life_of_a_card_holds_its_moves_and_the_offers_of_it(played):
    assert numbers(played, "--card 'the fish two of clubs'") == [7, 10, 11]
    output = played.cli("log --card 'Fish 2C'")
    assert "Fish 2C from the pool to Rob" in output
    assert "trade: Fish 2C from Rob to Bob" in output


def test_a_card_that_never_moved_has_no_entries(played):
    assert "no such entries" in played.cli("log --card 'Corporate 2C'")


def test_a_card_of_a_retired_pack_can_still_be_followed(played):
    played.amend(packs=["Red", "Blue"])
    assert numbers(played, "--card 'Fish 2C'") == [7, 10, 11, 14]


def test_a_players_history_holds_what_concerns_em(played):
    assert numbers(played, "--player bob") == [4, 8, 9, 10, 11]
    assert numbers(played, "--player Orc") == [2, 6, 11]
    assert numbers(played, "--player Bob --card 'Fish KD'") == [8, 10, 11]


def test_a_player_who_left_keeps_eir_history(played):
    played.cli("player remove Bob --yes")
    assert numbers(played, "--player Bob")[-2:] == [11, 14]


def test_an_entry_leads_to_its_message_and_proof(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    wary.write_and_confirm("Rob", "reveal Red AS, Blue AS")
    grant, reveal = wary.json("log")[-2:]
    assert (grant["actor"], grant["message"], grant["proof"]) == ("the minister", None, None)
    assert (reveal["actor"], reveal["message"]) == ("Rob", 2)
    assert reveal["seal"] == wary.json("status")["seal"]
    assert "reveal, by Rob, message 2: a code from the answer to message 1" in wary.cli("log")
    assert "reveal Red AS, Blue AS" in wary.cli("mail show 1")


def test_every_kind_of_entry_can_be_shown_in_every_form(long_game):
    nomic = long_game.nomic
    rows = nomic.json("log")
    assert [row["entry"] for row in rows] == list(range(1, nomic.state.entry + 1))
    table = list(csv.DictReader(io.StringIO(nomic.cli("log --csv"))))
    assert [row["events"] for row in table] == ["; ".join(row["events"]) for row in rows]
    output = nomic.cli("log")
    assert all(event in output for row in rows for event in row["events"])


def test_a_name_like_a_formula_is_not_one_in_the_csv(make_nomic):
    nomic = make_nomic(players=(*PLAYERS, "=SUM(A1)"))
    nomic.post("=SUM(A1)", "I am conducting a Trade.")
    rows = list(csv.reader(io.StringIO(nomic.cli("log --csv"))))
    assert "'=SUM(A1)" in rows[-1]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)


def test_a_wrong_call_is_explained(nomic):
    assert "Did you mean Rob?" in nomic.cli("log --player Robb", status=1)
    assert "only one of" in nomic.cli("log --json --csv", status=2)
