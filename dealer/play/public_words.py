"""Keeps hidden cards out of the office's published words: reasons, notes and corrections."""

from dealer.language.mentions import named
from rules.engine import views
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.state import State

_FREE_TEXT = ("reason", "text", "salt_from")  # the fields of an action that hold its author's words


def check(entry: Entry, before: State, after: State, writer: int | None) -> None:
    """Refuse an entry of the office's whose words name a card in a hand or a face-down pile.

    `writer` is the player who mailed them, if one did. Anyone but the Minister is refused for any
    card at all, or the answer would tell em who holds what. So is a draw, or it would be foreseen.
    """
    if entry.actor != "minister":
        return
    may_know = writer in (None, before.dealer) and not any(e.by_chance for e in entry.events)
    hidden = {*views.hidden(before), *views.hidden(after)}
    for text in filter(None, (entry.note, *(getattr(entry.action, it, "") for it in _FREE_TEXT))):
        for state in {id(each.ruleset): each for each in (before, after)}.values():
            for name, cards in named(text, state):
                if not may_know or not hidden.isdisjoint(cards):
                    raise Refusal(
                        f"These words would be published, so leave {name} out of them. "
                        "Cite the proposal, the judgement or the entry instead. If that is no "
                        'card, set its letter apart, as in "Rule 2(d)".'
                    )
