"""Enacted rules: a move and the turn of an nweek, with 30 rules in force and 50 players."""

from itertools import cycle

from dealer.service import clock
from rules.games.scripts.settings import rules
from tests.benchmarks.figures import Figure, medians, seconds
from tests.support.nomic import Nomic

_PLAYERS = ["Orc", *(f"Player{letter}{more}" for letter in "ABCDE" for more in "abcdefghij")]
_EVERYONE = (
    "best = max([p.points for p in players])\nfor p in players:\n    p.tally += p.points < best"
)
# Each event, with how many rules are on it and their script.
_SCRIPTS = {
    "move": (20, "require(me.tally < 9999, 'No.')\nme.tally += 1\npay(bank, me, 1)"),
    "before move": (2, "require(me.points >= 0, 'No.')"),
    "before reveal": (1, "require(me.points >= 0, 'No.')"),
    "after trade": (1, "me.tally += 1"),
    "before deal": (1, "require(me.active, 'No.')"),
    "after deal": (1, "me.tally += 1"),
    "nweek ends": (2, _EVERYONE),
    "nweek begins": (2, _EVERYONE),
}


def measure(plan):
    game = Nomic(plan.folder / "game", players=_PLAYERS)
    enacted = {
        f"{event.replace(' ', '')}{'s' * number}x": {"on": event, "do": script}
        for event, (count, script) in _SCRIPTS.items()
        for number in range(count)
    }
    game.amend(rules=enacted, counters={"tally": {}}, pooker={"backs": ["Fish"]})
    assert len(rules(game.state.ruleset)) == 30
    movers = cycle(_PLAYERS[1:])

    def reveal():
        game.grant(name := next(movers), "Fish AS, Fish AH")
        return _timed(game, name, "reveal Fish AS, Fish AH")

    trials = {"a Reveal": reveal, "a rule's move": lambda: _timed(game, next(movers), "movex")}
    times = medians(plan.size(100, quick=20), trials)
    yield from (Figure(name, 1000 * each, "ms") for name, each in times.items())
    yield Figure(
        "move against Reveal", times["a rule's move"] / times["a Reveal"], "times", at_most=2
    )
    [turn] = medians(2, {"turn": lambda: seconds(_turn, game)}).values()  # while the packs last
    yield Figure("an nweek turns, with its report and letters", turn, "s", at_most=1)


def _timed(game, name, text):
    entry, taken = game.state.entry, seconds(game.write, name, text)
    assert game.state.entry == entry + 1
    return taken


def _turn(game):
    with game.store.transaction() as transaction:
        clock.next_nweek(transaction, "minister")
