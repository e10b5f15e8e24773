"""Under random rules that the check accepts, nobody can tell apart games in which only Rob's
secrets differ. Each kind of fault is then planted in the check, and the twins must find it."""

from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest

from dealer.games.scripts import commands
from dealer.games.scripts.arguments import Argument
from rules.engine import codec, game, views
from rules.errors import Refusal
from rules.games.pooker.actions import RevealIn
from rules.games.scripts import actions, bounds, powers, secrecy
from rules.games.scripts.evaluating import Evaluator, Fault
from rules.games.scripts.running import Run
from rules.games.scripts.secrecy import Flows, Value
from rules.games.scripts.settings import rules
from rules.model.belongings import carried
from rules.model.cards import Card
from rules.model.state import Pile, Tally
from rules.model.transfers import Moved
from rules.office import agenda, nweek
from rules.office.amendment import amended
from tests.support.nomic import Nomic
from tests.support.scripts import BELONGINGS, ScriptMaker

ROB, BOB, CAROL = 2, 3, 4
PAIR = Card("Blue 9C"), Card("Blue 9D")
# Rob's hand, sleeve and hunch in each twin, and the number that e names in a secret move.
TWINS = [("2H KH 7D", "3H", 0, 0), ("5C 5D 5S", "QD", 2, 3)]
STORES = ["stash", "vault"]  # They begin alike in the twins, so any rule may reveal them.
# Who may make each sort of rule run, with its keys and what its script may name.
SORTS = {
    "bob": ({"args": {"other": "player"}}, ["me", "other"]),
    "rob": ({}, ["me"]),
    "hush": ({"args": {"amount": "number"}, "secret": True}, ["me"]),
    "office": ({"on": "minister", "args": {"other": "player"}}, ["other"]),
    "ends": ({"on": "nweek ends"}, []),
    "dealt": ({"on": "after deal"}, ["me"]),
    "shown": ({"on": "after reveal"}, ["me"]),
}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    nomic = Nomic(tmp_path_factory.mktemp("twins"))
    nomic.amend(**BELONGINGS, packs=["Red", "Blue", "Fish"], trading={"backs": ["Red"]})
    nomic.grant("Bob", "Blue 9C, Blue 9D, Blue KH")
    nomic.grant("Carol", "Blue 2H")
    yield nomic.state
    nomic.store.ledger.close()


def with_random_rules(state, seed):
    """The game with as many of a few random rules as are accepted, one after another."""
    random = Random(seed)
    for letter in "abcdefgh":
        sort = random.choice(["bob", "bob", "rob", "hush", *SORTS])
        keys, players = SORTS[sort]
        # Rob's own moves test nothing, since to make one is to show that e passes its tests.
        maker = ScriptMaker(random, players, sort == "bob", ["amount"] * 8 * (sort == "hush"))
        rule = {**keys, "do": maker.script(), "reveals": STORES}
        with suppress(Refusal):
            state = state.but(ruleset=amended(state.ruleset, {"rules": {f"{sort} {letter}": rule}}))
    return state


def decide(state, action):
    return game.decide(
        state, action, at=state.at, actor="daemon", past=lambda _: (), secret=lambda _: b"s"
    )


def preview(state, move):
    context = SimpleNamespace(state=state, player=BOB, decide=lambda it, _: decide(state, it))
    return commands.RuleMove(move.rule, (Argument("other", "player", ROB),)).preview(context)


def play(state, amount):
    """Each command twice, so that what one rule stores another can show."""
    for name in 2 * [*rules(state.ruleset)]:
        match name.split()[0]:
            case "bob":
                yield actions.Make(BOB, name, {"other": ROB})
            case "rob":
                yield actions.Make(ROB, name, {})
            case "hush":
                yield actions.Make(ROB, name, {"amount": amount})
            case "office":
                yield actions.Command(name, {"other": ROB}, "")
    yield from (RevealIn(BOB, PAIR, game="Pooker"), nweek.Begin())


def seen_by_others(state, hand, sleeve, hunch, amount):
    """All that Bob and Carol see of a twin: previews, refusals, letters, views and Backs."""
    state = carried([Card(f"Fish {it}") for it in hand.split()], None, ROB, "rule").apply(state)
    state = carried([Card(f"Fish {sleeve}")], None, Pile("sleeve", ROB), "rule").apply(state)
    state = state.but(counters={"hunch": {ROB: {"": Tally(hunch, state.at)}}} if hunch else {})
    waiting = list(play(state, amount))
    while waiting or agenda.ready(state):
        job = agenda.ready(state)
        action = codec.decode_action(job.action) if job else waiting.pop(0)
        try:
            if isinstance(action, actions.Make) and action.player == BOB:
                yield preview(state, action)
            entry, state = decide(state, action)
        except Refusal as refusal:
            assert not job
            yield str(refusal)
            continue
        yield [it for it in entry.events if it.public]
        moves = (it for it in entry.events if isinstance(it, Moved) and it.is_received)
        yield sorted((it.taker, card.back) for it in moves for card in it.cards)
        for reader in (BOB, CAROL):
            yield views.told(entry).get(reader), views.private(state, reader, lambda _: b"s")


def leaks(state):
    first, second = (seen_by_others(state, *twin) for twin in TWINS)
    return any(one != other for one, other in zip(first, second, strict=True))


def scripts_of(state):
    return "\n\n".join(f"# {name}\n{it.do}" for name, it in rules(state.ruleset).items())


def test_no_rules_that_are_accepted_leak_or_pass_their_bounds(start, monkeypatch):
    go, read = Run.go, []

    def within_bounds(run):
        go(run)
        most = bounds.bounds_of(run.checked, 4)
        assert run.steps <= most.steps and len(run.decision.events) <= most.events

    monkeypatch.setattr(Run, "go", within_bounds)
    for seed in range(60):
        state = with_random_rules(start, seed)
        assert not leaks(state), scripts_of(state)
        read += [it for it in rules(state.ruleset).values() if ".hand" in it.do or "hunch" in it.do]
    assert len(read) >= 40


def fail(_, what):
    raise Fault(what)


# Each kind of fault, as the changes that plant it.
PLANTS = {
    "a run may fail by a secret": [(Flows, "_read", lambda _, value: value)],
    "a slip is a failure": [(Evaluator, "slipped", fail)],
    "a preview is blind only if the run drew": [(powers, "is_blind", lambda *_: False)],
    "pay refuses unless the run drew": [(Run, "_may_refuse", lambda run, _: not run._lottery)],
    "a store forgets": [(Flows, "_keep", lambda *_: None)],
    "a deal may ask for any card": [(Flows, "_is_a_pack", lambda *_: True)],
    "a deal may be of any size": [(secrecy, "MOST_DEALT", 10**15)],
    "the mover's own secrets are free": [(powers, "_is_named_openly", lambda it, _: it.is_own)],
    "a secret move's arguments are public": [
        (Flows, "_given", lambda _, name, __: Value(identity=secrecy.Identity(name)))
    ],
    "a test steers nothing": [(Flows, "_reached", lambda _: Value())],
}


@pytest.mark.parametrize("kind", PLANTS)
def test_the_twins_find_a_planted_fault(start, monkeypatch, request, kind):
    request.addfinalizer(secrecy.flows_of.cache_clear)
    secrecy.flows_of.cache_clear()
    for change in PLANTS[kind]:
        monkeypatch.setattr(*change)
    assert any(leaks(with_random_rules(start, seed)) for seed in range(300))
