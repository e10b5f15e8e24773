"""A real mail client opens a letter's links, and sends them through Postfix."""

from email import message_from_bytes

import pexpect
import pytest

from tests.servers.players import words_in
from tests.servers.processes import PATIENCE_SECONDS, awaited, program
from tests.support.clients import links_in
from tests.support.nomic import address_of

pytestmark = pytest.mark.servers


@pytest.fixture
def tap(network, players, required, tmp_path):
    """Has Rob's NeoMutt send a link of a letter, and returns the Message-ID that it gave it."""
    neomutt, sent = required(lambda: program("neomutt")), tmp_path / "sent"
    (settings := tmp_path / "neomuttrc").write_text(
        f"set from = {address_of('Rob')} hostname = example.org record = {sent}\n"
        f"set smtp_url = smtp://127.0.0.1:{network.postfix.port}\n"
        "set ssl_starttls = no ssl_force_tls = no\n"
        # As one who changes nothing in the editor.
        f"set folder = {tmp_path} editor = true autoedit edit_headers abort_unmodified = no\n"
    )

    def send(letter, words):
        link = links_in(letter.get_body(("html",)).get_content())[words]
        sent.unlink(missing_ok=True)
        environment = {"HOME": str(tmp_path), "LANG": "C.UTF-8", "TERM": "vt100"}
        arguments = ["-n", "-F", str(settings), link.url]
        client = pexpect.spawn(str(neomutt), arguments, env=environment, timeout=PATIENCE_SECONDS)
        client.expect("Fcc")  # Its screen for a message that is ready to go.
        client.send("y")
        client.expect(pexpect.EOF)
        return message_from_bytes(sent.read_bytes())["message-id"]

    return send


def test_links_ask_reveal_confirm_and_post(game, players, tap):
    game.grant("Rob", "Red 4S, Blue 4S")
    commands = players.reply_to("Rob", players.write("Rob", "help"))

    hand = players.reply_to("Rob", tap(commands, "hand"))
    assert "Your hand" in hand["subject"]
    reveal = next(words for words in links_in(hand.get_body().get_content()) if "reveal" in words)
    asked = players.reply_to("Rob", tap(hand, reveal))
    [confirm] = links_in(asked.get_body().get_content())
    assert "You Revealed" in words_in(players.reply_to("Rob", tap(asked, confirm)))

    tap(commands, "trade with Bob")
    assert awaited(lambda: players.posts("Carol", "trade with Bob"))
