"""Reaching the Minister: a claim of error, and eir answer to it."""

from typing import Self

from dealer.commands.office.duty import Duty, Form, Written, because
from dealer.language.command import CommandContext
from dealer.language.cursor import Cursor
from dealer.language.faces import PLURAL_RANKS, suit_words
from dealer.language.tokens import END, excerpt, word_set
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import State
from rules.model.text import one_line
from rules.office import claims

_NUMBERS = word_set("two three four five six seven eight nine ten")


class ClaimError(Written, frozen=True):
    """A player's claim that the Ministry is in error."""

    is_text = True

    text: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        if not form.text:
            raise Refusal('Say what is wrong, as in "claim of error: my Pair was not scored".')
        return cls(one_line(form.text, "A claim of error", claims.LONGEST_CLAIM))

    def spell(self, state: State) -> str:
        return f"claim of error: {self.text}"

    def actions(self, context: CommandContext) -> list[Action]:
        is_private = context.channel == "private"
        text = _without_cards(self.text, context.state) if is_private else self.text
        return [claims.Claim(context.player, text)]


class AnswerClaim(Duty, frozen=True):
    """Accepts or denies a claim of error."""

    verbs = ("accept", "deny")
    usage = {"minister deny 43 because the fee was due": "or accept: answer a claim of error"}

    entry: int
    accepted: bool
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        accepted = form.verb == "accept"
        return cls(form.entry(), accepted, form.text if accepted else form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "accept" if self.accepted else "deny", str(self.entry), because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [claims.AnswerClaim(self.entry, self.accepted, self.reason)]


def _without_cards(text: str, state: State) -> str:
    """The text fit to publish. What a player says of cards in private is for the Minister alone."""
    cursor, kept = Cursor(f"x {text}", state, None, forum=False), []
    cursor.at, telling = 1, _telling_words(state)
    while (token := cursor.peek()) is not END:
        is_word = token.text in ("as", "As", "ah", "Ah", "ad")
        if not is_word and cursor.may_begin_card() and cursor.maybe_cards():
            kept.append(token._replace(text="(cards)"))
        else:
            kept.append(token._replace(text="(cards)") if token.word in telling else token)
            cursor.at += 1
    return text if kept == cursor.tokens[1:] else excerpt(kept, claims.LONGEST_CLAIM)


def _telling_words(state: State) -> set[str]:
    """The words that give away a Rank or a Suit alone, as "queen", "7s" and "hearts" do."""
    deck = state.ruleset.deck
    words = {*PLURAL_RANKS, *deck.rank_words, *suit_words(state.ruleset)}
    words |= {name.casefold() + ending for name in deck.names for ending in ("", "s")}
    telling = {word for word in words if word not in _NUMBERS and not word.isdigit()}
    return {word for word in telling if len(word) > 1 or not word.isalpha()}
