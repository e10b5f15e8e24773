"""Amendments: their faults, their English, their timing, and what they do to codes and points."""

import re

import pytest

from tests.support.games import save_mbox, start_table, take_turn, trade
from tests.support.nomic import flat

TWINS = '[pooker.hands.Twins]\nscore = 4\ngroups = [{ count = 2, same = ["rank", "suit"] }]\n'


@pytest.mark.parametrize(
    ("toml", "because"),
    [
        ("hand_limit = -1", "hand_limit cannot be -1. Write a whole number from 0 to"),
        ("hand_limit = 1e400", "hand_limit cannot be inf"),
        ("trading.fees = 2", "Did you mean fee?"),
        ("trading.fee = -1", "trading.fee cannot be -1"),
        ("trading = 2", "trading cannot be 2. Write a table"),
        ("trading.backs = ['Green']", "no 'Green' pack"),
        ("packs = ['Red', 'red']", "named twice"),
        ("packs = ['Red', '<b>']", "cannot be a Back"),
        ("packs = []", "of 1 to 20 items"),
        ("fee = ", "not valid TOML"),
        ("hand_limit = " + "9" * 9000, "thousands of digits"),
        ("hand_limit = " + "[" * 9000 + "]" * 9000, "nests too deeply"),
        ("a" + ".a" * 9000 + " = 1", "nests too deeply"),
        ("```toml\nhand_limit = 7\n```", "Markdown"),
        ("packs = [[['Red']]]", "items that are text in quotes"),
        ("[pooker]\nhand_limit = 7", "at the top of the file"),
        ("unequal = true", "belongs under [trading]"),
        ("pooker.wild = ['Joker']", "pooker.wild: there is no 'Joker' card"),
        ("pooker.wild = ['2s']", 'write "2" for the Rank'),
        ("extra_cards.Green = ['Joker']", "no 'Green' pack"),
        ("extra_cards.Red = ['Joker', 'joker']", "only one of each card"),
        ("extra_cards.Red = ['Queen of Spades']", "already means something else"),
        ("extra_cards.Red = ['<b>']", "cannot be a name"),
        ("extra_ranks.Knight.above = 'Jock'", "extra_ranks.Knight.above: there is no 'Jock' Rank"),
        ("pooker.hands.Twins.score = 4", "pooker.hands.Twins.groups: give from 1 to 8"),
        (TWINS.replace("score = 4", ""), "pooker.hands.Twins.score is missing"),
        (
            TWINS.replace("count = 2", "count = 10000000000"),
            "groups[1].count cannot be 10000000000",
        ),
        (TWINS.replace("count", "cuont"), "Did you mean count?"),
        (TWINS.replace("suit", "smell"), '"rank" or "suit"'),
        ("pooker.hands.Flsuh.repealed = true", "Did you mean Flush?"),
        ("[moves.nap]", "moves.nap does nothing"),
        ("moves.hand.gain = 1", '"hand" is a command already'),
        ("moves.buy = { deal = 1, pay_to = 'nobody' }", "moves.buy.pay_to means nothing without"),
        ("moves.buy = { deal = 1, backs = ['Fsh'] }", "Did you mean Fish?"),
        ("moves.buy.deal = 1979-05-27", "moves.buy.deal cannot be 1979-05-27"),
        ("plugins = ['os.system']", "plugins: This needs the plug-in game 'os.system'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_amendment_names_the_key_and_the_cure(nomic, toml, because):
    before = nomic.state
    assert because in nomic.enact(toml, status=1)
    assert nomic.state == before


def test_the_minister_sees_sentences_and_an_example_and_the_public_the_same_sentences(nomic):
    sentence = "In Pooker, Twins scores 4 points: 2 cards of the same Rank and Suit."
    shown = nomic.enact(TWINS, "--dry-run")
    assert sentence in shown
    assert re.search(r"An example of Twins in Pooker: Blue (\w+), Red \1\.", shown)
    assert not nomic.letters()
    nomic.enact(TWINS)
    assert sentence in nomic.letters().to("forum").text
    assert sentence in nomic.write("Rob", "rules").text
    nomic.cli(f"site {nomic.folder / 'site'}")
    assert (nomic.folder / "site/rules.html").read_text().count(sentence) == 2


@pytest.mark.parametrize(
    ("toml", "hand"),
    [(TWINS.replace("2", "3"), "Twins"), ("pooker.backs = ['Red']", "Five of a Kind")],
)
def test_a_hand_that_can_never_be_made_is_warned_of(nomic, toml, hand):
    assert f"Warning: {hand} in Pooker can never be made" in nomic.enact(toml)


def test_an_amendment_waits_for_its_nweek_and_comes_before_the_deal(nomic):
    nomic.enact("[dealing]\nper_nweek = 3\nbacks = ['Fish']", "--at-nweek 3")
    assert "takes effect as nweek 3 begins" in nomic.letters().to("forum").text
    nomic.amend(trading={"fee": 5})
    for shown in (
        nomic.cli("rules pending"),
        nomic.cli("report"),
        nomic.write("Rob", "rules").text,
    ):
        assert "Pending for nweek 3" in shown
    nomic.cli("nweek next")
    nomic.restart()
    nomic.cli("nweek next")
    assert [card.back for card in nomic.hand("Rob")].count("Fish") == 3
    assert (len(nomic.hand("Rob")), nomic.state.ruleset["trading"].fee) == (4, 5)
    assert "dealt 3 cards each nweek" in nomic.letters().to("forum")[-1].text
    assert "No amendment is pending" in nomic.cli("rules pending")
    assert "nweek 3 already" in nomic.enact("hand_limit = 2", "--at-nweek 3", status=1)
    assert "No faults" in nomic.cli("audit")


def test_a_pending_amendment_can_be_withdrawn_and_one_that_no_longer_fits_is(nomic):
    nomic.enact("extra_cards.Red = ['Joker']", "--at-nweek 2")
    first = nomic.state.entry
    nomic.enact("pooker.wild = ['Joker']", "--at-nweek 2")
    assert "no longer fit" in nomic.cli(f"rules withdraw {first} --reason 'It failed'")
    nomic.cli("nweek next")
    assert nomic.letters().to("forum").text.count("is withdrawn. Reason") == 3  # one in the report
    assert not nomic.state.ruleset["pooker"].wild
    assert "no pending amendment" in nomic.cli(f"rules withdraw {first} --reason x", status=1)


def test_a_handover_passes_on_what_is_pending(nomic, tmp_path):
    nomic.enact("hand_limit = 4", "--at-nweek 9")
    nomic.cli(f"handover {tmp_path / 'next'} --yes")
    assert [file.read_text() for file in tmp_path.glob("next/pending-*")] == ["hand_limit = 4\n"]


@pytest.mark.parametrize(
    ("command", "harmless", "voiding"),
    [
        ("reveal Red AS, Blue AS", "pooker.scores.Flush = 1\ntrading.fee = 3", TWINS),
        ("trade with Bob: give Red AS for Red 2C", TWINS, "trading.fee = 3"),
        ("buy", "moves.sell.discard = 1", "moves.buy.pay = 3"),
        ("buy", "hand_limit = 0\ntrading.fee = 0", "dealing.backs = ['Fish']"),
        ("attack new with Bob", TWINS, "attack_poker.prize = 1"),
    ],
)
def test_an_amendment_voids_only_the_codes_that_it_affects(make_nomic, command, harmless, voiding):
    for toml in (harmless, voiding):
        game = make_nomic(auth={"dkim": False})
        game.amend(moves={"buy": {"deal": 1}})
        game.grant("Rob", "Red AS, Blue AS")
        code = game.write("Rob", command).code
        game.enact(toml)
        entries = game.state.entry
        is_void = "That code is void" in game.write("Rob", f"confirm {code}").text
        assert (is_void, game.state.entry == entries) == (toml == voiding,) * 2


def test_named_cards_are_dealt_verified_logged_and_retired(nomic, tmp_path):
    nomic.enact("packs = ['Hot Pink']\nextra_cards.'Hot Pink' = ['Wheel of Fortune']")
    nomic.cli("deal Rob --count 53")
    nomic.restart()
    [wheel] = (card for card in nomic.hand("Rob") if not card.rank)
    assert (wheel, wheel.back) == ("Hot Pink Wheel of Fortune", "Hot Pink")
    assert "No faults" in nomic.cli(f"audit --against {save_mbox(nomic, tmp_path / 'mail')}")
    nomic.enact("extra_cards.'Hot Pink' = []")
    assert len(nomic.hand("Rob")) == 52
    assert "Hot Pink Wheel of Fortune went back" in nomic.cli(f"log --card '{wheel}'")


def test_a_wild_card_may_cost_points_and_a_card_may_need_a_score(nomic):
    rules = {"wild": ["2"], "wild_cost": 2, "least_score": 5, "least_score_for": ["Red QS"]}
    nomic.amend(pooker=rules | {"bonuses": {"Luggage": {"same": ["back"], "size": 5, "add": 3}}})
    nomic.grant("Rob", "Red QS, Red QH, Red 2C, Blue 3H, Blue 5H, Blue 7H, Blue 9H, Blue JH")
    advice = nomic.write("Rob", "hand").text
    assert "15 for Flush (Luggage)" in advice
    assert "Together" not in advice
    assert "this scores 3" in nomic.write("Rob", "reveal Red QS, Red QH, Red 2C").text
    nomic.grant("Rob", "Red QC")
    assert "for 14 points" in nomic.write("Rob", "reveal Red QS, Red QH, Red QC, Red 2C").text


def test_a_trade_that_would_overfill_a_hand_fails_and_only_its_holder_learns_why(nomic):
    nomic.amend(hand_limit=2, trading={"unequal": True})
    nomic.grant("Rob", "Red 2H, Red 3H")
    nomic.grant("Bob", "Fish KD, Fish QD")
    letters = trade(nomic, "Rob", "Red 2H, Red 3H", "Bob", "Fish KD")
    assert "did not settle" in letters.to("Rob").text
    assert "limit" not in letters.to("Rob").text
    assert "past the limit of 2" in letters.to("Bob").text


@pytest.mark.parametrize(("turns", "prize"), [(5, 0), (6, 4)])
def test_a_prize_needs_two_players_to_have_played_three_turns_each(nomic, turns, prize):
    nomic.amend(attack_poker={"prize": 4})
    table = start_table(nomic, "Rob", "Bob")
    for _ in range(turns):
        take_turn(nomic, table)
    nomic.write("Rob", "attack resign")
    assert nomic.points("Bob") == 10 + prize


def test_debts_are_imported_and_outlive_the_rule_that_allowed_them(make_nomic, tmp_path):
    game = make_nomic(players=())
    game.amend(points={"negative": True})
    (tmp_path / "roster.csv").write_text("name,address,points\nRob,rob@example.org,−7\n")
    game.cli(f"import {tmp_path / 'roster.csv'} --yes")
    game.cli("nweek next")
    game.cli(f"site {tmp_path / 'site'}")
    game.amend(points={"negative": False})
    assert "Rob has -5 points" in game.cli("points Rob --add 2 --reason prize")
    assert "below zero" in game.cli("points Rob --add -1 --reason fine", status=1)
    assert "would make a debt" in game.cli(f"undo {game.state.entry} --reason no", status=1)
    assert "No faults" in game.cli("audit")


@pytest.mark.parametrize(
    ("rows", "because"),
    [
        ("Rob,5\nRbo,1", "Row 3: There is no player called 'Rbo'"),
        ("Rob,5\nBob,-11", "Row 3: That would take Bob"),
        ("Rob,5\nBob,1,200", "Row 3: It has more cells"),
    ],
)
def test_a_file_of_points_is_entered_whole_or_not_at_all(nomic, tmp_path, rows, because):
    (file := tmp_path / "points.csv").write_text(f"name,change\n{rows}\n")
    assert because in nomic.cli(f"points --changes {file} --reason x", status=1)
    assert nomic.points("Rob") == 10


def test_a_ledger_that_needs_a_missing_plug_in_names_it(nomic, auction, tmp_path):
    assert "I cannot tell which" in nomic.write("Rob", "auction Red AS").text
    nomic.enact("plugins = ['auction']")
    nomic.grant("Rob", "Red AS")
    nomic.write("Rob", "auction Red AS")
    file = tmp_path / "opened.json"
    nomic.cli(f"disclose {file} --entry {nomic.state.entry} --yes")
    nomic.enact("plugins = []")
    assert "Auction is switched off" in nomic.write("Bob", "bid 1 on Red AS").text
    auction()
    for line in ("state", "audit", f"verify {file}"):
        shown = flat(nomic.cli(line, status=1))
        assert "plug-in game 'auction', which is not installed" in shown
        assert "damaged" not in shown
