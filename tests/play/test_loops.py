"""Loops, bounces, budgets, and messages that must wait for the Minister."""

from datetime import timedelta

import pytest

from dealer.mail.transport.compose import compose
from dealer.play import runner
from tests.support.nomic import WARY
from tests.support.samples import LIST_ID, multipart, part


@pytest.mark.parametrize("words", ["I am away until Monday.", "help", ""])
def test_two_auto_responders_and_the_dealer_fall_silent(make_nomic, words):
    """Neither says what it is, and each answers every letter."""
    nomic = make_nomic(forum=None, limits={"replies_per_hour": 60})
    letters = nomic.write("Rob", "trade with Bob: give Red AS for Red KD")
    for _ in range(40):
        letters = [letter for letter in letters if letter.player in (2, 3)]
        if letters:
            letter = letters.pop(0)
            letters += nomic.reply(nomic.state.name(letter.player), letter, words)
    assert letters == []
    assert "and hold" in nomic.write("Rob", "hand").text


def test_mail_that_says_it_is_automatic_is_not_read(nomic):
    assert not nomic.write("Rob", "hand", Auto_Submitted="auto-replied")


def test_our_own_post_coming_back_is_known_by_its_mark(nomic):
    raw = compose(
        nomic.config,
        recipient=nomic.config.forum.address,
        subject="Showdown",
        text="trade with Bob",
        html=None,
        message_id="<ours@game.test>",
        date=nomic.clock(),
    )
    assert not nomic.deliver(f"List-Id: <{LIST_ID}>\r\n".encode() + raw)
    assert "own loop header" in nomic.cli("mail list")


def test_a_bounce_is_shown_to_the_minister_and_the_letter_can_go_again(nomic):
    [letter] = nomic.write("Rob", "hand")
    report = multipart(
        "report; report-type=delivery-status",
        part("message/delivery-status", "Action: failed\nStatus: 5.1.1"),
        part("text/rfc822-headers", f"Message-ID: {letter.message_id}"),
    )
    assert not nomic.write("MAILER-DAEMON", report.pop("body"), **report)
    assert f"L{letter.id} to rob@example.org is bounced" in nomic.cli("status")
    nomic.cli("player edit Rob --address robert@example.org")
    nomic.cli(f"mail retry L{letter.id}")
    assert "to robert@example.org: sent" in nomic.cli(f"mail show L{letter.id}")
    assert "All is well" in nomic.cli("status")


def test_a_digest_is_set_aside(nomic):
    digest = multipart("digest", part("message/rfc822", "From: rob@example.org\n\ntrade with Bob"))
    assert not nomic.write("Rob", digest.pop("body"), public=True, **digest)
    assert "a digest" in nomic.cli("status")
    nomic.cli("mail dismiss 1")
    assert "All is well" in nomic.cli("status")


def test_a_message_that_raises_is_set_aside_whole_and_the_next_goes_on(nomic, monkeypatch, caplog):
    def broken(self, mail):
        raise ValueError("Red AS")

    nomic.grant("Rob", "Red AS, Blue AS")
    with monkeypatch.context() as patch:
        patch.setattr(runner.Runner, "leave_statements_with", broken)
        assert not nomic.write("Rob", "reveal Red AS, Blue AS")
    assert "hold: Blue AS, Red AS" in nomic.write("Rob", "hand").text
    assert "Message 1 is set aside: it raised ValueError" in nomic.cli("status")
    assert "Red AS" not in caplog.text
    nomic.cli("mail retry 1")
    assert nomic.points("Rob") == 11


def delay(letter):
    return round((letter.due - letter.written) / timedelta(hours=1))


def test_the_budget_delays_replies_but_never_a_proven_move(make_nomic):
    nomic = make_nomic(limits={"replies_per_hour": 2})
    nomic.grant("Rob", "Red AS, Blue AS")
    assert [delay(nomic.write("Rob", "hand")[0]) for _ in range(5)] == [0, 0, 1, 1, 2]
    assert [delay(each) for each in nomic.write("Rob", "reveal Red AS, Blue AS")] == [0, 2]
    assert nomic.points("Rob") == 11


def test_a_flood_of_forgeries_is_bounded_and_a_code_still_gets_through(make_nomic):
    nomic = make_nomic(auth=WARY, limits={"replies_per_hour": 1})
    nomic.grant("Rob", "Red AS, Blue AS")
    code = nomic.write("Rob", "reveal Red AS, Blue AS").code
    cards = [f"Red {rank}{suit}" for rank in "23456789" for suit in "CDHS"]
    assert sum(len(nomic.write("Rob", f"reveal {card}")) for card in cards) == 24
    [receipt] = nomic.write("Rob", f"confirm {code}").to("Rob")
    assert (delay(receipt), nomic.points("Rob")) == (0, 11)
