"""Commands as JSON, for the ledger. What was understood is stored, and never read again from text.

A command is stored under its topic's template and its class, as in `general.Hand`, so those
names are part of the ledger's format.
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from dealer.commands.catalogue import topics
from dealer.language.command import Command, Order
from rules.errors import Refusal
from rules.model.cards import Card, Face, as_stored
from rules.model.state import Event
from rules.office.roster import Edited, Left


def dumps(commands: Iterable[Command]) -> str:
    """The commands as one line of JSON."""
    return json.dumps([_as_data(command) for command in commands])


def loads(text: str) -> list[Command]:
    """The commands that `dumps` wrote. Refuses one whose game has gone."""
    return [_from_data(data) for data in json.loads(text)]


def template_of(command: Command) -> str:
    """The name of the template that has the command's letters."""
    return next(topic.template for topic in topics().values() if type(command) in topic.commands)


def is_outdated(
    commands: Sequence[Command], spelled: str, player: int, events: Iterable[Event]
) -> bool:
    """Whether commands that have waited through these events may no longer be what was meant."""
    orders = [command for command in commands if isinstance(command, Order)]
    return any(
        _loses_name(event, spelled) or any(order.outdated_by(event, player) for order in orders)
        for event in events
    )


def _loses_name(event: Event, spelled: str) -> bool:
    """Whether a player who is named has given that name up. It may be taken for another's now."""
    if isinstance(event, Edited) and event.was.name != event.now.name:
        name = event.was.name
    elif isinstance(event, Left):
        name = event.now.name
    else:
        return False
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", spelled))


def _as_data(value: Any) -> Any:
    if isinstance(value, Command):
        fields = {name: _as_data(each) for name, each in msgspec.structs.asdict(value).items()}
        return {"is": f"{template_of(value)}.{type(value).__name__}", **fields}
    if isinstance(value, tuple):
        return [_as_data(each) for each in value]
    return msgspec.to_builtins(value, enc_hook=as_stored)


def _from_data(data: dict[str, Any]) -> Command:
    kinds = {
        f"{topic.template}.{kind.__name__}": kind
        for topic in topics().values()
        for kind in topic.commands
    }
    if not (kind := kinds.get(data["is"])):
        raise Refusal("That command is no longer part of the game. Nothing was done.")
    fields = (field for field in msgspec.structs.fields(kind) if field.name in data)
    return kind(**{field.name: _value(data[field.name], field.type) for field in fields})


def _value(data: Any, kind: Any) -> Any:
    if kind == tuple[Command, ...]:
        return tuple(map(_from_data, data))
    return _from_data(data) if kind is Command else msgspec.convert(data, kind, dec_hook=_card)


def _card(kind: type[Face], name: str) -> Face:
    """A field for faces may hold whole cards, if the player wrote their Backs."""
    return Card(name) if " " in name else kind(name)
