"""Which messages count as posts in play, and what happens to them while DNS fails."""

import pytest

from dealer.errors import TryLater
from dealer.mail.auth import proof
from dealer.mail.parsing.headers import LOOP_HEADER
from dealer.oversight import health
from dealer.service import alerts, receiving, worker
from rules.games.trading.events import Trades
from rules.office import report
from tests.support import signing
from tests.support.samples import BOTH_WAYS, DEALER, FORUM, LIST_ID, mail

PAIR = "reveal Red AS, Blue AS"
LISTED = f"List-Id: <{LIST_ID}>\r\n".encode()


def posted(game, name, text):
    """A post that its author and then the list have signed."""
    raw = LISTED + signing.sign(game.message(name, text, To=FORUM))
    return signing.sign(raw, "lists.game.test", [*signing.COVERED, "list-id"])


def stated(game):
    return [game.state.name(step.player) for step in Trades.of(game.state).steps]


def warnings(game):
    with game.store.ledger.read_only() as session:
        return " ".join(health.all_warnings(game.config, session, game.state, game.clock()))


@pytest.fixture
def failing(signed, monkeypatch):
    """The domains for which DNS fails."""
    domains = set()

    def lookup(name):
        if name.removeprefix("test._domainkey.") in domains:
            raise TimeoutError
        return signing.lookup(name)

    monkeypatch.setattr(proof, "dns_lookup", lookup)
    return domains


def test_a_hand_written_list_id_states_nothing_though_all_mail_is_trusted(trusting):
    assert "must be public" in trusting.write("Rob", "trade with Bob", public=True, To=DEALER).text
    assert stated(trusting) == []


def test_talk_shows_that_the_list_signs_and_status_tells_of_a_post_that_is_not_believed(signed):
    signed.deliver(posted(signed, "Carol", "Good morning, all."))
    signed.deliver(LISTED + signing.sign(signed.message("Rob", "trade with Bob", To=FORUM)))
    assert stated(signed) == []
    assert "Message 2 has the forum's List-Id, but did not count" in warnings(signed)
    signed.deliver(posted(signed, "Bob", "trade with Rob"))
    assert (stated(signed), warnings(signed)) == (["Bob"], "")


@pytest.mark.parametrize("domain", ["lists.game.test", "example.org"])
def test_a_post_keeps_its_place_while_dns_fails(signed, failing, domain):
    signed.deliver(posted(signed, "Carol", "trade with Rob"))
    failing.add(domain)
    receiving.receive(signed.store, signed.message("Carol", "points"), "a test")
    receiving.receive(signed.store, posted(signed, "Rob", "trade with Bob"), "a test")
    with pytest.raises(TryLater, match="Message 3 is saved, and waits because DNS"):
        signed.deliver(posted(signed, "Bob", "trade with Rob"))
    assert signed.letters().to("Carol")
    signed.wait(minutes=29)
    signed.restart()
    with pytest.raises(TryLater):
        worker.act_on_all(signed.store)
    assert "waits because DNS" in warnings(signed)
    assert "daemon is stopped" not in warnings(signed).partition("Letter")[0]
    failing.clear()
    worker.act_on_all(signed.store)
    assert stated(signed) == ["Carol", "Rob", "Bob"]
    assert "DNS" not in warnings(signed)


def test_when_dns_stays_down_a_backlog_waits_once_and_codes_are_sent(signed, failing):
    failing.add("example.org")
    receiving.receive(signed.store, signing.sign(signed.message("Rob", PAIR)), "a test")
    with pytest.raises(TryLater):
        signed.deliver(posted(signed, "Bob", "trade with Rob"))
    signed.wait(minutes=31)
    worker.act_on_all(signed.store)
    letters = signed.letters()
    assert letters.to("Rob").code and letters.to("Bob").code


def test_only_a_players_move_waits_for_dns(signed, failing):
    failing.update(["example.org", "evil.test", "lists.game.test"])
    assert signed.deliver(signing.sign(signed.message("Rob", "hand")))
    assert signed.deliver(signing.sign(signed.message("Rob", PAIR), "evil.test")).code
    assert not signed.deliver(signing.sign(signed.message("Eve", PAIR)))
    assert not signed.deliver(posted(signed, "Rob", "Good morning, all."))


def test_a_pipe_is_told_to_try_again_and_earlier_replies_still_go(signed, failing, tmp_path):
    failing.add("example.org")
    (tmp_path / "1.eml").write_bytes(signed.message("Bob", "hand"))
    (tmp_path / "2.eml").write_bytes(signing.sign(signed.message("Rob", PAIR)))
    assert "DNS" in signed.cli(f"ingest {tmp_path}/1.eml {tmp_path}/2.eml", status=75)
    assert [letter.status for letter in signed.letters().to("Bob")] == ["sent"]
    failing.clear()
    signed.cli(f"ingest {tmp_path}/2.eml")
    assert signed.points("Rob") == 11


def test_forgeries_for_a_domain_whose_dns_fails_hold_the_game_up_once_a_day(signed, failing):
    failing.add("example.org")
    with pytest.raises(TryLater):
        signed.deliver(signing.sign(signed.message("Rob", PAIR)))
    assert alerts.alert_minister(signed.store) and "DNS" in signed.letters().to("Orc").text
    for _ in range(3):
        signed.wait(minutes=31)
        assert signed.deliver(signing.sign(signed.message("Bob", "want any King"))).to("Bob").code


def test_a_list_that_stops_signing_is_learnt_afresh_from_our_own_post(signed):
    signed.deliver(posted(signed, "Carol", "Good morning, all."))
    signed.deliver(LISTED + signing.sign(signed.message("Rob", "trade with Bob", To=FORUM)))
    assert alerts.alert_minister(signed.store) and "minister note" in signed.letters().text
    [ours] = signed.act(report.Publish()).to("forum")
    own = {"From": DEALER, "To": FORUM, LOOP_HEADER: DEALER}
    signed.deliver(LISTED + mail("Forged.", Subject=ours.subject + ".", **own))
    signed.deliver(LISTED + signing.sign(signed.message("Rob", "trade with Bob", To=FORUM)))
    assert stated(signed) == []
    [ours] = signed.act(report.Publish()).to("forum")
    signed.deliver(LISTED + mail(ours.text, Message_ID=ours.message_id, **own))
    signed.deliver(LISTED + signing.sign(signed.message("Rob", "trade with Bob", To=FORUM)))
    assert stated(signed) == ["Rob"]


def test_a_report_lists_few_of_a_flood_of_forged_posts(wary):
    for rank in [2, 2, 2, 3, 4, 5, 6]:
        wary.write("Rob", f"want any {rank}", public=True)
    text = wary.act(report.Publish()).to("forum").text
    assert text.count("want any") == 3 and "2 later posts" in text


def test_the_log_shows_that_a_post_was_proven_by_its_direct_copy(signed):
    direct = signing.sign(signed.message("Rob", "trade with Bob", **BOTH_WAYS))
    signed.deliver(direct)
    signed.write("Rob", "trade with Bob", public=True, **BOTH_WAYS)
    assert "its direct copy, message 1" in signed.json("log")[-1]["proof"]
