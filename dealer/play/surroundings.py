"""Gathering what stands round a writer's own text, for the reader to account for."""

from collections.abc import Callable

from dealer.config import Config
from dealer.language.cursor import Cursor
from dealer.language.tokens import mid_line, without_our_letters
from dealer.ledger.schema import Letter
from dealer.mail.parsing.doubt import BANNER, FOOTER, SIGNATURE
from dealer.mail.parsing.message import Message
from dealer.reading.accounting import Surroundings
from dealer.reading.parser import parse
from rules.model.state import State

LONGEST_QUOTE = 6000  # characters that are searched for a move
_STATIONERY = (SIGNATURE, FOOTER, BANNER)


def of(
    message: Message,
    state: State,
    writer: int | None,
    config: Config,
    answered: Letter | None,
    is_confirmed: Callable[[str], bool],
) -> Surroundings:
    """The surroundings of a message, which may have `answered` a letter of ours."""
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
        is_confirmed,
    )
    quotes_ours = not answered and around.quote != message.quoted and not around.quote.strip()
    if quotes_ours or (around.quote and _is_card_business(around.quote, message, state, writer)):
        return around._replace(subject="" if message.is_reply else around.subject, quote="")
    return around


def quoted_author(message: Message, state: State) -> int | None:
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
    unmarked = "\n".join(line.lstrip("> ") for line in quote[:LONGEST_QUOTE].splitlines())
    quoted = parse(unmarked, state, quoted_author(message, state), forum=True)
    if not quoted.doubt:
        return bool(quoted.commands) and len(quote) <= LONGEST_QUOTE
    partners = (getattr(move, "partner", None) for move in quoted.moves)
    return quoted.doubt.is_public and writer in partners


def _unspaced(text: str) -> str:
    return "".join(token.word for token in mid_line(text) if token.word.isalnum())
