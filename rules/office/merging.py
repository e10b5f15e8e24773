"""Merges what a Minister typed into the values in force, by their types, and explains a misfit."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Struct, inspect

from rules.errors import Refusal, suggestion
from rules.model.ruleset import SECTIONS

MOST_ITEMS = 50  # in a list, or in a table of named things
LONGEST_NAME = 30

_NAME = re.compile(r"[^\W_]+([ '-][^\W_]+)*")


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A name without what does not matter in it: case, spaces, hyphens, and how to spell colour."""
    return re.sub(r"[\s_-]", "", name.casefold()).replace("color", "colour")


def merged(kinds: Mapping[str, Any], old: Any, default: Any, typed: Any, path: str = "") -> Any:
    """A table's plain values, with the typed ones merged in. `kinds` are the types of its keys."""
    values, seen = dict(old), set()
    keys = {key_of(key): key for key in kinds}
    for name, value in _table(typed, path).items():
        if not (key := keys.get(key_of(name))):
            raise Refusal(f"There is no key called {_at(path, name)!r}.{_hint(name, kinds, path)}")
        if key in seen:
            raise Refusal(f"{_at(path, key)} is given twice.")
        seen.add(key)
        values[key] = _value(kinds[key], old.get(key), default.get(key), value, _at(path, key))
    return values


def _value(kind: Any, old: Any, default: Any, typed: Any, path: str) -> Any:
    if _is_struct(kind):
        return merged(_fields(kind), old or {}, default or {}, typed, path)
    if get_origin(kind) is dict:
        return _named(get_args(kind)[1], old or {}, default or {}, typed, path)
    if get_origin(kind) is tuple and _is_struct(item := get_args(kind)[0]):
        items = enumerate(_list(typed, path), 1)
        return [_value(item, None, None, each, f"{path}[{place}]") for place, each in items]
    shape = inspect.type_info(kind)
    try:
        return msgspec.convert(_tidied(shape, typed, path), kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise Refusal(f"{path} cannot be {_as_typed(typed)}. Write {_wanted(shape)}.") from None


def _named(kind: Any, old: Any, default: Any, typed: Any, path: str) -> dict[str, Any]:
    """Merge a table of things that the Minister names, such as hands. Each can be repealed."""
    values = dict(old)
    table = _table(typed, path)
    if len(table) > 2 * MOST_ITEMS:  # As many may be repealed as are added.
        raise Refusal(f"{path}: that is too many. Keep to {MOST_ITEMS}.")
    if len(set(map(key_of, table))) < len(table):
        raise Refusal(f"{path}: a name is given twice.")
    for written, value in table.items():
        known = {key_of(name): name for name in (*default, *old)}
        name = known.get(key_of(written)) or well_named(written, path)
        value, is_repealed = _without_repeal(value, _at(path, name))
        if not is_repealed:
            was = old.get(name, default.get(name))
            values[name] = _value(kind, was, default.get(name), value, _at(path, name))
        elif name in known.values():
            values.pop(name, None)
        else:
            raise Refusal(f"{path}: there is no {name!r} to repeal.{suggestion(name, old)}")
    if len(values) > MOST_ITEMS:
        raise Refusal(f"{path}: that is too many. Keep to {MOST_ITEMS}.")
    return values


def well_named(typed: str, path: str) -> str:
    """Return a new name, tidied, or refuse one that a player could not write in a command."""
    name = " ".join(typed.replace("_", " ").replace("’", "'").split())
    if len(name) > LONGEST_NAME or not _NAME.fullmatch(name):
        raise Refusal(
            f"{path}: {typed[:40]!r} cannot be a name. "
            f"Use up to {LONGEST_NAME} letters, digits, spaces, hyphens and apostrophes."
        )
    return name


def _without_repeal(typed: Any, path: str) -> tuple[Any, bool]:
    if not isinstance(typed, dict):
        return typed, typed is False
    marks = [key for key in typed if key_of(key) in ("repeal", "repealed")]
    verdicts = [_value(bool, None, None, typed[key], _at(path, key)) for key in marks]
    return {key: value for key, value in typed.items() if key not in marks}, any(verdicts)


def _tidied(shape: inspect.Type, typed: Any, path: str) -> Any:
    """Forgive what can have only one meaning: a lone item for a list, a number for a Rank."""
    match shape:
        case inspect.UnionType():
            for each in shape.types:
                typed = _tidied(each, typed, path)
        case inspect.VarTupleType() if not isinstance(typed, dict):
            return [_tidied(shape.item_type, item, path) for item in _list(typed, path)]
        case inspect.StrType() if type(typed) is int and abs(typed) < 1000:
            return str(typed)
        case inspect.LiteralType() if isinstance(typed, str):
            words = {key_of(str(value)): value for value in shape.values}
            return words.get(key_of(typed).removesuffix("s"), typed)
    return typed


def _as_typed(typed: Any) -> str:
    if isinstance(typed, list | dict):
        return "that list" if isinstance(typed, list) else "that table"
    return (repr(typed) if isinstance(typed, str) else str(typed).lower())[:40]


def _wanted(shape: inspect.Type) -> str:
    match shape:
        case inspect.IntType(le=int(most)):
            least = shape.ge if shape.gt is None else shape.gt + 1
            return f"a whole number from {least or 0} to {most:,}"
        case inspect.IntType() | inspect.FloatType():
            return "a number"
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType():
            return " or ".join(f'"{value}"' for value in shape.values)
        case inspect.VarTupleType():
            size = f"{shape.min_length} to {shape.max_length} " if shape.max_length else ""
            return f"a list in square brackets, of {size}items that are {_wanted(shape.item_type)}"
        case inspect.DictType():
            return f'a table of up to {shape.max_length} names, as in {{ amount = "number" }}'
        case inspect.UnionType():
            kinds = [each for each in shape.types if not isinstance(each, inspect.NoneType)]
            return ", or ".join(map(_wanted, kinds))
    return "text in quotes"


def _hint(name: str, kinds: Mapping[str, Any], path: str) -> str:
    """The likely cure for a key that is unknown here."""
    if path and key_of(name) in map(key_of, SECTIONS):
        return " It belongs at the top of the file, before any [heading]."
    if near := suggestion(name, kinds):
        return near
    tables = {key: _fields(it.kind) for key, it in SECTIONS.items() if _is_struct(it.kind)}
    if homes := [f"[{key}]" for key, keys in tables.items() if key_of(name) in map(key_of, keys)]:
        return f" It belongs under {' or '.join(homes)}."
    if path:
        return f" The keys there are: {', '.join(kinds)}."
    return " `dealer rules show` lists them all. A plug-in game must first be listed in plugins."


def _table(typed: Any, path: str) -> Mapping[str, Any]:
    if not isinstance(typed, Mapping):
        raise Refusal(f"{path} cannot be {_as_typed(typed)}. Write a table, in {{ braces }}.")
    return typed


def _list(typed: Any, path: str) -> list[Any]:
    items = list(typed) if isinstance(typed, list | tuple) else [typed]
    if len(items) > MOST_ITEMS:
        raise Refusal(f"{path}: that is too many. Keep to {MOST_ITEMS}.")
    return items


def _fields(kind: type[Struct]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(kind)}


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _at(path: str, key: str) -> str:
    return f"{path}.{key[:40]}" if path else key[:40]
