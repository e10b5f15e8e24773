"""An undo puts cards and points back, or says what stands in the way."""

import pytest

from tests.support.forging import FACE
from tests.support.games import entries, trade

DEEDS = {
    "a grant": lambda nomic: nomic.grant("Bob", "Fish 9C"),
    "a take": lambda nomic: nomic.cli("take Rob 'Red AS' --reason fine"),
    "a change of points": lambda nomic: nomic.cli("points Rob --add -4 --reason fine"),
    "a Reveal": lambda nomic: nomic.write("Rob", "reveal Red AS, Blue AS"),
    "a Trade": lambda nomic: trade(nomic, "Rob", "Red AS", "Bob", "Fish KD"),
}


@pytest.fixture
def game(nomic):
    """Entry 7 is Rob's grant, and entry 8 Bob's."""
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.grant("Bob", "Fish KD")
    return nomic


def undo(nomic, entry, status=0):
    return nomic.cli(f"undo {entry} --reason 'Judgement 91'", status=status)


def refusal(nomic, entry):
    before = nomic.state
    nomic.letters()
    output = undo(nomic, entry, status=1)
    assert (nomic.state, nomic.letters()) == (before, [])
    return output


@pytest.mark.parametrize("what", DEEDS)
def test_each_kind_is_reversed_and_the_forum_is_told_without_faces(game, what):
    before = game.state
    DEEDS[what](game)
    history = entries(game)
    game.letters()
    undo(game, len(history))
    assert (game.state.holders, game.state.points) == (before.holders, before.points)
    assert entries(game)[:-1] == history
    letters = game.letters()
    assert f"undid entry {len(history)}, {what}" in letters.to("forum").text
    assert not FACE.search(letters.to("forum").text)
    assert letters.to("Bob" if what == "a grant" else "Rob")
    assert "Judgement 91" in game.cli("report")
    assert "No faults" in game.cli("audit")


def test_a_move_entered_for_a_player_can_be_undone(game):
    game.cli("say Rob 'reveal Red AS, Blue AS'")
    undo(game, 9)
    assert (game.hand("Rob"), game.points("Rob")) == ({"Red AS", "Blue AS"}, 10)


@pytest.mark.parametrize("line", ["deal Rob", "deal Rob --reason prize", "nweek next"])
def test_a_deal_is_never_undone(game, line):
    game.cli(line)
    assert "second roll" in refusal(game, game.state.entry)


@pytest.mark.parametrize("entry", [0, 9, 10**30])
def test_an_entry_that_does_not_exist_is_refused(game, entry):
    assert f"no entry {entry}" in refusal(game, entry)


def test_an_undo_happens_once_and_is_not_itself_undone(game):
    undo(game, 8)
    assert "undone already, by entry 9" in refusal(game, 8)
    assert "What can be is" in refusal(game, 9)
    assert "What can be is" in refusal(game, 6)


def test_the_entries_in_the_way_are_named_and_can_be_undone_first(game):
    DEEDS["a Trade"](game)
    game.cli("take Rob 'Blue AS' --reason fine")
    assert "In the way: entries 10, 11." in refusal(game, 7)
    undo(game, 11)
    assert "In the way: entry 10." in refusal(game, 7)
    undo(game, 10)
    undo(game, 7)
    assert (game.hand("Rob"), game.hand("Bob")) == (set(), {"Fish KD"})


@pytest.mark.parametrize(
    "deed",
    [
        lambda nomic: nomic.grant("Bob", "Red AS"),
        lambda nomic: nomic.cli("points Rob --set 0 --reason spent"),
        lambda nomic: nomic.cli("player remove Rob --yes"),
        lambda nomic: nomic.cli("minister vacate --yes"),
        lambda nomic: nomic.amend(packs=["Blue", "Fish"]),
    ],
    ids=["card given out", "points spent", "player left", "vacancy", "pack retired"],
)
def test_a_reveal_stays_once_things_have_moved_on(game, deed):
    DEEDS["a Reveal"](game)
    deed(game)
    assert "In the way: entry 10." in refusal(game, 9)


def test_spending_is_in_the_way_only_if_too_little_is_left(game):
    DEEDS["a Trade"](game)
    game.cli("points Orc --set 2 --reason spent")
    undo(game, 10)
    assert [game.points(name) for name in ("Orc", "Rob", "Bob")] == [0, 10, 10]


def test_an_undo_takes_back_the_score_of_the_day(game):
    DEEDS["a Reveal"](game)
    game.amend(pooker={"scores": {"Pair": 9}})
    undo(game, 9)
    assert game.points("Rob") == 10
