"""Reading the one command that begins at a place in the text, by that command's own grammar.

A command that has only a short form reads it with `Command.read`. One that can also be said in
prose has a `Phrase`, which reads both.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dealer.commands import catalogue, wrapping
from dealer.games.registry import GAMES
from dealer.language import english
from dealer.language.clause import DANGLING, Clause, sentence_at
from dealer.language.command import Command, CommandCursor, Question, Unreadable
from dealer.language.phrase import Guess, Verb
from dealer.language.tokens import END, Gap, word_set, words
from rules.errors import Refusal
from rules.model.ruleset import Ruleset, per_ruleset
from rules.model.state import State

LEAD_INS = english.ADVERBS | {"i", "yes"}  # these may come before a command's verb
JOINTS = word_set(", : ; - – — and then so but")
ASKING = (english.DETERMINERS | english.AUXILIARIES | english.ADVERBS) | word_set("""
    i you me us ok just like to want need let see know view check get show send tell give list mail
    what which ' s d in hold got how many current currently latest last open of about again
""")

_BEFORE_TAIL = word_set("because since as if please pls thanks now too right per pursuant under (")
_UNFINISHED = (JOINTS | DANGLING) - {"in", "do"} | {".", "!", "following"}
_STOP = "[.!?]$"
_MOST_LINES = 8  # of one move
_MOST_EFFORT = 40_000  # words that are read closely; prose stays far below it
_LONGEST_LEAD_IN = 12  # tokens


class TooMuch(Exception):
    """The text has more that looks like commands than any player's would."""


class Match(NamedTuple):
    """What a grammar made of the tokens up to `end`."""

    found: Command | Refusal
    end: int


class Vocabulary:
    """The words by which the commands of one ruleset are known."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.phrases = [phrase for game in GAMES.values() for phrase in game.phrases]
        self.cues = frozenset().union(*(phrase.cues for phrase in self.phrases))
        self.coined = catalogue.coined(ruleset)
        kinds = [(each.kind, each.openers) for each in self.coined]
        kinds += [(kind, kind.openers) for kind in catalogue.all_commands()]
        # The commands that can begin with each word, and all the openers of each.
        self.openers: dict[str, list[tuple[type[Command], tuple[str, ...]]]] = {}
        for kind, openers in kinds:
            for word in {words(opener)[0] for opener in openers}:
                self.openers.setdefault(word, []).append((kind, openers))
        self.verbs = set(self.openers).union(*(phrase.verbs for phrase in self.phrases))
        in_help = catalogue.first_words(catalogue.all_commands())
        self.first_words = in_help.union(self.openers)
        self.new_move = f"^((and|then|i|[,;]) )*({'|'.join(map(re.escape, in_help))})(?! it)"


_vocabulary_of = per_ruleset(Vocabulary)


class Grammar(CommandCursor):
    """A cursor that knows every command of the game."""

    def __init__(self, text: str, state: State, sender: int | None, forum: bool) -> None:
        super().__init__(text, state, sender, forum)
        self.known = _vocabulary_of(state.ruleset)
        self.first_words = self.known.first_words
        self.lifted, self.effort = [], 0

    def spend(self, effort: int) -> None:
        """Count some work, so that no text costs much more than prose."""
        self.effort += effort
        if self.effort > _MOST_EFFORT:
            raise TooMuch

    @property
    def has_time_to_spare(self) -> bool:
        """Whether a sentence that names no card is still worth a close look."""
        return self.effort < _MOST_EFFORT // 2

    def command(self) -> Command | None:
        self.inner_at = self.at
        clause = sentence_at(self, self.at)
        if match := self.match(clause):
            if isinstance(match.found, Refusal):
                raise match.found
            return match.found
        for _, guess in self.guesses(clause):
            if guess.sure and isinstance(guess.command, Unreadable):
                raise Refusal(guess.command.fault)
        self.at = clause.start
        return None

    def guesses(self, clause: Clause) -> Iterator[tuple[Verb, Guess]]:
        """What each phrase makes of each of its verbs in a clause, whatever the other words."""
        for phrase in self.known.phrases:
            for verb in phrase.verbs_in(clause):
                self.spend(len(clause.words))
                if guess := phrase.read(clause, verb):
                    yield verb, guess

    def match(self, clause: Clause) -> Match | None:
        """The command that the clause begins with. The cursor is left at its end."""
        short = self._likeliest([*self._in_short(clause)])
        reach = short.end if short and isinstance(short.found, Command) else 0
        is_all_read = self.peek(reach - self.at) is END
        phrased = None if is_all_read else next(self._phrased(clause), None)
        # An enacted "cash CARDS" takes that verb from the Reveal, but not "give" from an offer.
        is_enacted = short and len(clause.cards) == 1 and self._opens_enacted_move(clause)
        match = phrased if phrased and phrased.end > reach and not is_enacted else short
        self.at = match.end if match else clause.start
        return match

    def opened_at(self, verb: int) -> Match | None:
        """The command whose opener is at this token, if `Command.read` finds one."""
        return self._likeliest([*self._attempts(verb)])

    def _opens_enacted_move(self, clause: Clause) -> bool:
        verb = next((at for at, word in enumerate(clause.words) if word not in LEAD_INS), 0)
        return any(clause.cursor_at(verb).sees(*each.openers) for each in self.known.coined)

    def _in_short(self, clause: Clause) -> Iterator[Match]:
        """The commands that open here, after any "I hereby" or "could you show me my"."""
        is_order = not clause.has("^(do|does) i")
        for verb in range(clause.start, min(clause.end, clause.start + _LONGEST_LEAD_IN)):
            attempts = self._attempts(verb)
            yield from (each for each in attempts if is_order or isinstance(each.found, Question))
            word = self.tokens[verb].word
            is_order = is_order and word in LEAD_INS
            if not is_order and word not in ASKING:
                return

    def _attempts(self, verb: int) -> Iterator[Match]:
        """Try every command that has an opener here. Several may share a word."""
        self.at = verb
        if not (kinds := self.known.openers.get(self.peek().word)):
            return
        opened = [(kind, max(seen, key=len)) for kind, its in kinds if (seen := self.sees(*its))]
        for kind, opener in dict.fromkeys(opened):
            self.spend(10)
            self.at = verb + len(words(opener))
            try:
                if command := kind.read(self, opener):
                    yield Match(command, self.at)
            except Refusal as fault:
                self.spend(30)
                yield Match(fault, self.at)

    def _phrased(self, clause: Clause) -> Iterator[Match]:
        """The longest start of the clause in which a phrase accounts for every word."""
        has_verb = any(phrase.verbs_in(clause) for phrase in self.known.phrases)
        for part in self._starts_of(clause) if has_verb else ():
            self.spend(len(part.words))
            for phrase in self.known.phrases:
                if not (verbs := phrase.verbs_in(part)) or not phrase.accounts_for(part):
                    continue
                for guess in filter(None, (phrase.read(part, verb) for verb in verbs)):
                    if guess.sure and not isinstance(guess.command, Unreadable):
                        yield Match(guess.command, part.end)
                        return

    def _starts_of(self, clause: Clause) -> Iterator[Clause]:
        """Each stretch from the start of a clause that may be a whole move, the likeliest first.

        A move may go on below a line break, and an offer may take a sentence for each side.
        """
        if unconditional := _without_own_condition(clause):
            yield unconditional
        if heading := next(wrapping.headings(clause[1:]), None):
            clause = clause[: heading.place + 1]  # No move takes in "at next nweek" as idle words.
        cuts = [cut for cut in range(1, len(clause.words) + 1) if _may_cut(clause, cut)]
        last = next(
            (cut for cut in cuts[:-1] if self._is_next(clause[:cut], clause[cut:])), cuts[-1]
        )
        own = [clause[:cut] for cut in reversed(cuts) if cut <= last]
        further = [*self._continued(clause)] if last == cuts[-1] and not self._asks(clause) else []
        for part in [*own, *further] if clause.has(_STOP) else [*reversed(further), *own]:
            if part.words[-1] not in _UNFINISHED:
                yield part

    def _continued(self, clause: Clause) -> Iterator[Clause]:
        """The clause with each more line that may belong to it, and with no stop at its end."""
        for count in range(_MOST_LINES):
            more = sentence_at(self, clause.end)
            self.spend(len(more.words))
            is_apart = not more.words or self.tokens[more.start].gap == Gap.PARAGRAPH
            if clause.has(_STOP):
                belongs = not count and not is_apart and bool(more.cards)
            else:
                belongs = not is_apart or more.has("^CARDS") or clause.has("(:|for)$")
            if not belongs or not more.words or self._is_next(clause, more):
                return
            if any(wrapping.headings(more)):
                return
            clause += more
            yield clause[:-1] if clause.has("[.!]$") else clause

    def _is_next(self, move: Clause, rest: Clause) -> bool:
        """Whether another command begins here, whose words the move must not take in."""
        has_objects = bool(move.cards or move.players)
        return self._asks(rest) or (has_objects and rest.has(self.known.new_move))

    def _asks(self, clause: Clause) -> bool:
        """Whether a question stands here by itself."""
        words = clause[1:] if clause.words[0] in JOINTS else clause
        for match in self._in_short(words) if words.words else ():
            self.at = match.end
            is_whole = self.at_line_end() or self.peek().comma or self.peek().word in JOINTS - {":"}
            if isinstance(match.found, Question) and is_whole:
                return True
        return False

    def _likeliest(self, matches: list[Match]) -> Match | None:
        """The match that read furthest. A fault counts only if no command could be read."""
        commands = [each for each in matches if not isinstance(each.found, Refusal)]
        if not commands:
            return next(iter(matches), None)
        end = max(each.end for each in commands)
        first, *others = dict.fromkeys(each.found for each in commands if each.end == end)
        coined = {each.kind for each in self.known.coined}
        if others and type(first) in coined:
            choices = (
                f'"{"move " if type(each) in coined else ""}{each.spell(self.state)}"'
                for each in (first, others[0])
                if isinstance(each, Command)
            )
            fault = f"That could be either of two commands. Write {' or '.join(choices)}."
            return Match(Refusal(fault), end)
        return Match(first, end)


def _may_cut(clause: Clause, cut: int) -> bool:
    """Whether a move could end before this word, and leave the rest to be judged apart."""
    if cut == len(clause.words):
        return True
    word, token = clause.words[cut], clause.cursor.tokens[clause.terms[cut].at]
    return word in JOINTS or word in _BEFORE_TAIL or not word[-1].isalnum() or token.gap >= Gap.LINE


def _without_own_condition(clause: Clause) -> Clause | None:
    """Read "If I have a pair, I reveal it" as "I reveal a pair". The rules check the hand."""
    found = re.match(
        r"(if i (?:still )?(?:have|hold|own)) ([^,]+?) (?:, then|,|then) i ", clause.text
    )
    if not found:
        return None
    start, end = len(found[1].split()), len(found[1].split()) + len(found[2].split())
    held, move = clause[start:end], clause[len(found[0].split()) - 1 :]
    move = move[:-1] if move.has("[.!]$") else move
    if held.players or held.has("N|points?|it|them"):
        return None
    for place, word in enumerate(move.words):
        if word in ("it", "them"):
            return move[:place] + held + move[place + 1 :]
    repeats = set(held.words) - english.DETERMINERS <= set(move.words) and held.cards == move.cards
    return move if repeats else None
