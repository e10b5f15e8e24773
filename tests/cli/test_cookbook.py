"""Each recipe in docs/amending.md is enacted as written, and does what its proposal says."""

import re
from pathlib import Path

import pytest

from tests.cli.test_manual import run
from tests.support.games import start_table, trade
from tests.support.nomic import flat

PAGE = (Path(__file__).parents[2] / "docs/amending.md").read_text()
RECIPES = dict(re.findall(r"### (.+)\n\n(?:> .*\n)+\n```toml\n((?s:.*?))```", PAGE))
PLAYS = {}


def recipe(title):
    return lambda play: PLAYS.setdefault(title, play)


def scores(nomic, cards, ending=" anyway"):
    """What Rob gains by Revealing these cards, which e is first granted."""
    nomic.grant("Rob", cards)
    before = nomic.points("Rob")
    assert "Refused" not in nomic.write("Rob", f"reveal {cards}{ending}").text
    return nomic.points("Rob") - before


@recipe("Jokers")
def jokers(nomic):
    assert scores(nomic, "Blue Joker, Red 2C, Red 9H", " as three of a kind") == 5
    assert scores(nomic, "Red Joker, Red 10S, Red JS, Red QS, Blue AS") == 20


@recipe("A Suit and a Rank")
def suit_and_rank(nomic):
    assert len(nomic.state.pool()) == 14 * 5 + 3 * 14 * 4
    run = "Red 10 of Stars, Red JH, Blue Knight of Hearts, Red QS, Red King of Stars"
    assert scores(nomic, run) == 11
    assert scores(nomic, "Red 9S, Red 10H, Red JH, Red QS, Red KS") == 0
    assert "no Blue 10 of Stars" in nomic.cli("grant Rob 'Blue 10 of Stars' --reason x", status=1)


@recipe("Packs")
def packs(nomic):
    assert len(nomic.state.pool()) == 4 * 48
    assert scores(nomic, "Green 2S, Red 4H, Red 5H, Red 6H, Red 7H") == 11


@recipe("Dealing")
def dealing(nomic):
    nomic.cli("player add Dave dave@example.org")
    assert (len(nomic.hand("Dave")), nomic.points("Dave")) == (5, 10)
    for _ in range(2):
        nomic.cli("nweek next")
    assert (len(nomic.hand("Dave")), len(nomic.hand("Rob"))) == (7, 4)


@recipe("A beacon")
def beacon(nomic):
    assert "Owed: a deal, by round" in nomic.cli("deal Rob")
    assert not nomic.hand("Rob")


@recipe("New hands")
def new_hands(nomic):
    assert scores(nomic, "Red 7H, Blue 7H", " as Twins") == 4
    assert scores(nomic, "Red AH, Red 2C, Red 3D", " as a little ladder") == 6
    assert scores(nomic, "Red AH, Blue 2C, Red 3D") == 0


@recipe("Larger and stranger hands")
def larger_hands(nomic):
    assert scores(nomic, "Red 2H, Red 2S, Red 3H, Red 3S, Red 4H, Red 4S") == 9
    assert scores(nomic, "Red 2H, Red 3S, Red 5C, Red 7D") == 2
    assert (scores(nomic, "Red KH, Blue QH"), scores(nomic, "Red KH, Blue QS")) == (3, 0)
    assert scores(nomic, "Red AH, Red 4S, Red 6S") == scores(nomic, "Red AH, Red JS, Red KC") == 7


@recipe("The standard hands")
def standard_hands(nomic):
    assert scores(nomic, "Red QH, Red KS, Red AS, Red 2S, Red 3S") == 11
    assert scores(nomic, "Red 7H, Red 7S") == 0
    nomic.grant("Rob", "Red 7H, Red 7S, Red 7C, Red 8H, Red 8S")
    full_house = "reveal 7H, 7S, 7C, 8H, 8S"
    assert "only twice each nweek" in nomic.write("Rob", full_house).text
    nomic.cli("nweek next --except Rob")
    assert "Full House, for 15 points" in nomic.write("Rob", full_house).text


@recipe("Bonuses")
def bonuses(nomic):
    assert scores(nomic, "Red 7H, Red 7S, Red 7C") == 10
    assert scores(nomic, "Red 7H, Red 7S, Blue 7C") == 5


@recipe("Another Showdown game")
def fishing(nomic):
    assert scores(nomic, "Fish 2H, Fish 9H, Fish KH", "") == 3
    assert scores(nomic, "Fish 2H, Fish 2S", " in Fishing anyway") == 0
    assert "Fish KH in Fishing: School, for 3 points" in flat(nomic.cli("report"))


@recipe("Buying, mulligans and gifts")
def buying(nomic):
    nomic.write("Rob", "angle\nangle")
    [fish] = nomic.hand("Rob")
    assert (fish.back, nomic.points("Rob"), nomic.points("Orc")) == ("Fish", 8, 12)
    nomic.grant("Rob", "Red 7H, Red 8C")
    nomic.write("Rob", f"mulligan Red 7H, Red 8C\ngift Bob {fish}")
    [new] = nomic.hand("Rob")
    assert new not in ("Red 7H", "Red 8C")
    assert nomic.hand("Bob") == {fish}


@recipe("Selling and redrawing")
def selling(nomic):
    nomic.grant("Rob", "Corporate 2H, Corporate 3H, Fish 2H, Fish 3H")
    assert "cannot be used" in nomic.write("Rob", "sell Fish 2H").text
    nomic.write("Rob", "sell Corporate 2H, Corporate 3H\nredraw")
    assert nomic.points("Rob") == 12
    assert [card.back in ("Red", "Blue") for card in nomic.hand("Rob")] == [True, True]
    nomic.cli("nweek next")
    assert "only once in the game" in nomic.write("Rob", "redraw").text


@recipe("Cards with powers")
def powers(nomic):
    nomic.grant("Rob", "Red JS, Red 9H, Blue 9C")
    nomic.grant("Bob", "Fish KD")
    assert "Bob's: Fish KD" in nomic.write("Rob", "peek Bob").to("Rob").text
    assert "must be J" in nomic.write("Rob", "pickpocket Bob Red 9H").text
    assert "same Rank" in nomic.write("Rob", "flaunt Red 9H, Red JS").text
    told = nomic.write("Rob", "pickpocket Bob Red JS\nflaunt 9H, 9C").to("forum").text
    assert "naming Bob" in told
    assert "Red 9H, Blue 9C" in told
    assert "KD" not in told
    assert nomic.hand("Rob") == {"Fish KD", "Red 9H", "Blue 9C"}
    assert (nomic.points("Rob"), nomic.points("Bob")) == (10, 11)


@recipe("A shop, and a dearer mulligan")
def shop(nomic):
    nomic.cli("deal Bob --back Corporate --count 52")
    nomic.write("Rob", "shop from Fish\nshop a Corporate card")
    assert ([card.back for card in nomic.hand("Rob")], nomic.points("Rob")) == (["Fish"], 7)
    nomic.grant("Rob", "Red 2H, Red 3H, Red 4H")
    nomic.write("Rob", "mulligan Red 2H, Red 3H, Red 4H")
    assert len(nomic.hand("Rob")) == 3


@recipe("Go Fish")
def go_fish(nomic):
    nomic.grant("Rob", "Fish 7H, Fish 7S")
    nomic.grant("Bob", "Fish 7C, Fish 7D, Red 7C, Fish 8C")
    told = nomic.write("Rob", "go fish Bob Fish 7H").to("forum").text
    assert "Rob asked Bob for any card that is 7." in told
    assert nomic.hand("Bob") == {"Red 7C", "Fish 8C"}
    nomic.write("Rob", "go fish Carol Fish 7H\nbook Fish 7H, Fish 7S, Fish 7C, Fish 7D")
    assert (len(nomic.hand("Rob")), nomic.points("Rob")) == (1, 18)


@recipe("Upkeep")
def upkeep(nomic):
    nomic.grant("Rob", "Red QS")
    nomic.cli("deal Bob --back Fish --count 9")
    nomic.cli("nweek next")
    assert 'rule "Old Maid" applied to Rob, for -2 points' in nomic.letters().to("forum").text
    assert [card.back for card in nomic.hand("Bob")].count("Fish") == 4
    assert "Red QS" in nomic.hand("Bob") | nomic.hand("Carol")
    assert [nomic.points(name) for name in ("Rob", "Bob", "Carol")] == [8, 10, 10]


@recipe("Trading")
def trading(nomic):
    nomic.grant("Rob", "Red 2H, Red 3H")
    nomic.grant("Bob", "Fish KD")
    trade(nomic, "Rob", "Red 2H, Red 3H", "Bob", "Fish KD")
    assert [nomic.points(name) for name in ("Orc", "Rob", "Bob")] == [10, 8, 8]
    assert "only once each nweek" in trade(nomic, "Rob", "Fish KD", "Bob", "Red 2H").text
    assert "cannot be used until nweek 2" in nomic.write("Bob", "reveal Red 2H anyway").text
    nomic.cli("nweek next")
    assert "You Revealed" in nomic.write("Bob", "reveal Red 2H anyway").text


@recipe("Switching a game off")
def switching_off(nomic):
    assert "Trading is switched off" in trade(nomic, "Rob", "Fish KD", "Bob", "Red 2H").text
    start_table(nomic, "Rob", "Bob")
    assert "There is no prize" in nomic.write("Rob", "attack resign").to("forum").text
    assert nomic.points("Bob") == 10


@recipe("Debts")
def debts(nomic):
    nomic.cli("points Rob --add -15 --reason 'A fine'")
    nomic.grant("Rob", "Red 2H")
    nomic.grant("Bob", "Fish KD")
    trade(nomic, "Rob", "Red 2H", "Bob", "Fish KD")
    assert nomic.points("Rob") == -6


@recipe("Another officer keeps the score")
def scorekeeper(nomic):
    debts(nomic)
    assert nomic.json("report")["changes"] == {"Orc": 2, "Rob": -1, "Bob": -1}
    assert "-6" not in nomic.cli("report").partition("Points")[2].partition("By the Minister")[0]
    assert "-6" not in nomic.write("Rob", "hand\npoints").text


@recipe("A plug-in")
def plug_in(nomic):
    nomic.grant("Rob", "Red AS")
    nomic.write("Rob", "auction Red AS")
    assert [len(nomic.write("Bob", f"bid {n} on Red AS")) for n in (9, 3)] == [1, 1]
    nomic.write("Carol", "I bid 4 points for the Red Ace of Spades.")
    assert not nomic.wait(hours=47)
    assert "Carol bought Red AS from Rob for 4 points" in nomic.wait(hours=2).to("forum").text
    assert (nomic.hand("Carol"), nomic.points("Rob")) == ({"Red AS"}, 14)


def test_every_recipe_is_played():
    assert RECIPES.keys() == PLAYS.keys()
    assert PAGE.count("```toml") == len(RECIPES)


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_does_what_its_proposal_says(nomic, make_nomic, auction, title):
    assert "Warning" not in nomic.enact(RECIPES[title])
    [news] = nomic.letters().to("forum")
    assert not re.search(r"[\[{_]|\w = |null", news.text), "The forum gets English, not TOML."
    PLAYS[title](nomic)
    nomic.cli(f"site {nomic.folder / 'site'}")
    assert "No faults" in nomic.cli("audit")
    successor = make_nomic()
    successor.enact(nomic.cli("rules show"))
    assert successor.state.ruleset == nomic.state.ruleset


def test_the_commands_on_the_page_work(nomic):
    nomic.store.ledger.close()
    shown = run("".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)), nomic.folder)
    assert "Pending for nweek 40" in shown
