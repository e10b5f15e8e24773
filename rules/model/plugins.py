"""Games that come as separate packages. One is loaded only when a ruleset or an entry names it.

The rules cannot look for packages, so the program that hosts them adds a loader here.
"""

from collections.abc import Callable

from rules.errors import Refusal

LOADED: set[str] = set()
LOADERS: list[Callable[[str], None]] = []  # each registers the plug-in of a name, if it has it


class MissingPlugin(Refusal):
    """A plug-in is needed, and is not installed."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"This needs the plug-in game {name[:40]!r}, which is not installed. "
            "Install its package beside nomic-dealer, and try again."
        )


def require(name: str) -> None:
    """Load a plug-in, unless that has been done. Refuses if it is not installed."""
    for load in LOADERS:
        if name not in LOADED:
            load(name)
    if name not in LOADED:
        raise MissingPlugin(name)
