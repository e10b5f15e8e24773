"""Real mechanics that run as an nweek turns, or cards are dealt.

The number of each is its place among thirty that real nomics adopted, restated for this game.
"""

from tests.support.scripts import enact, makes, pile, refused


def test_15_a_raffle_is_drawn(game):
    enact(
        game,
        '''
        extra_cards = { Red = ["Ticket"], Blue = ["Ticket"] }
        [rules.raffle]
        on = "nweek ends"
        reveals = ["hand"]
        do = """
        for winner in pick([p for p in players for card in only(p.hand, "Ticket")], 1):
            pay(bank, winner, 3)
        for p in players:
            move(only(p.hand, "Ticket"), p, pool)
        """
        ''',
    )
    game.grant("Rob", "Red Ticket")
    game.grant("Bob", "Blue Ticket")
    game.cli("nweek next")
    assert sorted(map(game.points, ("Rob", "Bob"))) == [10, 13]
    assert not game.state.holders


def test_18_a_card_is_auctioned_each_nweek(game):
    enact(
        game,
        '''
        piles.lot = { of = "game", face_up = true }
        counters.bid.resets = "nweek"
        [rules.offer]
        on = "nweek begins"
        do = "deal(game.lot, 1 - len(game.lot))"
        [rules.bid]
        args = { amount = "number" }
        do = """
        require(max([p.bid for p in players]) < amount <= me.points, "Bid more, but what you have.")
        me.bid = amount
        """
        [rules.sold]
        on = "nweek ends"
        do = """
        for p in players:
            if p.bid and p.bid == max([q.bid for q in players]):
                pay(p, bank, p.bid)
                move(game.lot, game.lot, p)
        """
        ''',
    )
    game.cli("nweek next")
    lot, _ = pile(game, "lot"), game.letters()
    makes(game, "Rob", "bid 2")
    assert "Bid more" in refused(game, "Bob", "bid 2")
    makes(game, "Bob", "I bid 3 points.")
    game.cli("nweek next")
    assert (game.hand("Bob"), game.points("Bob"), game.points("Rob")) == (set(lot), 7, 10)


def test_23_only_voters_are_dealt_to(game):
    enact(
        game,
        """
        dealing.per_nweek = 1
        counters.voted_in = {}
        [rules.voted]
        on = "minister"
        args = { voter = "player" }
        do = "voter.voted_in = nweek"
        [rules.franchise]
        on = "before deal"
        do = 'require(me.voted_in == nweek - 1, "You did not vote.")'
        """,
    )
    makes(game, "Orc", "minister voted Rob")
    game.cli("nweek next")
    assert "You did not vote" in game.letters().to("Bob").text
    assert (len(game.hand("Rob")), len(game.hand("Bob"))) == (1, 0)


def test_24_everyone_has_an_income(game):
    enact(
        game,
        '''
        [rules.income]
        on = "nweek begins"
        do = """
        for p in players:
            pay(bank, p, 100)
        """
        ''',
    )
    game.cli("nweek next")
    assert (game.points("Rob"), game.points("Carol")) == (110, 110)


def test_25_the_rich_get_less(game):
    enact(
        game,
        '''
        [rules.income]
        on = "nweek begins"
        do = """
        for p in players:
            pay(bank, p, max(0, 100 - 5 * (max(0, p.points - 300) // 20)))
        """
        ''',
    )
    game.cli("points Rob --set 359 --reason x")
    game.cli("nweek next")
    assert (game.points("Rob"), game.points("Bob")) == (449, 110)


def test_26_hands_are_entered_in_secret_and_shown_together(game):
    enact(
        game,
        '''
        piles.entry = {}
        [rules.enter]
        args = { cards = "my cards" }
        secret = true
        do = """
        require(not me.entry and 1 <= len(cards) <= 5, "Enter one hand.")
        move(cards, me, me.entry)
        """
        [rules.showing]
        on = "nweek ends"
        reveals = ["entry"]
        do = """
        best = max([score(p.entry) for p in players])
        for p in [p for p in players if p.entry]:
            tell(forum, f"{p} entered {p.entry}.")
            pay(bank, p, 5 if score(p.entry) == best else 0)
            move(p.entry, p.entry, pool)
        """
        ''',
    )
    for name, cards in (("Rob", "Red 2H, Blue 2H"), ("Bob", "Red 3H, Blue 3H, Red 3S")):
        game.grant(name, cards)
        assert len(makes(game, name, f"enter {cards}")) == 1
    game.cli("nweek next")
    _, showing = game.letters().to("forum")
    assert "Rob entered" in showing.text and "Bob entered" in showing.text
    assert (game.points("Rob"), game.points("Bob"), game.state.piled) == (10, 15, {})


def test_30_a_jack_costs_a_point(game):
    enact(
        game,
        """
        [rules.knave]
        on = "after deal"
        reveals = ["hand"]
        do = 'pay(me, bank, len(only(cards, "J")))'
        """,
    )
    game.cli("points Bob --set 0 --reason x")
    game.amend(removed_cards=[*"A23456789QK", "10"])
    game.cli("deal Rob Bob --count 2")
    assert (game.points("Rob"), game.points("Bob")) == (8, 0)
