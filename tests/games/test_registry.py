"""A game comes in by one description, and nothing else need know of it."""

import re
import sys
from pathlib import Path

import pytest

from dealer.games.description import Game, WebPage
from dealer.games.registry import GAMES, register
from dealer.language.command import Order
from rules.errors import Refusal
from rules.model import registry, ruleset
from rules.model.action import Move
from rules.model.state import Event, RuleState, Settings
from rules.model.transfers import pay

ROOT = Path(__file__).parents[2]
TEMPLATE = """\
{% block knocked %}That was knock {{ knocks(game).count }}.{% endblock %}
{% block help %}Knock on wood. {{ say("general.usage", it) }}{% endblock %}
{% block rules %}
{{ item("A knock pays " ~ game.ruleset.knocking.pays ~ ".") }}
{% endblock %}
{% block report %}Knocks so far: {{ knocks(game).count }}.{% endblock %}
"""


class Knocking(Settings, frozen=True):
    key = "knocking"

    pays: int = 1


class Knocks(RuleState, frozen=True):
    public = True

    count: int = 0


class Knocked(Event, frozen=True, tag="knocking.knocked/1"):
    player: int

    def apply(self, state):
        return Knocks(Knocks.of(state).count + 1).into(state)

    def told(self):
        return (self.player,)


class Knock(Move, frozen=True, tag="knocking.knock/1"):
    what = "a knock"

    def decide(self, decision):
        decision.record(Knocked(self.player))
        pay(decision, self.player, Knocking.of(decision.state).pays, "prize")


class KnockOrder(Order, frozen=True):
    openers = ("knock",)
    usage = {"knock": "on wood"}

    def actions(self, context):
        return [Knock(context.player)]


@pytest.fixture
def knocking(tmp_path, monkeypatch):
    """Registers a made-up game, and forgets it afterwards."""
    (templates := tmp_path / "knocking/templates").mkdir(parents=True)
    (templates.parent / "__init__.py").touch()
    (templates / "knocking.txt").write_text(TEMPLATE)
    (templates / "knocks.html").write_text("{{ knocks(game).count }} knocks")
    monkeypatch.syspath_prepend(tmp_path)
    game = Game(
        registry.GameRules("knocking", (Knock, Knocked), Knocking, Knocks),
        title="Knocking",
        package="knocking",
        topic="knocking",
        commands=(KnockOrder,),
        helpers={"knocks": Knocks.of},
        pages=lambda record: {"knocks.html": WebPage("knocks.html")},
        tabs={"knocks": "Knocks"},
        facts=lambda state, secret: {"knocks": Knocks.of(state).count},
    )
    register(game)
    yield
    for table in (GAMES, registry.REGISTERED, ruleset.SECTIONS, sys.modules):
        del table["knocking"]


def test_a_registered_game_has_all_that_the_others_have(wary, knocking, tmp_path):
    wary.restart()
    wary.amend(knocking={"pays": 3})
    assert "That was knock 1." in wary.write_and_confirm("Rob", "knock").text
    assert wary.points("Rob") == 13
    assert "Knock on wood" in wary.write("Rob", "help knock").text
    assert "A knock pays 3." in wary.write("Rob", "rules").text
    assert "Knocks so far: 1." in wary.cli("report")
    assert wary.json("state")["knocks"] == 1
    wary.cli(f"site {tmp_path / 'site'}")
    assert (tmp_path / "site/knocks.html").read_text() == "1 knocks"
    assert 'href="knocks.html"' in (tmp_path / "site/index.html").read_text()
    assert "No faults" in wary.cli("audit")


def test_an_unregistered_tag_is_refused_before_the_commit(nomic):
    class Tap(Move, frozen=True, tag="tapping.tap/1"):
        what = "a tap"

        def decide(self, decision):
            pay(decision, self.player, 1, "prize")

    before = nomic.state
    with pytest.raises(Refusal, match=r"tapping\.tap/1 belongs to no registered game"):
        nomic.act(Tap(2))
    nomic.restart()
    assert nomic.state == before


def test_a_tag_must_begin_with_the_name_of_its_game():
    with pytest.raises(ValueError, match=r"tapping\.name/1"):
        registry.register(registry.GameRules("tapping", (Knock,)))


@pytest.mark.parametrize("name", ["pooker", "trading", "market", "attack_poker"])
def test_only_the_lists_name_a_game(name):
    naming = re.compile(rf"\b{name}\.\w|[.\"]{name}\b|import .*\b{name}\b")
    files = {
        str(file.relative_to(ROOT))
        for top in ("dealer", "rules")
        for file in (ROOT / top).rglob("*.*")
        if file.suffix in (".py", ".txt", ".html")
        and {name, "scripts", "trial.py"}.isdisjoint(file.relative_to(ROOT).parts)
        and naming.search(file.read_text())
    }
    assert files == {"dealer/games/registry.py", "rules/games/__init__.py"}
