"""A made-up game on a real ledger, played by mail inside this process: for `demo` and `play`."""

from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import make_msgid

from dealer.config import Config
from dealer.ledger import outbox
from dealer.ledger.schema import Letter
from dealer.office import enrolment
from dealer.play.store import GameStore, create_game
from dealer.play.transaction import Transaction
from dealer.service import receiving, worker

_DOMAIN = "example.test"


def enrol(transaction: Transaction, names: Sequence[str]) -> None:
    """Admit made-up players with ten points each, and make the first of them the Dealer."""
    for name in names:
        enrolment.admit(transaction, name, [_address_of(name)], points=10)
    enrolment.appoint(transaction, 1)


class ThrowawayGame:
    """A new game, and the post office of its made-up players."""

    def __init__(self, config: Config) -> None:
        create_game(config)
        self.store = GameStore(config)
        self._last_seen = 0

    def mail(
        self, name: str, text: str, *, public: bool = False, replying_to: Letter | None = None
    ) -> None:
        """Mail the Dealer as a player, or post to the forum, and have the message acted on."""
        config = self.store.config
        message = EmailMessage()
        message["From"], message["Message-ID"] = _address_of(name), make_msgid(domain=_DOMAIN)
        if public and config.forum:  # as the list would pass it on
            message["To"], message["List-Id"] = config.forum.address, f"<{config.forum.list_id}>"
        else:
            message["To"] = config.game.address
        if replying_to:
            message["Subject"] = f"Re: {replying_to.subject.removeprefix('Re: ')}"
            message["In-Reply-To"] = replying_to.message_id
        else:
            message["Subject"] = "My move"
        message.set_content(text.encode(errors="replace").decode())
        receiving.receive(self.store, message.as_bytes(), "a made-up game")
        worker.act_on_all(self.store)

    def new_letters(self) -> Sequence[Letter]:
        """The letters that have been written since the last call."""
        with self.store.ledger.reading() as session:
            letters = outbox.after(session, self._last_seen)
        self._last_seen = letters[-1].id if letters else self._last_seen
        return letters

    def close(self) -> None:
        self.store.ledger.close()


def _address_of(name: str) -> str:
    return f"{name.lower()}@{_DOMAIN}"
