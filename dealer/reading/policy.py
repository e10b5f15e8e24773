"""The one policy for the rest of a message: which of its sentences hold a move back.

A sentence does if it introduces the move, points at it or at the message, or speaks of cards. One
in the move's own paragraph need only hedge. Other business, and chat that points nowhere, pass.
"""

import re
from collections.abc import Iterator, Sequence

from dealer.games.registry import GAMES
from dealer.language import english
from dealer.language.clause import Clause
from dealer.language.command import Command, Order, Question
from dealer.language.english import CONDITIONS, MENTIONS, PROXIES, RETRACTIONS, TIMES, UNSAYING
from dealer.language.tokens import BRACES, PICTURE, Gap, word_set
from dealer.mail.parsing.phrases import LEGAL, OUTSIDE
from dealer.reading import bearing, talk, wrapping
from dealer.reading.general import Confirm
from dealer.reading.layout import Layout
from dealer.reading.sentences import Sentence

_SAYING = word_set("say says said saying try reads")  # Arguments about the rules are full of these.
_TURNING = r"^(but|or|though|although|however)|(must|has to|needs to) .*first|not (before|until)"
# Unless a whole deed of the writer's follows it, "then" makes the move a step in a story.
_NARRATING = r"^(and )?then(?! (, )?i( \w+){3})"
_NOTICE = re.compile(f"{LEGAL}|{OUTSIDE}|originated")


def doubt(layout: Layout, postscripts: Sequence[Clause], yes: Sentence | None) -> str | None:
    """Why a message's moves are not sure, or None if nothing in it bears on them."""
    if why := next((each.doubt for each in layout.sentences if each.is_meant and each.doubt), None):
        return why
    late = (each for each in postscripts if _is_afterthought(each) and not _is_notice([each]))
    remark = next(_Policy(layout, yes).holding_back(), None) or next(late, None)
    return bearing.unexplained(remark) if remark else None


def frames(subject: Clause) -> bool:
    """Whether a message's subject makes its moves conditional, feigned or someone else's."""
    sets_terms = r"^(\w+ ){0,2}(if|unless|when|conditional\w*|tomorrow|later)"
    sets_time = subject.has(
        f"(for|at|on|from) ({'|'.join(sorted(TIMES))})|scheduled|de(layed|ferred)"
    )
    is_anothers = subject.has("^(for|from|as) PLAYER|PLAYER 's (moves?|actions?)")
    denies = bearing.names_the_message(subject) and bearing.is_hedged(subject)
    feigns = subject.has_any(MENTIONS | PROXIES) or subject.has("joke|ignore|disregard")
    return subject.has(sets_terms) or sets_time or is_anothers or denies or feigns


class _Policy:
    def __init__(self, layout: Layout, yes: Sentence | None) -> None:
        self.layout, self.yes = layout, yes
        self.moves = [
            place
            for place, each in enumerate(layout.sentences)
            if each.is_meant and not all(isinstance(it, Question) for it in each.commands)
        ]
        commands = [each for place in self.moves for each in layout.sentences[place].commands]
        games = [game for game in GAMES.values() if {*map(type, commands)} & {*game.commands}]
        self.card_words = talk.CARD_WORDS.union(*(it.jargon.words for it in games if it.jargon))
        self.partners = {each for place in self.moves for each in layout.clauses[place].players}
        only_yes = all(isinstance(each, Confirm) for each in commands)
        paragraphs = layout.paragraphs.items()
        self.notices = {at for at, each in paragraphs if _is_notice(each, is_any_long=only_yes)}
        self.business = {at for at, each in paragraphs if _is_business(each)}

    def holding_back(self) -> Iterator[Clause]:
        """The sentences that bear on any of the moves."""
        layout = self.layout
        yield from (layout.clauses[at] for move in self.moves for at in layout.introductions[move])
        yield from self._open_headings()
        upcoming = iter(self.moves)
        last, following = None, next(upcoming, None)
        is_next, is_signed, has_begun = False, False, False
        for place, remark in enumerate(layout.clauses):
            if place == following:
                last, following, is_next, is_signed = place, next(upcoming, None), True, False
            if not self._is_remark(place):
                continue
            # A second greeting begins a message within the message.
            greets_again = has_begun and remark.has("^(hi|hello|dear|greetings)")
            if remark.has(r"(^|, )dealer [,:]") and bearing.is_hedged(remark):
                yield remark  # Whatever is said to the Dealer is about its own business.
            if following is not None and (greets_again or self._foretells(place, following)):
                yield remark
            if last is not None and (
                _is_afterthought(remark) if is_signed else self._follows_up(place, last, is_next)
            ):
                yield remark
            is_signed = is_signed or (layout.firsts[place].gap >= Gap.LINE and _signs(remark))
            if remark.said and not bearing.is_greeting(remark):
                is_next, has_begun = False, True

    def _open_headings(self) -> Iterator[Clause]:
        """Headings such as "at next nweek:" that may also cover a move which they did not take."""
        layout = self.layout
        bare = [at for at in self.moves if any(map(_is_bare, layout.sentences[at].commands))]
        with_bare = {layout.paragraph_of[at]: at for at in bare}
        for place, clause in enumerate(layout.clauses[: max(bare, default=0)]):
            if layout.sentences[place].is_meant:
                may_reach = any(token.gap >= Gap.LINE for token in clause.tokens[1:])
            else:
                may_reach = with_bare.get(layout.paragraph_of[place], 0) > place
            if may_reach and any(wrapping.headings(clause)):
                yield clause

    def _is_remark(self, place: int) -> bool:
        sentence = self.layout.sentences[place]
        words = [token for token in sentence.clause.tokens if token.word.isalnum()]
        is_quoted = bool(words) and all(token.quoted for token in words)
        is_notice = self.layout.paragraph_of[place] in self.notices
        return not (sentence.is_meant or sentence is self.yes or is_quoted or is_notice)

    def _is_chat(self, place: int) -> bool:
        """Whether a sentence is in no paragraph of other business, such as a ballot or a case."""
        layout = self.layout
        return layout.paragraph_of[place] not in self.business and not layout.introductions[place]

    def _is_fragment(self, place: int) -> bool:
        """Whether a whole paragraph is a few words that lean on what is beside them."""
        is_alone = len(self.layout.paragraphs[self.layout.paragraph_of[place]]) == 1
        return is_alone and self._is_chat(place) and bearing.is_fragment(self.layout.clauses[place])

    def _names_the_message(self, place: int) -> bool:
        remark = self.layout.clauses[place]
        if self._is_chat(place):
            return bearing.names_the_message(remark) or bearing.may_name_the_message(remark)
        is_plain = bearing.is_act(remark) and not bearing.is_hedged(remark)
        return bearing.names_the_message(remark) and not is_plain

    def _foretells(self, place: int, move: int) -> bool:
        """Whether a sentence could bear on a move that comes after it."""
        layout, remark = self.layout, self.layout.clauses[place]
        apart = layout.paragraph_of[move] - layout.paragraph_of[place]
        if bearing.is_heading(remark):
            return False
        is_anothers = remark.has_any(PROXIES) or remark.has("^(i am|this is) PLAYER(?! 's)")
        is_scene = self._is_chat(place) and _sets_a_scene(remark, is_first=not place)
        is_fragment = apart == 1 and self._is_fragment(place)
        if is_anothers or is_scene or is_fragment or self._names_the_message(place):
            return True
        if talk.is_in_jargon(remark) or remark.cards:
            return remark.has_any(UNSAYING) or (apart < 2 and remark.has_any(TIMES))
        if apart and not self._is_chat(place):
            return False
        is_told = remark.has("PLAYER|s?he|e") and remark.has("me")
        if is_told and not remark.has("N|(seems?|sounds?|looks?) .*to me"):
            return True
        if bearing.is_act(remark) and not bearing.points(remark):
            return False
        opens = layout.firsts[place].gap == Gap.PARAGRAPH
        if bearing.points(remark) and (not apart or (opens and remark.has("this|these"))):
            return bearing.is_hedged(remark) or bool(remark.players)
        is_caption = not bearing.has_subject(remark) or remark.has(r"^(my|an?|the) (\w+ ){1,3},")
        if opens and is_caption and remark.has_any(CONDITIONS | TIMES):
            return True
        mentions = MENTIONS - _SAYING if apart and bearing.has_subject(remark) else MENTIONS
        return remark.has_any(mentions) and (apart < 2 or layout.paragraph_of[place] == 1)

    def _follows_up(self, place: int, move: int, is_next: bool) -> bool:
        """Whether a sentence could bear on a move before it. If `is_next`, nothing is between."""
        layout, remark = self.layout, self.layout.clauses[place]
        if _is_idle(remark) or bearing.is_greeting(remark):
            return _signs_as_another(remark)
        if remark.cards or remark.has_any(self.card_words) or self._names_the_message(place):
            return True
        if is_next and (remark.has(PICTURE) or _signs_as_another(remark)):
            return True
        if layout.paragraph_of[place] == layout.paragraph_of[move]:
            first = layout.firsts[place]
            return _qualifies(
                remark, on_its_line=is_next and (first.gap < Gap.LINE or first.wrapped)
            )
        exclaims = remark.words[0] in RETRACTIONS and remark.has(r"^\w+ \W") and not remark.has("N")
        is_brief = len(remark.said) < 7 or remark.has("^on second")
        if exclaims or (bearing.takes_back(remark) and is_brief):
            return True
        if bearing.is_hedged(remark) and remark.has("^the other|either one|^one of (them|these)"):
            return True
        if (is_next and remark.has(_NARRATING)) or self._is_fragment(place):
            return True
        if self._is_chat(place):
            return self._chat_follows_up(place, is_next)
        is_early = bearing.points(remark[:4]) or remark.has(r"this( \W|$)")
        return is_next and is_early and _points_back(remark)

    def _chat_follows_up(self, place: int, is_next: bool) -> bool:
        """Whether chat could bear on a move in an earlier paragraph."""
        layout, remark = self.layout, self.layout.clauses[place]
        is_own = remark.has_any(MENTIONS - _SAYING) and remark.has_any(english.WRITER)
        if is_own or remark.has(r"^(just|only) (the|my|do|count)|i mis\w+"):
            return True
        if self.partners.intersection(remark.players):
            return bearing.is_hedged(remark) or bearing.points(remark)
        if is_next and (remark.has(_TURNING) or _points_back(remark)):
            return True
        is_set_off = layout.firsts[place].gap == Gap.PARAGRAPH or remark.has(r"^\(")
        if is_set_off and remark.has("i") and _points_back(remark):
            return True
        is_set_off = is_set_off or layout.clauses[place - 1].said in (["p", "s"], ["ps"])
        return is_set_off and _is_afterthought(remark)


def _is_bare(command: Command) -> bool:
    """Whether it is an order that would be made now, as the writer's own."""
    return isinstance(command, Order) and not isinstance(command, wrapping.Wrapping)


def _sets_a_scene(remark: Clause, *, is_first: bool) -> bool:
    """Whether chat names its own writer as a character, or is a caption that gives a source."""
    is_character = remark.has("ME") and len(remark.said) > 1 and not remark.has("i|ME 's")
    is_phrase = remark.words[0] in english.PREPOSITIONS and remark.has(r"^\S+ .+ \w+$")
    return is_character or (is_first and is_phrase and not remark.has("i|we"))


def _qualifies(remark: Clause, *, on_its_line: bool) -> bool:
    """Whether a sentence could bear on a move that is just before it, in the same paragraph."""
    if _points_back(remark) or remark.has(_TURNING):
        return True
    if bearing.is_act(remark):
        return False
    if bearing.is_hedged(remark) or remark.has(r"must|should|first|^(with|to|for|as|and) .*[.!]"):
        return True
    is_bare = bool(remark.said) and not bearing.has_subject(remark)
    return on_its_line and (is_bare or bool(remark.players))


def _points_back(remark: Clause) -> bool:
    """Whether it has a pronoun for the move. In "It is cold", or beside a number, it has none."""
    has_own = remark.has(rf"(N|{BRACES}) (\S+ )*(it|them|this|that)|(this|that) (\S+ )*{BRACES}")
    if not bearing.points(remark) or (bearing.is_act(remark) and has_own):
        return False
    return bearing.is_hedged(remark) or bool(remark.players) or not remark.has("^it ('s|is|has)")


def _is_afterthought(remark: Clause) -> bool:
    """Whether a sentence that has nothing else to refer to reaches back to a move."""
    if remark.cards or (bearing.names_the_message(remark) and remark.has_any(english.OTHERS)):
        return True
    if not bearing.is_hedged(remark) or remark.tokens[0].quoted:
        return False
    if bearing.names_the_message(remark) or talk.is_in_jargon(remark) or bearing.takes_back(remark):
        return True
    if bearing.points(remark[:8]):
        return remark.has_any(UNSAYING | RETRACTIONS | TIMES) or not remark.has("^it")
    return not bearing.has_subject(remark) and not remark.has("^(see|until next)")


def _is_business(paragraph: Sequence[Clause]) -> bool:
    """Whether a paragraph has an act in it, or begins with a label or a number as an entry does."""
    label = r"^(?!(p?ps|p \. s|note|nb|edit|update|disclaimer|PLAYER) )(\S+ ){1,4}:|^(\W |\w+ )?N"
    opening = paragraph[0][:4]
    is_entry = not opening.has_any(english.MODALS | TIMES) and opening.words[0] not in CONDITIONS
    return (is_entry and paragraph[0].has(label)) or any(map(bearing.is_act, paragraph))


def _is_idle(remark: Clause) -> bool:
    """Whether it only asks the list something, counts the points, or closes the business."""
    if remark.has(r"^(that|this) (is|'s) (all|it)( (from|for) \w+( \w+)?)?( \W|$)"):
        return True
    if bearing.is_hedged(remark) or remark.cards or remark.players:
        return False
    return remark.has(r"^(\w+ )?(any(one|body)|who)|points?|^let me know|dealer has|my statement")


def _is_notice(paragraph: Sequence[Clause], *, is_any_long: bool = False) -> bool:
    """Whether an employer or a gateway has added a paragraph. Those never say "I"."""
    text = " ".join(clause.text for clause in paragraph)
    if not _NOTICE.search(text) and not (is_any_long and text.count(" ") > 15):
        return False
    if text.count(" ") < 15 and any(clause.has("actions?|moves?") for clause in paragraph):
        return False
    personal = english.WRITER - {"we", "our"} | {"PLAYER", "CARDS"}
    return not any(clause.has_any(personal) or talk.is_in_jargon(clause) for clause in paragraph)


def _signs(remark: Clause) -> bool:
    """Whether a line is the writer's name."""
    return remark.has(r"^(\S+ ){0,3}ME( \S+){0,3}$") and not bearing.is_hedged(remark)


def _signs_as_another(remark: Clause) -> bool:
    return remark.has(r"^(\W+ |(regards|yours|signed|love|from) (, )?)*PLAYER$")
