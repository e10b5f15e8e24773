"""Real mechanics in which cards and points are exchanged.

The number of each is its place among thirty that real nomics adopted, restated for this game.
"""

from tests.support.scripts import counter, enact, makes, pile, refused


def test_16_a_suit_is_cashed(game):
    enact(
        game,
        '''
        [rules.cash]
        args = { cards = "my cards" }
        do = """
        require(1 <= len(cards) <= 4 and only(cards, cards[0].suit) == cards, "Up to 4 of a Suit.")
        move(cards, me, pool)
        pay(bank, me, [1, 3, 6, 10][len(cards) - 1])
        """
        ''',
    )
    game.grant("Rob", "Red 2H, Blue 5H, Fish KH, Red 2S")
    assert "of a Suit" in refused(game, "Rob", "cash 2H, 2S")
    makes(game, "Rob", "cash 2H, 5H, KH")
    assert game.points("Rob") == 16


def test_17_a_card_is_dealt_to_anyone(game):
    enact(
        game,
        '''
        counters.treats.resets = "nweek"
        [rules.treat]
        args = { who = "player" }
        do = """
        require(not me.treats, "Only once an nweek.")
        me.treats = 1
        deal(who, 1)
        """
        ''',
    )
    makes(game, "Rob", "I treat myself.")
    makes(game, "Bob", "treat Rob")
    assert "Only once" in refused(game, "Bob", "treat Bob")
    assert len(game.hand("Rob")) == 2


def test_19_a_leader_claims_a_win(game):
    enact(
        game,
        '''
        [rules."claim a win"]
        do = """
        require(all([me.points >= p.points + 20 for p in players if p != me]), "Lead by 20.")
        tell(forum, f"{me} wins.")
        for p in players:
            move(p.hand, p, pool)
        """
        ''',
    )
    game.grant("Bob", "Red 2H")
    assert "Lead by 20" in refused(game, "Rob", "I claim a win.")
    game.cli("points Rob --add 20 --reason x")
    assert "Rob wins" in makes(game, "Rob", "I claim a win.").to("forum").text
    assert not game.state.holders


def test_20_a_card_is_turned_in_for_its_number(game):
    enact(
        game,
        '''
        [rules."turn in"]
        args = { card = "my card" }
        do = """
        require(1 <= card.number <= 10, "Only an Ace to a 10.")
        move(card, me, pool)
        pay(bank, me, card.number)
        """
        ''',
    )
    game.grant("Rob", "Red 7H, Red JH")
    makes(game, "Rob", "I turn in the Red Seven of Hearts.")
    assert "Only an Ace" in refused(game, "Rob", "turn in JH")
    assert game.points("Rob") == 17


def test_21_a_full_set_is_turned_in(game):
    enact(
        game,
        '''
        counters.sets.resets = "nweek"
        [rules.set]
        args = { cards = "my cards" }
        do = """
        numbers = [card.number for card in cards]
        require(len(cards) == 10 and all(n in numbers for n in range(1, 11)), "Ace to 10.")
        require(not me.sets, "Only once an nweek.")
        me.sets = 1
        move(cards, me, pool)
        pay(bank, me, 25)
        """
        ''',
    )
    cards = ", ".join(f"Red {rank}H" for rank in ["A", *range(2, 11)])
    game.grant("Rob", cards)
    makes(game, "Rob", f"set {cards}")
    game.grant("Rob", cards)
    assert "Only once" in refused(game, "Rob", f"set {cards}")
    assert game.points("Rob") == 35


def test_22_two_cards_make_a_third(game):
    enact(
        game,
        '''
        [rules.fuse]
        args = { one = "my card", two = "my card" }
        reveals = ["pool"]
        do = """
        require(1 <= one.number <= 10 and 1 <= two.number <= 10, "Only number cards.")
        pay(me, bank, 6)
        move([one, two], me, pool)
        ranks = ["10", "A", "2", "3", "4", "5", "6", "7", "8", "9"]
        deal(me, 1, ranks[(one.number + two.number) % 10])
        """
        ''',
    )
    game.grant("Rob", "Red 7H, Red 6S")
    makes(game, "Rob", "fuse Red 7H and Red 6S")
    assert ([card.rank for card in game.hand("Rob")], game.points("Rob")) == (["3"], 4)


def test_27_players_ante_for_hole_cards(game):
    enact(
        game,
        '''
        piles.hole = {}
        counters = { pot.of = "game", seated = {} }
        [rules."sit in"]
        do = """
        require(not me.seated, "You are in already.")
        pay(me, bank, 2)
        game.pot += 2
        me.seated = 1
        deal(me.hole, 2)
        """
        ''',
    )
    mine = makes(game, "Rob", "I sit in.").text
    theirs = makes(game, "Bob", "sit in\nhand").text
    assert all(card in mine and card not in theirs for card in pile(game, "hole", "Rob"))
    assert (len(pile(game, "hole", "Rob")), counter(game, "pot")) == (2, 4)
