"""The words by which a rule's command is given: its name, or one of its `say` wordings."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from dealer.games.moves.commands import is_reserved, ways_to_say
from dealer.language.tokens import words
from rules.errors import Refusal
from rules.games.scripts.amending import SLOT, as_form, form
from rules.games.scripts.settings import COMMANDS, rules
from rules.model.ruleset import Ruleset


class Wording(NamedTuple):
    """One way to write a rule's command."""

    rule: str
    opener: str
    # What follows: an argument's name and some words, by turns. None is the arguments alone.
    rest: tuple[str, ...] | None
    form: str  # as the help shows it


def wordings(ruleset: Ruleset, event: str) -> Iterator[Wording]:
    """Every way to write the rules that are on "move", or on "minister"."""
    for name, rule in rules(ruleset).items():
        if event not in rule.on:
            continue
        for opener in ways_to_say(name) if event == "move" else (name,):
            yield Wording(name, opener, None, form(name, rule))
        for wording in rule.say:
            opener, *rest = SLOT.split(wording)
            yield Wording(name, opener.strip().rstrip(" .!:,"), tuple(rest), as_form(wording))


def check_words(ruleset: Ruleset, reserved: Collection[str]) -> None:
    """Refuse a rule that is written like one of the Dealer's own commands, or like another rule."""
    for event in COMMANDS:
        taken: dict[object, str] = {}
        for rule, opener, rest, _ in wordings(ruleset, event):
            is_named = rest is None and opener == rule
            if event == "minister":
                clashes = f"minister {words(opener)[0]}" in reserved
            else:
                clashes = is_reserved(opener, reserved) and (is_named or rest == ())
            if clashes:
                raise Refusal(f'rules.{rule}: "{opener}" is a command already. Choose other words.')
            if rest is not None:
                kinds = [rules(ruleset)[rule].args[name] for name in rest[::2]]
                shape = words(opener), *kinds, *map(words, rest[1::2])
                if taken.setdefault(shape, rule) != rule:
                    raise Refusal(f'rules.{rule}.say: "{taken[shape]}" is written just the same.')
