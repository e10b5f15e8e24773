"""Which cards a letter may name, going by what its reader has had the right to see."""

from collections import defaultdict

from tests.simulation.model.commands import cards_in
from tests.simulation.model.position import EVERYONE

EXAMPLES = {"Red AS", "Blue AS", "Red 7H", "Blue 7H", "Blue QD", "Red 8C"}  # in any help text


class Knowledge:
    """A letter may name what is of the moment. Only a report or a history may go further back."""

    def __init__(self, game):
        self.game = game
        self._lately, self._ever = defaultdict(set), defaultdict(set)
        self._posted = defaultdict(set)  # by (player, partner), while e has an offer to em

    def written(self, message, is_understood=True):
        """A message has come, or a code for it. Its words may be quoted to those who saw them."""
        reader = EVERYONE if message.is_for_forum else message.author
        spelled_out = [(code.commands, code.choices) for code in message.codes]
        self._show(reader, cards_in(message.commands))
        self._show(message.author, cards_in(spelled_out))
        if not is_understood:  # It may be passed on to the Minister, as mail with no command is.
            self._show(self.game.dealer, cards_in(message.commands))
        for kind, *terms in message.commands:
            if kind == "offer" and message.is_for_forum:
                self._posted[message.author, terms[0]].update(cards_in(terms))

    def may_see(self, reader, *, looking_back):
        while self.game.shown:
            who, card = self.game.shown.pop()
            self._show(who, [card])
        seen = self._ever if looking_back else self._lately
        return seen[reader] | seen[EVERYONE] | EXAMPLES

    def move_on(self):
        """All letters so far are written. Later ones may name only what still stands."""
        game = self.game
        self.may_see(EVERYONE, looking_back=False)
        self._lately.clear()
        self._show(EVERYONE, game.rules["pooker.wild"] + cards_in(list(game.adverts)))
        for card, holder in game.holders.items():
            self._show(holder, [card])
        for (player, partner), (give, get) in game.trades.offers.items():
            self._show(player, give | get)
            self._show(partner, self._posted[player, partner])
        for pair in self._posted.keys() - game.trades.offers.keys():
            del self._posted[pair]

    def _show(self, reader, cards):
        self._lately[reader].update(cards)
        self._ever[reader].update(cards)
