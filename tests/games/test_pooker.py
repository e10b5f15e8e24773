"""Hands and Showdowns, by mail."""

import pytest


def test_a_reveal_scores_returns_the_cards_and_is_announced(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red AH, Fish 2C")
    letters = nomic.write("Rob", "reveal Red AS, Blue AS, AH")
    assert (nomic.hand("Rob"), nomic.points("Rob")) == ({"Fish 2C"}, 15)
    assert "Red AS, Blue AS, Red AH: Three of a Kind, for 5 points" in letters.to("forum").text
    assert "Fish 2C" in letters.to("Rob").text
    assert "Fish 2C" not in letters.to("forum").text
    assert len(letters) == 2


@pytest.mark.parametrize(
    ("command", "because"),
    [
        ("reveal Red KS, Red AS", "You do not hold Red KS"),
        ("reveal Fish AS, Red AS", "Fish AS cannot be Revealed"),
        ("reveal Red AS, Red AS", "named twice"),
        ("reveal AS, Red 2H", "Write the Back"),
        ("reveal 9C", "You hold no 9C"),
        ("reveal Red AS, Red 2H", 'end the command with "anyway"'),
        ("reveal Red AS, Blue AS as a flush", "hold no Flush"),
        ("reveal Red AS, Blue AS, Red 2H, Red 3H, Red 4H, Red 5H", "this has 6"),
    ],
)
def test_a_refusal_says_why_in_private_and_changes_nothing(nomic, command, because):
    nomic.grant("Rob", "Red AS, Blue AS, Fish AS, Red 2H, Red 3H, Red 4H, Red 5H")
    before = nomic.state
    letters = nomic.post("Rob", command)
    assert because in letters.to("Rob").text
    assert (len(letters), nomic.state) == (1, before)


def test_a_reveal_of_nothing_is_legal_if_meant(nomic):
    nomic.grant("Rob", "Red 2H")
    nomic.write("Rob", "reveal Red 2H anyway")
    assert (nomic.hand("Rob"), nomic.points("Rob")) == (set(), 10)


def test_after_a_refusal_questions_are_answered_but_moves_are_not_run(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    [reply] = letters = nomic.write("Rob", "reveal Red KS\nreveal Red AS, Blue AS\nhand")
    assert "Not run" in reply.text
    assert "hold: Blue AS, Red AS" in letters.text


def test_a_preview_names_the_extras_and_changes_nothing(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red 2H")
    before = nomic.state
    letters = nomic.write("Rob", "preview reveal Red AS, Blue AS, 2H")
    assert "Pair, for 1 point. Red 2H would add nothing" in letters.text
    assert nomic.state == before


def test_the_hand_report_gives_the_best_reveal_and_the_best_combination(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red AH, Red 2H, Red 2C, Red 9D, Blue 9D")
    [letter] = letters = nomic.write("Rob", "hand")
    assert "Full House, 14 points" in letters.text
    assert "You could score 15 in all" in letters.text
    assert "mailto:dealer@game.test?" in letter.html


def test_secrets_go_only_to_the_first_registered_address(nomic):
    nomic.cli("player edit Rob --add-address phone@example.net")
    fields = {"From": "phone@example.net", "Reply_To": "eve@example.net", "Cc": "eve@example.net"}
    [letter] = nomic.write("Rob", "hand", **fields)
    assert letter.recipient == "rob@example.org"


def test_a_reply_is_in_its_thread(nomic):
    [letter] = nomic.write("Rob", "hand", Message_ID="<m@a>", References="<first@a>")
    assert (letter.subject, letter.thread) == ("[B Nomic] Your hand in nweek 1", "<first@a> <m@a>")


def test_the_subject_is_a_command_only_if_the_body_has_none_and_it_is_no_reply(nomic):
    assert "and hold" in nomic.write("Rob", "Sent from my phone", Subject="hand").text
    assert "and hold" not in nomic.write("Rob", "points", Subject="hand").text
    assert "no command" in nomic.write("Rob", "Thanks", Subject="Re: hand").text


def test_what_was_skipped_is_told_in_private(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    assert "Skipped, because it is quoted" in nomic.write("Rob", "> reveal Red AS, Blue AS").text
    assert "only talks about it" in nomic.write("Rob", "I will reveal Red AS, Blue AS.").text
    assert len(nomic.hand("Rob")) == 2


def test_a_forum_post_with_no_command_gets_no_reply(nomic):
    assert not nomic.post("Rob", "> I reveal Red AS, Blue AS.\n\nNice hand!\n\nhand")


def test_history_tells_of_a_players_own_cards_alone(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.grant("Bob", "Red KD")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    text = nomic.write("Rob", "history").text
    assert "got Red AS, Blue AS (grant)" in text
    assert "lost Red AS, Blue AS (reveal); +1 point" in text
    assert "KD" not in text


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("help", "reveal Red AS, Blue AS score"),
        ("help reveal", "Five of a Kind 20"),
        ("help trade", "four steps"),
        ("help attack", "Steal: if an opponent"),
        ("help mail", "A code works once"),
        ("help minister", "minister next nweek"),
        ("help atack", "Did you mean attack?"),
        ("rules", "a fee of 1 point"),
        ("points", "Carol 10"),
        ("report", "No report has been published"),
        ("trades", "no open Trades"),
    ],
)
def test_questions_need_no_proof(wary, question, answer):
    assert answer in wary.write("Rob", question).text


@pytest.mark.parametrize(
    "text",
    ["hand\n" * 101, "reveal Red AS, Blue AS\n\n" + "x " * 600_000],
    ids=["commands", "text"],
)
def test_past_a_limit_nothing_is_run(nomic, text):
    nomic.grant("Rob", "Red AS, Blue AS")
    assert "Nothing in your message was run" in nomic.write("Rob", text).text
    assert len(nomic.hand("Rob")) == 2


def test_an_amendment_cannot_bear_on_a_reveal_that_names_a_card_twice(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    code = wary.write("Rob", "reveal Red AS, Blue AS\nreveal Red KS, Blue KS, Red KS").code
    wary.amend(pooker={"scores": {"Three of a Kind": 6}})
    text = wary.write("Rob", f"confirm {code}").text
    assert "void" not in text
    assert "named twice" in text


def test_a_score_written_with_a_standard_hand_goes_into_the_table_of_scores(nomic):
    nomic.amend(pooker={"hands": {"Pair": {"score": 2}}})
    nomic.amend(pooker={"scores": {"Pair": 4}})
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    assert nomic.points("Rob") == 14


def test_a_further_game_has_the_standard_hands_but_for_what_it_says_of_them(nomic):
    fishing = {"backs": ["Fish"], "standard_hands": True, "hands": {"pair": {"score": 2}}}
    nomic.amend(showdowns={"Fishing": fishing})
    nomic.grant("Rob", "Fish AS, Fish AH, Fish 2C, Fish 2D, Fish 2H")
    nomic.write("Rob", "reveal Fish AS, Fish AH\nreveal Fish 2C, Fish 2D, Fish 2H")
    assert nomic.points("Rob") == 10 + 2 + 5
