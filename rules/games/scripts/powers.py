"""What the rules can do and can show, worked out from their scripts and put in English."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import product
from textwrap import dedent, indent
from typing import NamedTuple

from rules.games.scripts import secrecy
from rules.games.scripts.secrecy import DEALT_TO, EVERYONE, REPORT, Flow, Flows
from rules.games.scripts.settings import SLOT, Rule, called, label_in, rules, rules_on
from rules.games.scripts.statements import Checked, checked_script
from rules.games.scripts.syntax import calls, literal, name_of, parse, player_in
from rules.model.belongings import counters, piles
from rules.model.ruleset import Clauses, Ruleset
from rules.model.state import State
from rules.model.text import counted, series

_ARGUMENTS = {
    "other player": "another player",
    "back": "a pack",
    "card": "any card",
    "my card": "a card of eirs",
    "my cards": "any cards of eirs",
}
_READERS = {
    EVERYONE.name: "everyone",
    REPORT.name: "readers of the report",
    DEALT_TO.name: "whoever is dealt cards later",
    "dealer": "the Minister",
    "players": "every player",
    "bank": "the bank",
    "game": "the game",
    "": "a particular player",
}


class Leak(NamedTuple):
    """A secret that a line of a rule lets out."""

    flow: Flow
    line: int
    how: str  # the effect
    way: str  # how it comes to be in a counter or a pile that gets out, as the end of a sentence


def leaks(ruleset: Ruleset) -> dict[str, dict[Flow, Leak]]:
    """The leaks of each rule. A store that gets out takes with it all that any rule puts in."""
    sources = _sources(ruleset)

    @cache
    def within(store: str, is_own: bool) -> dict[tuple[str, bool], str]:
        ways, waiting = {(store, is_own): ""}, [(store, is_own)]
        for name, is_mine in waiting:
            for flow, way in sources["hand" if name == "room" else name].items():
                if (found := (flow.secret, is_mine and flow.is_own)) not in ways:
                    ways[found] = way
                    waiting.append(found)
        return {key: way for key, way in ways.items() if secrecy.CHOICE not in key[0]}

    every: dict[str, dict[Flow, Leak]] = {name: {} for name in rules(ruleset)}
    for name, flows in _traced(ruleset):
        for out, (line, how) in sorted(flows.leaks.items(), key=lambda it: (it[1][0], it[0])):
            for (secret, is_own), way in within(out.secret, out.is_own).items():
                flow = Flow(secret, out.to, is_own)
                every[name].setdefault(flow, Leak(flow, line, how, way))
    return every


def undeclared(ruleset: Ruleset) -> Iterator[str]:
    """A warning for each rule that can show more than it declares, as an earlier release let it."""
    for name, found in leaks(ruleset).items():
        rule = rules(ruleset)[name]
        flows = [it for it in found if not is_declared(it, rule, ruleset)]
        if flows and rule.enabled:
            yield (
                f'By the rule "{name}", {series(lessons(flows, rule, ruleset))}. The rule does not '
                "declare that, but it runs until an amendment mends or repeals it."
            )


def shown_by(names: Collection[str], ruleset: Ruleset) -> list[Flow]:
    """The leaks of these rules, but for those of cards that are named in a public move."""
    every = leaks(ruleset) if names else {}
    return [it for name in names for it in every.get(name, ()) if not _is_named_openly(it, ruleset)]


def is_blind(name: str, state: State) -> bool:
    """Whether a preview of a move could show a draw or a secret. No run has a say in it."""
    draws = parse(rules(state.ruleset)[name].do).draws
    return bool(draws or shown_by((name, *rules_on(state, "before move")), state.ruleset))


def is_outgrown(checked: Checked, players: int) -> bool:
    """Whether a game has so many players that a run could fail by a secret that was safe."""
    if players <= secrecy.MOST_PLAYERS:
        return False
    safe = {it.secret for it in secrecy.flows_of(checked).leaks}.union(checked.rule.reveals)
    return any(it.secret not in safe for it in secrecy.flows_of(checked, players).leaks)


def declared_as(flow: Flow) -> str:
    """The word in `reveals` that permits a leak, and as little else as may be."""
    if flow.secret in ("hand", "room"):
        return "my hand" if flow.is_own else "hand"
    return flow.secret.replace(secrecy.NAMED, " move")


def is_declared(flow: Flow, rule: Rule, ruleset: Ruleset) -> bool:
    """Whether a rule declares a leak, or need not, since it is of cards named in a public move."""
    words = {flow.secret, declared_as(flow), declared_as(flow._replace(is_own=False))}
    return not words.isdisjoint(rule.reveals) or _is_named_openly(flow, ruleset)


def _is_named_openly(flow: Flow, ruleset: Ruleset) -> bool:
    move, is_named, _ = flow.secret.partition(secrecy.NAMED)
    return bool(is_named) and not rules(ruleset)[move].secret


def _traced(ruleset: Ruleset) -> Iterator[tuple[str, Flows]]:
    for name, rule in rules(ruleset).items():
        for event in rule.on:
            yield name, secrecy.flows_of(checked_script(name, event, ruleset))


def _sources(ruleset: Ruleset) -> dict[str, dict[Flow, str]]:
    """What goes into each hidden counter or pile, and by which rule."""
    sources: dict[str, dict[Flow, str]] = defaultdict(dict)
    for name, flows in _traced(ruleset):
        for flow, line in sorted(flows.stored.items()):
            store = flow.to.removesuffix(secrecy.CHOICE)
            way = f', since line {line} of the rule "{name}" puts that in "{store}"'
            sources[flow.to].setdefault(flow, way)
    return sources


def lessons(flows: Collection[Flow], rule: Rule, ruleset: Ruleset) -> list[str]:
    """Who can learn what, reader by reader. What a wider leak says already is left out."""
    learnt: dict[str, dict[str, None]] = defaultdict(dict)
    for flow in flows:
        wider = product([flow.secret], (flow.to, EVERYONE.name), (flow.is_own, False))
        if not any(it in flows for it in wider if it != flow):
            learnt[_whom(flow.to, rule)][_secret(flow, ruleset)] = None
    return [f"{who} can learn something of {series(what)}" for who, what in learnt.items()]


def _secret(flow: Flow, ruleset: Ruleset) -> str:
    name, whose = flow.secret, "the mover's own" if flow.is_own else "the"
    if name in counters(ruleset) or name in piles(ruleset):
        return f'{whose} {"secret counter" if name in counters(ruleset) else "pile"} "{name}"'
    if name in ("hand", "room"):
        hands = "the mover's own hand" if flow.is_own else "players' hands"
        return hands if name == "hand" else f"the size of {hands}"
    if name == "pool":
        return "the pool, and so of which cards are held"
    what = "the cards" if _is_named_openly(flow, ruleset) else "what is"
    return f'{what} named in the move "{name.removesuffix(secrecy.NAMED)}"'


def _whom(name: str, rule: Rule) -> str:
    """A player or the like, by the name that a script has for em."""
    if name in parse(rule.do).sets:
        return "any player"
    if name in rule.args:
        return name.upper()
    if name == "me":
        return "the mover" if set(rule.on) <= {*secrecy.OWN_DEEDS} else "the player concerned"
    return _READERS.get(name) or {"other": "eir partner"}.get(name, "each target")


def clauses(ruleset: Ruleset) -> Clauses:
    """Each rule, counter and pile, in English. A script follows its rule, in its own lines."""
    for name, found in leaks(ruleset).items():
        rule = rules(ruleset)[name]
        script = indent(dedent(rule.do).strip("\r\n"), "    ", bool)
        parts = (_occasion(name, rule), _deeds(name, ruleset), _shows(name, found, ruleset), script)
        yield f"rule {name}", "\n".join(parts)
    for name, counter in counters(ruleset).items():
        words = [f"{'The game' if counter.of == 'game' else 'Each player'} has a"]
        words += ["secret"] * counter.secret + [f'counter "{name}"']
        words += [f"for each {counter.per}"] * bool(counter.per)
        words += [f"that starts at {counter.start}"] * bool(counter.start)
        cleared = "and goes back to that" if counter.start else "that is cleared"
        if counter.resets == "nweek":
            words += [cleared, "each nweek"]
        elif isinstance(counter.resets, int):
            words += [cleared, f"{counted(counter.resets, 'hour')} after it is set"]
        yield f"counter {name}", f"{' '.join(words)}."
    for name, pile in piles(ruleset).items():
        whose, face = "The game" if pile.of == "game" else "Each player", pile.face_up
        yield f"pile {name}", f'{whose} has a face-{"up" if face else "down"} pile "{name}".'


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Warn of a secret that is laid bare, or that lingers where no rule puts it any more."""
    for name, counter in counters(old).items():
        if counter.secret and name in counters(new) and not counters(new)[name].secret:
            yield f'Warning: everyone will see the counter "{name}", as it stands now.'
    for name, pile in piles(old).items():
        if not pile.face_up and name in piles(new) and piles(new)[name].face_up:
            yield f'Warning: everyone will see the cards that are now in the pile "{name}".'
    yield from (f"Warning: {it[0].lower()}{it[1:]}" for it in undeclared(new))
    was, now = _sources(old), _sources(new)
    for name in counters(new) | piles(new):
        gone = (it._replace(is_own=False) for it in was[name] if it not in now[name])
        gone = (it for it in gone if secrecy.CHOICE not in it.secret)
        if held := dict.fromkeys(_secret(it, old) for it in gone if it.secret != name):
            yield f'Warning: "{name}" may still hold something of {series(held)}.'


def form(name: str, rule: Rule) -> str:
    """How a rule's command is written: "bid AMOUNT CARD"."""
    return " ".join([name, *(each.upper() for each in rule.args)])


def as_form(wording: str) -> str:
    """A `say` wording as the help shows it: "bid AMOUNT on CARD"."""
    return SLOT.sub(lambda slot: slot[1].upper(), wording)


def _occasion(name: str, rule: Rule) -> str:
    """A rule's own words, and when it runs."""
    occasions = {
        "move": f'when a player sends "{form(name, rule)}"',
        "minister": f'when the Minister sends "minister {form(name, rule)}"',
        "timer": "when a timer that another rule has set runs out",
        "nweek ends": "as each nweek ends",
        "nweek begins": "as each nweek begins",
        "after join": "after a player joins",
    }
    when = series([occasions.get(on) or on.replace(" ", " each ") for on in rule.on])
    sentences = [f'The rule "{name}"{f": “{rule.text}”" if rule.text else "."}', f"It runs {when}."]
    for key, kind in rule.args.items():
        what = f"eir {label_in(kind)} card" if label_in(kind) else _ARGUMENTS.get(kind, f"a {kind}")
        sentences.append(f"{key.upper()} is {what}.")
    if rule.say:
        worded = map(as_form, rule.say)
        sentences.append(f"It can also be written {series((f'“{it}”' for it in worded), 'or')}.")
    sentences += ["The report leaves it out."] * rule.secret
    return " ".join(sentences + ["It is switched off."] * (not rule.enabled))


def _deeds(name: str, ruleset: Ruleset) -> str:
    """All that a rule's script can do."""
    checked = checked_script(name, rules(ruleset)[name].on[0], ruleset)
    effects = calls(checked.script.body, "require", "pay", "move", "deal", "tell", "later", "pick")
    nodes = sorted([*effects, *checked.counters_set], key=lambda it: (it.lineno, it.col_offset))
    deeds = dict.fromkeys(_deed(node, checked) for node in nodes)
    return f"Its script can {'; '.join(deeds) or 'do nothing'}."


def _deed(node: ast.expr, checked: Checked) -> str:  # noqa: C901 - one case for each kind
    def whom(player: ast.expr) -> str:
        return _whom(name_of(player), checked.rule)

    def place(end: ast.expr) -> str:
        if (sort := checked.sort_of(end)) == "pool":
            return "the pool"
        what = "counter" if sort in counters(checked.ruleset) else "pile"
        return f"{whom(player_in(end))}'s " + (sort if sort == "hand" else f'{what} "{sort}"')

    def amount(number: ast.expr, noun: str) -> str:
        return counted(count, noun) if isinstance(count := literal(number), int) else f"{noun}s"

    if not isinstance(node, ast.Call):
        return f"set {place(node)}"
    match name_of(node.func), node.args:
        case "pay", [payer, payee, points]:
            return f"move {amount(points, 'point')} from {whom(payer)} to {whom(payee)}"
        case "move", [_, source, to]:
            return f"move cards from {place(source)} to {place(to)}"
        case "deal", [to, count, *labels]:
            fits = series([str(literal(it) or "what the script chooses") for it in labels], "or")
            return f"deal {amount(count, 'card')}{f' ({fits})' * bool(labels)} to {place(to)}"
        case "tell", [to, _]:
            return f"write to {'the forum' if name_of(to) == 'forum' else whom(to)}"
        case "later", [_, timer]:
            return f'run the rule "{called(rules(checked.ruleset), str(literal(timer)))}" later'
        case "pick", _:
            return "choose at random"
    return "forbid it" if checked.event.startswith("before") else "refuse the command"


def _shows(name: str, found: dict[Flow, Leak], ruleset: Ruleset) -> str:
    """Who can learn what by a rule."""
    rule = rules(ruleset)[name]
    traces = [secrecy.flows_of(checked_script(name, event, ruleset)) for event in rule.on]
    learnt = lessons(found, rule, ruleset)
    if calls(parse(rule.do).body, "deal"):
        learnt.append("its deals show something of the pool, and so of what was discarded")
    elif any(it.forces_discard for it in traces):
        learnt.append("later deals can show something of what it sends to the pool")
    but = ", except that the mover passes its tests" * any(it.tests_own for it in traces)
    nothing = f"nobody can learn anything that is hidden from em{but}"
    said = f'By the rule "{name}", {"; ".join(learnt) or nothing}.'
    if rule.reveals:
        said += f""" It declares {series(f'"{it}"' for it in rule.reveals)}."""
    if not all(is_declared(it, rule, ruleset) for it in found):
        said += " Warning: that is more than it declares."
    return said
