"""Attack Poker in few mails: short tables, standing orders, and lines that are played whole."""

import re

import pytest

from rules.model.cards import Face
from rules.model.ranking import described, strength
from tests.support.games import mover, moves_in, start_table, take_turn
from tests.support.nomic import flat


def notice(game, letters):
    [letter] = (letter for letter in letters if "[turn " in letter.subject)
    return game.state.name(letter.player), letter


def second_turn(nomic):
    """Plays up to a turn at which the mover can choose a pile, and returns eir name."""
    take_turn(nomic, start_table(nomic, "Rob", "Bob"))
    return mover(nomic, 1)


def turn_with_a_steal(nomic):
    """The letter of the first turn whose drawn card can steal. Twelve cards of a pack can."""
    number = start_table(nomic, "Rob", "Bob")
    while True:
        name = mover(nomic, number)
        [letter] = nomic.write(name, "attack draw pile")
        if "attack 1 steal" in letter.text:
            return name, letter
        nomic.write(name, "attack discard")


def test_two_players_finish_a_short_table_in_under_twenty_mails_with_no_signatures(wary):
    letters = wary.write_and_confirm("Rob", "attack new short with Bob and always draw")
    assert "a short game" in letters.to("Bob").text
    letters, sent = wary.reply(*notice(wary, letters), "attack join and always draw"), 3
    while not wary.table().ended:
        name, letter = notice(wary, letters)
        letters, sent = wary.reply(name, letter, moves_in(letter)[-1]), sent + 1
    assert sent == 19  # One of them is Rob's "yes".
    assert "No faults" in wary.cli("audit")


@pytest.mark.parametrize(("robots", "pile"), [(1, 16), (2, 18), (3, 16), (4, 20), (5, 18)])
def test_a_short_pile_has_as_many_cards_for_each_player(nomic, robots, pile):
    nomic.write("Rob", f"attack new short with {robots} robots and always draw")
    while not nomic.table().ended:
        assert "Refused" not in nomic.write("Rob", "discard").text
    table = nomic.table()
    played = [
        *table.discards,
        *table.out,
        *(face for hand in table.hands.values() for face in hand),
    ]
    assert len(set(played)) == len(played) == 5 * (robots + 1) + pile


def test_a_standing_order_draws_at_once_and_until_it_is_stopped(wary):
    [invitation] = wary.write_and_confirm("Rob", "attack new with Bob").to("Bob")
    letters = wary.reply(*notice(wary, wary.reply("Bob", invitation, "join")), "discard")
    name, letter = notice(wary, letters)
    assert "attack 1 always draw" in letter.text
    _, letter = notice(wary, wary.reply(name, letter, "always draw"))
    assert wary.table().source == "pile"
    other, letter = notice(wary, wary.reply(name, letter, "discard"))
    assert not wary.table().source
    _, letter = notice(wary, wary.reply(other, letter, "draw pile and discard"))
    assert wary.table().source == "pile"
    _, letter = notice(wary, wary.reply(name, letter, "stop drawing"))
    _, letter = notice(wary, wary.reply(name, letter, "discard"))
    wary.reply(other, letter, "draw pile and discard")
    assert (mover(wary, 1), wary.table().source) == (name, None)


def test_a_standing_order_needs_proof_and_a_seat(wary):
    wary.write_and_confirm("Rob", "attack new with Bob")
    assert "Join table 1 first" in wary.write("Bob", "attack always draw").text
    assert "only be to draw from the pile" in wary.write("Rob", "attack always draw discard").text
    assert wary.write("Rob", "attack always draw").code
    assert not wary.table().always_draw


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("take {top} and cover {other}", "You do not show"),
        ("attack 1 take {top}; attack 1 cover {other}", "You do not show"),
        ("draw discard, then cover {other}", "You do not show"),
        ("draw pile and cover {other}", "You do not show"),
        ("take {top} and cover", "I expected a card"),
        ("take {top} and steal {other}", "and cover"),
        ("take {top} and steal {other} and discard and cover {own}", "A turn has one play"),
        ("take {top} and cover {own} and discard", "A turn has one play"),
        ("draw pile and hit {other}", "must see the card"),
        ("draw pile and steal {other} and discard", "must see the card"),
    ],
)
def test_a_line_that_cannot_be_played_whole_does_nothing(nomic, line, why):
    name, before = second_turn(nomic), nomic.table()
    own, other = before.hands[before.mover][0], before.hands[before.next_after(before.mover)][0]
    letters = nomic.write(name, line.format(top=before.discard_top, own=own, other=other))
    assert why in letters.text
    assert nomic.table() == before


def test_a_cover_that_is_added_to_a_steal_and_discard_plays_neither(nomic):
    name, letter = turn_with_a_steal(nomic)
    before = nomic.table()
    line = f"{moves_in(letter)[-1]} and cover {before.hands[before.mover][0]}"
    assert 'both "discard" and "cover"' in nomic.reply(name, letter, line).text
    assert nomic.table() == before


def test_each_steal_is_offered_with_the_best_cover_and_the_hands_that_it_leaves(nomic):
    name, letter = turn_with_a_steal(nomic)
    table, offers = nomic.table(), flat(letter.text)
    hand, victim = table.hands[table.mover], table.next_after(table.mover)
    for target in table.hands[victim]:
        kept = {own: [target if it == own else it for it in hand] for own in hand}
        own, leaves = re.search(rf"steal {target} and cover (\w+) You: (.*?)\.", offers).groups()
        assert strength(kept[Face(own)]) == max(map(strength, kept.values()))
        assert leaves == described(kept[Face(own)])
        assert f"steal {target} and discard You: {described(hand)}." in offers
    nomic.reply(name, letter, moves_in(letter)[-2])
    after = nomic.table().hands
    left = f"You: {described(after[table.mover])}. {mover(nomic, 1)}: {described(after[victim])}"
    assert f"{moves_in(letter)[-2]} {left}" in offers


def test_nobody_is_invited_to_a_table_that_the_same_message_closes(nomic):
    letters = nomic.write("Rob", "attack open for 3\nattack decline")
    assert [letter.player for letter in letters] == [nomic.number("Rob")]
    assert "attack 1 join" not in letters.text
