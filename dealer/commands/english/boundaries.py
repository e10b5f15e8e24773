"""Finding where a sentence ends, in mail whose line breaks may be either stops or wraps."""

from collections.abc import Container

from dealer.commands.english.vocabulary import CONDITIONS, COURTESY
from dealer.language.cursor import Cursor
from dealer.language.tokens import BRACES, END, Gap, word_set

_LONGEST_SENTENCE = 100  # tokens
_SHORTEST_WRAPPED_LINE = 55  # characters
# A line that ends in one of these was wrapped, not finished.
DANGLING = (CONDITIONS - {"wait"}) | word_set("""
    i you e he she we they who that which to and then the a an my your eir of for with in on as so
    just always often do does is are am please hereby not never will would could might may can must
    should shall because since but or good what how many
""")


class SentenceEnds:
    """Finds the ends of a cursor's sentences. `openers` are the words that can begin a command."""

    def __init__(self, cursor: Cursor, openers: Container[str]) -> None:
        self.cursor, self._openers = cursor, openers
        self.lines_weighed = 0

    def after(self, start: int) -> int:
        """Where the sentence that is under way here ends, as far as its punctuation shows."""
        cursor, width = self.cursor, 0
        for place in range(start, start + _LONGEST_SENTENCE):
            cursor.at = place
            token = cursor.peek()
            if token is END or (place > start and token.gap >= Gap.LINE and self._breaks(width)):
                return place
            if token.word[0] in ".!?" and cursor.is_stop():
                closed = cursor.peek(1).word == ")" and not cursor.peek(1).gap
                return place + 2 if closed else place + 1
            if token.gap >= Gap.LINE:
                width = 0
            width += len(token.text) + 1
        return start + _LONGEST_SENTENCE

    def _breaks(self, width: int) -> bool:
        """Whether the line break at the cursor ends a sentence, and is not just a wrap."""
        cursor = self.cursor
        self.lines_weighed += 1
        token, last = cursor.peek(), cursor.peek(-1).word
        if last == ":":  # What a colon introduces is apart, unless it is cards or a proposal.
            return not cursor.may_begin_card() and token.word != BRACES
        if token.gap == Gap.PARAGRAPH or token.bullet:
            return not (token.bullet and cursor.may_begin_card() and cursor.is_card_word(last))
        if self._is_labelled_cards():
            return False
        if last in DANGLING or last.endswith("n't") or (token.comma and not self._greets()):
            return False
        commanding = token.word in self._openers or token.word == "i"
        begins = token.text[0].isupper() and not cursor.may_begin_card()
        return (commanding or begins) and width < _SHORTEST_WRAPPED_LINE

    def _is_labelled_cards(self) -> bool:
        """Whether the line at the cursor is like "I get: Blue QD", under another with a label."""
        cursor, place = self.cursor, self.cursor.at
        above = cursor.tokens[max(place - 8, 0) : place]
        colon = next((ahead for ahead in (1, 2) if cursor.peek(ahead).word == ":"), None)
        if not colon or all(token.word != ":" for token in above):
            return False
        cursor.at = place + colon + 1
        labelled = cursor.may_begin_card()
        cursor.at = place
        return labelled and cursor.peek(colon - 1).word != "reveal"

    def _greets(self) -> bool:
        """Whether the line before the cursor begins as a greeting or a sign-off does."""
        tokens = self.cursor.tokens[max(self.cursor.at - 6, 0) : self.cursor.at]
        firsts = [token for token in tokens if token.gap >= Gap.LINE]
        return bool(firsts) and firsts[-1].word in COURTESY - {"and", "then", "so", "you", "next"}
