"""Opening a table: for named guests, for practice with robots, or for anyone. Each may be short."""

from typing import ClassVar

from rules.errors import Refusal
from rules.games.attack_poker import events, pace, turns, waiting
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.settings import AttackPoker
from rules.model.action import Decision, Move
from rules.model.state import State

MOST_TABLES_EACH = 10
MOST_SEATS = 6


class Opening(Move, frozen=True):
    """A move that opens a table. Its pack follows from the secret behind its `commitment`."""

    is_short: ClassVar[bool] = False

    def open(self, decision: Decision, opened: events.Opened) -> None:
        """Record the new table, with its length and its beacon."""
        decision.record(opened)
        if self.is_short:
            decision.record(pace.Shortened(opened.table, pace.SHORT_PILE))
        waiting.bind(decision, opened.table)


class Invite(Opening, frozen=True, tag="attack_poker.invite/1"):
    """Open a table and invite players."""

    what = "an invitation to Attack Poker"
    news: ClassVar[type[events.Opened]] = events.Opened

    invited: tuple[int, ...]
    commitment: str

    def decide(self, decision: Decision) -> None:
        _check_company(decision.state, self.player, self.invited)
        number, rules = next_number(decision.state), AttackPoker.of(decision.state)
        self.open(decision, self.news(number, self.player, self.invited, rules, self.commitment))
        decision.record(events.Asked(number, self.invited, 0))


class InviteInEarnest(Invite, frozen=True, tag="attack_poker.invite/2"):
    """Open a table whose prize is paid only if it is really played."""

    news = events.OpenedInEarnest


class InviteShort(InviteInEarnest, frozen=True, tag="attack_poker.invite_short/1"):
    """Open a short table and invite players."""

    is_short = True


class Practise(Opening, frozen=True, tag="attack_poker.practise/1"):
    """Open a table with robots. With no guests to wait for, it starts at once."""

    what = "a practice game of Attack Poker"

    invited: tuple[int, ...]
    robots: int
    commitment: str

    def decide(self, decision: Decision) -> None:
        if not 1 <= self.robots < MOST_SEATS:
            raise Refusal("A practice table has one to five robots.")
        robots = tuple(range(-1, -self.robots - 1, -1))
        _check_company(decision.state, self.player, self.invited, robots)
        number, rules = next_number(decision.state), AttackPoker.of(decision.state)
        opening = number, self.player, self.invited, rules, self.commitment
        self.open(decision, events.OpenedForPractice(*opening, robots))
        if self.invited:
            decision.record(events.Asked(number, self.invited, 0))
        turns.start_if_ready(decision, number)


class PractiseShort(Practise, frozen=True, tag="attack_poker.practise_short/1"):
    """Open a short table with robots."""

    is_short = True


class OpenToAll(Opening, frozen=True, tag="attack_poker.open_to_all/1"):
    """Open a table for this many players, which anyone may join."""

    what = "the opening of a table of Attack Poker"

    size: int
    commitment: str

    def decide(self, decision: Decision) -> None:
        state = decision.state
        state.check_playing(self.player)
        check_room(state, self.player)
        if not 2 <= self.size <= MOST_SEATS:
            raise Refusal("A table seats two to six.")
        if unfilled := [table for table in Tables.of(state).at(self.player) if table.vacancies]:
            raise Refusal(f"You are waiting for players at table {unfilled[0].number} already.")
        opening = next_number(state), self.player, (), AttackPoker.of(state), self.commitment
        self.open(decision, events.OpenedToAll(*opening, self.size))


class OpenShortToAll(OpenToAll, frozen=True, tag="attack_poker.open_short_to_all/1"):
    """Open a short table that anyone may join."""

    is_short = True


def next_number(state: State) -> int:
    """The number that the next table to be opened will have."""
    tables = Tables.of(state)
    return len(tables.running) + len(tables.ended) + 1


def check_room(state: State, player: int) -> None:
    """Refuse if the player may sit at no more tables."""
    sits_at = [table for table in Tables.of(state).running.values() if player in table.seats]
    if len(sits_at) >= MOST_TABLES_EACH:
        raise Refusal(f"You sit at {MOST_TABLES_EACH} tables already. Finish one first.")


def _check_company(
    state: State, host: int, invited: tuple[int, ...], robots: tuple[int, ...] = ()
) -> None:
    state.check_playing(host, *invited)
    seats = (host, *invited, *robots)
    if len(set(seats)) < len(seats) or not 2 <= len(seats) <= MOST_SEATS:
        raise Refusal("A table seats two to six. Name one to five other players, once each.")
    check_room(state, host)
