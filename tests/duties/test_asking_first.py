"""What a duty says before it is done, and how it takes names and reasons."""

import pytest

from tests.support.nomic import flat


@pytest.mark.parametrize(
    "duty", ["report", "report note: Be good", "correction because it was void", "next nweek"]
)
def test_whatever_publishes_a_report_asks_first(nomic, duty):
    nomic.write_and_confirm("Orc", "minister report")
    nomic.grant("Rob", "Red AS")
    asked = nomic.write("Orc", f"minister {duty}")
    assert "This will publish the report" in asked.text and not asked.to("forum")
    assert nomic.write("Orc", f"confirm {asked.code}").to("forum")


def test_the_request_says_which_nweek_begins_and_who_is_dealt_to(nomic):
    nomic.cli("player edit Carol --inactive")
    nomic.letters()
    asked = nomic.write("Orc", "minister next nweek except Bob").text
    assert f"begin nweek {nomic.state.nweek + 1}" in asked
    assert "It deals 1 card to Rob, and nothing to Bob." in asked


def test_the_reason_for_a_removal_is_published(nomic):
    nomic.write_and_confirm("Orc", "minister players remove Rob because e lost Judgement 4")
    assert "e lost Judgement 4" in flat(nomic.cli("report"))


@pytest.mark.parametrize(
    "duty",
    ["pause", "deputy Bob", "players inactive Rob", "next nweek", "report", "resign", "audit"],
)
def test_a_reason_that_has_no_place_is_refused(nomic, duty):
    before = nomic.state.entry
    letters = nomic.write("Orc", f"minister {duty} because of Proposal 12")
    assert "reason" in letters.text and "[confirm" not in letters[0].subject
    assert nomic.state.entry == before


@pytest.fixture
def long_names(make_nomic):
    return make_nomic(players=("Orc", "Ada Lovel", "Ada Byron", "Zoë"))


@pytest.mark.parametrize(("typed", "meant"), [("Lovel", 2), ("byr", 3), ("Zoe", 4)])
def test_any_part_of_a_name_will_do_if_it_fits_nobody_else(long_names, typed, meant):
    long_names.write("Orc", f"minister points {typed} +1 because P1")
    long_names.cli(f"points {typed} --add 1 --reason P1")
    assert long_names.state.points[meant] == 12


@pytest.mark.parametrize(
    ("typed", "answer"), [("Ada", "Ada Lovel or Ada Byron"), ("Lovell", "Did you mean Ada Lovel?")]
)
def test_a_name_in_doubt_is_asked_about(long_names, typed, answer):
    assert answer in long_names.write("Orc", f"minister points {typed} +1 because P1").text
    assert answer in flat(long_names.cli(f"points {typed} --add 1 --reason P1", status=1))
    assert set(long_names.state.points.values()) == {10}


def test_a_departed_players_name_does_not_pass_to_a_longer_one(make_nomic):
    nomic = make_nomic(players=("Orc", "Rob", "Robin"))
    nomic.cli("player remove Rob --yes")
    assert "no player called" in nomic.cli("points Rob --add 1 --reason P1", status=1)


@pytest.mark.parametrize(
    "duty", ["deal all 20", "take Rob random 1 because P9", "say Rob buy because e asked"]
)
def test_whatever_is_left_to_chance_waits_for_a_yes(nomic, duty):
    nomic.amend(moves={"buy": {"pay": 1, "deal": 1}})
    nomic.grant("Rob", "Red AS")
    asked = nomic.write("Orc", f"minister {duty}")
    assert "cannot be undone" in asked.text and nomic.hand("Rob") == {"Red AS"}
    nomic.write("Orc", f"confirm {asked.code}")
    assert nomic.hand("Rob") != {"Red AS"}


@pytest.mark.parametrize("line", ["say Rob buy", "rules run reward Rob"])
def test_a_draw_in_the_shell_takes_the_yes_that_its_question_offers(nomic, line):
    reward = {"on": "minister", "args": {"who": "player"}, "do": "deal(who, 1)"}
    nomic.amend(moves={"buy": {"pay": 1, "deal": 1}}, rules={"reward": reward})
    nomic.cli(f"{line} --yes")
    assert len(nomic.hand("Rob")) == 1
