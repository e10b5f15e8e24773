"""Every library that the product imports is declared, with a floor."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]


def imported():
    for file in (file for top in ("dealer", "rules") for file in (ROOT / top).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_import_is_a_declared_dependency():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    with_floors = {
        re.match(r"[\w-]+", line)[0].replace("_", "-") for line in declared if ">=" in line
    }
    providers = packages_distributions()
    for module in set(imported()) - {"dealer", "rules"} - sys.stdlib_module_names:
        names = {name.lower().replace("_", "-") for name in providers[module]}
        assert names & with_floors, module
