"""Reading a reply to one of the Dealer's questions: yes, no, or the number of a choice."""

from collections.abc import Sequence

from dealer.commands.general import Confirm, Decline
from dealer.language.clause import Clause
from dealer.language.command import Command, Order, Unreadable
from dealer.language.forms import Form, unpunctuated
from dealer.language.tokens import one_of
from dealer.reading import harmless
from dealer.reading.sentences import Sentence, also_wrote

_YES_WORDS = one_of("""
    (that|this|it) ('s|is|was|looks|sounds) (all|exactly|quite)? (right|correct|fine|good|it|me)
    (that|this|it) ('s|is|was) (exactly|just)? (what i (meant|want|wanted)|the one|my move)
    (looks|sounds|all) (good|right|fine|great|correct) (to me)? | (i am|count me|deal me) in
    i really? (meant|mean) (it|that) | i (do|did|accept|agree|confirm|approve|am sure|sent it)
    (i 'd|i would|would) (love|like|be happy) to play? | happy to play? | let 's (play|go|do it)
    please? (do (it|so)|go (ahead|for it)|make (it so|the move|it)|proceed|carry on) | please do
    of course | by all means | sure thing | for sure | all right | why not | as written | spot on
    yes | yess | yep | yup | yea | ya | aye | y | ok | okay | sure | confirm | confirmed
    correct | affirmative | indeed | absolutely | certainly | definitely | exactly | approved
    agreed | accepted | gladly | yeah (?!right) | 👍 | ✅
""")
_NO_WORDS = one_of("""
    no | nope | nah | n | negative | never mind | nevermind | forget it | (cancel|void) (it|that)?
    please? (don't|do not) (do (it|that))? | neither | none | not (me|now|this time|today)
    count me out | i am out | (i ('ll|will))? pass | (that|it) (wasn't|was not) me
""")
_YES, _NO = Form(_YES_WORDS), Form(f"{_NO_WORDS} {_NO_WORDS}?")
_WARMTH = Form("(thanks|thank you) for (asking|checking|the (invite|invitation)) | perfect | ah")
_ORDINALS = ("first", "second", "third", "fourth")
_CHOICE = Form(f"(the|option|choice|number)? (N|{'|'.join(_ORDINALS)}) one?")


def mark_yes_or_no(sentences: Sequence[Sentence]) -> bool:
    """Turn the first plain yes or no into a command.

    Beside a move, a yes may be only a word. It is then left as it is, and the result is True.
    """
    commands = [command for sentence in sentences for command in sentence.commands]
    if any(isinstance(command, Confirm) for command in commands):
        return False
    moves = any(isinstance(command, Order | Unreadable) for command in commands)
    says_yes = False
    for sentence in (each for each in sentences[:12] if moves or not each.commands):
        said = yes_or_no(sentence.clause[:1] if sentence.commands else sentence.clause)
        if moves and isinstance(said, Confirm):
            says_yes = says_yes or not said.choice
        elif said and not sentence.commands:
            sentence.commands = [said]
            if moves:  # "Never mind" may be said of the move.
                sentence.doubt = also_wrote(sentence.clause)
            return False
    return says_yes


def yes_or_no(clause: Clause) -> Command | None:
    """The yes or no that a sentence gives. A yes must be all of it, give or take good manners."""
    if any(token.quoted or "?" in token.word for token in clause.tokens):
        return None
    text = unpunctuated(clause.text)
    opening = unpunctuated(clause.text.partition(" ,")[0])
    if (no := _NO.pattern.match(opening)) and harmless.are_manners(opening[no.end() :]):
        return Decline()
    choice = _CHOICE.pattern.search(text)
    rest = _YES.pattern.sub("", _WARMTH.pattern.sub("", _CHOICE.pattern.sub("", text, count=1)))
    if not harmless.are_manners(rest) or not (choice or _YES.pattern.search(text)):
        return None
    if not choice:
        return Confirm()
    said = (token.word for token in clause.tokens)
    which = next(word for word in said if word.isdecimal() or word in _ORDINALS)
    if which in _ORDINALS:
        return Confirm(choice=_ORDINALS.index(which) + 1)
    return Confirm(choice=int(which)) if which in tuple("123456789") else None
