"""The game behind `dealer play`: one person, and robots who play by mail."""

from pathlib import Path

from dealer import config
from dealer.cli.throwaway import ThrowawayGame, enrol
from dealer.games.registry import GAMES
from dealer.ledger.schema import Letter
from dealer.service import schedule
from rules.engine import views
from rules.office import dealing

_CONFIG = """\
[game]
name = "Practice"
address = "dealer@example.test"

[auth]
dkim = false
trust = ["private"]

[limits]
replies_per_hour = 0
"""
_NAMES = ("Orc", "Newcomer", "Ada", "Hal")
_PERSON, _ROBOTS = 2, (3, 4)
_FIRST_DEAL = 7
_MOST_ROUNDS = 20  # of the robots' messages, after each of the person's


class Practice(ThrowawayGame):
    """Each step lets the robots answer, and returns the person's new letters."""

    def __init__(self, folder: Path) -> None:
        super().__init__(config.parse(_CONFIG, folder / "config.toml"))
        self._last: Letter | None = None  # the person's latest letter

    def begin(self) -> list[Letter]:
        """Admit everyone, and deal the first hands."""
        with self.store.transaction() as transaction:
            enrol(transaction, _NAMES)
            backs = transaction.state.ruleset.dealing.backs
            transaction.act(dealing.Deal((_PERSON, *_ROBOTS), _FIRST_DEAL, backs))
        # The rest is public news of the setting up.
        return [letter for letter in self._go_on() if "Welcome" in letter.subject]

    def write(self, text: str) -> list[Letter]:
        """Mail the Dealer as the person. It is a reply if eir last letter asked for one."""
        asks = self._last and self._last.subject.endswith("]")
        self.mail(_NAMES[_PERSON - 1], text, replying_to=self._last if asks else None)
        return self._go_on()

    def next_nweek(self) -> list[Letter]:
        """Publish the report, and deal for the next nweek."""
        with self.store.transaction() as transaction:
            schedule.next_nweek(transaction, "minister")
        return self._go_on()

    def _go_on(self) -> list[Letter]:
        for _ in range(_MOST_ROUNDS):
            before = self.store.state().entry
            for robot in _ROBOTS:
                self._let_move(robot)
            if self.store.state().entry == before:
                break
        letters = [letter for letter in self.new_letters() if letter.player == _PERSON]
        self._last = letters[-1] if letters else self._last
        return letters

    def _let_move(self, robot: int) -> None:
        for game in GAMES.values():
            with self.store.rehearsal() as transaction:
                view = views.private(transaction.state, robot, transaction.secret)
            if text := game.robot(view, robot):
                self.mail(_NAMES[robot - 1], text)
