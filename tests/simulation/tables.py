"""Players at Attack Poker, who answer each notice with a move that it lists.

The model has no board. So it knows only that a table changes no hand and no points, and that
a second copy or a forgery moves nothing. The audit decides each move again.
"""

import re
from itertools import count

from tests.simulation.parcels import Outcome, Parcel
from tests.simulation.wire import VOUCHED, Mail
from tests.support.nomic import address_of

_LISTED_MOVE = re.compile(r"^  (attack (?:\S+ )*\S+)", re.MULTILINE)
_TICKET = re.compile(r"\[turn \w+\]")


class Tables:
    def __init__(self, random, game):
        self.random, self.game, self._numbers = random, game, count(10**6)

    def opening(self):
        host, *guests = self.random.sample(list(self.game.points), 3)
        names = [self.game.names[guest] for guest in guests]
        terms = ("new with robot", f"new with {names[0]}", f"new with {names[0]} and {names[1]}")
        mail = Mail.written(host, f"attack {self.random.choice(terms)}", next(self._numbers))
        return _counting_once(f"{host}: {mail.text!r}", mail.raw(VOUCHED))

    def replies_to(self, letters):
        """A reply needs no proof but its notice's code. Some notices are left to time out."""
        players = {address_of(player): player for player in self.game.points}
        for letter in letters:
            ticket = _TICKET.search(letter.subject)
            moves = _LISTED_MOVE.findall(letter.text) if ticket else []
            if moves and letter.recipient in players and self.random.random() < 0.9:
                yield self._reply(players[letter.recipient], self.random.choice(moves), ticket[0])

    def _reply(self, player, move, ticket):
        is_forged = self.random.random() < 0.05
        subject = "Re: Your turn" if is_forged else f"Re: Your turn {ticket}"
        raw = Mail.written(player, move, next(self._numbers), subject).raw()
        if is_forged:
            return Parcel("table forged", f"{player}: {move}", raw, lambda: _IDLE)
        return _counting_once(f"{player}: {move}", raw)


_IDLE = Outcome(codes=None, is_idle=True)


def _counting_once(story, raw):
    outcomes = iter([Outcome(codes=None)])
    return Parcel("table", story, raw, lambda: next(outcomes, _IDLE))
