"""The three servers wired together.

Everyone sends through Postfix. It hands posts to Mailman, the players' mail to Dovecot, and the
Dealer's either to Dovecot or straight to the daemon's listener.
"""

from contextlib import ExitStack, contextmanager
from itertools import product
from typing import NamedTuple

from tests.servers import dovecot, mailman, postfix
from tests.support.nomic import PLAYERS, WARY, address_of
from tests.support.samples import free_port

_DMARC_ACTIONS = {"kept": "no_mitigation", "rewritten": "munge_from", "wrapped": "wrap_message"}


class Route(NamedTuple):
    """Each has a list and a Dealer of its own, so that no game hears another."""

    from_is: str
    protocol: str

    @property
    def name(self):
        return f"{self.from_is}-{self.protocol}"

    @property
    def dealer(self):
        return f"{self.name}@game.test"

    @property
    def forum(self):
        return f"{self.name}@{mailman.DOMAIN}"


ROUTES = [Route(*each) for each in product(_DMARC_ACTIONS, ("imap", "lmtp"))]


class Network(NamedTuple):
    postfix: postfix.Postfix
    dovecot: dovecot.Dovecot
    listeners: dict[str, int]  # ports, by the Dealer's address

    def sections(self, route):
        """The Dealer's config. No mail is signed here, so every move needs a code."""
        port = self.listeners.get(route.dealer)
        return {
            "game": {"name": "B Nomic", "address": route.dealer},
            "forum": {"address": route.forum, "list_id": route.forum.replace("@", ".")},
            "auth": WARY,
            "smtp": {"host": "127.0.0.1", "port": self.postfix.port, "security": "none"},
            "listen": {"protocol": "lmtp", "port": port} if port else None,
            "imap": None if port else self.dovecot.account(route.dealer),
        }


@contextmanager
def wired():
    # A missing server is found before the time is spent on starting the others.
    postfix.require()
    mailman.require()
    players = [address_of(name) for name in PLAYERS]
    lists = {
        route.name: {"action": _DMARC_ACTIONS[route.from_is], "members": [route.dealer, *players]}
        for route in ROUTES
    }
    with ExitStack() as stack:
        mailboxes = stack.enter_context(dovecot.serving())
        relay_port = free_port()
        forums = stack.enter_context(mailman.serving(lists, relay_port))
        listeners = {route.dealer: free_port() for route in ROUTES if route.protocol == "lmtp"}
        routes = dict.fromkeys(("example.org", "game.test"), mailboxes.lmtp_port)
        routes |= {mailman.DOMAIN: forums.port} | listeners
        yield Network(
            stack.enter_context(postfix.serving(relay_port, routes)), mailboxes, listeners
        )
