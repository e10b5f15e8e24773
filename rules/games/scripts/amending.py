"""Amendments to the rules, counters and piles: checking them, and putting them in English."""

import keyword
import re
from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from rules.errors import Refusal, suggestion
from rules.games.scripts import kinds, secrecy, statements
from rules.games.scripts.secrecy import Leak
from rules.games.scripts.settings import (
    COMMANDS,
    GIVEN,
    KEY,
    WITH_ARGS,
    ArgKind,
    Rule,
    called,
    rules,
)
from rules.games.scripts.syntax import ScriptError, is_call, parse
from rules.model.belongings import counters, piles
from rules.model.ruleset import Clauses, Ruleset
from rules.model.text import counted, one_line, series
from rules.office.merging import key_of

SLOT = re.compile(r"\{([^{}]*)\}")  # an argument's place in a wording
_LONGEST_TEXT = 1000
_SECRETS = {"hand": "hands", "room": "hands", "pool": "the pool"}


def checked(ruleset: Ruleset) -> Ruleset:
    """Tidy the rules. It refuses one that is faulty, or lets out a secret that it does not name."""
    _check_belongings(ruleset)
    tidy = {name: _tidied(name, rule, ruleset) for name, rule in rules(ruleset).items()}
    ruleset = ruleset.but(**{KEY: tidy}) if tidy else ruleset
    for name, rule in tidy.items():
        try:
            if not parse(rule.do).body:
                raise Refusal(f'rules.{name} does nothing. Give it a script: do = """…""".')
            for event in rule.on:
                statements.check(rule, event, ruleset)
            _check_secrets(rule, secrecy.leaks(rule, ruleset))
        except ScriptError as error:
            line = " ".join("".join(rule.do.split("\n")[error.line - 1 : error.line]).split())
            quoted = "".join(filter(str.isprintable, line[:80]))
            raise Refusal(f"rules.{name}.do, line {error.line} ({quoted}): {error}") from None
    return ruleset


def clauses(ruleset: Ruleset) -> Clauses:
    """Each rule, counter and pile, in English."""
    for name, rule in rules(ruleset).items():
        yield f"rule {name}", described(name, rule)
        # Its text binds nobody, so a change of the script alone must be announced too.
        yield f"script {name}", f'The script of "{name}" is: {_on_one_line(rule.do)}'
    for name, counter in counters(ruleset).items():
        words = [f"{'The game' if counter.of == 'game' else 'Each player'} has a"]
        words += ["secret"] * counter.secret + [f'counter "{name}"']
        words += [f"for each {counter.per}"] * bool(counter.per)
        if counter.resets == "nweek":
            words += ["that is cleared each nweek"]
        elif isinstance(counter.resets, int):
            words += [f"that is cleared {counted(counter.resets, 'hour')} after it is set"]
        yield f"counter {name}", f"{' '.join(words)}."
    for name, pile in piles(ruleset).items():
        whose, face = "The game" if pile.of == "game" else "Each player", pile.face_up
        yield f"pile {name}", f'{whose} has a face-{"up" if face else "down"} pile "{name}".'


def described(name: str, rule: Rule) -> str:
    """A rule's own words, and when it runs."""
    occasions = {
        "move": f'when a player sends "{form(name, rule)}"',
        "minister": f'when the Minister sends "minister {form(name, rule)}"',
        "timer": "when a timer that another rule has set runs out",
        "nweek ends": "as each nweek ends",
        "nweek begins": "as each nweek begins",
    }
    when = series([occasions.get(on) or on.replace(" ", " each ") for on in rule.on])
    sentences = [f'The rule "{name}"{": " + rule.text if rule.text else "."}', f"It runs {when}."]
    if rule.say:
        worded = map(as_form, rule.say)
        sentences.append(f"It can also be written {series((f'“{it}”' for it in worded), 'or')}.")
    if rule.secret:
        sentences.append("The report leaves it out.")
    if rule.reveals:
        shown = dict.fromkeys(_SECRETS.get(each, f'"{each}"') for each in rule.reveals)
        sentences.append(f"It may show something of {series(shown)}.")
    return " ".join(sentences + ["It is switched off."] * (not rule.enabled))


def form(name: str, rule: Rule) -> str:
    """How a rule's command is written: "bid AMOUNT CARD"."""
    return " ".join([name, *(each.upper() for each in rule.args)])


def as_form(wording: str) -> str:
    """A `say` wording as the help shows it: "bid AMOUNT on CARD"."""
    return SLOT.sub(lambda slot: slot[1].upper(), wording)


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Say who can learn what from each rule that is new, and warn of a secret that is laid bare."""
    for name, rule in rules(new).items():
        leaks = secrecy.leaks(rule, new)
        if rule == rules(old).get(name) and leaks == secrecy.leaks(rule, old):
            continue
        to_all = {(it.secret, it.is_chosen) for it in leaks if it.to_all}
        widest = (it for it in leaks if it.to_all or (it.secret, it.is_chosen) not in to_all)
        lessons = [*dict.fromkeys(map(_lesson, widest))]
        if any(is_call(call, "deal") for call in parse(rule.do).draws):
            lessons.append("whoever sees what it deals, or fails to, learns something of the pool")
        learnt = series(lessons) if lessons else "nobody can learn anything that is hidden from em"
        yield f'By the rule "{name}", {learnt}.'
    for name, counter in counters(old).items():
        if counter.secret and name in counters(new) and not counters(new)[name].secret:
            yield f'Warning: everyone will see the counter "{name}", as it stands now.'
    for name, pile in piles(old).items():
        if not pile.face_up and name in piles(new) and piles(new)[name].face_up:
            yield f'Warning: everyone will see the cards that are now in the pile "{name}".'


def _lesson(leak: Leak) -> str:
    who = "everyone" if leak.to_all else "another player" if leak.is_chosen else "a player"
    secret = _SECRETS.get(leak.secret, f'"{leak.secret}"')
    if leak.is_chosen:
        secret = f"the mover's own {secret.removesuffix('s')}"
    elif secret == "hands":
        secret = "others' hands"
    return f"{who} can learn something of {secret}"


def _check_secrets(rule: Rule, leaks: list[Leak]) -> None:
    named = {*rule.reveals, *(["room"] if "hand" in rule.reveals else [])}
    if unnamed := [it for it in leaks if not it.is_chosen and it.secret not in named]:
        needed = ("hand" if it.secret == "room" else it.secret for it in unnamed)
        listed = ", ".join(f'"{each}"' for each in dict.fromkeys([*rule.reveals, *needed]))
        raise ScriptError(
            unnamed[0].line,
            f"By this, {_lesson(unnamed[0])}. If that is meant, add reveals = [{listed}].",
        )


def _check_belongings(ruleset: Ruleset) -> None:
    taken = {*kinds.OF_A_PLAYER, "pool"}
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
    args = {key: _one_of(it, get_args(ArgKind), f"{path}.args") for key, it in rule.args.items()}
    hidden = [*_SECRETS, *counters(ruleset), *piles(ruleset)]
    reveals = [
        _one_of(it if it != "hands" else "hand", hidden, f"{path}.reveals") for it in rule.reveals
    ]
    text = rule.text.strip() and one_line(rule.text, f"{path}.text", _LONGEST_TEXT)
    say = tuple(re.sub(r"^I (hereby )?", "", one_line(it, f"{path}.say", 100)) for it in rule.say)
    rule = replace(
        rule, on=on, args=args, reveals=tuple(dict.fromkeys(reveals)), text=text, say=say
    )
    if fault := next(_faults(name, rule, ruleset), None):
        raise Refusal(f"{path}{fault}")
    return rule


def _faults(name: str, rule: Rule, ruleset: Ruleset) -> Iterator[str]:
    """Each fault, as the rest of a sentence that begins with the rule's key."""
    is_command = any(event in COMMANDS for event in rule.on)
    if not rule.on:
        yield '.on: name an event, such as "move".'
    if is_command and (not name[0].isalpha() or called(ruleset["moves"], name)):
        yield ": name a move with a word, such as a verb, that no other move has."
    if rule.args and not any(event in WITH_ARGS for event in rule.on):
        yield '.args: only a rule on "move", "minister" or "timer" has arguments.'
    given = {each for event in rule.on if event in WITH_ARGS for each in GIVEN[event]}
    for key in rule.args:
        if not _is_identifier(key) or key in (*kinds.RESERVED, *given):
            yield f".args: {key[:30]!r} cannot be the name of an argument. Choose another."
    if "my cards" in [*rule.args.values()][:-1]:
        yield '.args: "my cards" must come last, and only once.'
    if rule.say and not is_command:
        yield '.say: only a rule on "move" or "minister" is ever written.'
    yield from _faults_of_wordings(rule)


def _faults_of_wordings(rule: Rule) -> Iterator[str]:
    for wording in rule.say:
        if sorted(SLOT.findall(wording)) != sorted(rule.args) or set(SLOT.sub("", wording)) & {
            *"{}"
        }:
            slots = series([f"{{{key}}}" for key in rule.args])
            yield f".say: {wording!r} must have each argument once, in braces: {slots}."
        if not wording[0].isalpha():
            yield f".say: begin {wording!r} with a word, such as a verb."


def _one_of(written: str, known: list[str] | tuple[str, ...], path: str) -> str:
    if name := called(dict.fromkeys(known), written):
        return name
    hint = suggestion(written, known) or f" Write {series((f'“{it}”' for it in known), 'or')}."
    raise Refusal(f"{path}: there is no {written[:40]!r}.{hint}")


def _is_identifier(name: str) -> bool:
    return bool(re.fullmatch(r"[a-zA-Z]\w{0,29}", name, re.ASCII)) and not keyword.iskeyword(name)


def _on_one_line(script: str) -> str:
    """A script as part of a sentence. Each line is marked, with a dot for each level of indent."""
    lines = [line.expandtabs(4) for line in script.splitlines() if line.strip()]
    indents = sorted({len(line) - len(line.lstrip()) for line in lines})
    marked = ("· " * indents.index(len(it) - len(it.lstrip())) + it.strip() for it in lines)
    return "".join(filter(str.isprintable, " ⏎ ".join(marked)))
