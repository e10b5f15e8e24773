"""Joining, leave and addresses, all by mail."""

import pytest

from dealer.ledger import addresses
from dealer.play.outsiders import MOST_EACH_DAY
from rules.office import nweek, roster, term


def addresses_of(nomic, name):
    with nomic.store.ledger.read_only() as session:
        return addresses.of(session, nomic.number(name))


def is_playing(nomic, name):
    return roster.lookup(nomic.state, name) is not None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("join as Erin", "Erin"),
        ("Hello!\n\nI would like to join as Erin O'Neil, please.\n\nThanks,\nErin", "Erin O'Neil"),
        ('Join as "Zoë the 2nd"', "Zoë the 2nd"),
    ],
)
def test_the_minister_gets_one_letter_and_eir_yes_admits(nomic, text, name):
    letters = nomic.write("Erin", text)
    assert "Orc" in letters.to("Erin").text
    [asked] = letters.to("Orc")
    assert not nomic.write("Erin", text).to("Orc")
    nomic.act(nweek.Begin())
    assert not is_playing(nomic, name)
    assert f"Welcome, {name}" in nomic.reply("Orc", asked, "yes").to("Erin").text
    assert addresses_of(nomic, name) == ["erin@example.org"]


def test_a_request_may_be_the_subject(nomic):
    assert nomic.write("Erin", "", Subject="join as Erin").to("Orc")


def test_a_no_is_passed_on_and_the_minister_is_left_in_peace(nomic):
    [asked] = nomic.write("Erin", "join as Erin").to("Orc")
    assert "not admitted" in nomic.reply("Orc", asked, "no").to("Erin").text
    assert not nomic.write("Erin", "join as Erica").to("Orc")


def test_only_the_sitting_minister_can_admit(nomic):
    [asked] = nomic.write("Erin", "join as Erin").to("Orc")
    nomic.reply("Rob", asked, "yes")
    nomic.reply("Erin", asked, "yes")
    nomic.act(term.Vacate())
    nomic.reply("Orc", asked, "yes")
    assert not is_playing(nomic, "Erin")
    assert "no Minister" in nomic.write("Fay", "join as Fay").text


def test_an_unproven_request_is_confirmed_first(wary):
    [asked] = wary.write("Erin", "join as Rob")
    assert asked.recipient == "erin@example.org"
    [refused] = wary.reply("Erin", asked, "yes")
    assert "already names Rob" in refused.text
    [put] = wary.reply("Erin", refused, "join as Erin").to("Orc")
    wary.reply("Orc", put, "yes")
    assert is_playing(wary, "Erin")


def test_a_forged_request_bothers_nobody_twice(wary):
    assert len(wary.write("x", "join as Eve", From="vic.tim@gmail.com")) == 1
    wary.wait(days=60)
    for spelling in ("vic.tim@gmail.com", "victim+1@googlemail.com"):
        assert not wary.write("x", "join as Eva", From=spelling)


@pytest.mark.parametrize("trusting", [True, False])
def test_a_day_has_only_so_many_requests(nomic, wary, trusting):
    game = nomic if trusting else wary
    letters = [game.write(f"New{n}", f"join as New{n}") for n in range(MOST_EACH_DAY + 2)]
    heard = [each.to("Orc") if trusting else each for each in letters]
    assert sum(map(len, heard)) == MOST_EACH_DAY


def test_a_proven_stranger_is_told_the_way_in(nomic, wary):
    notice = nomic.write("Erin", "hand").text
    assert "Orc" in notice
    assert "join as NAME" in notice
    assert "Reveal poker hands" in nomic.write("Erin", "help").text
    assert not wary.write("Erin", "help")
    assert sum(len(nomic.write("Erin", "help")) for _ in range(10)) < 10


def test_a_player_on_leave_is_passed_over_until_e_returns(nomic):
    assert "return from leave" in nomic.write("Rob", "I go on leave.").text
    nomic.act(nweek.Begin())
    assert not nomic.hand("Rob")
    nomic.post("Rob", "return from leave")
    nomic.act(nweek.Begin())
    assert len(nomic.hand("Rob")) == 1
    assert "go on leave" in nomic.write("Rob", "leave").text
    assert nomic.state.players[2].active


@pytest.mark.parametrize(
    "talk",
    [
        "I go on leave from my office.",
        "leave",
        "Leave it to me.",
        "I join as a judge",
        "Return it.",
    ],
)
def test_the_nomics_own_comings_and_goings_get_no_answer(nomic, talk):
    assert not nomic.write("Rob", talk, public=True)


def test_a_new_address_needs_proof_from_both(wary):
    letters = wary.write("Rob", "add address <Phone@example.org>.")
    assert not letters.to("phone")
    [asked] = wary.write("Rob", f"confirm {letters.code}").to("phone")
    wary.write("phone", "yes")
    assert addresses_of(wary, "Rob") == ["rob@example.org"]
    assert wary.reply("phone", asked, "yes").to("Rob")
    assert addresses_of(wary, "Rob") == ["rob@example.org", "phone@example.org"]
    assert [letter.recipient for letter in wary.write("phone", "hand")] == ["rob@example.org"]


def test_a_changed_address_gets_the_cards_and_the_old_one_is_told(nomic):
    [asked] = nomic.write("Rob", "change my address to new@example.org").to("new")
    assert "new@example.org" in nomic.reply("new", asked, "yes").to("Rob").text
    assert addresses_of(nomic, "Rob") == ["new@example.org"]
    assert "Refused" in nomic.reply("new", asked, "yes").text


def test_a_player_lists_eir_addresses_and_removes_one(nomic):
    nomic.cli("player edit Rob --add-address phone@example.org --yes")
    assert "phone@example.org" in nomic.write("Rob", "addresses").to("Rob").text
    nomic.write("Rob", "remove address phone@example.org")
    assert addresses_of(nomic, "Rob") == ["rob@example.org"]


def test_a_request_for_an_address_is_void_after_another_or_a_week(nomic):
    [first] = nomic.write("Rob", "add address one@example.org").to("one")
    [second] = nomic.write("Rob", "add address two@example.org").to("two")
    nomic.reply("one", first, "yes")
    nomic.wait(days=8)
    nomic.reply("two", second, "yes")
    assert addresses_of(nomic, "Rob") == ["rob@example.org"]


@pytest.mark.parametrize(
    "command",
    [
        "add address bob@example.org",
        "add address business@lists.game.test",
        "add address nonsense",
        "remove address rob@example.org",
    ],
)
def test_an_address_that_cannot_be_is_refused_and_not_written_to(nomic, command):
    [letter] = nomic.write("Rob", command)
    assert "Refused" in letter.text or "could not read" in letter.text


@pytest.mark.parametrize("text", ["hello?", "help", "join as Erin", "join as Rob"])
def test_a_proven_stranger_is_told_how_to_reach_the_minister(nomic, text):
    assert "Orc, at orc@example.org" in nomic.write("Erin", text).to("Erin").text


def test_an_unproven_stranger_is_not_given_the_ministers_address(wary):
    assert "orc@" not in wary.write("Erin", "join as Erin").text


def test_the_minister_reads_what_a_newcomer_says_of_emself(nomic):
    assert "E wrote" not in nomic.write("Fay", "join as Fay").to("Orc").text
    letters = nomic.write("Erin", "join as Erin\n\nRob sent me. We met at a chess club.")
    assert "> Rob sent me." in letters.to("Orc").text


def test_a_newcomers_words_are_kept_while_eir_address_is_confirmed(wary):
    [asked] = wary.write("Erin", "join as Erin\n\nRob sent me. We met at a chess club.")
    assert "> Rob sent me." in wary.reply("Erin", asked, "yes").to("Orc").text
