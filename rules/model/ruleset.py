"""The ruleset: every value that an amendment can change without a change of code."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Backs = tuple[str, ...]
Packs = Annotated[Backs, Meta(min_length=1, max_length=20)]

STANDARD_PACKS = ("Red", "Blue", "Fish", "Corporate")

_DEFAULTS: dict[str, Any] = {}
_TYPES: dict[str, Any] = {}


class Values(Struct, frozen=True, forbid_unknown_fields=True):
    """A section of the ruleset. Every field has a default."""


class Dealing(Values, frozen=True):
    """The deal with which each nweek begins."""

    per_nweek: Count = 1
    backs: Backs = ("Red", "Blue")


class Ruleset(dict[str, Any]):
    """The values in force, by their keys in an amendment. It is never changed in place.

    It is a dict, and not a struct, because each game adds a section when it is registered.
    """

    packs: Backs
    dealing: Dealing

    def __init__(self, **values: Any) -> None:
        # The given order is kept, since a sealed amendment lists its changes in that order.
        super().__init__(values | {k: v for k, v in _DEFAULTS.items() if k not in values})

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Make one from plain data, or raise a `msgspec.ValidationError` that names the key."""
        fields = [(key, _TYPES[key], default) for key, default in _DEFAULTS.items()]
        shape = msgspec.defstruct("Ruleset", fields, bases=(Values,))
        checked = msgspec.convert(values, shape, strict=False)
        return cls(**{key: getattr(checked, key) for key in values})

    def but(self, **changes: Any) -> Self:
        """A copy with these keys changed."""
        return type(self)(**self | changes)


def declare(key: str, kind: Any, default: Any) -> None:
    """Give every ruleset this key, which can then be read as an attribute too."""
    _TYPES[key], _DEFAULTS[key] = kind, default
    setattr(Ruleset, key, property(itemgetter(key)))


declare("packs", Packs, STANDARD_PACKS)
declare("dealing", Dealing, Dealing())
