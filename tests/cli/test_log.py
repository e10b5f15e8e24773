"""The log settles disputes: who held what, and on whose word."""

import csv
import io
import re

import pytest

from dealer.oversight.log import Logged
from rules.model.state import Event
from tests.support.games import entries
from tests.support.nomic import PLAYERS, flat

KEYS = ("entry", "at", "actor", "action", "events", "message", "proof", "seal", "message_hashes")


def numbers(nomic, options):
    return [row["entry"] for row in nomic.json(f"log {options}")]


def test_the_life_of_a_card_holds_its_moves_and_the_offers_of_it(played):
    assert numbers(played, "--card 'the fish two of clubs'") == [7, 10, 11]
    output = played.cli("log --card 'Fish 2C'")
    assert "Fish 2C went from the pool to Rob" in output
    assert "Rob traded Fish 2C to Bob" in output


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
    assert "by Rob, in message 2. Proof: a code from the answer to message 1" in wary.cli("log")
    assert "reveal Red AS, Blue AS" in wary.cli("mail show 1")


def test_every_kind_of_entry_can_be_shown_in_every_form(long_game):
    nomic = long_game.nomic
    rows = nomic.json("log")
    assert [row["entry"] for row in rows] == list(range(1, nomic.state.entry + 1))
    table = list(csv.DictReader(io.StringIO(nomic.cli("log --csv"))))
    assert [row["events"] for row in table] == ["; ".join(row["events"]) for row in rows]
    output = flat(nomic.cli("log"))
    assert all(flat(event) in output for row in rows for event in row["events"])
    assert all(row["events"] and tuple(row) == KEYS for row in rows)
    assert not re.search(r"\. \([a-z ]+[:)]|\* To \w+: |\b(You|[Yy]our|None)\b", output)


def test_a_cards_story_names_no_other_card(long_game):
    nomic = long_game.nomic
    for card in ("Red AS", "Fish 2C", "Green 2S", "Green Old Boot"):
        story = nomic.cli(f"log --card '{card}'")
        named = re.findall(r"(?:Red|Blue|Fish|Green) (?:\d+ of \w+|Old Boot|[\dJQKA]+\w\b)", story)
        assert set(named) == {card}


def test_a_story_has_each_nweek_reason_proof_and_undo(played):
    played.cli("nweek next")
    played.cli("undo 11 --reason 'Judgement 91' --yes")
    story = flat(played.cli("log --card 'Fish 2C'"))
    assert story.startswith("Fish 2C is now held by Rob. Entry 7, nweek 1, ")
    assert "Reason: a test. * Fish 2C went from the pool to Rob." in story
    assert "by Bob, in message 4. Proof: a code from the answer to message 3." in story
    assert "fee. * This was undone by entry 15. Reason: Judgement 91. Entry 15, nweek 2" in story
    played.letters()
    assert story in played.write("Orc", "minister log Fish 2C").text


@pytest.mark.parametrize("words", ["Corporate 9C", "the nine of clubs", "corporate9c"])
def test_a_reason_does_not_bring_another_card_into_a_story(nomic, words):
    nomic.cli(f"grant Rob 'Red AS' --reason 'Proposal 3. It stands in for {words}'")
    nomic.cli(f"undo 7 --reason 'E wanted {words}' --yes")
    story = nomic.cli("log --card 'Red AS'")
    assert "Reason: Proposal 3." in story and words not in story
    assert words in nomic.cli("log")


def test_a_story_has_the_price_and_leaves_out_the_rest_of_a_reveal(nomic):
    nomic.enact('[rules.burn]\nargs.card = "my card"\ndo = "pay(me, bank, 3)"')
    nomic.grant("Rob", "Red AS, Blue AS, Red AH")
    nomic.write("Rob", "burn Red AS\nreveal Red AS, Blue AS, Red AH")
    story = nomic.cli("log --card 'Red AS'")
    assert 'By the rule "burn", Rob paid the bank 3 points.' in story
    assert "Rob Revealed Red AS and other cards: Three of a Kind" in story


def test_a_plug_in_needs_no_words_for_the_log(auction, nomic):
    nomic.enact('plugins = ["auction"]')
    nomic.grant("Rob", "Red AS")
    nomic.write("Rob", "auction Red AS")
    nomic.write("Bob", "bid 4 on Red AS")
    story = nomic.cli("log --card 'Red AS'")
    assert "Rob is auctioning Red AS." in story
    assert "To Bob: Your bid of 4 points for Red AS is sealed." in story
    assert "(sealed: player Bob, card Red AS, points 4)" in story


def test_an_event_with_no_words_at_all_is_told_by_its_fields(nomic):
    class Sneezed(Event, frozen=True, tag="pooker.sneezed/1"):
        """A player sneezed."""

        player: int
        over_cards: tuple[str, ...]

    entry = entries(nomic)[-1].but(events=(Sneezed(2, ("Red AS", "Red 2C")),))
    [said] = Logged(nomic.config, entry, nomic.state).sentences()
    assert flat(said) == "A player sneezed. (sneezed: player Rob, over cards Red AS, Red 2C)"


def test_the_state_at_the_end_of_an_nweek(played):
    played.cli("nweek next")
    played.cli("take Bob 'Fish 2C' --reason fine")
    played.letters()
    assert played.json("state --nweek 1") == played.json("state --at 13")
    assert played.json("state --nweek 2") == played.json("state")
    shown = flat(played.cli("state --nweek 1"))
    assert re.search(r"Bob: 9 points, and [^*]*Fish 2C", shown)
    assert shown in played.write("Orc", "minister state nweek 1").text
    assert "Fish 2C" in played.write("Orc", "minister hand Bob in nweek 1").text
    assert "no nweek 3" in played.cli("state --nweek 3", status=1)
    assert "not both" in played.cli("state --nweek 1 --at 3", status=1)


def test_only_the_minister_is_mailed_the_record_and_never_a_tables_drawn_card(played):
    played.cli("minister deputy Carol")
    played.write("Rob", "attack new with robot\nattack draw pile")
    for words in ("minister log Rob", "minister state nweek 1"):
        assert "Fish" not in played.write("Carol", words).text + played.write("Bob", words).text
    assert "has drawn" in played.cli("state")
    assert "drawn" not in played.write("Orc", "minister state").text


def test_a_name_like_a_formula_is_not_one_in_the_csv(make_nomic):
    nomic = make_nomic(players=(*PLAYERS, "=SUM(A1)"))
    nomic.post("=SUM(A1)", "I am conducting a Trade.")
    rows = list(csv.reader(io.StringIO(nomic.cli("log --csv"))))
    assert "'=SUM(A1)" in rows[-1]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)


def test_a_wrong_call_is_explained(nomic):
    assert "Did you mean Rob?" in nomic.cli("log --player Robb", status=1)
    assert "only one of" in nomic.cli("log --json --csv", status=2)
