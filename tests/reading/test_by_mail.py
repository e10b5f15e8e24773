"""What the Dealer does, and writes back, when a move stands among other words."""

import pytest

from rules.games.trading.events import Trades
from rules.office import report

PAIR = "reveal Red AS, Blue AS"
OFFER = "trade with Bob: give Red AS for Red KD"
LONG_CLAIM = "claim of error: the last report leaves out the Pair that I scored on Monday"


@pytest.fixture
def game(make_nomic):
    nomic = make_nomic(auth={"dkim": False, "trust": ["private", "forum"]})
    nomic.grant("Rob", "Red AS, Blue AS")
    return nomic


def partners(game):
    return Trades.of(game.state).partners(game.number("Rob"))


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (f"If Proposal 9 has passed, I {PAIR}.", "If Proposal 9 has passed"),
        (f"If I have not already done so, I {PAIR}.", "If I have not already done so"),
        (f"I {PAIR} so long as Bob agrees.", "so long as Bob agrees"),
        (f"I {PAIR}.\n\n-- \nRob\n(Void unless Bob votes.)", "Void unless Bob votes"),
    ],
)
def test_the_question_shows_the_condition_and_says_that_yes_ignores_it(game, text, condition):
    letters = game.write("Rob", text, public=True)
    assert condition in letters.text and "waives" in letters.text
    assert game.hand("Rob")
    game.reply("Rob", letters[0], "yes")
    assert not game.hand("Rob")


@pytest.mark.parametrize("subject", ["On behalf of Bob", "Proto: my moves", "If 12 passes"])
def test_a_subject_can_hold_a_move_back(game, subject):
    assert subject in game.write("Rob", PAIR, public=True, Subject=subject).text
    assert game.hand("Rob")


@pytest.mark.parametrize(
    "text",
    [
        "If I have a pair, I reveal it.",
        "If I hold two aces then I reveal them",
        "If I have a pair, I reveal my pair.",
        "If I still hold Red AS and Blue AS, I reveal them.",
    ],
)
def test_a_condition_on_the_cards_that_are_revealed_is_no_condition(game, text):
    game.write("Rob", text, public=True)
    assert not game.hand("Rob")


def test_a_condition_on_other_cards_is_asked_about(game):
    assert f"> {PAIR} " in game.write("Rob", f"If I hold Red KC, I {PAIR}.").text
    assert game.hand("Rob")


@pytest.mark.parametrize("stop", ["", "."])
def test_a_command_under_a_long_claim_is_no_part_of_it(game, stop):
    letters = game.post("Rob", f"{LONG_CLAIM}{stop}\n{PAIR}")
    assert not game.hand("Rob")
    assert "Monday reveal" not in letters.text + game.act(report.Publish()).text


def test_a_command_under_a_long_reason_is_not_published(game):
    reason = "because the judge of the third case has ordered it so"
    letters = game.write("Orc", f"minister points Rob +5 {reason}.\nhistory")
    assert game.points("Rob") == 15 and "> history" in letters.text


@pytest.mark.parametrize(
    "claim", ["I have 9 coins.", "the Herald's report says that I have no cards."]
)
def test_a_claim_that_may_be_for_another_officer_is_asked_about(game, claim):
    before = game.state.entry
    assert "another officer" in game.write("Rob", f"Claim of error: {claim}", public=True).text
    assert game.state.entry == before


def test_coe_counts_in_reply_to_the_ministry_and_not_to_others(game):
    [posted] = game.act(report.Publish()).to("forum")
    text = "CoE: I have 11."
    assert not game.write("Rob", text, public=True, Subject="Re: Coins", In_Reply_To="<a@b.test>")
    assert "That is claim" in game.reply("Rob", posted, text, public=True).text


@pytest.mark.parametrize(
    "text",
    [
        "Forget that offer, Bob, I have had a better idea",
        "Bob: no longer interested.",
        "I don't want to trade with Bob after all.",
        "About our swap, Bob. Let's not.",
        "I wish I had never made that offer.",
    ],
)
def test_one_who_writes_of_an_open_trade_is_asked_and_no_report_tells_of_it(game, text):
    game.write("Rob", OFFER)
    letters = game.write("Rob", text, public=True)
    if partners(game):
        assert "cancel trade" not in game.act(report.Publish()).to("forum").text
        game.reply("Rob", letters[0], "yes")
    assert not partners(game)


def test_all_offers_are_rescinded_at_once(game):
    game.write("Rob", f"{OFFER}\n{OFFER.replace('Bob', 'Carol')}")
    game.write("Rob", "I rescind all my offers.", public=True)
    assert not partners(game)


def test_so_am_i_is_a_statement_to_the_player_who_is_quoted(game):
    game.post("Bob", "trade with Rob")
    game.post("Carol", "trade with Rob")
    game.write("Rob", "Carol wrote:\n> I am conducting a Trade with Rob.\n\nSo am I.", public=True)
    assert partners(game) == [game.number("Carol")]


@pytest.mark.parametrize("text", ["I give Bob my Red AS.", "I sell Red AS to Bob for 2 points."])
def test_a_gift_or_a_sale_is_refused_by_the_rules(game, text):
    assert "Refused. The rules allow no gift" in game.write("Rob", text, public=True).text


def test_an_enacted_move_in_the_same_words_comes_before_that_refusal(game):
    game.amend(moves={"give": {"give": 1}})
    game.write("Rob", "I give Bob my Red AS.", public=True)
    assert game.hand("Bob") == {"Red AS"}


def test_a_preview_that_runs_into_its_command_is_still_a_preview(game):
    flowed = "text/plain; format=flowed; delsp=yes"
    letters = game.write("Rob", f"preview \n{PAIR}", Content_Type=flowed)
    assert f"preview {PAIR}" in letters.text and "confirm" not in letters.text
    assert game.hand("Rob")


def test_a_yes_counts_over_a_work_signature_and_a_disclaimer(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    [question] = wary.write("Rob", PAIR)
    signature = (
        "Robert Jones | Senior Analyst\nWidgets Ltd\nOffice hours: Monday to Thursday only\n\n"
        "Any views in this message are those of its author, and not of Widgets Ltd. If it has "
        "reached you by accident, do not act on it."
    )
    wary.reply("Rob", question, f"yes\n\n{signature}")
    assert not wary.hand("Rob")


@pytest.mark.parametrize("words", ["no", "No thanks, Rob.", "No, sorry, I am too busy."])
def test_no_declines_an_invitation_with_no_further_question(wary, words):
    [invitation] = wary.write_and_confirm("Rob", "I start a game of Attack Poker with Bob.").to(
        "Bob"
    )
    assert "there will be no game" in wary.reply("Bob", invitation, words).to("Rob").text


@pytest.mark.parametrize(
    "text",
    [
        "{move}\n\nI do so on Friday.",
        "{move}\n\nCondition: Proposal 12 has passed.",
        "{move}\n\nI make this conditional on Proposal 12.",
        "{move}\n\nProposal 12 must pass first.",
        "Possible moves:\n\n{move}",
        "Last nweek's actions:\n\n{move}",
        "I do the following 3 times:\n\n{move}",
        "Proposal: Free points\n\n{move}",
        "I hope to vote and then " + PAIR,
    ],
)
def test_what_only_looks_like_a_heading_or_other_business_holds_a_move_back(game, text):
    assert game.write("Rob", text.format(move=f"I {PAIR}.")).to("Rob")
    assert game.hand("Rob")


def test_a_flood_of_lines_under_claims_is_given_up_on(game):
    text = ("claim of error: no\n" + "no\n" * 300 + "\n") * 3
    assert "Nothing in your message was run" in game.write("Rob", text).text


WORK = "\n\n-- \nRobert Hale\nKeeper of the Goat, Widgets Ltd"


def test_a_signature_passes_once_its_player_has_confirmed_a_move_above_it(game):
    [question] = game.write("Rob", f"want any King{WORK}")
    game.reply("Rob", question, f"Yep that's right, thanks!{WORK}")
    game.grant("Bob", "Red KD, Blue KD")
    game.write("Bob", f"reveal Red KD, Blue KD{WORK}")
    game.write("Rob", f"{PAIR}{WORK}\nValid from May")
    assert game.hand("Rob") and game.hand("Bob")
    game.write("Rob", f"{PAIR}{WORK}")
    assert not game.hand("Rob")


def test_a_postscript_is_never_taken_for_a_known_signature(game):
    late = "\n\nRob\n\nOnly if Bob agrees."
    game.write_and_confirm("Rob", f"want any King{late}")
    game.write("Rob", f"{PAIR}{late}")
    assert game.hand("Rob")


@pytest.mark.parametrize(
    "text",
    [
        "{}\n\n_______________________________________________\n"
        "Business mailing list -- business@lists.game.test\n"
        "To unsubscribe send an email to business-leave@lists.game.test",
        "CAUTION: This email originated from outside of the organization. Do not click links or "
        "open attachments unless you recognize the sender and know the content is safe.\n\n{}",
        "{}\n\nThis email is confidential. If you are not the intended recipient, delete it.",
        "{}\n\nSent from my iPhone",
    ],
)
def test_what_a_list_a_gateway_or_a_client_adds_holds_nothing_back(game, text):
    game.write("Rob", text.format(PAIR), Subject="[Business] my move")
    assert not game.hand("Rob")


def test_the_config_can_add_a_nomics_own_words(game, make_nomic):
    farm = make_nomic(deeds={"verbs": ["plant"], "nouns": ["Turnips"]})
    farm.grant("Rob", "Red AS, Blue AS")
    for nomic in (game, farm):
        nomic.write("Rob", f"I plant 2 Turnips.\n\nI {PAIR}.")
    assert game.hand("Rob") and not farm.hand("Rob")


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [(f"What a day. I {PAIR}.", True), (f"I {PAIR} on the following nweek.", False)],
)
def test_the_report_lists_only_a_move_whose_own_sentence_is_sure(game, text, is_listed):
    game.write("Rob", text, public=True)
    assert (PAIR in game.act(report.Publish()).to("forum").text) == is_listed
