"""The game behind `dealer play`: a real ledger, one person, and robots who play by mail."""

from email.message import EmailMessage
from email.utils import make_msgid
from pathlib import Path

from dealer import config
from dealer.games.registry import GAMES
from dealer.ledger import outbox
from dealer.ledger.schema import Letter
from dealer.office import enrolment
from dealer.play.store import GameStore, create_game
from dealer.service import receiving, schedule, worker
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
_DEALER, _PERSON, _ROBOTS = 1, 2, (3, 4)
_FIRST_DEAL = 7
_MOST_ROUNDS = 20  # of the robots' messages, after each of the person's


class Practice:
    """A throwaway game. Each step lets the robots answer, and returns the person's new letters."""

    def __init__(self, folder: Path) -> None:
        settings = config.parse(_CONFIG, folder / "config.toml")
        create_game(settings)
        self._store = GameStore(settings)
        self._last: Letter | None = None  # the person's latest letter

    def begin(self) -> list[Letter]:
        """Seat everyone, and deal the first hands."""
        with self._store.transaction() as transaction:
            for player, name in enumerate(_NAMES, 1):
                enrolment.admit(transaction, name, [_address(player)], points=10)
            enrolment.appoint(transaction, _DEALER)
            backs = transaction.state.ruleset.dealing.backs
            transaction.act(dealing.Deal((_PERSON, *_ROBOTS), _FIRST_DEAL, backs))
        # The rest is public news of the setting up.
        return [letter for letter in self._go_on() if "Welcome" in letter.subject]

    def write(self, text: str) -> list[Letter]:
        """Mail the Dealer as the person. It is a reply if eir last letter asked for one."""
        asks = self._last and self._last.subject.endswith("]")
        self._mail(_PERSON, text, self._last if asks else None)
        return self._go_on()

    def next_nweek(self) -> list[Letter]:
        """Publish the report, and deal for the next nweek."""
        with self._store.transaction() as transaction:
            schedule.next_nweek(transaction, "minister")
        return self._go_on()

    def close(self) -> None:
        self._store.ledger.close()

    def _go_on(self) -> list[Letter]:
        for _ in range(_MOST_ROUNDS):
            before = self._store.state().entry
            for robot in _ROBOTS:
                self._let_move(robot)
            if self._store.state().entry == before:
                break
        with self._store.ledger.reading() as session:
            new = outbox.after(session, self._last.id if self._last else 0)
        letters = [letter for letter in new if letter.player == _PERSON]
        self._last = letters[-1] if letters else self._last
        return letters

    def _let_move(self, robot: int) -> None:
        for game in GAMES.values():
            with self._store.rehearsal() as transaction:
                view = views.private(transaction.state, robot, transaction.secret)
            if text := game.robot(view, robot):
                self._mail(robot, text, None)

    def _mail(self, player: int, text: str, answered: Letter | None) -> None:
        message = EmailMessage()
        message["From"], message["To"] = _address(player), self._store.config.game.address
        message["Message-ID"] = make_msgid(domain="example.test")
        message["Subject"] = f"Re: {answered.subject}" if answered else "My move"
        if answered:
            message["In-Reply-To"] = answered.message_id
        message.set_content(text.encode(errors="replace").decode())
        receiving.receive(self._store, message.as_bytes(), "dealer play")
        worker.act_on_all(self._store)


def _address(player: int) -> str:
    return f"{_NAMES[player - 1].lower()}@example.test"
