"""An import hook that serves old module paths and old names from two tables.

An old path gives the very same module object as the new one, so `isinstance` and patches hold.
"""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class OldNames:
    """Finds and loads the modules that have moved, and those that have lost a name."""

    def __init__(self, modules: Mapping[str, str], names: Mapping[str, Mapping[str, str]]) -> None:
        self._modules, self._names = modules, names

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self._modules:
            return ModuleSpec(name, _Alias(name, self._modules[name]))
        if name in self._names and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin, self._names[name])
            return spec
        return None


class _Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        import_module("rules.games")  # Old code expects every ruleset to have their sections.
        sys.modules[self.name] = import_module(self.path)


class _WithOldNames(SourceFileLoader):
    def __init__(self, name: str, path: str, names: Mapping[str, str]) -> None:
        super().__init__(name, path)
        self._names = names

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, self.name, self._names)
        super().exec_module(module)


def _look_up(module: str, names: Mapping[str, str], name: str) -> object:
    if name not in names:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    home, _, new_name = names[name].partition(":")
    return getattr(import_module(home), new_name)
