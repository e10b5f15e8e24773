"""A state as bytes, which saves folding a long journal again. It is a cache, and no record."""

from typing import Any

import msgspec
from msgspec import msgpack

from rules.engine.codec import Undecodable, from_stored
from rules.model.cards import as_stored
from rules.model.state import RuleState, State

# Each game's part is kept under the name of its class, which says how to read it.
_Stored: Any = msgspec.defstruct("State", [("parts", dict[str, msgspec.Raw], {})], bases=(State,))


def encode(state: State) -> bytes | None:
    """The state's bytes. None if they would not give it back exactly, as while a draw is owed."""
    parts = {_name(kind): part for kind, part in state.parts.items()}
    try:
        body = msgpack.encode(state.but(parts=parts), enc_hook=as_stored)
        return body if decode(body) == state else None
    except (Undecodable, OverflowError):
        return None


def decode(body: bytes) -> State:
    """Read what `encode` wrote. Raises `Undecodable`."""
    try:
        stored = msgpack.decode(body, type=_Stored, dec_hook=from_stored)
        kinds = {_name(kind): kind for kind in RuleState.__subclasses__()}
        parts = {
            kinds[name]: msgpack.decode(part, type=kinds[name], dec_hook=from_stored)
            for name, part in stored.parts.items()
        }
    except (msgspec.DecodeError, KeyError, TypeError) as error:
        raise Undecodable from error
    return State(*msgspec.structs.astuple(stored)).but(parts=parts)


def _name(kind: type[RuleState]) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"
