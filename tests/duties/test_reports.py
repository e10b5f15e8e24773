"""What a report carries besides cards and points: notes, claims, marks and unconfirmed moves."""

from tests.support.nomic import WARY, flat


def report(nomic):
    return flat(nomic.cli("report"))


def test_a_claim_stands_in_every_report_until_it_is_answered(nomic):
    nomic.post("Rob", "claim of error: the fee was wrong")
    nomic.cli("report --send")
    assert 'Claim 7: Rob claims error: "the fee was wrong"' in report(nomic)
    assert nomic.json("report")["claims"][0]["entry"] == 7
    assert "Claim of error 7" in nomic.cli("status")
    nomic.cli("minister deny 7 --reason 'It was right'")
    assert "await an answer" not in report(nomic) and "denied claim 7" in report(nomic)


def test_a_note_goes_in_one_report(nomic):
    nomic.write("Orc", "minister note: I am away,\nfrom Monday.")
    assert "And more" in nomic.cli("report --note 'And more'")
    letters = nomic.write_and_confirm("Orc", "minister report note: Be good!")
    assert "I am away, from Monday." in letters.to("forum").text
    assert "Be good!" in letters.to("forum").text and "And more" not in letters.text
    assert "I am away" not in report(nomic)


def test_what_was_undone_is_marked(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    nomic.cli("undo 7 8 --reason void")
    assert "Entry 7 (undone by entry 9): The Minister granted" in report(nomic)
    assert "Entry 8 (undone by entry 9): Rob Revealed" in report(nomic)


def test_a_correction_reissues_the_last_report_and_counts_nothing_twice(played):
    played.cli("undo 12 --reason void")
    played.grant("Carol", "Fish 9C")
    played.letters()
    [letter] = played.write_and_confirm("Orc", "minister correction because it was void").to(
        "forum"
    )
    assert "Corrected report" in letter.subject
    assert "Entry 12 (undone by entry 14): Rob Revealed" in letter.text
    assert "Carol none 10" in flat(letter.text)
    assert "Corrected report" in played.write("Bob", "report").text
    received = played.json("report")["received"]
    assert (received["Rob"], received["Carol"]) == ({}, {"Fish": 1})
    assert "No faults" in played.cli("audit")


def test_there_is_no_correction_without_a_report(nomic):
    assert "none to correct" in nomic.cli("report --send --correction x", status=1)


def test_a_post_is_listed_until_its_yes_or_no_or_for_a_week(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    [rob] = wary.write("Rob", "reveal Red AS, Blue AS", public=True)
    [bob] = wary.write("Bob", "attack new with Rob", public=True)
    wary.write("Carol", "attack new with Rob", public=True)
    wary.write("Orc", "attack new with Rob")
    assert "UTC: reveal Red AS, Blue AS" in report(wary)
    assert len(wary.json("report")["awaited"]) == 3
    wary.reply("Rob", rob, "yes")
    wary.reply("Bob", bob, "no")
    assert [post["player"] for post in wary.json("report")["awaited"]] == ["Carol"]
    wary.wait(days=8)
    assert "await a" not in wary.write_and_confirm("Orc", "minister report").text


def test_the_list_of_posts_shows_nothing_of_a_hand(make_nomic):
    lists = []
    for cards in ("Red AS, Red KS", "Red 2C, Red 3C", "Red AS, Blue AS, Red KS"):
        game = make_nomic(auth=WARY)
        game.grant("Rob", cards)
        game.write("Rob", "reveal AS, KS anyway", public=True)
        lists.append(game.json("report")["awaited"])
    assert lists[0] and lists[0] == lists[1] == lists[2]


def test_a_post_that_everyone_can_see_is_dead_is_not_listed(wary):
    wary.grant("Rob", "Red AS")
    wary.grant("Bob", "Blue KD")
    wary.post("Rob", "trade with Bob: give Red AS for Blue KD")
    wary.write("Bob", "accept Rob's trade", public=True)
    assert len(wary.json("report")["awaited"]) == 1
    wary.post("Bob", "trade with Rob: give Blue KD for Red AS")
    assert (wary.hand("Rob"), wary.json("report")["awaited"]) == ({"Blue KD"}, [])
