"""Code that was written against a release keeps working."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from dealer._compat import moved as dealer_moved
from rules._compat import moved as rules_moved
from tests.released.names import RELEASED, broken

ROOT = Path(__file__).parents[2]
MOVED = dealer_moved.MODULES | rules_moved.MODULES
RENAMED = dealer_moved.NAMES | rules_moved.NAMES


@pytest.mark.parametrize("module", RELEASED)
def test_every_released_name_still_works(module):
    assert broken(module) == []


def test_an_old_path_is_the_new_module_itself():
    for old, new in MOVED.items():
        assert import_module(old) is import_module(new)


def test_the_project_uses_no_old_path_or_name():
    for file in (
        file for top in ("dealer", "rules", "tests") for file in (ROOT / top).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom):
                assert node.module not in MOVED, file
                for name in (each.name for each in node.names):
                    assert f"{node.module}.{name}" not in MOVED, file
                    assert name not in RENAMED.get(node.module, ()), file
