"""Rounds come from relays that may lie or fail, and a player gets one letter."""

import json
import time
from datetime import timedelta

import pytest

from dealer.service import alerts, beacon, sending
from dealer.service.daemon import Daemon
from rules.office import waiting
from tests.support.daemons import eventually
from tests.support.forging import rewrite
from tests.support.games import letters
from tests.support.nomic import flat
from tests.support.relay import Relay, bring_rounds, honest, sign

BUY = {"buy": {"pay": 1, "deal": 1}}
FAULTS = {
    "answered 425": lambda number: (425, ""),
    "sent something that is no round": lambda number: (200, "<html>"),
    "sent a false signature": lambda number: honest(number + 1),
    "a false signature": lambda number: (200, json.dumps({"signature": sign(number, 7)})),
}


def serve(nomic, **later):
    nomic.ahead += timedelta(**later or {"seconds": 10})
    beacon.draw_all(nomic.store)


def to_rob(nomic, since):
    return [it for it in letters(nomic)[since:] if it.recipient == "rob@example.org"]


@pytest.mark.parametrize("forum", [{}, {"forum": None}])
def test_a_message_gets_one_reply_with_all_its_cards(make_bound, forum):
    nomic = make_bound(**forum)
    nomic.amend(moves=BUY)
    since = len(letters(nomic))
    nomic.write("Rob", "buy\nbuy", Message_ID="<buying@example.org>")
    last = waiting.draws(nomic.state)[-1]
    sending.send_all(nomic.store)
    serve(nomic)
    [reply] = to_rob(nomic, since)
    assert (reply.thread, reply.due <= nomic.clock()) == ("<buying@example.org>", True)
    assert len(nomic.hand("Rob")) == flat(reply.text).count("You were dealt") == 2
    assert f"round {last.round} " in flat(reply.text)
    assert "still owe" not in reply.text


def test_serve_once_stays_for_the_round(bound, relay):
    since = len(letters(bound))
    bound.cli("nweek next")
    [draw] = waiting.draws(bound.state)
    bound.cli("serve --once")
    [letter] = to_rob(bound, since)
    assert (letter.status, relay.asked, len(bound.hand("Rob"))) == ("sent", [draw.round], 1)


def test_the_daemon_completes_what_is_owed(bound):
    with Daemon(bound.store).running():
        bound.cli("deal Rob")
        assert eventually(lambda: bound.hand("Rob"))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_round_deals_nothing_and_leads_to_no_other(bound, relay, fault):
    relay.answer = FAULTS[fault]
    bound.cli("deal Rob")
    [draw] = waiting.draws(bound.state)
    serve(bound)
    serve(bound, days=3)
    status = flat(bound.cli("status"))
    assert f"Owed: a deal, by round {draw.round}" in status
    assert fault in status
    assert not bound.hand("Rob")
    relay.answer = honest
    serve(bound)
    assert (len(bound.hand("Rob")), set(relay.asked)) == (1, {draw.round})
    assert "All is well" in bound.cli("status")


def test_other_relays_are_tried(make_bound, relay):
    with Relay() as gone:
        pass
    with Relay(FAULTS["a false signature"]) as liar:
        nomic = make_bound(beacon={"urls": [gone.url, liar.url, relay.url]})
        nomic.cli("deal Rob")
        serve(nomic)
    assert liar.asked == relay.asked
    assert nomic.hand("Rob")


def test_a_reply_does_not_wait_for_ever_and_the_minister_is_told(bound, relay):
    relay.answer = FAULTS["answered 425"]
    bound.amend(moves=BUY)
    since = len(letters(bound))
    bound.write("Rob", "buy")
    serve(bound, minutes=11)
    alerts.alert_minister(bound.store)
    assert "Owed: the outcome of a move" in bound.letters().to("Orc").text
    sending.send_all(bound.store)
    bring_rounds(bound)
    first, second = to_rob(bound, since)
    assert "I still owe the outcome of a move" in flat(first.text)
    assert "You were dealt" in second.text


def test_verify_checks_a_signature_with_no_secret_and_no_relay(bound, tmp_path):
    bound.cli("deal Rob")
    bring_rounds(bound)
    entry = bound.state.entry
    assert "Checked 1 signature of the beacon, under a key that is not" in flat(bound.cli("audit"))
    rewrite(bound, entry, lambda it: it.but(action=it.action.but(signature=sign(1))))
    bound.cli(f"disclose {tmp_path / 'file'} --entry {entry} --yes")
    for line in ("audit", f"verify {tmp_path / 'file'}"):
        assert "The beacon did not sign" in bound.cli(line, status=1)


def test_check_tries_the_relays(bound, relay):
    assert "ok      a relay gave a round" in bound.cli("check")
    relay.answer = FAULTS["answered 425"]
    assert "FAILED  No relay gave round" in bound.cli("check", status=1)


def test_a_relay_has_only_so_long_for_its_whole_answer(bound, relay, monkeypatch):
    def dripping(number):
        for piece in honest(number)[1]:
            time.sleep(0.005)
            yield piece

    monkeypatch.setattr(beacon, "_TIMEOUT_SECONDS", 0.1)
    relay.answer = lambda number: (200, dripping(number))
    assert "is out of reach" in flat(bound.cli("check", status=1))


def test_init_offers_it_and_tries_the_relays(make_nomic, relay):
    nomic = make_nomic(beacon={"urls": [relay.url]})
    nomic.store.ledger.close()
    nomic.config.game.ledger.unlink()
    assert "sent a false signature" in flat(nomic.cli("init --beacon"))
    nomic.restart()
    assert nomic.state.ruleset.beacon.enabled
