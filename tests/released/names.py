"""Checks that every released import path and public name still works.

Each line of names.txt is a module and its names, with the parameters of each function. Run as a
script, this checks whichever copy of the product is installed.
"""

import inspect
import sys
from importlib import import_module
from pathlib import Path

_LINES = Path(__file__).with_name("names.txt").read_text().splitlines()
RELEASED = {module: names for module, *names in map(str.split, _LINES)}


def broken(module):
    """The module's released names that are gone, or that no longer take their old arguments."""
    imported = import_module(module)
    return [name for name in RELEASED[module] if not _works(imported, name)]


def _works(module, written):
    path, is_function, parameters = written.rstrip(")").partition("(")
    owner, _, name = path.rpartition(".")
    home = getattr(module, owner, None) if owner else module
    if owner and home and any(name in inspect.get_annotations(base) for base in home.__mro__):
        return True
    if not hasattr(home, name):
        return False
    return not is_function or _takes(getattr(home, name), list(filter(None, parameters.split(","))))


def _takes(function, old):
    parameters = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    required = {each.name for each in parameters if each.default is each.empty}
    return [each.name for each in parameters if each.name in old] == old and required <= set(old)


if __name__ == "__main__":
    faults = {module: names for module in RELEASED if (names := broken(module))}
    sys.exit(f"No longer working: {faults}" if faults else 0)
