"""Cards by their label or name, the targets of a move, a deal's cause, joining, and `start`."""

import pytest

from rules.errors import Refusal
from tests.support import relay
from tests.support.scripts import counter, enact, makes, refused

SMACK = """
    extra_cards = { Red = ["Smack"], Blue = ["Smack"] }

    [rules.smack]
    args = { card = "my Smack", other = "other player" }
    say = ["play {card} on {other}", "whack {other}"]
    do = "move(card, me, other)"

    [rules.wed]
    args = { first = "my queens", second = "my Queen" }
    do = "move([first, second], me, pool)"
"""


@pytest.mark.parametrize(
    "text",
    [
        "I play Blue Smack on Bob.",
        "I play my Smack on Bob.",
        "I play a Smack on Bob.",
        "play Smack on Bob",
        "smack Smack Bob",
        "smack Bob",
        "I whack Bob.",
    ],
)
def test_a_card_is_played_by_its_label(game, text):
    enact(game, SMACK)
    assert "You" in refused(game, "Rob", text)
    game.grant("Rob", "Red Smack, Blue Smack")
    makes(game, "Rob", text)
    assert game.hand("Bob") == {"Blue Smack"}


def test_unlike_cards_must_be_named_and_must_fit(game):
    enact(game, SMACK)
    game.grant("Rob", "Red QH, Red QS, Red KS")
    assert "Name the one" in refused(game, "Rob", "wed my Queen and my Queen")
    assert "does not fit" in refused(game, "Rob", "wed Red KS and Red QS")
    makes(game, "Rob", "wed my Queen and Red QS")
    assert game.hand("Rob") == {"Red KS"}


def test_a_spade_is_not_the_ace(game):
    game.amend(rules={"dig": {"args": {"card": "my Spades"}, "do": "move(card, me, pool)"}})
    game.grant("Rob", "Red AS, Red 2S")
    assert "Name the one" in refused(game, "Rob", "dig a Spade")
    makes(game, "Rob", "dig the Ace of Spades")
    assert game.hand("Rob") == {"Red 2S"}


def test_a_label_is_matched_only_as_the_move_runs(wary):
    enact(wary, SMACK)
    wary.grant("Rob", "Red Smack")
    asked = wary.write("Rob", "I play my Smack on Bob.")
    assert "Red Smack" not in asked.text
    wary.cli("take Rob 'Red Smack' --reason J1")
    wary.grant("Rob", "Blue Smack")
    makes(wary, "Rob", f"confirm {asked.code}")
    assert wary.hand("Bob") == {"Blue Smack"}


def test_a_name_stands_wherever_a_card_is_needed(game):
    script = """
        require("Crown" in me.hand and "Red AS".number == 1)
        for name in ["Red AS", "Red KS"]:
            me.price[name] = score([name, card]) + name.number
        move(["Crown"] + [card], me, pool)
        later(1, "back", card="Crown")
    """
    back = {"on": "timer", "args": {"card": "card"}, "do": 'tell(forum, f"{card}")'}
    crown = {"args": {"card": "my card"}, "do": script, "reveals": ["my hand"]}
    game.amend(
        extra_cards={"Fish": ["Crown"]},
        counters={"price": {"per": "card"}},
        rules={"crown": crown, "back": back},
    )
    game.grant("Rob", "Fish Crown, Blue AS")
    makes(game, "Rob", "crown Blue AS")
    assert (game.hand("Rob"), counter(game, "price", "Rob", "Red KS")) == (set(), 13)
    assert "Fish Crown" in game.wait(hours=1).text
    with pytest.raises(Refusal, match="Give its Back"):
        game.amend(rules={"crown": {"do": 'move("AS", me, pool)'}})


def test_targets_are_the_players_that_any_move_names(game):
    enact(
        game,
        """
        moves.peek.look = 1
        rules.pair = { args = { one = "player", two = "player" }, do = "n = 1" }
        rules.news = { on = "after move", do = 'tell(forum, f"{rule}: {targets}.")' }
        rules.own = { on = "after move", do = "targets = 1" }
        """,
    )
    assert "peek: Bob." in makes(game, "Rob", "peek Bob").text
    assert "pair: Carol and Bob." in makes(game, "Rob", "pair Carol Bob").text


@pytest.mark.parametrize("beacon", [{}, relay.RULES])
def test_a_deal_gives_its_cause_even_if_it_waited(nomic, beacon):
    nomic.amend(
        moves={"angle": {"deal": 1}},
        newcomers={"cards": 1},
        beacon=beacon,
        rules={
            "dip": {"do": "deal(me, 1)"},
            "news": {"on": "after deal", "do": 'tell(me, f"Cause: {cause}.")'},
        },
    )
    for cause, deed in {
        "angle": lambda: nomic.write("Rob", "angle").text,
        "dip": lambda: nomic.write("Rob", "dip").text,
        "minister": lambda: nomic.cli("deal Rob"),
        "nweek": lambda: nomic.cli("nweek next"),
        "join": lambda: nomic.cli("player add Zoë zoe@example.org"),
    }.items():
        told = deed() + nomic.letters().text + (relay.bring_rounds(nomic).text if beacon else "")
        assert f"Cause: {cause}." in told


def test_a_rule_runs_after_a_join_and_knows_when_each_player_joined(game):
    enact(game, 'rules.hi = { on = "after join", do = "pay(bank, me, 7 * (me.joined == now))" }')
    enact(game, "rules.vote.do = 'require(now - me.joined > 86400, \"Too new.\")'")
    game.cli("player add Zoë zoe@example.org")
    assert game.points("Zoë") == 7
    game.letters()
    assert "Too new" in refused(game, "Rob", "vote")
    game.wait(hours=25)
    makes(game, "Rob", "vote")


def test_a_counter_starts_and_ends_at_its_start_and_is_shown_as_it_is(game):
    enact(
        game,
        """
        counters.lives = { start = 2, resets = 5 }
        counters.nerve = { start = 9, secret = true }
        counters.dazed.resets = 5
        rules.die.do = "me.lives -= 2; me.dazed = 1"
        """,
    )
    assert '"nerve": 9' in game.write("Rob", "hand").text
    assert '"lives" is now 0' in makes(game, "Rob", "die").text
    assert '"lives": 0, until' in game.write("Rob", "hand").text
    report = game.cli("report")
    assert 'Bob\'s counter "lives": 2' in report and '"nerve":' not in report
    game.wait(hours=5)
    assert '"lives": 2' in (hand := game.write("Rob", "hand").text) and "dazed" not in hand
