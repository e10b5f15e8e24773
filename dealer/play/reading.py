"""What a message asks for. Intake and `dealer explain` both go by this, so they cannot differ."""

from hashlib import sha256
from typing import NamedTuple

from sqlmodel import Session

from dealer.commands.parser import Parsed, lookalikes, parse
from dealer.ledger import addresses
from dealer.mail.parsing.message import Message
from rules.model.state import State


class Reading(NamedTuple):
    message: Message
    state: State  # that in which it was read
    player: int | None
    parsed: Parsed
    from_subject: bool = False

    @property
    def commands(self) -> list[str]:
        return [command.spell(self.state) for command in self.parsed.commands]

    @property
    def wants_answer(self) -> bool:
        """A forum post with no command in it is none of the Dealer's business."""
        if self.message.kind == "private":
            return True
        parsed = self.parsed
        asks = parsed.commands or parsed.skipped or parsed.too_many or self.message.fault
        return bool(self.message.kind == "forum" and self.player and asks)

    @property
    def identity(self) -> bytes:
        return sha256(f"{self.player} {self.message.identity}".encode()).digest()

    @property
    def gist(self) -> list[str]:
        """What the direct copy and the list's share, though only one is read for questions."""
        commands = self.parsed.commands
        return [each.spell(self.state) for each in commands if each.on_forum] or self.commands

    @property
    def fingerprints(self) -> set[str]:
        """Hashes of its words and of its gist. Copies of a message share at least one.

        A list may change the words, and a change of names between two copies the gist.
        """
        texts = [" ".join(self.message.own_text.split()), "\n".join(self.gist)]
        if self.from_subject or not any(texts):
            texts[0] += self.message.subject
        return {sha256(text.encode()).hexdigest()[:32] for text in texts}

    def holds_in(self, session: Session, state: State) -> bool:
        """Whether it still reads the same. Names, packs and who sits at a table all bear on it."""
        if state.entry == self.state.entry:
            return True
        return understand(self.message, session, state) == self._replace(state=state)


def understand(message: Message, session: Session, state: State) -> Reading:
    player = addresses.owner(session, state, message.author)
    if message.kind not in ("private", "forum"):
        return Reading(message, state, player, Parsed())
    parsed = parse(message.own_text, state, player, forum=message.kind == "forum")
    if message.kind == "forum" or parsed != Parsed() or message.fault:
        return Reading(message, state, player, parsed)
    if not message.is_reply and (parsed := parse(message.subject, state, player)) != Parsed():
        return Reading(message, state, player, parsed, from_subject=True)
    unquoted = "\n".join(line.lstrip("> ") for line in message.other_text.splitlines()[:500])
    why = "it is quoted, forwarded or in a signature"
    return Reading(message, state, player, Parsed(skipped=lookalikes(unquoted, state, why)))
