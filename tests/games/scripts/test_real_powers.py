"""Real mechanics in which a card is played for its power.

The number of each is its place among thirty that real nomics adopted, restated for this game.
"""

from tests.support.scripts import counter, enact, makes, refused


def test_01_a_card_is_given_or_discarded(game):
    enact(
        game,
        """
        [rules.give]
        args = { other = "other player", card = "my card" }
        do = "move(card, me, other)"
        [rules.discard]
        args = { card = "my card" }
        do = "move(card, me, pool)"
        """,
    )
    game.grant("Rob", "Red 2H, Red 3H")
    makes(game, "Rob", "I give Red 2H to Bob. I discard Red 3H.")
    assert (game.hand("Rob"), game.hand("Bob")) == (set(), {"Red 2H"})


def test_02_each_draw_costs_more(game):
    enact(
        game,
        '''
        counters.draws.resets = "nweek"
        [rules.draw]
        do = """
        require(len(me.hand) < 5, "You hold five cards.")
        pay(me, bank, me.draws)
        me.draws += 1
        deal(me, 1)
        """
        ''',
    )
    for _ in range(5):
        makes(game, "Rob", "move draw")
    assert (len(game.hand("Rob")), game.points("Rob")) == (5, 0)
    assert "five cards" in refused(game, "Rob", "move draw")


def test_03_three_duds_do_nothing(game):
    enact(
        game,
        '''
        extra_cards = { Red = ["Dud"], Blue = ["Dud"], Fish = ["Dud"] }
        [rules.dud]
        say = ["play a Dud"]
        do = """
        require(only(me.hand, "Dud"), "You hold no Dud.")
        tell(forum, f"{me} plays a Dud.")
        """
        ''',
    )
    game.grant("Rob", "Blue Dud")
    assert "Rob plays a Dud" in makes(game, "Rob", "I play a Dud.").to("forum").text
    assert game.hand("Rob") == {"Blue Dud"}


def test_07_cards_are_redrawn_at_a_point_each(game):
    enact(
        game,
        '''
        extra_cards.Fish = ["Redraw"]
        [rules.redraw]
        args = { cards = "my cards" }
        do = """
        require(only(me.hand, "Redraw"), "You hold no Redraw.")
        move(only(me.hand, "Redraw"), me, pool)
        require(not only(cards, "Redraw"), "Name only other cards.")
        pay(me, bank, len(cards))
        move(cards, me, pool)
        deal(me, len(cards))
        """
        ''',
    )
    game.grant("Rob", "Fish Redraw, Red 2H, Red 3H")
    makes(game, "Rob", "redraw 2H, 3H")
    assert (len(game.hand("Rob") - {"Red 2H", "Red 3H"}), game.points("Rob")) == (2, 8)


def test_11_a_named_card_is_knocked_from_a_hand(game):
    enact(
        game,
        '''
        extra_cards.Fish = ["Disarm"]
        [rules.disarm]
        args = { other = "player", card = "card" }
        do = """
        require(only(me.hand, "Disarm"), "You hold no Disarm.")
        move(only(me.hand, "Disarm"), me, pool)
        move(card, other, pool)
        """
        ''',
    )
    game.grant("Rob", "Fish Disarm")
    game.grant("Bob", "Red 2H, Red 3H")
    letters = makes(game, "Rob", "disarm Bob Red 2H")
    assert "You lost Red 2H to the pool" in letters.to("Bob").text
    assert "lost Red 2H" not in letters.to("Rob").text
    assert game.hand("Bob") == {"Red 3H"}


def test_12_a_named_card_is_taken_once_an_nweek(game):
    enact(
        game,
        '''
        counters.prestos.resets = "nweek"
        extra_cards.Fish = ["Presto"]
        [rules.presto]
        args = { other = "player", card = "card" }
        reveals = ["hand"]
        do = """
        require(only(me.hand, "Presto"), "You hold no Presto.")
        move(only(me.hand, "Presto"), me, pool)
        require(not me.prestos, "Only once an nweek.")
        me.prestos = 1
        move(card, other, me)
        """
        ''',
    )
    game.grant("Rob", "Fish Presto")
    game.grant("Bob", "Red 2H")
    makes(game, "Rob", "presto Bob Red 2H")
    game.grant("Rob", "Fish Presto")
    assert "Only once" in refused(game, "Rob", "presto Bob Red 3H")
    assert game.hand("Rob") == {"Red 2H", "Fish Presto"}


def test_14_everyone_loses_a_pack(game):
    enact(
        game,
        '''
        extra_cards.Fish = ["Bankruptcy"]
        [rules.bankrupt]
        do = """
        require(only(me.hand, "Bankruptcy"), "You hold no Bankruptcy.")
        move(only(me.hand, "Bankruptcy"), me, pool)
        pay(me, bank, 3)
        for p in players:
            move(only(p.hand, "Corporate"), p, pool)
        """
        ''',
    )
    game.grant("Rob", "Fish Bankruptcy, Corporate 2H")
    game.grant("Bob", "Corporate 3H, Red 3H")
    assert not makes(game, "Rob", "bankrupt").to("Carol")
    assert (game.hand("Rob"), game.hand("Bob"), game.points("Rob")) == (set(), {"Red 3H"}, 7)


def test_29_a_champion_takes_booty(game):
    enact(
        game,
        '''
        counters = { champion = {}, looting = {} }
        extra_cards.Fish = ["Booty"]
        [rules.booty]
        args = { winner = "player" }
        do = """
        require(only(me.hand, "Booty"), "You hold no Booty.")
        move(only(me.hand, "Booty"), me, pool)
        require(winner.champion, "E has won no duel.")
        winner.looting = 1
        """

        [rules.duel]
        on = "minister"
        args = { winner = "player" }
        do = "winner.champion = 1"
        [rules.loot]
        args = { victim = "other player" }
        reveals = ["hand"]
        do = """
        require(me.looting, "Nobody has played Booty on you.")
        me.looting = 0
        me.champion = 0
        move(pick(victim.hand, 1), victim, me)
        """
        ''',
    )
    game.grant("Rob", "Fish Booty")
    game.grant("Carol", "Red 2H")
    makes(game, "Orc", "minister duel Bob")
    makes(game, "Rob", "booty Bob")
    makes(game, "Bob", "loot Carol")
    assert (game.hand("Bob"), counter(game, "champion", "Bob")) == ({"Red 2H"}, 0)
