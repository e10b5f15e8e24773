"""What a whole message asks for: its own text, with its subject, quote and doubtful parts."""

import re

from dealer.commands.adopting import adopted
from dealer.commands.general import Confirm
from dealer.commands.parser import Doubt, Parsed, Skipped, lookalikes, parse
from dealer.language.command import Command, Order, Question
from dealer.language.tokens import without_our_letters
from dealer.letters.letter import CLOSING
from dealer.mail.parsing.message import Message
from rules.model.state import State

_MOST_PASSAGES = 10
_LONGEST_PASSAGE = 6000  # characters
_FEIGNED = re.compile(
    r"\b(draft|example|hypothetical|test(ing)?|joke|ignore|not an? (action|move))\b", re.IGNORECASE
)
_POSTSCRIPT = re.compile(r"^\W*p\.?p?\.?s\b.*", re.IGNORECASE | re.MULTILINE | re.DOTALL)


class Interpreter:
    """Finds the commands of one message, and what in it must be asked about first."""

    def __init__(self, message: Message, state: State, player: int | None) -> None:
        self.message, self.state, self.player = message, state, player
        self.forum = message.kind == "forum" or message.public
        self.from_subject = False

    def parsed(self) -> Parsed:
        message = self.message
        if message.presumed_automatic:
            return self._of_auto_reply()
        if message.kind not in ("private", "forum") or message.fault:
            return Parsed()
        parsed = self._of_text(message.own_text + self._postscripts())
        if parsed == Parsed():
            parsed = self._of_subject()
        elif not message.is_reply and _FEIGNED.search(message.topic):
            parsed = in_doubt(parsed, self.state, "its subject says that it may not be meant")
        # What follows an unmarked copy of one of our letters is most likely the rest of it.
        holds_letter = _holds_our_letter(message.own_text)
        for passage in message.doubtful[:_MOST_PASSAGES]:
            if passage.replaces:
                parsed = self._against_rival(parsed, self._of_text(passage.text), passage.why)
            elif not (parsed.doubt or parsed.too_many or holds_letter):
                parsed = self._with_passage(parsed, passage.text, passage.why)
        return parsed if self.forum or parsed != Parsed() else self._of_other_text()

    def _parse(self, text: str) -> Parsed:
        return parse(text, self.state, self.player, forum=self.forum)

    def _of_text(self, text: str) -> Parsed:
        quoted = self.message.quoted
        return adopted(text, quoted, self.state, self.player, self.forum) or self._parse(text)

    def _postscripts(self) -> str:
        """A postscript under the signature mark is the writer's, and may take the move back."""
        passages = (each.text for each in self.message.doubtful if not each.replaces)
        found = (_POSTSCRIPT.search(text[:_LONGEST_PASSAGE]) for text in passages)
        return "".join(
            f"\n\n{each[0]}" for each in found if each and not self._parse(each[0]).moves
        )

    def _of_subject(self) -> Parsed:
        """The subject as the first line of the text. A reply's is someone else's words."""
        message = self.message
        ours = _holds_our_letter(f"{message.own_text}\n{message.other_text}")
        if message.is_reply or ours or self._parse(message.topic) == Parsed():
            return Parsed()
        parsed = self._parse(f"{message.topic}\n\n{message.own_text}")
        if not self.forum:
            self.from_subject = True
            return parsed
        # On the forum, "Trade with Bob" may be only the title of a discussion.
        titles = parsed.doubt and not message.topic.startswith("I ")
        return Parsed() if titles else in_doubt(parsed, self.state, "it is only in the subject")

    def _of_auto_reply(self) -> Parsed:
        """A person may write what looks like an auto-reply. Then e is asked, and nothing runs."""
        parsed = self._parse(self.message.own_text)
        if parsed.commands and all(isinstance(each, Confirm) for each in parsed.commands):
            return parsed
        if not parsed.moves and not self.message.is_reply:
            parsed = self._parse(self.message.topic.rpartition(" - ")[2].partition(": ")[2])
        doubted = in_doubt(parsed, self.state, "your message looks like an automatic reply")
        return Parsed(doubt=doubted.doubt)

    def _of_other_text(self) -> Parsed:
        lines = self.message.other_text.splitlines()[:500]
        unquoted = "\n".join(line.lstrip("> ") for line in lines)
        why = "it is quoted, forwarded or in a signature"
        return Parsed(skipped=lookalikes(unquoted, self.state, why))

    def _against_rival(self, parsed: Parsed, rival: Parsed, why: str) -> Parsed:
        if rival.moves == parsed.moves:
            return in_doubt(parsed, self.state, why) if rival.doubt else parsed
        readings = [orders for each in (parsed, rival) if (orders := _orders(each))]
        if not readings:
            return parsed if parsed.commands else rival
        return Parsed(
            _questions(parsed), _skipped(readings, self.state, why), doubt=Doubt(why, readings)
        )

    def _with_passage(self, parsed: Parsed, text: str, why: str) -> Parsed:
        """Ask about a move in text that may not be the writer's. The sure ones still run."""
        found = _orders(self._parse(text.rpartition(CLOSING)[2][:_LONGEST_PASSAGE]))
        if not (new := [order for order in found if order not in parsed.commands]):
            return parsed
        skipped = parsed.skipped + _skipped([new], self.state, why)
        return Parsed(parsed.commands, skipped, doubt=Doubt(why, [new]))


def in_doubt(parsed: Parsed, state: State, why: str) -> Parsed:
    """The same, with its moves asked about and not run."""
    if parsed.doubt or not (orders := _orders(parsed)):
        return parsed
    return Parsed(_questions(parsed), _skipped([orders], state, why), doubt=Doubt(why, [orders]))


def _holds_our_letter(text: str) -> bool:
    return without_our_letters(text) != text


def _skipped(readings: list[list[Command]], state: State, why: str) -> list[Skipped]:
    return [Skipped(each.spell(state), why) for reading in readings for each in reading]


def _orders(parsed: Parsed) -> list[Command]:
    return [move for move in parsed.moves if isinstance(move, Order)]


def _questions(parsed: Parsed) -> list[Command]:
    return [command for command in parsed.commands if isinstance(command, Question)]
