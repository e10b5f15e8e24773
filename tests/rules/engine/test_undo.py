"""An undo puts cards and points back, or says how the nearest remedy differs."""

import pytest

from tests.support.forging import FACE
from tests.support.games import entries, trade
from tests.support.nomic import flat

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
    return flat(output)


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
    assert "never itself undone" in refusal(game, 9)
    assert "What can be is" in refusal(game, 6)


def test_several_entries_are_undone_as_one_with_one_notice(game):
    DEEDS["a Trade"](game)
    game.cli("take Rob 'Blue AS' --reason fine")
    assert "Red AS is now with Bob, by entry 10" in refusal(game, 7)
    undo(game, "11 7 10")
    assert (game.hand("Rob"), game.hand("Bob"), game.state.entry) == (set(), {"Fish KD"}, 12)
    letters = game.letters()
    assert [letter.subject for letter in letters.to("forum")] == [
        "[B Nomic] Entries 7, 10 and 11 are undone"
    ]
    assert len(letters.to("Rob")) == 1


def test_an_undo_goes_by_where_the_cards_are_now(game):
    DEEDS["a Reveal"](game)
    game.cli("deal Bob --back Red --suit S --rank A")
    assert "Red AS is now with Bob" in refusal(game, 9)
    game.cli("take Bob 'Red AS' --reason 'Judgement 91'")
    undo(game, 9)
    assert (game.hand("Rob"), game.points("Rob")) == ({"Red AS", "Blue AS"}, 10)


@pytest.mark.parametrize(
    ("deed", "differs", "hand", "points"),
    [
        ("grant Bob 'Red AS' --reason x", "Red AS is now with Bob", ["Blue AS"], 10),
        ("points Rob --set 0 --reason x", "Rob has spent 1", ["Blue AS", "Red AS"], 0),
        ("player remove Rob --yes", "Rob can hold no card", [], 10),
        ("minister vacate --yes", "the term ended with entry 10", [], 10),
    ],
)
def test_the_nearest_remedy_is_offered_and_says_what_differs(game, deed, differs, hand, points):
    DEEDS["a Reveal"](game)
    game.cli(deed)
    assert differs in refusal(game, 9)
    undo(game, "9 --nearest")
    assert (list(game.state.hand(2)), game.state.points[2]) == (hand, points)
    notice = game.letters().to("forum").text
    assert "nearest remedy" in notice and "Bob" not in notice and not FACE.search(notice)
    assert "No faults" in game.cli("audit")


def test_a_remedy_for_a_trade_takes_a_spent_card_from_the_pool_and_keeps_fees_even(game):
    DEEDS["a Trade"](game)
    game.cli("take Bob 'Red AS' --reason x")
    game.cli("points Orc --set 0 --reason x")
    undo(game, "10 --nearest")
    assert (game.hand("Rob"), game.hand("Bob")) == ({"Red AS", "Blue AS"}, {"Fish KD"})
    assert [game.points(name) for name in ("Orc", "Rob", "Bob")] == [0, 10, 10]
    assert "No faults" in game.cli("audit")


def test_an_amendment_is_reverted_with_the_cards_that_it_retired(game):
    before = game.state
    game.amend(packs=["Blue", "Fish"], moves={"angle": {"pay": 1, "deal": 1}})
    undo(game, 9)
    assert (game.state.ruleset, game.state.holders) == (before.ruleset, before.holders)
    assert len(game.letters().to("forum")) == 1
    assert "No faults" in game.cli("audit")


def test_a_later_amendment_stands_when_an_earlier_is_reverted(game):
    game.amend(trading={"fee": 2, "open_nweeks": 5})
    game.amend(trading={"fee": 3}, hand_limit=9)
    assert "trading.fee was amended again" in refusal(game, 9)
    undo(game, "9 --nearest")
    rules = game.state.ruleset
    assert (rules["trading"].fee, rules["trading"].open_nweeks, rules.hand_limit) == (3, 2, 9)


def test_an_amendment_that_a_later_one_rests_on_is_not_reverted_alone(game):
    game.amend(packs=["Red", "Blue", "Fish", "Corporate", "Green"])
    game.amend(dealing={"backs": ["Green"]})
    assert "undo them with it" in refusal(game, "9 --nearest")
    undo(game, "9 10")
    assert "Green" not in game.state.ruleset.packs


def test_an_amendment_that_began_an_nweek_is_reverted_without_its_deal(game):
    game.enact("trading.fee = 4", "--at-nweek 2")
    game.cli("nweek next")
    dealt = game.state.holders
    undo(game, game.state.entry)
    assert (game.state.ruleset["trading"].fee, game.state.holders) == (1, dealt)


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


def test_an_entry_is_undone_though_its_player_has_left_and_another_has_eir_address(nomic):
    nomic.cli("points Rob --add 5 --reason prize")
    entry = nomic.state.entry
    nomic.cli("player remove Rob --yes")
    nomic.cli("player add Erin rob@example.org")
    nomic.letters()
    nomic.cli(f"undo {entry} --reason void --yes")
    assert nomic.state.points[2] == 10
    assert not nomic.letters().to("Rob")
