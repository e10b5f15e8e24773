"""Reading a text sentence by sentence, and finding what each one does, may do or only talks of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from dealer.commands.catalogue import Preview
from dealer.language.clause import DANGLING, Clause, sentence_at
from dealer.language.command import Command, Question, Unreadable
from dealer.language.english import HEDGES
from dealer.language.tokens import END, Gap, word_set, words
from dealer.reading import harmless, talk, typos
from dealer.reading.grammar import ASKING, JOINTS, LEAD_INS, Grammar, TooMuch
from rules.errors import Refusal

_ONLY_TALK = "the sentence only talks about it"
VAGUE = 'It looks like a move, but I cannot tell which. Send "help" to see how each is written.'
_QUOTED = "it is in quotation marks"
_REQUESTING = word_set("show send tell me my the N ?")


@dataclass
class Sentence:
    """A sentence, a line or a list item. With commands, but no doubt and no talk, it is a move."""

    clause: Clause
    commands: list[Command] = field(default_factory=list)
    doubt: str | None = None  # why its commands are not sure
    talk: str | None = None  # why its commands are plainly not meant
    around_questions: list[Clause] = field(default_factory=list)  # words that a question excuses

    @property
    def is_meant(self) -> bool:
        return bool(self.commands) and not self.talk


def sentences(grammar: Grammar) -> Iterator[Sentence]:
    """Each sentence of the text, in order."""
    start = 0
    while (clause := sentence_at(grammar, start)).words:
        try:
            sentence = _read(grammar, clause) if _is_cued(grammar, clause) else Sentence(clause)
        except RecursionError:  # Commands are wrapped in one another, hundreds deep.
            raise TooMuch from None
        start, cards = sentence.clause.end, sentence.clause.cards
        grammar.last_cards = cards[0] if len(cards) == 1 and not sentence.commands else ()
        if len(clause.players) == 1 and clause.has("trade") and clause.has("i|my|our"):
            is_plain = not sentence.talk and not clause.has_any(HEDGES)
            grammar.partner = clause.players[0] if is_plain else grammar.partner
        yield sentence


def _is_cued(grammar: Grammar, clause: Clause) -> bool:
    """Whether a sentence is worth a close look. In a very long text, few are."""
    openers, cues = grammar.known.openers.keys(), grammar.known.cues
    if clause.cards or (clause.words[0] in openers and clause.words[0] not in DANGLING):
        return True
    if not grammar.has_time_to_spare:
        return clause.has_any(cues) and clause.has("^i|hereby") and bool(clause.players)
    if clause.has_any(cues) or not openers.isdisjoint(clause.words):
        return True
    if any(map(grammar.is_card_token, clause.tokens)) or talk.is_in_jargon(clause):
        return True
    grammar.spend(1)
    return bool(typos.verb_meant(grammar, clause.words[0]))


def _read(grammar: Grammar, clause: Clause) -> Sentence:
    grammar.spend(len(clause.words) + 5)
    sentence = _exactly(grammar, clause)
    if sentence.commands and not sentence.doubt:
        return sentence
    if not sentence.commands[1:]:
        as_typed = clause.tokens
        if slips := typos.respell(grammar, clause):
            respelt = sentence_at(grammar, clause.start)
            mended = _exactly(grammar, respelt)
            if mended.commands and not mended.doubt:
                mended.doubt = f"I read {slips}"
                return mended
            if (mended := _loosely(grammar, mended)).commands:
                mended.doubt = mended.doubt and f"I read {slips}, and {mended.doubt}"
                return mended
            grammar.tokens[clause.start : respelt.end] = as_typed
    return _loosely(grammar, sentence)


def _exactly(grammar: Grammar, clause: Clause) -> Sentence:
    """The commands that the sentence makes word for word, and any doubt that its rest raises."""
    sentence, rest = Sentence(clause), clause
    lead = clause[:0]
    if clause.has("^PLAYER , i .*(you|your)"):  # The move is addressed to its partner.
        grammar.partner, rest = clause.players[0], clause[2:]
    while rest.words:
        grammar.spend(len(sentence.clause.words) // 4)
        match = None if grammar.tokens[rest.start].quoted else grammar.match(rest)
        if not match or isinstance(match.found, Refusal):
            cut = _next_clause(rest)
            lead, rest = lead + rest[:cut], rest[cut:]
            grammar.last_cards = lead.cards[0] if len(lead.cards) == 1 else grammar.last_cards
            continue
        asks = isinstance(match.found, Question)
        after = _rest_of_sentence(grammar, match.end, asks=asks)
        if asks and after.said and after.words[0] == after.said[0] and after.words[0] not in JOINTS:
            lead, rest = lead + rest[: _next_clause(rest)], rest[_next_clause(rest) :]
            continue  # In "The rules are odd", the word is no command.
        sentence.commands.append(match.found)
        grammar.partner = getattr(match.found, "partner", None) or grammar.partner
        _weigh_beside(sentence, lead, harmless.may_lead)
        if asks and not isinstance(match.found, Preview):
            asking = [it for it in rest.terms if it.at < after.start]
            own = {word for opener in match.found.openers for word in words(opener)}
            others = [it for it in asking if it.word not in own | _REQUESTING]
            sentence.around_questions.append(Clause(grammar, others, after.start))
        sentence.clause = _whole(grammar, clause, after.end)
        lead, rest = after[:0], after
    if sentence.commands:
        _weigh_beside(sentence, lead, harmless.may_trail)
    return sentence


def _weigh_beside(sentence: Sentence, beside: Clause, passes: Callable[[Clause], bool]) -> None:
    """Judge the words before or after the command that has just been read."""
    if isinstance(sentence.commands[-1], Question):
        sentence.around_questions.append(beside)
        is_plain = not beside.cards and not beside.has_any(HEDGES)
    else:
        is_plain = passes(beside)
    if not is_plain:
        sentence.doubt = sentence.doubt or also_wrote(beside)


def also_wrote(remark: Clause) -> str:
    """The reason to ask, if these words stand beside a move."""
    return f'you also wrote "{remark.written}"'


def not_all_read(sentence: Clause) -> str:
    """The reason to ask, if a move is only a part of what this sentence says."""
    return f'I could not account for all of "{sentence.written}"'


def _next_clause(rest: Clause) -> int:
    """Where the next clause begins: after the first run of commas and conjunctions."""
    words = rest.words
    joints = (at for at in range(1, len(words)) if words[at - 1] in JOINTS)
    return next((at for at in joints if words[at] not in JOINTS), len(words))


def _rest_of_sentence(grammar: Grammar, end: int, *, asks: bool) -> Clause:
    """What follows a command in its sentence. A new line is none of it, unless it goes on."""
    grammar.at = end
    while asks and grammar.peek().word in ASKING - JOINTS and _goes_on(grammar):
        grammar.at += 1
    if grammar.peek() is END or grammar.is_stop(-1) or not _goes_on(grammar):
        return Clause(grammar, [], grammar.at)
    token, rest = grammar.peek(), sentence_at(grammar, grammar.at)
    if not token.comma:
        return rest
    return Clause(grammar, [rest.terms[0]._replace(word=",", cards=()), *rest.terms], rest.end)


def _goes_on(grammar: Grammar) -> bool:
    token = grammar.peek()
    if token.gap == Gap.LINE and not token.bullet:
        dangles = token.text.islower() and token.word in DANGLING | {"please"}
        return dangles or token.comma or grammar.is_stop() or grammar.peek(-1).word in ("do", "i")
    return token.gap < Gap.LINE


def _whole(grammar: Grammar, clause: Clause, end: int) -> Clause:
    """The sentence up to where its commands end it, which may be above or below its own end."""
    while clause.end < end:
        clause += sentence_at(grammar, clause.end)
    return Clause(grammar, [term for term in clause.terms if term.at < end], end)


def _loosely(grammar: Grammar, sentence: Sentence) -> Sentence:
    """What a sentence that is no sure move seems to do, or to talk about."""
    clause = sentence.clause
    grammar.spend(2 * len(clause.words))
    sighted = [*_sightings(grammar, clause)]
    meant = [command for command, is_talk in sighted if not is_talk]
    talked_of = [each for each, _ in sighted if not isinstance(each, Unreadable)][:1]
    asks = sentence.commands and all(isinstance(each, Question) for each in sentence.commands)
    if (asks and (not meant or clause.has("preview"))) or (meant and sentence.commands[1:]):
        return sentence
    if sum(token.quoted for token in clause.tokens) > 2 and not sentence.commands:
        is_whole_line = clause.first.gap >= Gap.LINE and all(it.quoted for it in clause.tokens)
        if is_whole_line and meant:
            return Sentence(clause, meant[:1], _QUOTED)
        return Sentence(clause, talked_of, talk=_QUOTED)
    doubt = sentence.doubt or not_all_read(clause)
    if meant and (fault := _loose_end(grammar, clause)):
        return Sentence(clause, [Unreadable(clause.written, fault)])
    if meant:
        best = min(meant, key=lambda it: isinstance(it, Unreadable))
        is_plain_fault = isinstance(best, Unreadable) and not clause.has_any(HEDGES - {"preview"})
        return Sentence(clause, [best], None if is_plain_fault else doubt)
    if hint := hinted(grammar, clause):
        return Sentence(clause, [hint], doubt)
    if talked_of:
        return Sentence(clause, talked_of, talk=_ONLY_TALK)
    if (sentence.commands and not (asks and clause.cards)) or not talk.looks_like_a_move(clause):
        return sentence
    return Sentence(clause, [Unreadable(clause.written, VAGUE)], doubt)


def hinted(grammar: Grammar, clause: Clause) -> Command | None:
    """The move that a sentence with none of its verbs hints at, unless it is plainly talk."""
    if any(token.quoted for token in clause.tokens):
        return None
    hint = next(filter(None, (phrase.hint(clause) for phrase in grammar.known.phrases)), None)
    return None if not hint or talk.is_discussion(clause) else hint


def _sightings(grammar: Grammar, clause: Clause) -> Iterator[tuple[Command, bool]]:
    """Each command that any verb of the sentence could begin, and whether it is only talk."""
    for place, term in enumerate(clause.terms):
        match = grammar.opened_at(term.at) if term.word in grammar.known.openers else None
        if not match or (isinstance(match.found, Question) and term.word != "preview"):
            continue
        before = "".join(f"{word} " for word in clause.words[:place])
        is_talk = talk.is_talk(before, clause[place + 1 :].text)
        if isinstance(match.found, Command):
            # A preview is never passed over, or the move in it might be taken for a real one.
            yield match.found, is_talk and term.word != "preview"
        elif LEAD_INS.issuperset(clause[:place].said) and not is_talk:
            yield Unreadable(clause.written, str(match.found)), False
    for verb, guess in grammar.guesses(clause):
        yield guess.command, talk.is_talk(verb.before, verb.after, passive=verb.passive)


def _loose_end(grammar: Grammar, clause: Clause) -> str | None:
    """What is wrong, if a list of cards breaks off, as in "Red AS, Blue" or "Red AS and"."""
    for place in range(1, len(clause.words)):
        rest = clause[place:] if clause.words[place - 1] == "CARDS" else None
        if not rest or not rest.said:
            continue
        first = next((word for word in rest.said if word not in ("and", "the", "my")), "other")
        if first == "other" or (grammar.is_card_word(first) and not first.endswith("s")):
            rest.cursor_at(0)
            return str(grammar.expected("the end of the command", grammar.card_hint()))
    return None
