"""Finds what a message's writer had seen: the text that e quotes, and the posts before it."""

from collections.abc import Iterable
from dataclasses import dataclass

from dealer.language.command import Post
from dealer.ledger import codes, inbox, outbox
from dealer.mail.parsing.message import Message
from dealer.play import public_words, reporting
from dealer.play.reading import identity_of
from dealer.play.transaction import Transaction
from rules.model.cards import Card

_LONGEST_QUOTE = 20_000  # characters
_MESSAGES_SEARCHED = 100  # of each writer


@dataclass(frozen=True)
class MessageThread:
    """The thread of one message. Nothing is looked up until a command asks for it."""

    transaction: Transaction
    message: Message

    def quoted_cards(self) -> set[Card]:
        """Every card that the quoted text may name."""
        mentions = public_words.named(self.message.quoted[:_LONGEST_QUOTE], self.transaction.state)
        return {card for _, cards in mentions for card in cards}

    def replies_to(self, writer: int) -> set[str]:
        """The hash of the player's message that this answers, directly or by our letter."""
        session, references = self.transaction.session, self.message.references
        if not references:
            return set()
        posts = inbox.with_identity(session, identity_of(writer, references[-1]))
        letters = outbox.with_message_ids(session, references[-1:])
        numbers = [*(post.id for post in posts), *(letter.mail for letter in letters)]
        return {inbox.digest_of(session, number) for number in numbers if number}

    def unmade_posts(self, writers: Iterable[int]) -> list[Post]:
        """The posts that wait for a yes, and these players' other unmade ones of the past week."""
        session, now = self.transaction.session, self.transaction.now
        waiting = {post.id: post for post in reporting.waiting_posts(session, now)}
        others = {
            post.id: post
            for writer in writers
            for post in inbox.latest(session, _MESSAGES_SEARCHED, writer)
            if post.public and post.held_moves and now < post.arrived + codes.LIFE
        }
        posts = []
        for number, post in sorted((waiting | others).items()):
            after, moves = reporting.unmade_moves(post)
            posts.append(Post(post.player or 0, moves, after, post.digest.hex(), number in waiting))
        return posts
