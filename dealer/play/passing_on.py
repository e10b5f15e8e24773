"""Passing a player's own words on to the Minister, so that a human can be reached."""

import re

from dealer.language.command import Answer, Question, Unreadable
from dealer.language.english import COURTESY
from dealer.language.tokens import tokenize, without_our_letters, word_set
from dealer.ledger import addresses, inbox
from dealer.ledger.schema import InboxRow, Outcome
from dealer.letters.pieces import LONGEST_QUOTED, quotable
from dealer.mail.parsing.message import Message
from dealer.play.dispatch import DAY
from dealer.play.runner import Runner
from dealer.play.understanding import Understood
from rules.model.state import State
from rules.office import roster

MOST_EACH_DAY = 3  # from one player; and as many again that are unproven, which anyone can forge
_FEWEST_WORDS = 2  # besides courtesies and names

_PLEASANTRIES = COURTESY | word_set("you and so very much a lot got it that for again noted")
_FOR_A_HUMAN = re.compile(
    r"\b(?:human|real person|(?:tell|ask|for|to|reach|contact) the minister"
    r"|mistake|wrong|unfair|complaint?|why)\b",
    re.IGNORECASE,
)


def is_for_a_human(state: State, understood: Understood, *, is_asked_again: bool) -> bool:
    """Whether a player's private message says something that no command in it answers.

    `is_asked_again` is true of an unclear answer to a question of the Dealer's.
    """
    message, parsed = understood.message, understood.parsed
    if understood.player == state.dealer:
        return False
    if message.kind != "private" or parsed.doubt or parsed.too_many:
        return False
    text = _words_of(message)[:LONGEST_QUOTED]
    if not all(isinstance(each, Question | Unreadable) for each in parsed.commands):
        return False
    # "Help, I need a human" is read as a question too, and so is the subject "Points".
    answered = parsed.commands and not (understood.from_subject and message.own_text.strip())
    if answered or is_asked_again:
        return bool(_FOR_A_HUMAN.search(text))
    names = {token.word for name in roster.names(state) for token in tokenize(name)}
    said = {token.word for token in tokenize(text) if token.word.isalnum()} - _PLEASANTRIES - names
    # In a script with no spaces, a whole sentence is one word.
    unspaced = any(len(word) > 5 and not word.isascii() for word in said)
    return len(said) >= _FEWEST_WORDS or unspaced or bool(_FOR_A_HUMAN.search(text))


def pass_on(runner: Runner, mail: InboxRow, message: Message) -> None:
    """Draft the letter to the Minister, within limits, and say what became of it."""
    transaction, session = runner.transaction, runner.transaction.session
    text = _words_of(message)
    if not (minister := transaction.state.dealer):
        runner.say(Answer("minister.nobody_to_pass_to"), Outcome.NOBODY_TO_PASS_TO)
    elif inbox.count_like(session, mail, Outcome.PASSED_ON, transaction.now - DAY) >= MOST_EACH_DAY:
        runner.say(Answer("minister.not_passed_on", MOST_EACH_DAY), Outcome.TOO_MANY_PASSED_ON)
    else:
        letter = {
            "player": runner.player,
            "address": addresses.of(session, runner.player)[0],
            "proven": mail.proven,
            "number": mail.id,
            "subject": " ".join(quotable(message.topic)),
            "lines": quotable(text),
            "cut": len(text) > LONGEST_QUOTED,
        }
        transaction.write(minister, Answer("minister.passed", letter))
        runner.say(Answer("minister.passed_on", letter), Outcome.PASSED_ON)


def _words_of(message: Message) -> str:
    """The writer's own text or, in a new message that has none, its subject."""
    text = without_our_letters(message.own_text).strip()
    return text if text or message.is_reply else message.topic
