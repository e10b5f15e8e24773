"""Old mail that asked for nothing is pruned. Evidence is not, and nothing can run twice."""

from datetime import timedelta

import pytest

from dealer.service import sending
from dealer.service.once import serve_once

TALK = "The weather is fine. " * 5000


def with_old_mail(game):
    """Message 1 is talk, and message 2 a Reveal. Both came 100 days ago."""
    game.ahead = timedelta(days=-100)
    game.grant("Rob", "Red AS, Blue AS")
    game.talk = game.message("Bob", TALK, public=True)
    game.deliver(game.talk)
    [game.receipt] = game.write("Rob", "reveal Red AS, Blue AS").to("Rob")
    sending.send_all(game.store)
    game.ahead = timedelta()
    return game


def test_talk_and_sent_letters_are_pruned_and_evidence_is_kept(nomic):
    with_old_mail(nomic).write("Bob", "Recent talk.", public=True)
    assert "Pruned 0 messages and 0 letters" in nomic.cli("mail prune --days 101")
    assert "Pruned 1 message and" in nomic.cli("mail prune --days 90")
    assert b"The weather" not in nomic.config.game.ledger.read_bytes()
    assert "pruned" in nomic.cli("mail show 1")
    assert "reveal Red AS" in nomic.cli("mail show 2 --raw")
    assert "Recent talk" in nomic.cli("mail show 3")
    assert "No faults" in nomic.cli("audit")
    assert "Pruned 0 messages and 0 letters" in nomic.cli("mail prune --days 90")


def test_what_is_pruned_is_neither_run_nor_sent_again(nomic):
    with_old_mail(nomic).cli("mail prune --days 90")
    nomic.deliver(nomic.talk)
    assert "a copy of message 1" in nomic.cli("mail show 3")
    assert "not set aside" in nomic.cli("mail retry 1", status=1)
    assert "has been pruned" in nomic.cli(f"mail retry L{nomic.receipt.id}", status=1)


@pytest.mark.parametrize(("limits", "kept"), [({}, True), ({"keep_mail_days": 90}, False)])
def test_the_daemon_prunes_only_if_it_is_told_to(make_nomic, limits, kept):
    game = with_old_mail(make_nomic(limits=limits))
    serve_once(game.store)
    assert ("The weather" in game.cli("mail show 1")) is kept
