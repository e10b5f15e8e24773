"""Nobody moves for a player but the player: codes, signatures, and the two copies of a post."""

import pytest

from rules.games.trading.events import Trades
from tests.support import signing
from tests.support.samples import BOTH_WAYS

PAIR = "reveal Red AS, Blue AS"
OFFER = "trade with Bob: give Red AS for Red KD"


@pytest.fixture
def game(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    return wary


def revealed(game):
    return game.points("Rob") == 11


def steps(game):
    return sorted(step.kind for step in Trades.of(game.state).steps)


def test_a_move_waits_for_its_code_which_works_once(game):
    asked = game.write("Rob", "I reveal AS (Red) and the Blue Ace of Spades.\nhand")
    assert f"> {PAIR}" in asked.text
    assert not revealed(game)
    assert "hold no cards" in game.write("Rob", f"confirm {asked.code}").text
    game.grant("Rob", "Red AS, Blue AS")
    assert "not run twice" in game.write("Rob", f"confirm {asked.code}").text
    assert revealed(game)


@pytest.mark.parametrize("fields", [{}, {"Subject": "Re: cards"}], ids=["subject", "quote"])
def test_yes_confirms_the_code_that_it_answers(game, fields):
    [letter] = game.write("Rob", PAIR)
    game.reply("Rob", letter, "Yes", **fields)
    assert revealed(game)


@pytest.mark.parametrize("words", ["", "No!", "Yes, but not yet.", "What is this?"])
def test_quoting_a_code_confirms_nothing(game, words):
    [letter] = game.write("Rob", PAIR)
    game.reply("Rob", letter, words)
    assert not revealed(game)


def test_yes_to_two_codes_is_refused(game):
    [first], [second] = game.write("Rob", PAIR), game.write("Rob", OFFER)
    assert "several codes" in game.reply("Rob", first, "yes", Subject=second.subject).text


def test_a_code_is_no_use_to_anyone_else_and_proves_nothing_else(game):
    code = game.write("Rob", OFFER).code
    assert "no code of yours" in game.write("Bob", f"confirm {code}").text
    assert game.write("Rob", f"confirm {code}\n{PAIR}").code != code
    assert (steps(game), revealed(game)) == (["offer"], False)


def _expire(game, code):
    game.wait(days=7)


def _expose(game, code):
    assert "is void" in game.write("Eve", f"> confirm {code.lower()}", public=True).to("Rob").text


def _new_term(game, code):
    game.cli("minister appoint Carol --yes")


def _amend(game, code):
    game.enact("trading.fee = 2")


def _later_step(game, code):
    game.cli("say Rob 'trade with Bob: give Blue AS for Red 2D. cancel trade with Bob'")


def _rename(game, code):
    game.cli("player edit Bob --name Robert")
    game.cli("player edit Carol --name Bob")


def _readdress(game, code):
    game.cli("player edit Rob --address new@example.org --address rob@example.org")


@pytest.mark.parametrize(
    "spoil", [_expire, _expose, _new_term, _amend, _later_step, _rename, _readdress]
)
def test_the_ways_that_a_code_goes_stale(game, spoil):
    code = game.write("Rob", OFFER).code
    spoil(game, code)
    assert "That code is void" in game.write("Rob", f"confirm {code}").text
    assert steps(game) == []


def test_the_partners_steps_do_not_spoil_a_code(game):
    code = game.write("Rob", OFFER).code
    game.post("Bob", "trade with Rob: give Red KD for Red AS")
    game.write("Rob", f"confirm {code}")
    assert steps(game) == ["offer", "offer", "statement"]


@pytest.mark.parametrize("words", ["trade with Bob", "I am conducting a Trade."])
def test_a_forged_statement_settles_no_trade(game, words):
    game.grant("Bob", "Red KD")
    assert not game.write("Rob", words, public=True).to("Bob")
    game.write_and_confirm("Rob", OFFER)
    game.post("Bob", "trade with Rob: give Red KD for Red AS")
    assert "Red AS" in game.hand("Rob")


@pytest.mark.parametrize("statement", ["trade with Bob", "I am conducting a Trade."])
@pytest.mark.parametrize(
    "words",
    [
        f"yes\n{OFFER}",
        f"Yes, {OFFER}",
        f"Confirmed.\n\n{OFFER}",
        f"Hi,\n\nyes please\n{OFFER}\n\nRob",
        "Yes, that was me. I give Bob Red AS for Red KD.",
        "Yes, and I offer Bob my Red AS for his Red KD.",
        f"{OFFER}\nyes",
        f"confirm CODE\n{OFFER}",
        f"{OFFER}\nconfirm CODE",
    ],
)
def test_one_reply_confirms_a_statement_and_makes_the_offer(game, statement, words):
    asked = game.write("Rob", statement, public=True)
    assert "write your offer under" in asked.text
    letters = game.reply("Rob", asked[0], words.replace("CODE", asked.code))
    assert steps(game) == ["offer", "statement"]
    assert "[confirm" not in letters.to("Rob")[0].subject


def test_one_reply_confirms_a_statement_and_accepts(game):
    game.grant("Bob", "Red KD")
    game.post("Bob", "trade with Rob: give Red KD for Red AS")
    [asked] = game.write("Rob", "trade with Bob", public=True)
    game.reply("Rob", asked, "yes\naccept Bob's trade")
    assert "Red KD" in game.hand("Rob")


def test_an_offer_with_no_yes_confirms_no_statement(game):
    asked = game.write("Rob", "trade with Bob", public=True)
    assert game.reply("Rob", asked[0], OFFER).to("Rob").code == asked.code
    assert steps(game) == ["offer"]
    game.write("Rob", f"confirm {asked.code}")
    assert steps(game) == ["offer", "statement"]


@pytest.mark.parametrize("move", [PAIR, OFFER.replace("Bob", "Carol")])
def test_a_statements_code_proves_no_other_move(game, move):
    code = game.write("Rob", "trade with Bob", public=True).code
    assert game.write("Rob", f"confirm {code}\n{move}").to("Rob").code != code
    assert (steps(game), revealed(game)) == (["statement"], False)


def test_a_statements_code_proves_no_offer_once_it_is_used_or_seen_on_the_forum(game):
    used, seen = (game.write("Rob", "trade with Bob", public=True).code for _ in range(2))
    game.write("Rob", f"confirm {used}")
    game.write("Rob", OFFER, Subject=f"Re: [confirm {used}]")
    game.write("Rob", OFFER, Subject=f"Re: [confirm {seen}]", public=True)
    assert steps(game) == ["statement"]


def test_ok_before_a_changed_offer_does_not_confirm_the_old_one(game):
    [asked] = game.write("Rob", f"I am conducting a Trade.\n{OFFER}", public=True)
    assert "same reply" not in asked.text
    game.reply("Rob", asked, f"OK, {OFFER.replace('Red AS', 'Blue AS')}")
    assert "statement" not in steps(game)


def test_private_mail_does_not_prove_a_forged_post_of_the_same_words(signed):
    signed.write("Rob", OFFER, public=True, Message_ID="<same@example.org>")
    signed.deliver(signing.sign(signed.message("Rob", OFFER, Message_ID="<same@example.org>")))
    assert "statement" not in steps(signed)


def test_repeating_a_statement_bothers_the_partner_once(trusting):
    letters = [trusting.write("Rob", "trade with Carol", public=True) for _ in range(3)]
    assert [len(each.to("Carol")) for each in letters] == [1, 0, 0]


def test_the_minister_always_needs_a_code_and_it_lasts_one_nweek(nomic):
    assert "Only the sitting Dealer" in nomic.write("Rob", "minister report").text
    first, second = (nomic.write("Orc", "minister next nweek").code for _ in range(2))
    assert "Report for nweek 1" in nomic.write("Orc", f"confirm {first}").to("forum").text
    assert "void" in nomic.write("Orc", f"confirm {second}").text
    assert (nomic.state.nweek, len(nomic.hand("Rob"))) == (2, 1)


def test_a_signed_move_counts_at_once_and_its_signature_only_once(signed):
    raw = signing.sign(signed.message("Rob", PAIR), covered=("from", "to"))
    signed.deliver(raw)
    assert revealed(signed)
    signed.grant("Rob", "Red AS, Blue AS")
    assert signed.deliver(raw.replace(b"Message-ID: <", b"Message-ID: <again")).code
    assert revealed(signed)


@pytest.mark.parametrize("list_first", [False, True])
def test_both_copies_of_a_post_run_once_in_either_order(signed, list_first):
    direct = signing.sign(signed.message("Rob", OFFER, **BOTH_WAYS))
    from_list = signed.message("Rob", OFFER, public=True, **BOTH_WAYS)
    first = signed.deliver(from_list if list_first else direct)
    signed.deliver(direct if list_first else from_list)
    assert steps(signed) == ["offer", "statement"]
    entry = signed.state.entry
    assert not signed.deliver(b"X-Again: 1\r\n" + from_list)
    if list_first:
        assert "not run twice" in signed.write("Rob", f"confirm {first.code}").text
    assert signed.state.entry == entry


@pytest.mark.parametrize("confirmed_between", [False, True])
def test_two_unproven_copies_need_one_code(game, confirmed_between):
    code = game.write("Rob", OFFER, **BOTH_WAYS).code
    if confirmed_between:
        game.write("Rob", f"confirm {code}")
    assert "[confirm" not in str(game.write("Rob", OFFER, public=True, **BOTH_WAYS))
    game.write("Rob", f"confirm {code}")
    assert steps(game) == ["offer", "statement"]
    assert not game.wait(hours=2)


def test_when_the_lists_copy_never_comes_the_author_is_told_once(game):
    assert "when the list's copy" in game.write("Rob", "trade with Bob", **BOTH_WAYS).text
    assert not game.wait(minutes=59)
    assert "Please post it again" in game.wait(minutes=2).to("Rob").text
    assert not game.wait(hours=2)
    assert steps(game) == []


def test_a_late_statement_does_not_reopen_a_trade(nomic):
    nomic.write("Rob", OFFER, **BOTH_WAYS)
    nomic.write("Rob", "cancel trade")
    nomic.write("Rob", OFFER, public=True, **BOTH_WAYS)
    assert steps(nomic) == []


def test_a_stranger_is_answered_once_a_day_in_private_and_only_if_proven(nomic, game):
    assert not game.write("Eve", "hand")
    assert not nomic.write("Eve", PAIR, public=True)
    assert "not that of any player" in nomic.write("Eve", "hand").to("Eve").text
    assert not nomic.write("Eve", "points")
    nomic.wait(days=1)
    assert nomic.write("Eve", "help")


def test_a_code_runs_what_was_understood_and_not_its_words_read_again(make_nomic):
    game = make_nomic(players=("Orc", "Rob", "Mary", "Jane", "Mary Jane"), auth={"dkim": False})
    game.write_and_confirm("Rob", "attack new with Mary and Jane")
    assert game.table().invited == (3, 4)


def test_a_copy_is_known_though_a_name_in_it_has_passed_to_another_player(nomic):
    nomic.write("Rob", OFFER, **BOTH_WAYS)
    nomic.cli("player edit Bob --name Robert")
    nomic.cli("player edit Carol --name Bob")
    nomic.write("Rob", OFFER, public=True, **BOTH_WAYS)
    assert {step.partner for step in Trades.of(nomic.state).steps} == {3}
    assert steps(nomic) == ["offer", "statement"]


@pytest.mark.parametrize(("covered", "runs"), [(signing.COVERED, True), (("from", "to"), False)])
def test_a_move_in_the_subject_needs_a_signature_that_covers_the_subject(signed, covered, runs):
    letters = signed.deliver(signing.sign(signed.message("Rob", "", Subject=PAIR), covered=covered))
    assert (revealed(signed), "[confirm" in letters.to("Rob")[0].subject) == (runs, not runs)
