"""How many messages, letters and words each everyday job takes. Frames and seals count."""

import re
from itertools import product

import pytest

from dealer.ledger import memos
from rules.office.report import Publish
from tests.support.nomic import PLAYERS, TRUSTING, WARY, Letters
from tests.support.samples import DEALER, FORUM

TRUSTED = {"dkim": False, "trust": ["private", "forum"]}
REVEAL = "reveal Red KD, Blue KD"
OFFER = "trade with Bob: give Red AS for Blue 7H"
SUMMARY_OF_SCRIPT = re.compile(r"It runs when .*? hidden from em\.")
TIP = '''
[rules.tip]
text = "A player may tip another a point."
on = "move"
args = { other = "other player" }
do = """
require(me.points > 1, "Keep a point for yourself.")
pay(me, other, 1)
tell(other, f"{me} tipped you.")
"""
'''


class Job:
    """Sends messages, and counts them and the letters that they lead to."""

    def __init__(self, game):
        self.game, self.messages, self.letters = game, 0, Letters()
        game.grant("Rob", "Red AS, Red KD, Blue KD, Red 7H")
        game.grant("Bob", "Blue 7H, Red 2C")
        game.act(Publish())
        self._last = game.grant("Erin", "Red 9C")[-1].id
        with game.store.transaction() as transaction:  # It has had the advice that is given once.
            for player, advice in product(game.state.roster, ("Cc", "the mark")):
                memos.is_first_advice(transaction.session, player, advice)

    def sent(self):
        """The letters that go out. One that was written afresh while it waited counts once."""
        return self.game.letters_after(self._last)

    def send(self, name, text, **fields):
        self.messages += 1
        self.letters += (letters := self.game.write(name, text, **fields))
        return letters

    def send_and_confirm(self, name, text, under="", **fields):
        [question] = self.send(name, text, **fields)
        self.reply(name, question, f"yes\n{under}")

    def reply(self, name, letter, text):
        self.messages += 1
        self.letters += self.game.reply(name, letter, text)

    def post_with_cc(self, name, text):
        identity = f"<{name}@example.org>"
        self.send(name, text, To=FORUM, Cc=DEALER, Message_ID=identity)
        self.letters += self.game.write(name, text, public=True, Message_ID=identity)

    def latest_to(self, name):
        return self.letters.to(name)[-1]


def hand(job):
    job.send("Rob", "hand")


def reveal(job):
    job.send("Rob", REVEAL)


def unproven_reveal(job):
    job.send_and_confirm("Rob", REVEAL)


def reveal_beside_chat(job):
    job.send_and_confirm("Rob", f"{REVEAL}\n\nThat took long enough!")


def public_trade(job):
    job.send("Rob", OFFER, public=True)
    job.send("Bob", "accept Rob's trade", public=True)


def unproven_public_trade(job):
    job.send_and_confirm("Rob", OFFER, public=True)
    job.send_and_confirm("Bob", "accept Rob's trade", public=True)


def public_trade_with_cc(job):
    job.post_with_cc("Rob", OFFER)
    job.post_with_cc("Bob", "accept Rob's trade")


def secret_trade(job):
    job.send("Rob", f"{OFFER} and show it")
    job.reply("Bob", job.latest_to("Bob"), "accept")
    job.send("Rob", "trade with Bob", public=True)
    job.send("Bob", "trade with Rob", public=True)


def unproven_secret_trade(job):
    job.send("Rob", f"{OFFER} and show it")
    job.reply("Bob", job.latest_to("Bob"), "accept")
    job.send_and_confirm("Rob", "trade with Bob", public=True)
    job.send_and_confirm("Bob", "trade with Rob", public=True)


def secret_trade_posted_first(job):
    job.send_and_confirm("Rob", "trade with Bob", f"{OFFER} and show it", public=True)
    job.send_and_confirm("Bob", "trade with Rob", "accept Rob's trade", public=True)


def nweek(job):
    job.send_and_confirm("Orc", "minister next nweek")


def amendment(job):
    job.send_and_confirm("Orc", f"minister amend because Proposal 12 passed\n\n{TIP}")


@pytest.mark.parametrize(
    ("play", "auth", "messages", "letters", "words"),
    [
        (hand, TRUSTED, 1, 1, 38),
        (reveal, TRUSTED, 1, 2, 65),
        (unproven_reveal, WARY, 2, 3, 115),
        (reveal_beside_chat, TRUSTED, 2, 3, 115),
        (public_trade, TRUSTED, 2, 5, 210),
        (unproven_public_trade, WARY, 4, 7, 340),
        (public_trade_with_cc, TRUSTED, 2, 5, 210),
        (secret_trade, TRUSTED, 4, 7, 290),
        (unproven_secret_trade, TRUSTING, 6, 9, 410),
        (secret_trade_posted_first, WARY, 4, 7, 410),
        (nweek, TRUSTED, 2, 6, 400),
        (amendment, TRUSTED, 2, 2, 140),
    ],
)
def test_a_job_keeps_to_its_budget(make_nomic, play, auth, messages, letters, words):
    play(job := Job(make_nomic(auth=auth, players=(*PLAYERS, "Erin"))))
    sent = job.sent()
    assert (job.messages, len(sent)) == (messages, letters)
    assert len(SUMMARY_OF_SCRIPT.sub("", sent.text).split()) <= words * 1.1
