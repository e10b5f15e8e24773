"""Attack Poker under a beacon."""

from datetime import timedelta

from rules.model.cards import FACES
from rules.office import waiting
from tests.support.games import letters, mover, start_table
from tests.support.nomic import flat
from tests.support.relay import bring_rounds


def test_a_robot_answers_in_the_same_letter_to_the_end_of_the_pile(bound, tmp_path):
    def play(move):
        since = len(letters(bound))
        bound.write("Rob", f"attack {move}")
        bring_rounds(bound)
        [letter] = letters(bound)[since:]
        return flat(letter.text)

    assert "shuffled by round" in play("new with 3 robots")
    while not bound.table().ended:
        if not bound.table().source:
            assert "You drew" in play("draw pile")
        assert "Robot" in play("discard")
    table = bound.table()
    shown = [face for hand in table.hands.values() for face in hand]
    assert sorted([*shown, *table.discards, *table.out]) == sorted(FACES)
    bound.cli(f"disclose {tmp_path / 'file'} --yes")
    assert "of the beacon" in flat(bound.cli(f"verify {tmp_path / 'file'}"))
    assert "No faults" in bound.cli("audit")


def second_turn(nomic):
    """Plays up to a turn at which the mover can choose a pile, and returns eir name."""
    start_table(nomic, "Rob", "Bob")
    bring_rounds(nomic)
    nomic.write(mover(nomic, 1), "attack discard")
    return mover(nomic, 1)


def test_the_clock_waits_and_the_draw_cannot_be_changed(bound):
    name = second_turn(bound)
    left = bound.table().deadline - bound.clock()
    bound.write(name, "attack draw pile")
    assert "waits for round" in bound.write(name, "attack draw discard").text
    assert not bound.wait(days=30)
    assert "You drew" in bring_rounds(bound).to(name).text
    assert abs(bound.table().deadline - bound.clock() - left) < timedelta(minutes=5)


def test_a_turn_that_timed_out_is_discarded_once_its_round_is_in(bound):
    name = second_turn(bound)
    bound.wait(hours=97)
    assert mover(bound, 1) == name
    assert "You ran out of time" in bring_rounds(bound).to(name).text
    assert mover(bound, 1) != name


def test_a_table_keeps_its_beacon_and_can_be_left_while_it_waits(bound):
    name = second_turn(bound)
    bound.amend(beacon={"enabled": False})
    bound.write(name, "attack draw pile")
    assert waiting.draws(bound.state)
    bound.write(name, "attack resign")
    assert bound.table().ended
    assert not waiting.draws(bound.state)
    assert "No faults" in bound.cli("audit")


def test_a_standing_order_at_a_short_table_makes_each_turn_one_letter(bound):
    move, turns = "attack new short with robot and always draw", 0
    while not bound.table() or not bound.table().ended:
        since = len(letters(bound))
        bound.write("Rob", move)
        bring_rounds(bound)
        [letter] = letters(bound)[since:]
        assert bound.table().ended or "with one of these" in flat(letter.text)
        move, turns = "attack discard", turns + 1
    assert 9 <= turns <= 17  # It depends on how often the robot takes a discard.
    assert "No faults" in bound.cli("audit")


def test_a_play_cannot_share_a_line_with_a_draw_that_must_wait(bound):
    name = second_turn(bound)
    assert "must see the card" in bound.write(name, "attack draw pile and discard").text
    assert not bound.table().wait
