"""The site under amended rules: piles and counters, added packs, and examples that can be sent."""

import re

import pytest

from dealer.letters.picture import picture
from rules.games.scripts.events import Runs
from rules.model.text import utc
from tests.site import games
from tests.site.reading import site_of


def test_a_pile_is_shown_with_its_prices_its_rules_and_its_timer(nomic):
    page = site_of(games.open_a_bazaar(nomic))["index.html"]
    stall, lot = page.text.split("Stall")[1].split("Lot")
    assert re.search("KH in Rob's stall price: 7 .* 9C in Bob's stall price: 12", stall)
    assert "at eir own price. sell CARD PRICE" in stall and "bid" not in stall
    [timer] = Runs.of(nomic.state).timers.values()
    assert "A player may bid for it in secret. bid AMOUNT" in lot
    assert f"the highest bid buys it. It next runs at {utc(timer.falls)}." in lot
    assert "Carol" not in lot
    assert page.cards == list(nomic.state.piled)
    assert any(link.endswith("body=bid%20AMOUNT") for link in page.values("href"))


def test_each_added_pack_has_a_band_of_its_own_colour():
    packs = ("Red", "Blue", "Fish", "Corporate", "Hot Pink", "Hot", "Green", "Tarragon", "Old Sock")
    bands = r"background:(#\w+);color:#fff;[^>]*>([^<]+)<"
    for face in ("KH", "Wheel of Fortune", "Old Boot"):
        drawn = dict(re.findall(bands, "".join(picture(f"{it} {face}", packs) for it in packs)))
        assert tuple(drawn.values()) == packs


@pytest.mark.parametrize(
    ("changes", "reveal"),
    [
        ({"packs": ["Sea Green", "Fish"]}, "Sea Green AS, Sea Green AH"),
        ({"packs": ["Red", "Blue", "Sea Green"], "removed_cards": ["Ace"]}, "Sea Green 2S"),
    ],
)
def test_examples_have_cards_that_are_played(nomic, changes, reveal):
    only = {"backs": ["Sea Green"]}
    nomic.amend(**changes, dealing=only, pooker=only, trading=only)
    site = site_of(nomic)
    texts = [site[name].text for name in ("play.html", "rules.html")]
    assert all(f"reveal {reveal}" in text for text in texts)
    texts += [site["market.html"].text, nomic.write("Rob", "help trading").text]
    assert not re.search(r"(reveal|give|for|have|want|such as) (Red|Blue) \w\w\b", " ".join(texts))


def test_examples_follow_the_sizes_of_the_hands(nomic):
    seven = {"score": 30, "groups": [{"count": 7, "run": True}]}
    nomic.amend(pooker={"hands": {"Pair": {"repealed": True}, "Ladder": seven}})
    site = site_of(nomic)
    assert "reveal CARDS" in site["play.html"].text
    assert re.findall(r"one to \w+ (?:of your|cards)", site["rules.html"].text) == [
        "one to 7 of your"
    ]
