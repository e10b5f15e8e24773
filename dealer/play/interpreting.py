"""What a whole message asks for: its own text, with its subject, quote and doubtful parts."""

from dataclasses import replace
from functools import partial

from dealer.commands.general import Confirm
from dealer.language.command import Command, Order, Question, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.tokens import mid_line, without_our_letters
from dealer.ledger import memos, outbox
from dealer.ledger.schema import Letter
from dealer.letters.letter import CLOSING
from dealer.mail.parsing.doubt import BANNER, FOOTER, ONE_FORM, SIGNATURE
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction
from dealer.reading import mark
from dealer.reading.accounting import Surroundings
from dealer.reading.adopting import adopted
from dealer.reading.free_text import Thread
from dealer.reading.parser import Doubt, Parsed, Skipped, lookalikes, parse
from dealer.reading.toml_block import AsSent
from rules.model.state import State

_MOST_PASSAGES = 10
_LONGEST_PASSAGE = 6000  # characters
_LONGEST_QUOTE = 6000  # characters that are searched for a move
_STATIONERY = (SIGNATURE, FOOTER, BANNER, ONE_FORM)  # The last may be "view this in HTML".


class Interpreter:
    """Finds the commands of one message, as this player's, and what must be asked about first."""

    def __init__(self, transaction: Transaction, message: Message, player: int | None) -> None:
        self.message, self.state, self.player = message, transaction.state, player
        self.forum = message.kind == "forum" or message.public
        self.from_subject = False
        self._parse = partial(parse, state=self.state, sender=player, forum=self.forum)
        ours = outbox.with_message_ids(transaction.session, message.references)
        self.thread: Thread = "ours" if ours else "other" if message.is_reply else "new"
        answered = next((each for each in ours if each.message_id == message.references[-1]), None)
        self.around = _surroundings(transaction, message, player, answered)

    def parsed(self) -> Parsed:
        message = self.message
        if message.presumed_automatic:
            return self._of_auto_reply()
        if message.kind not in ("private", "forum") or message.fault:
            return Parsed()
        parsed = self._of_text(message.own_text)
        if parsed == Parsed():
            parsed = self._of_subject()
        # What follows an unmarked copy of one of our letters is most likely the rest of it.
        holds_letter = _holds_our_letter(message.own_text)
        for passage in message.doubtful[:_MOST_PASSAGES]:
            if passage.replaces:
                parsed = self._against_rival(parsed, self._of_text(passage.text), passage.why)
            elif not (parsed.too_many or holds_letter):
                parsed = self._with_passage(parsed, passage.text, passage.why)
        return parsed if self.forum or parsed != Parsed() else self._of_other_text()

    def _of_text(self, text: str) -> Parsed:
        """All that the writer typed. What a mark covers runs, however the rest is read."""
        marked, rest = mark.split(text, self.state, self.player, self.forum)
        parsed = self._of_prose(rest, self.around)
        if marked and parsed.too_many:
            return Parsed(marked, [Skipped("the rest of your message", "there is too much of it")])
        if marked:
            return replace(parsed, commands=[*marked, *parsed.commands])
        if mark.MARK.match(text) and not (parsed.commands or parsed.doubt or parsed.too_many):
            return Parsed([Unreadable("Dealer, now:", "I found no move after those words.")])
        return parsed

    def _of_prose(self, text: str, around: Surroundings) -> Parsed:
        message = self.message
        read = partial(self._parse, around=around, thread=self.thread)
        if not message.quoted or len(text) > _LONGEST_PASSAGE:
            return read(text)
        quote = without_our_letters(message.quoted)[:_LONGEST_QUOTE]
        author = _quoted_author(message, self.state)
        own = without_our_letters(text).rstrip(": \n")
        return adopted(own, quote, author, self.state, self.player, read) or read(text)

    def _of_subject(self) -> Parsed:
        """The subject as the first line of the text. A reply's is someone else's words."""
        message = self.message
        ours = _holds_our_letter(f"{message.own_text}\n{message.other_text}")
        if message.is_reply or ours or self._parse(message.topic) == Parsed():
            return Parsed()
        tags = self.around._replace(subject=message.subject.replace(message.topic, ""))
        parsed = self._of_prose(f"{message.topic}\n\n{message.own_text}", tags)
        if not self.forum:
            self.from_subject = True
            return parsed
        # On the forum, "Trade with Bob" may be only the title of a discussion.
        titles = parsed.doubt and not message.topic.startswith("I ")
        return Parsed() if titles else parsed.in_doubt("it is only in the subject", self.state)

    def _of_auto_reply(self) -> Parsed:
        """A person may write what looks like an auto-reply. Then e is asked, and nothing runs."""
        parsed = self._parse(self.message.own_text)
        if parsed.commands and all(isinstance(each, Confirm) for each in parsed.commands):
            return parsed
        if not parsed.moves and not self.message.is_reply:
            parsed = self._parse(self.message.topic.rpartition(" - ")[2].partition(": ")[2])
        doubted = parsed.in_doubt("your message looks like an automatic reply", self.state)
        return Parsed(doubt=doubted.doubt)

    def _of_other_text(self) -> Parsed:
        lines = self.message.other_text.splitlines()[:500]
        unquoted = "\n".join(line.lstrip("> ") for line in lines)
        why = "it is quoted, forwarded or in a signature"
        return Parsed(skipped=lookalikes(unquoted, self.state, why))

    def _against_rival(self, parsed: Parsed, rival: Parsed, why: str) -> Parsed:
        if rival.moves == parsed.moves:
            return parsed.in_doubt(why, self.state) if rival.commands != parsed.commands else parsed
        choices = [orders for each in (parsed, rival) if (orders := _orders(each))]
        if not choices:
            return parsed if parsed.commands else rival
        questions: list[Command] = [it for it in parsed.commands if isinstance(it, Question)]
        doubt = Doubt(why, choices, is_public=True)
        return Parsed(questions, _skipped(choices, self.state, why), doubt=doubt)

    def _with_passage(self, parsed: Parsed, text: str, why: str) -> Parsed:
        """Ask about a move in text that may not be the writer's, or else name it."""
        found = _orders(self._parse(text.rpartition(CLOSING)[2][:_LONGEST_PASSAGE]))
        if not (new := [order for order in found if order not in parsed.moves]):
            return parsed
        skipped = parsed.skipped + _skipped([new], self.state, why)
        return replace(parsed, skipped=skipped, doubt=parsed.doubt or Doubt(why, [new]))


def _holds_our_letter(text: str) -> bool:
    return without_our_letters(text) != text


def _skipped(choices: list[list[Command]], state: State, why: str) -> list[Skipped]:
    return [Skipped(each.spell(state), why) for choice in choices for each in choice]


def _orders(parsed: Parsed) -> list[Command]:
    return [move for move in parsed.moves if isinstance(move, Order)]


def _surroundings(
    transaction: Transaction, message: Message, writer: int | None, answered: Letter | None
) -> Surroundings:
    """The surroundings of a message, which may have `answered` a letter of ours."""
    config, session, state = transaction.config, transaction.session, transaction.state
    forum = (config.forum.address, config.forum.list_id) if config.forum else ()
    names = " ".join([config.game.name, *forum, answered.subject if answered else ""])
    ours = _unspaced(answered.text) if answered else ""
    doubtful = [each for each in message.doubtful if not each.replaces]
    passages = (without_our_letters(it.text) for it in doubtful if it.why not in _STATIONERY)
    around = Surroundings(
        message.subject,
        "" if answered else without_our_letters(message.quoted),
        # A client that rewraps our letter may leave some of its lines with no quote mark.
        [line for text in passages for line in text.splitlines() if _unspaced(line) not in ours],
        [each.text for each in doubtful if each.why in _STATIONERY],
        names,
        config.deeds,
        lambda signature: signature in memos.get(session, memos.signatures_of(writer or 0)).split(),
        AsSent(message.typed, message.toml_files),
    )
    quotes_ours = not answered and around.quote != message.quoted and not around.quote.strip()
    if quotes_ours or (around.quote and _is_card_business(around.quote, message, state, writer)):
        return around._replace(subject="" if message.is_reply else around.subject, quote="")
    return around


def _quoted_author(message: Message, state: State) -> int | None:
    """The one player whom the attribution of a message's quote names."""
    attribution = message.other_text.lstrip().partition("\n>")[0][:300]
    cursor = Cursor("" if attribution.startswith(">") else attribution, state, None, forum=True)
    named = set()
    while cursor.peek().word:
        if player := cursor.maybe_player():
            named.add(player)
        else:
            cursor.at += 1
    return named.pop() if len(named) == 1 else None


def _is_card_business(quote: str, message: Message, state: State, writer: int | None) -> bool:
    """Whether a quote is nothing but a move, or has one that is made to the writer."""
    unmarked = "\n".join(line.lstrip("> ") for line in quote[:_LONGEST_QUOTE].splitlines())
    quoted = parse(unmarked, state, _quoted_author(message, state), forum=True)
    if not quoted.doubt:
        return bool(quoted.commands) and len(quote) <= _LONGEST_QUOTE
    partners = (getattr(move, "partner", None) for move in quoted.moves)
    return quoted.doubt.is_public and writer in partners


def _unspaced(text: str) -> str:
    return "".join(token.word for token in mid_line(text) if token.word.isalnum())
