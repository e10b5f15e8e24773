"""Going over a whole message, to see whether anything in it bears on its moves."""

from collections.abc import Sequence
from itertools import groupby

from dealer.commands.english import idioms, remarks, talk
from dealer.commands.english import vocabulary as words
from dealer.commands.english.effort import Effort
from dealer.commands.english.noticing import ONLY_TALK
from dealer.commands.english.sentences import Sentence
from dealer.commands.general import Confirm
from dealer.language.command import Question
from dealer.language.tokens import Gap, excerpt, tokenize

_SET_OUT = "it is set out as a quotation, a proposal or an example"
_DISCLAIMED = "the message says that it makes no move"


def mark_talk(sentences: Sequence[Sentence], effort: Effort) -> None:
    """Mark as talk each command that the sentences around it set out, suppose or disclaim."""
    effort.spend(sentences[-1].end // 20)
    disclaimed = any(talk.disclaims(each.clause) for each in sentences[:40] if not each.commands)
    for place, sentence in enumerate(sentences):
        following = sentences[place + 1] if sentence is not sentences[-1] else None
        if following and sentence.talk == ONLY_TALK and talk.carries_out(following.clause):
            sentence.talk, sentence.doubt = None, following.unexplained
        if not sentence.commands or sentence.talk:
            continue
        if disclaimed:
            sentence.talk = _DISCLAIMED
        elif _is_set_out(sentences, place):
            sentence.talk = _SET_OUT


def doubt(sentences: Sequence[Sentence], effort: Effort, asides: str) -> str | None:
    """Why the message's moves are not sure, or None if all of it is accounted for."""
    meant = [each for each in sentences if each.commands and not each.talk]
    moves = [each for each in meant if not isinstance(each.commands[0], Question)]
    if why := next((each.doubt for each in meant if each.doubt), None):
        return why
    only_yes = all(isinstance(each.commands[0], Confirm) for each in moves)
    signature = _signature(sentences, moves[-1])
    for _, group in groupby(sentences, key=lambda each: each.paragraph):
        paragraph = list(group)
        if _is_boilerplate(paragraph):
            continue
        for sentence in paragraph:
            effort.spend(sentence.end - sentence.start)
            if sentence.commands and not sentence.talk:
                continue
            if not _is_accounted_for(sentence, moves, sentence.start >= signature, only_yes):
                return sentence.unexplained
    return _doubtful_comment(asides)


def corrects(sentences: Sequence[Sentence]) -> bool:
    """Whether any of these has a word of second thoughts."""
    return any(each.clause.has_any(words.SECOND_THOUGHTS | {"sorry", "no"}) for each in sentences)


def _is_set_out(sentences: Sequence[Sentence], place: int) -> bool:
    """Whether a sentence nearby makes this one a quotation, a proposal or an example."""
    sentence = sentences[place]
    following = sentences[place + 1 : place + 2]
    if any(talk.calls_it_a_quotation(each.clause) for each in following):
        return True
    for earlier in reversed(sentences[max(place - 8, 0) : place]):
        distance = sentence.paragraph - earlier.paragraph
        if earlier.commands and not earlier.talk:
            return False
        if distance == 0 and talk.sets_a_scene(earlier.clause):
            return True
        # An introduction covers its own paragraph or else the next, and any list that follows.
        ends_paragraph = earlier.cursor.tokens[earlier.end].gap == Gap.PARAGRAPH
        covers = distance == 0 or (ends_paragraph and (distance == 1 or sentence.tokens[0].bullet))
        if covers and talk.introduces_quotation(earlier.clause):
            return True
    return False


def _is_accounted_for(
    sentence: Sentence, moves: Sequence[Sentence], in_signature: bool, only_yes: bool
) -> bool:
    clause = sentence.clause
    sides = {
        (move.start > sentence.start, abs(move.paragraph - sentence.paragraph)) for move in moves
    }
    if all(remarks.is_harmless(clause, before=before, distance=far) for before, far in sides):
        return True
    if all(token.quoted for token in sentence.tokens[1:]) and in_signature:
        return True
    # A yes is an answer to one question, so it takes a word that qualifies it to spoil it.
    if in_signature or only_yes:
        qualified = only_yes and not in_signature and clause.has_any(words.QUALIFYING | words.TIMES)
        negated = not in_signature and clause.has(r"\w+n't|\?")
        return not (qualified or negated or remarks.is_afterthought(clause))
    return False


def _signature(sentences: Sequence[Sentence], last_move: Sentence) -> int:
    """Where the writer signs off, after the last move, or else where the text ends."""
    for sentence in sentences:
        if sentence.start >= last_move.end and _signs_off(sentence, sentence is sentences[-1]):
            return sentence.start
    return sentences[-1].end


def _signs_off(sentence: Sentence, is_last: bool) -> bool:
    tokens, cursor = sentence.tokens, sentence.cursor
    said = [token for token in tokens if token.word[0].isalnum()]
    if tokens[0].gap < Gap.LINE:
        return False
    if len(said) > 8:
        return sentence.clause.has("^ME ,") and not remarks.is_afterthought(sentence.clause)
    if not said:
        return tokens[0].word.startswith(("--", "__"))
    titled = all(token.text[0].isupper() or len(token.text) < 4 for token in said)
    first = said[0].word  # perhaps a short or long form of the name
    initial = any(name.casefold()[: len(first[:3])] == first[:3] for name in cursor.own_names)
    dashed = tokens[0].bullet or tokens[0].word[0] in "-~–—"
    clause = sentence.clause
    names_card = any(map(cursor.is_card_token, tokens))
    if names_card or clause.has_any(words.QUALIFYING | words.MENTIONS | words.TIMES):
        return False
    closes = said[0].word in words.CLOSINGS and remarks.is_courtesy(clause)
    may_be_name = titled and (initial or (dashed and is_last))
    return closes or may_be_name or clause.has("^([^ ]+ ){0,3}ME")


def _is_boilerplate(paragraph: Sequence[Sentence]) -> bool:
    if any(each.commands for each in paragraph) or paragraph[-1].end - paragraph[0].start > 400:
        return False
    tokens = [token for each in paragraph for token in each.tokens]
    return bool(idioms.BOILERPLATE.search(excerpt(tokens, 3000).casefold()))


def _doubtful_comment(asides: str) -> str | None:
    """The reason to give, if a [[comment]] seems to take the move back."""
    said = [token.word for token in tokenize(asides[:200])]
    takes_back = words.SECOND_THOUGHTS - {"or", "but", "think"} | {"only", "unless", "not"}
    if len(said) < 10 and not takes_back.isdisjoint(said):
        return "I could not tell whether your comment bears on it"
    return None
