"""Play through real Postfix, Mailman 3 and Dovecot. A route's tests share a game, but no cards."""

import smtplib
from contextlib import closing

import pytest
from sqlmodel import select

from dealer.ledger import journal
from dealer.ledger.schema import InboxRow
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import LetterDeferred
from rules.games.pooker.actions import Revealed
from tests.servers.players import words_in
from tests.servers.processes import PATIENCE_SECONDS, awaited
from tests.support.nomic import PLAYERS
from tests.support.samples import mail

pytestmark = pytest.mark.servers


def dealt_with(game, subject, copies=1):
    """Waits until the Dealer has finished with so many messages whose subject holds these words."""

    def done():
        with game.store.ledger.read_only() as session:
            found = [each for each in session.exec(select(InboxRow)) if subject in each.subject]
        return found if len(found) >= copies else None

    return awaited(done)


def reveals_by(game, name):
    with game.store.ledger.read_only() as session:
        events = [event for entry in journal.entries(session) for event in entry.events]
    return [
        each for each in events if isinstance(each, Revealed) and each.player == game.number(name)
    ]


def test_the_list_treats_from_as_the_route_says(route, players):
    players.post("Carol", "Good morning, all.")
    post = players.read_on_list("Bob", "Good morning, all.")
    sender = post["from"].addresses[0].addr_spec
    assert sender == ("carol@example.org" if route.from_is == "kept" else route.forum)
    wrapped = any(part.get_content_type() == "message/rfc822" for part in post.walk())
    assert wrapped == (route.from_is == "wrapped")


def test_a_trade_settles_and_the_list_learns_no_card(game, players):
    game.grant("Rob", "Fish 7H")
    game.grant("Bob", "Corporate 2C")
    for name, partner in (("Rob", "Bob"), ("Bob", "Rob")):
        players.confirm(name, players.post(name, f"I am conducting a Trade with {partner}."))

    players.confirm("Rob", players.write("Rob", "trade with Bob: give Fish 7H for Corporate 2C"))
    offer = players.write("Bob", "trade with Rob: give Corporate 2C for Fish 7H")
    assert "got Fish 7H" in players.confirm("Bob", offer)

    assert "Corporate 2C" in game.hand("Rob")
    assert "Fish 7H" in game.hand("Bob")
    players.read_on_list("Carol", "completed a Trade")
    assert not any("Fish 7H" in words_in(message) for message in players.received("Carol"))


def test_a_reveal_on_the_list_waits_for_its_code_and_is_then_announced(game, players):
    game.grant("Rob", "Red AS, Blue AS")
    points = game.points("Rob")
    post = players.post("Rob", "I hereby Reveal the Red Ace of Spades and the Blue Ace of Spades.")
    players.reply_to("Rob", post)
    assert "Red AS" in game.hand("Rob")

    assert "You Revealed Red AS, Blue AS" in players.confirm("Rob", post)
    assert game.points("Rob") == points + 1
    assert players.read_on_list("Bob", "Rob Revealed Red AS, Blue AS")


def test_a_post_with_a_copy_to_the_dealer_runs_once(route, game, players):
    game.grant("Carol", "Red KD, Blue KD")
    post = players.post("Carol", "I reveal Red KD, Blue KD.", Subject="Kings", Cc=route.dealer)
    copies = dealt_with(game, "Kings", copies=2)
    assert sorted(b"List-Id:" in copy.raw for copy in copies) == [False, True]

    assert "You Revealed" in players.confirm("Carol", post)
    assert len(reveals_by(game, "Carol")) == 1
    assert len(players.replies("Carol", post)) == 1


def test_the_report_reaches_every_player_and_is_not_acted_on_when_it_comes_back(game, players):
    players.say_yes("Orc", players.write("Orc", "minister report"))
    players.read_on_list("Orc", "Report for nweek")
    entry = game.state.entry
    [*_, letter] = (each for each in game.letters() if each.recipient == players.route.forum)
    for name in PLAYERS:
        assert players.read_on_list(name, f"Entry {entry}, seal")

    [returned] = dealt_with(game, letter.subject)
    assert (returned.kind, returned.public) == ("own", True)
    assert game.state.entry == entry
    assert not game.letters()


def test_postfix_takes_no_mail_for_the_outside(network):
    with smtplib.SMTP("127.0.0.1", network.postfix.port, "client.test", PATIENCE_SECONDS) as client:
        client.helo()
        client.mail("rob@example.org")
        code, words = client.rcpt("someone@elsewhere.test")
    assert code // 100 == 5, words


def test_a_pipelined_refusal_is_blamed_on_its_own_letter(game, players):
    letter = mail("After the refusal.\n", From=game.config.game.address, To="rob@example.org")
    with closing(Sender(game.config)) as sender:
        with pytest.raises(LetterDeferred, match=r"someone@elsewhere\.test \(554 5\.7\.1\)"):
            sender.send("someone@elsewhere.test", letter)
        sender.send("rob@example.org", letter)
    assert awaited(lambda: "After the refusal." in map(words_in, players.received("Rob")))
