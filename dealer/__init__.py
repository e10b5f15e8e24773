"""The Ministry of Cards: mail in, the rules applied, letters out."""

from rules.model import plugins


def _load_plugin(name: str) -> None:
    from dealer.games.registry import load_plugin  # It is slow to import, and seldom needed.

    load_plugin(name)


plugins.LOADERS.append(_load_plugin)
