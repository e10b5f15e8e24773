"""Attack Poker, by mail, with nothing believed but codes."""

import re
from hashlib import sha256

import pytest

from rules.office import term
from tests.support.games import moves_in, start_table, take_turn


def invite(game, guests="Bob"):
    return game.write_and_confirm("Rob", f"attack new with {guests}")


def start(game):
    [invitation] = invite(game).to("Bob")
    return game.reply("Bob", invitation, "join")


def notice(game, letters):
    [letter] = (letter for letter in letters if "[turn " in letter.subject)
    return game.state.name(letter.player), letter


def test_a_whole_game_by_plain_replies_survives_restarts(wary):
    wary.amend(attack_poker={"prize": 3})
    letters = start(wary)
    assert "has begun" in letters.to("forum").text
    wary.act(term.Vacate())  # Tables do not depend on the office.
    for step in range(300):
        if wary.table().ended:
            break
        name, letter = notice(wary, letters)
        letters = wary.reply(name, letter, moves_in(letter)[step * 7 % len(moves_in(letter))])
        assert "Refused" not in letters.text
        if step % 10 == 0:
            wary.restart()
    secret = re.search(r"was drawn is (\w+)", letters.to("forum").text)[1]
    assert sha256(b"dealer-secret-1" + bytes.fromhex(secret)).hexdigest() == wary.table().commitment
    table = wary.json("state")["tables"]["1"]
    assert (table["draw_pile"], table["turn"]) == (0, None)
    assert {wary.points(winner) for winner in table["winners"]} == {13}
    assert "won at table 1" in wary.cli("report")
    assert "No faults" in wary.cli("audit")


def test_the_drawn_card_is_shown_to_the_mover_alone(wary):
    letters = start(wary)
    name, letter = notice(wary, letters)
    drawn = wary.json("state")["tables"]["1"]["drawn"]
    other = "Bob" if name == "Rob" else "Rob"
    assert f"You drew {drawn}" in letter.text
    seen = letters.to(other).text + letters.to("forum").text + wary.write(other, "attack show").text
    assert not re.search(rf"\b{drawn}\b", seen + wary.cli("report"))


def test_a_preview_does_not_show_the_next_card(wary):
    name, letter = notice(wary, start(wary))
    name, letter = notice(wary, wary.reply(name, letter, "discard"))
    assert "That would be accepted" in wary.write(name, "preview attack draw").text
    assert wary.table().source is None


@pytest.mark.parametrize("proven", [False, True])
def test_a_reply_to_an_old_notice_does_nothing_to_a_later_turn(nomic, wary, proven):
    game = nomic if proven else wary
    game.cli("say Rob 'attack new with Bob'")
    game.letters()
    game.cli("say Bob 'attack join'")
    name, old = notice(game, game.letters())
    other, letter = notice(game, game.reply(name, old, "discard"))
    game.reply(other, letter, "draw pile; discard")
    letters = game.write(
        name, "attack draw; attack discard", Subject="Re:", In_Reply_To=old.message_id
    )
    letters += game.reply(name, old, "attack draw pile")
    assert letters.text.count("an earlier turn") == 2
    assert (game.table().turn, game.table().source) == (3, None)
    game.reply(name, letters[-1], "draw pile")  # The refusal is itself a fresh notice.
    assert game.table().source == "pile"


def test_an_illegal_move_is_refused_with_the_legal_ones(wary):
    name, letter = notice(wary, start(wary))
    drawn = wary.json("state")["tables"]["1"]["drawn"]
    [refusal] = wary.reply(name, letter, f"cover {drawn}")
    assert f"You do not show {drawn}" in refusal.text
    assert moves_in(refusal) == moves_in(letter)


def test_a_forged_move_needs_a_code_that_lasts_one_turn(wary):
    name, letter = notice(wary, start(wary))
    code = wary.write(name, "attack discard").code
    assert wary.table().turn == 1
    wary.reply(name, letter, "discard")
    assert "void" in wary.write(name, f"confirm {code}").text


def test_a_turn_code_proves_nothing_about_pooker(wary):
    name, letter = notice(wary, start(wary))
    wary.grant(name, "Red AS, Blue AS")
    assert wary.reply(name, letter, "reveal Red AS, Blue AS").code
    assert len(wary.hand(name)) == 2


def test_the_daemon_reminds_then_discards_and_the_third_time_resigns(wary):
    name, _ = notice(wary, start(wary))
    assert not wary.wait(hours=47)
    assert "Reminder" in wary.wait(hours=1).to(name)[0].subject
    assert not wary.wait(hours=47)
    assert "ran out of time" in wary.wait(hours=1).to(name).text
    for _ in range(4):
        letters = wary.wait(hours=96)
    assert f"{name} missed three turns" in letters.text
    assert wary.number(name) not in wary.table().winners != ()


def test_at_several_tables_a_reply_knows_its_own(wary):
    first, second = invite(wary).to("Bob"), invite(wary, "Bob, Orc").to("Bob")
    assert "could look at the pile" in second.text
    assert "could look at the pile" not in first.text
    assert "Say which" in wary.write("Bob", "attack join").text
    assert "attack 2 show" in wary.write("Bob", "attack show").text
    assert "no game" in wary.reply("Bob", first[0], "decline").to("Rob").text
    assert (wary.table(1).ended, wary.table(2).invited) == (True, (3, 1))


def test_a_player_who_leaves_is_out_and_the_last_one_wins(wary):
    start(wary)
    wary.cli("player remove Bob --yes")
    assert "Rob won" in wary.letters().to("forum").text


@pytest.mark.parametrize("name", ["Rob", "Bob"])
def test_a_player_whom_the_minister_removes_is_not_said_to_have_resigned(wary, name):
    start(wary)
    wary.cli(f"player remove {name} --yes")
    letters, other = wary.letters(), "Bob" if name == "Rob" else "Rob"
    assert "You are out at table 1, because the Minister removed you" in letters.to(name).text
    assert f"{name} is out at table 1, because the Minister removed em" in letters.to(other).text
    wary.cli(f"site {wary.folder / 'site'}")
    page = (wary.folder / "site/table-1.html").read_text()
    assert "the Minister removed em" in page
    assert "resign" not in letters.text + page + wary.cli("log")
    assert "No faults" in wary.cli("audit")


def test_a_long_game_does_not_push_changes_out_of_history(nomic):
    nomic.grant("Rob", "Red AS")
    number = start_table(nomic, "Rob", "Bob")
    for _ in range(30):
        take_turn(nomic, number)
    assert "Red AS" in nomic.write("Rob", "history").text
