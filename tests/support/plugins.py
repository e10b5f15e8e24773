"""The example plug-in, installed for one test by the entry points in its own pyproject.toml."""

import shutil
import tomllib
from pathlib import Path

from dealer.games.registry import GAMES
from rules.model import plugins, registry, ruleset

EXAMPLE = Path(__file__).parents[2] / "examples/auction"


def install(folder, monkeypatch):
    """Returns a function that uninstalls it."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    [(group, points)] = project["entry-points"].items()
    (info := folder / "nomic_dealer_auction-1.0.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0.0\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.syspath_prepend(EXAMPLE)

    def uninstall():
        shutil.rmtree(info)
        forget()

    return uninstall


def forget():
    """Leaves the process as if it had never loaded the plug-in."""
    plugins.LOADED.discard("auction")
    for table in (GAMES, registry.REGISTERED, ruleset.SECTIONS):
        table.pop("auction", None)
