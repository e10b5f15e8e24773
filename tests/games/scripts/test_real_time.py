"""Real mechanics that keep time.

The number of each is its place among thirty that real nomics adopted, restated for this game.
"""

from tests.support.scripts import enact, makes, pile, refused


def test_04_a_player_is_stopped_for_88_hours(game):
    enact(
        game,
        '''
        counters.frozen.resets = 88
        extra_cards.Fish = ["Stasis"]
        [rules.stasis]
        args = { other = "other player" }
        do = """
        require(only(me.hand, "Stasis"), "You hold no Stasis.")
        move(only(me.hand, "Stasis"), me, pool)
        other.frozen = 1
        """

        [rules.frozen]
        on = "before move"
        do = 'require(not me.frozen, "You are in Stasis.")'
        ''',
    )
    game.grant("Rob", "Fish Stasis")
    makes(game, "Rob", "stasis Bob")
    game.grant("Bob", "Fish Stasis")
    game.wait(hours=87)
    assert "in Stasis" in refused(game, "Bob", "stasis Rob")
    game.wait(hours=1)
    makes(game, "Bob", "stasis Rob")


def test_05_the_potato_burns_whoever_keeps_quiet(game):
    enact(
        game,
        '''
        extra_cards.Fish = ["Potato"]
        counters.calls = {}
        [rules.toss]
        args = { other = "other player" }
        do = """
        require(only(me.hand, "Potato"), "You hold no Potato.")
        move(only(me.hand, "Potato"), me, other)
        later(48, "burn", me=other, calls=other.calls)
        """
        [rules."hot potato"]
        do = "me.calls += 1"
        [rules.burn]
        on = "timer"
        args = { me = "player", calls = "number" }
        do = "pay(me, bank, me.calls == calls)"
        ''',
    )
    game.grant("Rob", "Fish Potato")
    makes(game, "Rob", "toss Bob")
    game.post("Bob", "Hot Potato!")
    makes(game, "Bob", "toss Carol")
    game.wait(hours=48)
    assert (game.points("Bob"), game.points("Carol")) == (10, 9)


def test_08_a_player_must_play_in_time(game):
    enact(
        game,
        '''
        counters.plays = {}
        extra_cards.Fish = ["Nudge"]
        [rules.nudge]
        args = { other = "other player" }
        do = """
        require(only(me.hand, "Nudge"), "You hold no Nudge.")
        move(only(me.hand, "Nudge"), me, pool)
        later(72, "idle", me=other, plays=other.plays)
        """

        [rules.count]
        on = ["after move", "after reveal"]
        do = "me.plays += 1"
        [rules.idle]
        on = "timer"
        args = { me = "player", plays = "number" }
        do = "pay(me, bank, me.plays == plays)"
        ''',
    )
    for name, other in (("Rob", "Bob"), ("Bob", "Carol")):
        game.grant(name, "Fish Nudge")
        makes(game, name, f"nudge {other}")
    game.wait(hours=72)
    assert (game.points("Bob"), game.points("Carol")) == (10, 9)


def test_09_a_fresh_discard_is_picked_up(game):
    enact(
        game,
        '''
        counters.fresh = { of = "game", per = "card", resets = 72 }
        extra_cards.Fish = ["Picking"]
        [rules.scavenge]
        args = { card = "card" }
        reveals = ["pool"]
        do = """
        require(only(me.hand, "Picking"), "You hold no Picking.")
        move(only(me.hand, "Picking"), me, pool)
        require(game.fresh[card], "That was not played lately.")
        move(card, pool, me)
        """

        [rules.note]
        on = ["after move", "after reveal"]
        reveals = ["hand"]
        do = """
        for card in cards:
            game.fresh[card] = 1
        """
        ''',
    )
    game.grant("Bob", "Red 2H, Blue 2H")
    makes(game, "Bob", "reveal Red 2H, Blue 2H")
    game.grant("Rob", "Fish Picking")
    makes(game, "Rob", "scavenge Red 2H")
    game.grant("Rob", "Fish Picking")
    game.wait(hours=72)
    assert "not played lately" in refused(game, "Rob", "scavenge Blue 2H")
    assert "Red 2H" in game.hand("Rob")


def test_10_charity_is_demanded(game):
    enact(
        game,
        '''
        counters = { owes.per = "player", given.per = "player" }
        extra_cards.Fish = ["Charity"]
        [rules.beg]
        args = { other = "other player" }
        do = """
        require(only(me.hand, "Charity"), "You hold no Charity.")
        move(only(me.hand, "Charity"), me, pool)
        other.owes[me] += 1
        later(72, "miser", me=other, beggar=me, nth=other.owes[me])
        """

        [rules.donate]
        args = { other = "other player", card = "my card" }
        do = """
        require(me.given[other] < me.owes[other], "You owe em nothing.")
        me.given[other] += 1
        move(card, me, other)
        """
        [rules.miser]
        on = "timer"
        args = { me = "player", beggar = "player", nth = "number" }
        do = """
        if me.given[beggar] < nth:
            me.given[beggar] = nth
            pay(me, bank, 2)
        """
        ''',
    )
    game.grant("Bob", "Red 2H")
    for other in ("Bob", "Carol"):
        game.grant("Rob", "Fish Charity")
        makes(game, "Rob", f"beg {other}")
    makes(game, "Bob", "I donate Red 2H to Rob.")
    game.wait(hours=72)
    assert (game.hand("Rob"), game.points("Bob"), game.points("Carol")) == ({"Red 2H"}, 10, 8)


def test_28_a_row_of_three_is_turned_daily(game):
    enact(
        game,
        '''
        piles.flop = { of = "game", face_up = true }
        counters.turned = { of = "game", resets = 24 }
        [rules.turn]
        do = """
        require(not game.turned, "Only once a day.")
        game.turned = 1
        deal(game.flop, max(1, 3 - len(game.flop)))
        move(game.flop[:-3], game.flop, pool)
        """
        ''',
    )
    makes(game, "Rob", "turn")
    before = pile(game, "flop")
    assert "once a day" in refused(game, "Bob", "turn")
    game.wait(hours=24)
    makes(game, "Bob", "turn")
    assert (len(before), len(pile(game, "flop")), pile(game, "flop")[:2]) == (3, 3, before[1:])
    assert ", ".join(pile(game, "flop")) in game.write("Carol", "hand").text
