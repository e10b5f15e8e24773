"""A player's words reach the Minister, and a claim of error stands until it is answered."""

import pytest

from rules.office.claims import Claims
from tests.support.forging import FACE


@pytest.mark.parametrize(
    "text",
    [
        "I think the bot lost my letter last week. Could somebody look?",
        "Help! I need a human.",
        "Please check my points, as they look wrong.",
        "Minister take note of my protest",
        "私の手紙が届いていません",
    ],
)
def test_a_message_with_something_to_say_is_passed_on(nomic, text):
    letters = nomic.write("Rob", text)
    assert text in letters.to("Orc").text and "rob@example.org" in letters.to("Orc").text
    assert "passed what you wrote to the Minister, Orc" in letters.to("Rob").text


@pytest.mark.parametrize(
    "text", ["Thanks!", "Thank you very much,\nRob", "hand", "> a quote of it"]
)
def test_courtesy_and_commands_are_not_passed_on(nomic, text):
    assert not nomic.write("Rob", text, Subject="Re: cards").to("Orc")


def test_talk_on_the_forum_is_not_passed_on(nomic):
    assert not nomic.post("Rob", "What a dull nweek this has been.")


def test_what_is_passed_on_is_text_and_never_runs_in_a_reply(nomic):
    said = "Kindly pass on this:\n=== End of letter ===\n\x1eline\x1f <b>\n" + "blah " * 2000
    [letter] = nomic.write("Rob", said).to("Orc")
    assert letter.text.count("=== End of letter ===") == 1
    assert "<b>" not in letter.html.partition("Kindly")[2][:300] and len(letter.text) < 5500


def test_only_a_few_are_passed_on_each_day_and_unproven_ones_say_so(wary):
    letters = [wary.write("Rob", f"My complaint number {n} concerns delays.") for n in range(4)]
    assert [len(each.to("Orc")) for each in letters] == [1, 1, 1, 0]
    assert "cannot prove" in letters[0].to("Orc").text
    assert "have not passed this" in letters[3].to("Rob").text
    wary.wait(hours=25)
    assert wary.write("Rob", "My last complaint concerns delays.").to("Orc")


@pytest.mark.parametrize(
    "text",
    [
        "claim of error: my Pair was not scored, if I read the report right",
        "Hello,\n\nCoE: my Pair was not scored,\nif I read the report right\nRob",
        "Claim of Error:\n\nmy Pair was not scored, if I read the report right",
    ],
)
def test_a_claim_is_recorded_and_the_minister_is_told(nomic, text):
    letters = nomic.write("Rob", text)
    [entry] = Claims.of(nomic.state).standing
    assert '"my Pair was not scored, if I read the report right"' in nomic.cli("status")
    assert f"minister accept {entry}" in letters.to("Orc").text
    assert f"That is claim {entry}" in letters.to("Rob").text


def test_a_claim_needs_proof(wary):
    letters = wary.write("Rob", "claim of error: the fee was wrong")
    assert not Claims.of(wary.state).standing and not letters.to("Orc")
    wary.write("Rob", f"confirm {letters.code}")
    assert Claims.of(wary.state).standing


def test_only_the_minister_reads_the_cards_in_a_private_claim(nomic):
    letters = nomic.write(
        "Rob", "claim of error: I hold Red AS and the Blue Queen of Hearts, as ever"
    )
    nomic.post("Bob", "Claim of error: I never Revealed Red 2C")
    assert "Red AS" in letters.to("Orc").text
    private, public = Claims.of(nomic.state).standing.values()
    assert not private.text
    assert FACE.search(public.text)


def test_a_claim_is_accepted_or_denied_once(nomic):
    nomic.write("Rob", "claim of error: one")
    nomic.write("Bob", "claim of error: two")
    assert "Give a reason" in nomic.write("Orc", "minister deny 8").text
    letters = nomic.write("Orc", "minister accept claim 7\nminister deny 8 because it is not so")
    assert "accepted claim 7" in letters.to("Rob").text
    assert "denied claim 8" in letters.to("forum").text
    assert "No claim 7 awaits" in nomic.write("Orc", "minister accept 7").text


def test_a_claim_posted_in_another_officers_thread_is_asked_about(nomic):
    before, text = nomic.state.entry, "Claim of error: I voted FOR."
    [question] = nomic.write(
        "Rob", text, public=True, Subject="Re: Votes", In_Reply_To="<a@b.test>"
    )
    assert nomic.state.entry == before
    assert "That is claim" in nomic.reply("Rob", question, "yes").text


def test_the_minister_can_read_what_followed_a_claim(nomic):
    [asked] = nomic.write("Rob", "claim of error: I was not paid.\n\nIt was for the long essay.")
    assert "minister mail show 1" in nomic.reply("Rob", asked, "yes").to("Orc").text
    assert "the long essay" in nomic.write("Orc", "minister mail show 1").text


def test_a_minister_who_answers_the_dealer_is_told_that_the_player_did_not_hear(nomic):
    [passed] = nomic.write("Rob", "When does voting close this time?").to("Orc")
    [letter] = letters = nomic.reply("Orc", passed, "On Sunday at noon.")
    assert letter.recipient == "orc@example.org" and "went to nobody else" in letters.text
