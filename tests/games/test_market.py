"""The market: adverts are public claims, which nothing hidden ever bears on."""

import re

import pytest

from rules.games.market.board import Board
from rules.office import nweek, term


def board(nomic):
    return [f"{it.claim.verb} {it.claim.in_words}" for it in Board.of(nomic.state).adverts]


@pytest.mark.parametrize(
    ("text", "adverts"),
    [
        ("want Blue QD", ["want Blue QD"]),
        ("Want any king.", ["want any King"]),
        ("have Red 7H, Red 8C\nwant any Hearts", ["have Red 7H", "have Red 8C", "want any Heart"]),
        ("have the Red Ace of Spades; want QD", ["have Red AS", "want any QD"]),
        (
            "Hello,\n\n- want any Red Ace or any Fish\n\nRob",
            ["want any Red Ace", "want any Fish card"],
        ),
    ],
)
def test_an_advert_is_read_on_the_forum_and_spelled_back_the_same(nomic, text, adverts):
    nomic.post("Rob", text)
    assert board(nomic) == adverts
    nomic.write("Rob", "withdraw " + "; ".join(adverts))
    assert board(nomic) == []


@pytest.mark.parametrize(
    "talk",
    [
        "I want a king",
        "I have clubs to spare",
        "I have Red 7H.",
        "I want any King",
        "Have Red 7H?",
        "Have any of you seen the report?",
        "want Blue QD badly enough and you will get it",
        "It would be a fine thing for all of us if Carol turned out to\nhave Red 7H",
    ],
)
def test_talk_is_no_advert_and_gets_no_answer_on_the_forum(nomic, talk):
    assert not nomic.write("Rob", talk, public=True)
    nomic.write("Rob", talk)
    assert board(nomic) == []


def test_the_board_is_marked_as_claims_wherever_it_is_shown(nomic, tmp_path):
    assert not nomic.write("Rob", "have Red 7H").to("forum")
    nomic.cli(f"site {tmp_path / 'site'}")
    page = (tmp_path / "site/market.html").read_text()
    for shown in (nomic.write("Bob", "market").text, nomic.cli("report"), page):
        assert "These are claims" in shown
        assert "have Red 7H" in shown.replace("\xa0", " ")


def test_who_holds_a_card_changes_no_letter(make_nomic):
    heard = set()
    for holder in ("Rob", "Bob", "Carol"):
        nomic = make_nomic()
        nomic.grant(holder, "Blue QD")
        letters = [*nomic.write("Rob", "have Blue QD"), *nomic.write("Bob", "want any Queen")]
        heard.add(tuple((it.recipient, re.sub(r"\w{64}", "", it.text)) for it in letters))
    assert len(heard) == 1


def test_both_hear_once_when_adverts_meet_with_an_offer_ready(nomic):
    nomic.write("Rob", "have Red KH; want any 7")
    letters = nomic.write("Bob", "want any King; have Blue 7C")
    assert "trade with Rob: give Blue 7C for Red KH and show it" in letters.to("Bob").text
    assert "trade with Bob: give Red KH for Blue 7C and show it" in letters.to("Rob").text
    assert not nomic.write("Bob", "want any King").to("Rob")


def test_adverts_lapse_unless_they_are_renewed(nomic):
    nomic.write("Rob", "want any King, any Ace")
    nomic.act(nweek.Begin(), nweek.Begin())
    nomic.write("Rob", "want any Ace")
    [letter] = nomic.act(nweek.Begin()).to("Rob")
    assert "Your new card" in letter.subject
    assert "want any King" in letter.text
    assert board(nomic) == ["want any Ace"]


def test_adverts_go_with_their_pack_their_player_and_the_office(nomic):
    nomic.write("Rob", "want Fish 2C, any King")
    nomic.write("Bob", "want any Ace")
    nomic.amend(packs=["Red", "Blue"], trading={"backs": ["Red"]})
    nomic.cli("player remove Bob --yes")
    assert board(nomic) == ["want any King"]
    nomic.act(term.Vacate())
    assert board(nomic) == []


def test_a_player_has_only_so_many_adverts(nomic):
    nomic.amend(market={"adverts_each": 1})
    assert "You may have 1 advert" in nomic.write("Rob", "want any King, any Ace").text
    assert "no adverts" in nomic.write("Rob", "withdraw adverts").text
