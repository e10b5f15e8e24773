"""Letters where features cross: what they offer can be done, and what they say is so."""

import pytest

from tests.support import relay
from tests.support.clients import links_in
from tests.support.games import mover, trade
from tests.support.nomic import Letters

PAIR = "reveal Red AS, Blue AS"


@pytest.fixture
def game(trusting):
    trusting.grant("Rob", "Red AS, Blue AS")
    return trusting


def test_a_reveal_that_a_rule_forbids_is_not_offered(game):
    game.amend(rules={"ban": {"on": "before reveal", "do": 'require(me.points > 10, "No.")'}})
    [letter] = letters = game.write("Rob", "hand")
    assert not links_in(letter.html) and "once the rules allow it" in letters.text


@pytest.mark.parametrize(
    ("rule", "foretold"),
    [
        ({"do": "pay(bank, me, 15)"}, "you gained 15 points"),
        ({"do": "deal(me, 1)"}, "cannot foretell"),
        ({"do": "pay(bank, me, len(players[1].hand))", "reveals": ["hand"]}, "cannot foretell"),
    ],
)
def test_a_preview_tells_of_the_rules_that_the_move_sets_off(game, rule, foretold):
    game.amend(rules={"bonus": {"on": "after reveal", **rule}})
    assert foretold in game.write("Rob", f"preview {PAIR}").text and game.points("Rob") == 10


def test_an_acceptance_past_the_limit_is_not_offered(game):
    game.amend(trading={"per_nweek": 1})
    game.grant("Bob", "Fish 2C")
    trade(game, "Rob", "Red AS", "Bob", "Fish 2C")
    text = game.post("Carol", "trade with Rob: give Red 3C for Blue AS").to("Rob").text
    assert "as many Trades as you may" in text and "accept Carol" not in text


def test_nobody_is_told_to_post_a_statement_that_would_be_refused(game):
    text = game.write("Rob", "trade with Orc").text
    assert "never holds a card" in text and "Post it" not in text


def test_a_kept_move_that_has_gone_is_not_offered_for_cancelling(game):
    assert "cancel later move" in game.write("Rob", f"at next nweek: {PAIR}").text
    [letter] = game.write("Rob", f"at next nweek: {PAIR}\n\ncancel later moves")
    assert not links_in(letter.html)


def test_two_invitations_in_one_letter_both_give_their_tables(game):
    [letter] = game.write("Bob", "attack new with Rob\nattack new with Carol, Rob").to("Rob")
    joins = [words for words in links_in(letter.html) if words.endswith("join")]
    assert joins == ["attack 1 join", "attack 2 join"]


def test_both_ends_of_a_named_moves_payment_are_told_but_not_the_minister(game):
    game.amend(moves={"tip": {"pay": 2, "pay_to": "player"}, "buy": {"pay": 1, "deal": 1}})
    letters = game.write("Rob", "tip Bob\nbuy")
    assert "paid 2 points" in letters.to("Rob").text
    assert "gained 2 points" in letters.to("Bob").text and not letters.to("Orc")


def test_with_no_forum_a_trade_is_told_once(make_nomic):
    game = make_nomic(forum=None)
    game.grant("Rob", "Red AS")
    game.grant("Bob", "Fish 2C")
    game.write("Rob", "trade with Bob: give Red AS for Fish 2C")
    letters = game.write("Bob", "trade with Rob: give Fish 2C for Red AS")
    assert [letters.to(name).text.count("paid") for name in ("Rob", "Carol")] == [1, 1]


def test_a_subject_is_true_for_its_reader(game):
    game.post("Rob", "trade with Bob")
    for words in ("trade with Bob: give Red AS for Fish 2C", "cancel trade with Bob"):
        [letter] = game.write("Rob", words, Subject="B Nomic").to("Rob")
        assert "Rob" not in letter.subject
    game.amend(beacon=relay.RULES)
    game.write("Rob", "attack new with robot and always draw")
    relay.bring_rounds(game)
    assert "ran out" not in game.write("Rob", "attack discard", Subject="B Nomic")[0].subject


def test_a_hand_that_was_asked_for_does_not_wait_for_a_draw(game):
    game.amend(beacon=relay.RULES)
    [letter] = game.write("Rob", "hand\nattack new with robot")
    assert letter.due <= game.clock()


def test_an_address_that_is_asked_for_twice_gets_one_letter_whose_code_works(game):
    letters = game.write("Rob", "add address rob@new.example\nchange address to rob@new.example")
    [letter] = [each for each in letters if each.recipient == "rob@new.example"]
    assert "Refused" not in game.reply("Rob", letter, "yes", From="rob@new.example").text


def test_a_turn_before_a_robots_draw_is_told_to_its_player(game):
    game.amend(beacon=relay.RULES)
    game.write("Rob", "attack new with Bob, robot")
    game.write("Bob", "attack join")
    for _ in range(2):  # One of the two plays just before the robot.
        relay.bring_rounds(game)
        name = mover(game, 1)
        game.write(name, "attack draw pile")
        relay.bring_rounds(game)
        letters = Letters([*game.write(name, "attack discard"), *relay.bring_rounds(game)])
        assert "discarded it" in letters.to(name)[-1].text
