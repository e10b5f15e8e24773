"""Checks an amendment to the rules, counters and piles."""

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from math import inf

from rules.errors import Refusal, choices
from rules.games.scripts import powers, secrecy, settings, syntax
from rules.games.scripts.powers import Leak
from rules.games.scripts.settings import GIVEN, SLOT, Rule, called, label_in, rules
from rules.games.scripts.statements import Checked, checked_script
from rules.games.scripts.syntax import ScriptError, parse
from rules.model.belongings import counters, piles
from rules.model.budget import Budget, spend
from rules.model.ruleset import Ruleset
from rules.model.text import one_line, series
from rules.office.merging import key_of

_LONGEST_TEXT = 1000
_STEPS_TO_PARSE, _STEPS_TO_CHECK = 8, 15  # a character, and a node
_SET_IN_VAIN = "This changes nothing in the game. Points change by pay, and cards by move and deal."
# How else to write a line that lets a secret out, by its effect.
_CURES = {
    "tell": "Tell each player only eir own secrets, inside `for p in players:` if need be.",
    "require": "Only a move or a Reveal may be refused by a secret, and only by its own player's. "
    "Act on any other under an if, unseen.",
    "pay": 'Points are public. Pay by what else is, as are the "my cards" that a move names.',
    "later": "Timers are public. Have the timer's own script look at the secret.",
    "counter": "Keep it in a counter with secret = true, of the player whose secret it is.",
    "move": 'Move cards that the mover names, as with card = "my card" or "my Joker", or send a '
    "player's cards to the pool by a test of those cards alone.",
    "deal": "Let nothing hidden decide a deal.",
    "look": f"Deal from whole packs, and at most {secrecy.MOST_DEALT} cards to one place, as by "
    "require(n <= 5).",
    "limit": "That is by whether the run fails, for it could take too many steps or effects here, "
    f"with {secrecy.MOST_PLAYERS} players and every card in one hand. Limit its loops, as by "
    "min(n, 20), or nest fewer of them. A counter can clear itself, by resets.",
}


def checked(ruleset: Ruleset) -> Ruleset:
    """Tidy the rules, or refuse one whose keys are faulty."""
    _check_belongings(ruleset)
    tidy = {name: _tidied(name, rule, ruleset) for name, rule in rules(ruleset).items()}
    return ruleset.but(rules=tidy) if tidy else ruleset


def judge(old: Ruleset, new: Ruleset) -> None:
    """Refuse a faulty script, or a leak that its rule does not declare and did not have before."""
    for name, rule in rules(new).items():
        # A rule in force has been paid for, and must not use up the budget of a later proposal.
        with _blaming(name, rule), Budget(inf) if rule == rules(old).get(name) else nullcontext():
            spend(_STEPS_TO_PARSE * len(rule.do))
            if not parse(rule.do).body:
                raise Refusal(f'rules.{name} does nothing. Give it a script: do = """…""".')
            for event in rule.on:
                script = Checked(name, event, new)
                if script.set_in_vain and rule != rules(old).get(name):
                    raise ScriptError(min(script.set_in_vain.values()), _SET_IN_VAIN)
                spend(_STEPS_TO_CHECK * script.work)
                spend(_STEPS_TO_CHECK * secrecy.flows_of(checked_script(name, event, new)).work)
    before = powers.leaks(old)
    for name, leaks in powers.leaks(new).items():
        rule, was = rules(new)[name], rules(old).get(name)
        stands = was and was.but(text=rule.text, say=rule.say, enabled=rule.enabled) == rule
        known = before[name] if was and stands and was.enabled >= rule.enabled else {}
        added = [it for flow, it in leaks.items() if flow not in known]
        if undeclared := [it for it in added if not powers.is_declared(it.flow, rule, new)]:
            cause = "That rule is in force, and after this amendment" if stands else "By this"
            with _blaming(name, rule):
                raise _leak_error(rule, undeclared, new, cause)


@contextmanager
def _blaming(name: str, rule: Rule) -> Iterator[None]:
    try:
        yield
    except ScriptError as error:
        line = " ".join("".join(rule.do.split("\n")[error.line - 1 : error.line]).split())
        quoted = "".join(filter(str.isprintable, line[:80]))
        raise Refusal(f"rules.{name}.do, line {error.line} ({quoted}): {error}") from None


def _leak_error(rule: Rule, leaks: list[Leak], ruleset: Ruleset, cause: str) -> ScriptError:
    first, needed = leaks[0], dict.fromkeys(powers.declared_as(it.flow) for it in leaks)
    if "hand" in needed:
        needed.pop("my hand", None)
    listed = ", ".join(f'"{each}"' for each in dict.fromkeys([*rule.reveals, *needed]))
    lesson, cure = powers.lessons([first.flow], rule, ruleset)[0], _CURES[first.how]
    if first.flow.secret.endswith(secrecy.NAMED):
        cure = "Keep that in the mover's own secret counter or pile, or drop secret = true."
    return ScriptError(
        first.line,
        f"{cause}, {lesson}{first.way}. {cure} Or, if it is meant, add reveals = [{listed}].",
    )


def _check_belongings(ruleset: Ruleset) -> None:
    taken = {*syntax.OF_A_PLAYER, "pool"} - {"joined"}  # A counter of that name hides it.
    for table, names in (("counters", counters(ruleset)), ("piles", piles(ruleset))):
        for name in names:
            if not _is_identifier(name.replace(" ", "_")):
                raise Refusal(f"{table}.{name}: no script could write that. Use plain words.")
            if key_of(name) in taken:
                raise Refusal(f"{table}.{name}: that name means something already. Choose another.")
            taken.add(key_of(name))


def _tidied(name: str, rule: Rule, ruleset: Ruleset) -> Rule:
    """A rule with each of its words spelled one way. It refuses what a script does not show."""
    path = f"rules.{name}"
    on = tuple(dict.fromkeys(_one_of(each, [*GIVEN], f"{path}.on") for each in rule.on))
    args = {key: _kind(it, ruleset, f"{path}.args") for key, it in rule.args.items()}
    hidden = ["hand", "my hand", "room", "pool", *counters(ruleset), *piles(ruleset)]
    hidden += [f"{key} move" for key in rules(ruleset)]
    reveals = [
        _one_of(it if it != "hands" else "hand", hidden, f"{path}.reveals") for it in rule.reveals
    ]
    text = rule.text.strip() and one_line(rule.text, f"{path}.text", _LONGEST_TEXT)
    say = tuple(re.sub(r"^I (hereby )?", "", one_line(it, f"{path}.say", 100)) for it in rule.say)
    rule = rule.but(on=on, args=args, reveals=tuple(dict.fromkeys(reveals)), text=text, say=say)
    if fault := next(_faults(name, rule, ruleset), None):
        raise Refusal(f"{path}{fault}")
    return rule


def _kind(written: str, ruleset: Ruleset, path: str) -> str:
    my, _, rest = " ".join(written.casefold().split()).partition(" ")
    if my == "my" and rest not in ("card", "cards") and rest in ruleset.deck.label_words:
        return f"my {ruleset.deck.label_words[rest]}"
    labelled = [f"my {name}" for name in (*ruleset.deck.names, "Queen")]
    return _one_of(written, [*settings.ARG_KINDS, *labelled], path)


def _faults(name: str, rule: Rule, ruleset: Ruleset) -> Iterator[str]:
    """Each fault, as the rest of a sentence that begins with the rule's key."""
    is_command = any(event in settings.COMMANDS for event in rule.on)
    if not rule.on:
        yield '.on: name an event, such as "move".'
    if is_command and (not name[0].isalpha() or called(ruleset["moves"], name)):
        yield ": name a move with a word, such as a verb, that no other move has."
    if rule.args and not any(event in settings.WITH_ARGS for event in rule.on):
        yield '.args: only a rule on "move", "minister" or "timer" has arguments.'
    given = {each for event in rule.on if event in settings.WITH_ARGS for each in GIVEN[event]}
    for key in rule.args:
        if not _is_identifier(key) or key in (*syntax.RESERVED, *given):
            yield f".args: {key[:30]!r} cannot be the name of an argument. Choose another."
    if "my cards" in [*rule.args.values()][:-1]:
        yield '.args: "my cards" must come last, and only once.'
    if rule.say and not is_command:
        yield '.say: only a rule on "move" or "minister" is ever written.'
    yield from _faults_of_wordings(rule)


def _faults_of_wordings(rule: Rule) -> Iterator[str]:
    for wording in rule.say:
        written = SLOT.findall(wording)
        # A card such as "my Smack" can be found with no word for it.
        wanted = [key for key, kind in rule.args.items() if key in written or not label_in(kind)]
        if sorted(written) != sorted(wanted) or re.search("[{}]", SLOT.sub("", wording)):
            slots = series([f"{{{key}}}" for key in rule.args])
            yield f".say: {wording!r} must have each argument once, in braces: {slots}."
        if not wording[0].isalpha():
            yield f".say: begin {wording!r} with a word, such as a verb."


def _one_of(written: str, known: list[str], path: str) -> str:
    if name := called(known, written):
        return name
    raise Refusal(f"{path}: there is no {written[:40]!r}.{choices(written, known)}")


def _is_identifier(name: str) -> bool:
    return bool(re.fullmatch(r"[a-zA-Z]\w{0,29}", name, re.ASCII)) and not keyword.iskeyword(name)
