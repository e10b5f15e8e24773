"""The audit of the agenda: a job is dropped only if it is refused, and a kept move is really made.

The rules cannot check a kept move, since they never read its command.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, cast

from dealer.language.command import Command, CommandContext, OpenTransaction, Order
from rules.engine import codec, game
from rules.engine.audit import Audit, Finding
from rules.model.action import Action, Actor, Entry
from rules.model.state import State
from rules.office import agenda, kept_moves

Loader = Callable[[str], list[Command]]


def faults(audit: Audit, load: Loader) -> Iterator[Finding]:
    """A fault for each job and kept move that the host has passed over. `load` reads a command."""
    entries, state = audit.whole, State()
    if audit.faults or not any(agenda.TakenUp() in entry.events for entry in entries):
        return
    for entry, following in zip(entries, [*entries[1:], None], strict=True):
        job = agenda.ready(state)
        # The Minister's own order may be refused for its words, and is eirs to withdraw.
        if isinstance(entry.action, agenda.Drop) and job and job.actor != "minister":
            with suppress(Exception):  # It was refused, or rests on a secret that is not disclosed.
                _Replay(audit, state, entry).decide(codec.decode_action(job.action), job.actor)
                yield Finding(entry.number, "It drops a job that the rules would have carried out.")
        state = game.fold(state, entry)
        is_withheld = following is None and entry.number < len(audit.links)
        for move in () if is_withheld else kept_moves.called(entry.events):
            replays = (_Replay(audit, state, entry, following, forum) for forum in (True, False))
            if not any(replay.is_honest(move, load) for replay in replays):
                yield Finding(entry.number, "The kept move that it calls is not made next.")


@dataclass
class _Replay:
    """Stands in for the transaction in which an entry was made. It has no ledger."""

    audit: Audit
    state: State
    entry: Entry
    following: Entry | None = None
    has_forum: bool = True  # The journal does not say.

    def __post_init__(self) -> None:
        self.now, self.session = self.entry.at, None
        self.config = SimpleNamespace(forum=self.has_forum)
        self.secret = self.audit.secrets.__getitem__

    def commit_to_secret(self) -> Any:
        return getattr(self.following and self.following.action, "commitment", "")

    def decide(self, action: Action, actor: Actor) -> tuple[Entry, State]:
        def past(first: int) -> list[Entry]:
            return self.audit.entries[first - 1 : self.state.entry]

        at, secret = self.now, self.secret
        return game.decide(self.state, action, at=at, actor=actor, past=past, secret=secret)

    def is_honest(self, move: kept_moves.KeptMove, load: Loader) -> bool:
        """Whether the next entry makes the move, or else the move could not be shown to be due."""
        channel: Any = "public" if move.posted else "private"
        context = CommandContext(cast(OpenTransaction, self), move.player, channel)
        with suppress(Exception):  # It was refused, or rests on what the auditor has not got.
            order = cast(Order, load(move.command)[0]).in_full(context)
            if not order.instead(context):
                due, _ = self.decide(order.actions(context)[0], order.actor)
                made = self.following
                is_made = made and (made.action == due.action or made.events == due.events)
                return bool(is_made or not due.events)
        return True
