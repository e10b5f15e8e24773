"""Signed posts through real Mailman 3 count with no code. Run with -s to see the shares."""

import smtplib
from collections import Counter
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from dealer.mail.auth.proof import prove
from dealer.mail.parsing.message import read
from tests.servers import mailman
from tests.servers.processes import PATIENCE_SECONDS, awaited
from tests.support import clients, signing
from tests.support.samples import ALICE, DEALER, configured, free_port

pytestmark = pytest.mark.servers

ACTIONS = {"kept": "no_mitigation", "rewritten": "munge_from", "wrapped": "wrap_message"}


class Inbox(list):
    """The Dealer's copies, byte for byte as Mailman sends them."""

    async def handle_DATA(self, server, session, envelope):
        if DEALER in envelope.rcpt_tos:
            self.append(envelope.original_content)
        return "250 OK"


@pytest.fixture(scope="module")
def lists(required):
    required(mailman.require)
    inbox = Inbox()
    relay = Controller(inbox, "127.0.0.1", free_port(), server_hostname="mx.game.test")
    wanted = {name: {"action": ACTIONS[name], "members": [DEALER, ALICE]} for name in ACTIONS}
    relay.start()
    try:
        with mailman.serving(wanted, relay.port) as server:
            yield SimpleNamespace(port=server.port, inbox=inbox)
    finally:
        relay.stop()


def through(lists, forum, posts):
    """Each post as the list delivers it, with its reading and its proof, by Message-ID."""
    config = configured(forum={"address": forum, "list_id": forum.replace("@", ".")})
    lists.inbox.clear()
    with smtplib.LMTP("127.0.0.1", lists.port, "client.test", timeout=PATIENCE_SECONDS) as client:
        for raw in posts:
            client.sendmail(ALICE, [forum], raw)
    awaited(lambda: len(lists.inbox) == len(posts))
    messages = [read(raw, config) for raw in lists.inbox]
    return {
        message.identity: prove(
            message,
            config,
            arrived=datetime.now(UTC),
            via_our_server=False,
            lookup=signing.lookup,
        )
        for message in messages
    }


@pytest.mark.parametrize("name", ACTIONS)
def test_four_in_five_signed_posts_are_proven(lists, name):
    forum = f"{name}@{mailman.DOMAIN}"
    posts = list(clients.signed_posts(ALICE, forum, f"[{name.title()}]"))
    proofs = through(lists, forum, [post.raw for post in posts])
    proven = [post for post in posts if proofs[post.message_id].proven]
    print(f"\n{name}: {len(proven)} of {len(posts)}", dict(Counter(post.shape for post in proven)))
    print("not proven:", [f"{post.shape} {post.variant}" for post in posts if post not in proven])
    assert len(proven) >= 0.8 * len(posts)
    for post in proven:
        proof = proofs[post.message_id]
        assert (proof.author, proof.message.public) == (ALICE, True)
        assert proof.message.own_text.startswith(clients.MOVE)
        assert "unsubscribe" not in proof.message.own_text + proof.message.other_text


@pytest.mark.parametrize("name", ACTIONS)
def test_no_tampered_post_is_proven(lists, name):
    forum = f"{name}@{mailman.DOMAIN}"
    posts = list(clients.signed_posts(ALICE, forum, f"[{name.title()}]"))
    proofs = through(lists, forum, [clients.tampered(post.raw) for post in posts])
    assert [proofs[post.message_id].proven for post in posts] == [False] * len(posts)
