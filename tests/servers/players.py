"""A game's players, who send their mail through Postfix and read it in Dovecot."""

import re
import smtplib
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from tests.servers.dovecot import Mailbox
from tests.servers.processes import PATIENCE_SECONDS, awaited
from tests.support.nomic import PLAYERS, address_of, flat


def words_in(message):
    """A list may have wrapped the text, or put a footer beside it."""
    parts = (part for part in message.walk() if part.get_content_type() == "text/plain")
    return flat(" ".join(part.get_content() for part in parts))


class Players:
    def __init__(self, network, route):
        self.network, self.route = network, route
        self._mailboxes = {name: Mailbox(network.dovecot, address_of(name)) for name in PLAYERS}

    def close(self):
        for mailbox in self._mailboxes.values():
            mailbox.close()

    def write(self, name, text, **fields):
        """Returns the Message-ID."""
        message = EmailMessage()
        usual = {
            "From": f"{name} <{address_of(name)}>",
            "To": self.route.dealer,
            "Subject": "My move",
            "Date": formatdate(),
            "Message-ID": make_msgid(domain="example.org"),
        }
        for field, value in (usual | fields).items():
            message[field.replace("_", "-")] = value
        message.set_content(text)
        port = self.network.postfix.port
        with smtplib.SMTP("127.0.0.1", port, "client.test", PATIENCE_SECONDS) as client:
            client.send_message(message)
        return message["Message-ID"]

    def post(self, name, text, **fields):
        return self.write(name, text, To=self.route.forum, **fields)

    def reply_to(self, name, message_id):
        return awaited(lambda: self.replies(name, message_id))[0]

    def confirm(self, name, message_id):
        """Says yes, and returns the Dealer's answer."""
        return words_in(self.reply_to(name, self.say_yes(name, message_id)))

    def say_yes(self, name, message_id):
        """Waits for the code, and says yes as a mail client would."""
        letter = self.reply_to(name, message_id)
        assert "[confirm " in letter["subject"], words_in(letter)
        quoted = re.sub("(?m)^", "> ", letter.get_body(("plain",)).get_content())
        fields = {"Subject": letter["subject"], "In_Reply_To": letter["message-id"]}
        return self.write(name, f"yes\n\nThe Dealer wrote:\n{quoted}", **fields)

    def replies(self, name, message_id):
        return [each for each in self.received(name) if each["in-reply-to"] == message_id]

    def posts(self, name, words):
        """Those with these words that have come to a player through the list."""
        listed = (
            each for each in self.received(name) if self.route.name in each.get("list-id", "")
        )
        return [each for each in listed if words in words_in(each)]

    def read_on_list(self, name, words):
        return awaited(lambda: self.posts(name, words))[0]

    def received(self, name):
        return self._mailboxes[name].messages()
