"""The duties that change nothing: status, log, hand and audit."""

from collections import deque
from typing import Self

from dealer.duties.duty import Enquiry
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from dealer.language.cursor import with_backs
from dealer.ledger import journal
from dealer.letters.pieces import quotable
from dealer.oversight import auditing, health, log
from rules.model.cards import Card
from rules.office.deputy import deputy_of

_MOST_LISTED = 30


class Status(Enquiry, frozen=True):
    """Asks what needs the Minister."""

    verbs = ("status",)
    usage = {"minister status": "whether anything needs you"}

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("?")
        return cls()

    def look_up(self, context: CommandContext) -> Answer:
        config, state = context.config, context.state
        warnings = health.all_warnings(config, context.session, state, context.now)
        facts = {
            "due": health.next_advance(config, state),
            "deputy": deputy_of(state),
            "warnings": [line for text in warnings for line in quotable(health.by_mail(text))],
        }
        return Answer("minister.status", facts)


class SeeLog(Enquiry, frozen=True):
    """Asks for the latest entries that concern a player, a card or an nweek, or for one entry."""

    verbs = ("log",)
    usage = {"minister log Rob": "the latest entries; or: log 41, log nweek 3, log Red AS"}
    short_form = "minister log [@PLAYER] [CARDS] [nweek NWEEK] [entry ENTRY]"

    player: int | None = None
    entry: int | None = None
    nweek: int | None = None
    cards: tuple[Card, ...] = ()

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        is_a_word = form.peek().word.isalpha() and not form.sees("nweek", "entry")
        is_a_name = is_a_word and not form.card_ahead(1) and not form.is_done()
        player = form.maybe_player() or (form.player() if is_a_name else None)
        cards = with_backs(form.maybe_cards())
        nweek = form.entry() if form.take("nweek") else None
        return cls(player, None if form.is_done() else form.entry(), nweek, cards)

    def look_up(self, context: CommandContext) -> Answer:
        numbers = () if self.entry is None else (self.entry,)
        search = log.Search(self.player, self.cards, numbers, self.nweek)
        latest = deque(search.entries(context.config, context.session, context.state), _MOST_LISTED)
        facts = {"found": latest, "cards": self.cards, "now": context.state}
        return Answer("log.entries", facts | {"is_cut": len(latest) == _MOST_LISTED})


class SeeHand(Enquiry, frozen=True):
    """Asks for the cards and points of one player, or for the whole game, then or now."""

    verbs = ("hand", "state")
    usage = {"minister hand Rob at 41": "eir cards and points, then or now; or: state nweek 3"}
    short_form = "minister hand @PLAYER|all [at AT] [at nweek NWEEK]"

    player: int | None
    at: int | None = None  # an entry
    nweek: int | None = None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("of")
        player = None if form.verb == "state" or form.take("all") else form.player()
        if form.take("nweek", "at nweek", "in nweek", "for nweek", "-- nweek"):
            return cls(player, nweek=form.entry())
        return cls(player, form.entry() if form.take("at") else None)

    def look_up(self, context: CommandContext) -> Answer:
        then = context.state.but(at=context.now)
        if (self.at, self.nweek) != (None, None):
            then = journal.head_at(context.session, self.at, self.nweek).state
        return Answer("log.hand", {"then": then, "player": self.player})


class Audit(Enquiry, frozen=True):
    """Checks the whole ledger."""

    verbs = ("audit",)
    usage = {"minister audit": "check every seal, card and point"}

    def look_up(self, context: CommandContext) -> Answer:
        _, lines = auditing.audit(context.session, context.transaction.from_stored)
        return Answer("minister.audited", lines)
