"""From the TOML of an amendment to its action, and to what the Minister should know of it first."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from dealer.files.text import parse_toml
from rules.engine import trial
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.office import pending
from rules.office.amendment import Amend, amended, difference, remarks
from rules.office.merging import key_of

_LONGEST = 200_000
_MOST_DOTS = 200  # in a line: the TOML parser is quadratic in the depth of a dotted key
_KEY_OR_HEADING = re.compile(r"""\s*(?:\[+(?P<heading>[^\]]+)\]|(?P<key>[\w .'"-]{1,200})=)""")


class Proposal(NamedTuple):
    """An amendment that has been read and checked, but not enacted."""

    action: Action
    old: Ruleset
    new: Ruleset

    def in_english(self) -> dict[str, object]:
        """The new rules as sentences, with examples and warnings, and the values that change."""
        values = [(it.key, it.old, it.new) for it in difference(self.old, self.new)]
        return {
            "sentences": self.new.changes_from(self.old),
            "remarks": [*remarks(self.old, self.new), *trial.warnings(self.old, self.new)],
            "changed": [row for row in values if "null" not in row and "{" not in "".join(row)],
        }


def read(state: State, toml: str, source: Path, reason: str, nweek: int | None) -> Proposal:
    """Read an amendment for now, or for a later nweek. `source` names it in a Refusal."""
    edits = _edits(toml, source)
    old = state.ruleset if nweek is None else pending.expected(state, nweek)
    try:
        new = amended(old, edits)
    except Refusal as refusal:
        raise Refusal(f"{refusal}{_pointer(toml, str(refusal))}") from None
    action = Amend(new, reason) if nweek is None else pending.Schedule(nweek, edits, reason)
    return Proposal(action, old, new)


def misfit_warnings(after: State) -> list[str]:
    """A warning for each pending amendment that would not fit the rules of this state."""
    return [
        f"Warning: the pending amendment of entry {entry} would no longer fit. {fault}"
        for entry, fault in pending.misfits(after).items()
    ]


def _pointer(toml: str, fault: str) -> str:
    """The sentence that gives the line of the key with which a fault's words begin, if one does."""
    if re.match(r"[^:]*\.do, line", fault):  # A script's fault quotes its own line.
        return ""
    lines: dict[str, int] = {}
    heading, in_script = "", False
    for number, line in enumerate(toml.splitlines(), 1):
        if not in_script and (found := _KEY_OR_HEADING.match(line)):
            heading = found["heading"] or heading
            path = ".".join(filter(None, (heading, found["key"])))
            lines[key_of(re.sub("['\"]", "", path))] = number
        in_script ^= (line.count('"""') + line.count("'''")) % 2 == 1
    named = [path for path in lines if key_of(fault[:300]).startswith(path)]
    return f" See line {lines[max(named, key=len)]}." if named else ""


def _edits(toml: str, source: Path) -> dict[str, Any]:
    if len(toml) > _LONGEST:
        raise Refusal(f"{source} is too long for an amendment. Give only what changes.")
    too_deep = Refusal(f"{source} nests too deeply. No rule lies more than six keys down.")
    for line in toml.splitlines():
        if line.count(".") > _MOST_DOTS and not line.lstrip().startswith("#"):
            raise too_deep
    try:
        return parse_toml(toml, source)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Refusal(f"{source} has a number with thousands of digits. Write a smaller.") from None
