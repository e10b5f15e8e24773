"""Mail that nobody answers is kept for the Minister if it holds a move. All of it is made up."""

import pytest

from dealer.ledger import inbox
from dealer.service import alerts
from tests.support.nomic import flat
from tests.support.samples import FORUM, multipart, part

MOVE = "reveal Red 4S, Blue 4S"


@pytest.fixture
def nomic(nomic):
    nomic.grant("Rob", "Red 4S, Blue 4S")
    nomic.letters()
    return nomic


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"Auto_Submitted": "auto-forwarded"}, "it is marked Auto-Submitted"),
        ({"List_Id": "<cards.game.test>"}, "it came through a list that is not the forum"),
        ({"Precedence": "bulk"}, "it is marked as bulk mail"),
    ],
)
def test_the_minister_is_told_why_and_can_have_it_run(nomic, fields, why):
    assert not nomic.write("Rob", MOVE, **fields)
    alerts.alert_minister(nomic.store)
    assert f"it seems to hold a move, but {why}" in flat(nomic.letters().to("Orc").text)
    with nomic.store.ledger.read_only() as session:
        assert not inbox.may_hold_a_move(session)  # A forger could otherwise stop the clock.
    nomic.write("Orc", "minister mail retry 1")
    assert nomic.points("Rob") == 11
    assert "All is well" in nomic.cli("status")


def test_a_post_from_an_unknown_address_runs_once_the_address_is_known(nomic):
    nomic.write("Rob", MOVE, public=True, From="rob@work.test")
    assert "its address is no player's. It is from rob@work.test" in flat(nomic.cli("status"))
    nomic.cli("player edit Rob --add-address rob@work.test")
    nomic.cli("mail retry 1")
    nomic.write("Rob", f"confirm {nomic.letters().code}")
    assert nomic.points("Rob") == 11


@pytest.mark.parametrize("how", ["attached", "quoted"])
def test_a_move_may_be_inside_an_automatic_forward(nomic, how):
    enclosed = part("message/rfc822", f"From: rob@example.org\n\n{MOVE}")
    quoted = part("text/plain", f"Begin forwarded message:\n\n> {MOVE}")
    fields = multipart("mixed", enclosed if how == "attached" else quoted)
    nomic.write("Rob", fields.pop("body"), Auto_Submitted="auto-forwarded", **fields)
    assert "it seems to hold a move" in nomic.cli("status")


def test_an_auto_reply_that_quotes_our_letter_holds_no_move(nomic):
    [letter] = nomic.write("Rob", "hand")
    assert "reveal" in letter.text
    quoted = "".join(f"> {line}\n" for line in letter.text.splitlines())
    nomic.write("Rob", f"I am away.\n\n{quoted}", Auto_Submitted="auto-replied")
    assert "All is well" in nomic.cli("status")


def test_mail_with_no_move_is_passed_over_and_a_flood_is_bounded(nomic):
    nomic.write("Rob", "I am away until Monday.", Auto_Submitted="auto-replied")
    nomic.write("Rob", "Nice flush!", public=True, From="watcher@a.test")
    assert "All is well" in nomic.cli("status")
    for number in range(25):
        nomic.write("Rob", MOVE, public=True, From=f"forger{number}@a.test")
    nomic.write("Rob", MOVE, Auto_Submitted="auto-forwarded")
    assert "In all, 21 messages are set aside" in nomic.cli("status")


def test_a_digest_is_known_in_any_language(nomic):
    text = f"Themen:\n\n{'-' * 70}\n\nFrom: rob@example.org\n\n{MOVE}\n\n{'-' * 30}\n"
    robot = FORUM.replace("@", "-request@")
    nomic.write("Rob", text, public=True, From=robot, Subject="Nachrichtensammlung, Band 4")
    assert "a digest, which is never run" in nomic.cli("status")


def test_an_author_may_be_encoded_in_an_address_of_the_lists_own(nomic):
    nomic.post("Rob", MOVE, From="Rob <rob=40example.org@dmarc.game.test>")
    assert nomic.points("Rob") == 11
