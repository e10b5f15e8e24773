"""Each recipe in docs/rule-language.md is enacted as written, and does what its proposal says."""

import re
from pathlib import Path

import pytest

from tests.support.scripts import makes, pile, refused

PAGE = (Path(__file__).parents[3] / "docs/rule-language.md").read_text()
RECIPES = dict(re.findall(r"### (.+)\n(?s:.*?)```toml\n((?s:.*?))```", PAGE))
PLAYS = {}


def recipe(title):
    return lambda play: PLAYS.setdefault(title, play)


@recipe("Giving points")
def giving(nomic):
    nomic.cli("player add Zoë zoe@example.org")
    nomic.post("Rob", "I transfer 5 points to Zoë.")
    makes(nomic, "Bob", "transfer 1 Zoë\nI pay Zoë one point.")
    assert [nomic.points(name) for name in ("Rob", "Bob", "Zoë")] == [5, 8, 7]
    assert "Refused" in refused(nomic, "Rob", "transfer 6 Bob")


@recipe("A card with a power, and a shield against it")
def smack(nomic):
    nomic.grant("Rob", "Red Smack, Blue Smack")
    nomic.grant("Bob", "Blue Shield")
    makes(nomic, "Rob", "I play Red Smack on Bob.")
    makes(nomic, "Bob", "I play my Shield.")
    assert "Bob is shielded" in refused(nomic, "Rob", "I play Smack on Bob.")
    nomic.wait(hours=48)
    makes(nomic, "Rob", "I play Smack on Bob.")
    assert (nomic.points("Rob"), nomic.points("Bob"), nomic.state.holders) == (14, 6, {})


@recipe("After a deal")
def pairs(nomic):
    nomic.amend(dealing={"backs": ["Fish"]}, removed_cards=["Fish 7"])
    nomic.grant("Rob", "Red 7H, Red 7S, Blue 7D")
    nomic.cli("deal Rob --back Fish")
    assert len(nomic.hand("Rob")) == 4
    nomic.cli("nweek next")
    assert len([card for card in nomic.hand("Rob") if card.rank == "7"]) == 1


@recipe("A demand with a deadline")
def bills(nomic):
    nomic.grant("Bob", "Red 2H")
    makes(nomic, "Rob", "bill Bob")
    makes(nomic, "Bob", "settle Rob 2H")
    nomic.wait(hours=24)
    makes(nomic, "Rob", "bill Bob")
    assert not nomic.wait(hours=48)
    assert "you paid 2 points to Rob" in nomic.wait(hours=24).to("Bob").text
    assert nomic.hand("Rob") == {"Red 2H"}


@recipe("Selling a card to anyone")
def selling(nomic):
    nomic.grant("Rob", "Red 2H")
    assert "Rob sells Red 2H for 4" in makes(nomic, "Rob", "I sell Red 2H for 4 points").text
    makes(nomic, "Bob", "I buy Red 2H")
    assert (nomic.hand("Bob"), nomic.points("Bob"), nomic.points("Rob")) == ({"Red 2H"}, 6, 14)
    assert "not for sale" in refused(nomic, "Carol", "buy Red 2H")


@recipe("A sealed auction")
def auction(nomic):
    nomic.amend(dealing={"per_nweek": 0})
    nomic.cli("nweek next")
    [lot], _ = pile(nomic, "lot"), nomic.letters()
    for name, amount in (("Rob", 3), ("Bob", 7), ("Carol", 11)):
        assert len(makes(nomic, name, f"bid {amount}")) == 1
    nomic.cli("nweek next")
    assert (nomic.hand("Bob"), nomic.points("Bob")) == ({lot}, 3)
    assert "bid" not in nomic.write("Rob", "report").text.replace("Bid for", "")


@recipe("What the Dealer cannot see")
def reward(nomic):
    nomic.write_and_confirm("Orc", "minister reward Rob because Proposal 1210 passed")
    nomic.cli("rules run reward Rob")
    assert len(nomic.hand("Rob")) == 2
    nomic.letters()
    refused(nomic, "Rob", "minister reward Rob")


@pytest.mark.parametrize("title", RECIPES)
def test_recipe(nomic, title):
    assert "Warning" not in nomic.enact(RECIPES[title])
    assert all(rule.text for rule in nomic.state.ruleset["rules"].values())
    nomic.letters()
    PLAYS[title](nomic)
    assert "No faults" in nomic.cli("audit")
