"""The commands of a message that wait for the player's answer, and the letter that asks for it."""

from dataclasses import dataclass

from dealer.commands import stored
from dealer.language.command import Answer, Command
from dealer.ledger import codes
from dealer.play.transaction import Transaction
from rules.model.state import State


@dataclass
class Fork:
    """A place among the held commands where the player must choose."""

    place: int
    branches: list[list[Command]]


def hold(
    transaction: Transaction,
    player: int,
    mail: int | None,
    readings: list[list[Command]],
    doubted: bool,
) -> str:
    """Issue one code for these readings of a message, and return it."""
    state = transaction.state
    spelled = dict.fromkeys(f"{each.spell(state)}." for reading in readings for each in reading)
    return codes.issue(
        transaction.session,
        player,
        transaction.now,
        state.entry,
        mail=mail,
        commands="\n\n".join(spelled),
        understood="\n".join(map(stored.dumps, readings)),
        doubted=doubted,
    )


def choices(state: State, code: str, readings: list[list[Command]], why: str | None) -> Answer:
    """The passage that lists the readings, each under its number."""
    spelled = [[command.spell(state) for command in reading] for reading in readings]
    return Answer("general.choose", {"code": code, "readings": spelled, "why": why})
