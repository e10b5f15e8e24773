"""Each link in a letter does what it says, and a letter says each thing once."""

import json
from html import escape
from urllib.parse import quote

import pytest

from dealer.letters.letter import mailto
from dealer.mail.parsing.message import read
from tests.support.clients import links_in
from tests.support.games import save_mbox
from tests.support.samples import CONFIG, DEALER, FORUM, mail


def tap(nomic, name, letter, words):
    """Sends a link unedited, as a new mail."""
    link = links_in(letter.html)[words]
    return nomic.write(name, link.body, Subject=link.subject, public=link.to == FORUM)


def test_a_statement_in_the_help_goes_to_the_forum(trusting):
    [letter] = trusting.write("Rob", "help trade")
    assert "is open" in tap(trusting, "Rob", letter, "trade with Bob").to("Rob").text
    assert trusting.json("state")["steps"]


def test_the_answer_to_a_link_is_titled_by_what_it_holds(nomic):
    [letter] = nomic.write("Rob", "help")
    for words, subject in (("hand", "Your hand in nweek 1"), ("rules", "The rules in force")):
        assert tap(nomic, "Rob", letter, words)[0].subject == f"[B Nomic] {subject}"


def test_a_newcomer_with_unsigned_mail_is_asked_eir_name_and_then_gets_help(wary):
    assert not wary.write("Erin", "help")
    [asked] = wary.write("Erin", "join as NAME")
    assert "I need your name" in asked.text and "NAME" not in asked.text
    letters = wary.reply("Erin", asked, "join as Erin")
    assert "asks to join as Erin" in letters.to("Orc").text
    assert "played by mail" in tap(wary, "Erin", letters.to("Erin")[0], "help").text


def test_a_first_letter_lists_its_cards_once_under_one_seal_and_still_verifies(nomic, tmp_path):
    nomic.amend(extra_cards={"Red": ["Old Boot"]}, removed_cards=["Spades", "Clubs", "Hearts"])
    nomic.amend(newcomers={"cards": 14, "backs": ["Red"]})
    nomic.cli("player add Erin erin@example.org")
    [letter] = nomic.letters().to("Erin")
    assert letter.text.count("Old Boot") == letter.text.count(", seal") == 1
    nomic.cli("minister vacate --yes")
    nomic.cli(f"disclose {tmp_path / 'term.json'} --yes")
    saved = save_mbox(nomic, tmp_path / "erin.mbox", [letter])
    assert "dealt to Erin: 14." in nomic.cli(
        f"verify {tmp_path / 'term.json'} {saved} --player Erin"
    )


def test_verify_tells_a_judge_what_a_disputed_entry_says(played, tmp_path):
    played.cli(f"disclose {(file := tmp_path / 'dispute.json')} --entry 11 --yes")
    shown = played.cli(f"verify {file}")
    assert "as it was sealed" in shown and "Rob traded Fish 2C to Bob" in shown
    assert "not opened" in played.cli(f"verify {file} --entry 12", status=1)
    assert "Carol" not in json.dumps(json.loads(file.read_text()))


PAIR = "reveal Red AS, Blue AS"
LINK = mailto(DEALER, "B Nomic", PAIR)


@pytest.mark.parametrize(
    "text",
    [
        f"{PAIR}<{LINK}>",
        f"{PAIR} [{LINK}]",
        f"{PAIR}\n({LINK})",
        f"reveal Red AS,\nBlue AS <{LINK[:60]}\n{LINK[60:]}>",
        quote(PAIR),
        PAIR.replace(",", "%2c"),
    ],
)
@pytest.mark.parametrize("kind", ["plain", "html"])
def test_a_copied_or_undecoded_link_makes_its_move(nomic, text, kind):
    nomic.grant("Rob", "Red AS, Blue AS, Red 2C")
    body = escape(text) if kind == "html" else text
    nomic.write("Rob", body, Subject="B%20Nomic", Content_Type=f"text/{kind}")
    assert nomic.hand("Rob") == {"Red 2C"}


def test_a_link_that_says_something_else_is_kept_and_holds_no_card():
    text = f"reveal Red AS <{LINK}> and 7%20 is n%27"
    assert read(mail(text), CONFIG).own_text == text.replace("%2C", ",")


def test_a_turns_code_in_a_copied_link_is_void_once_it_is_posted(nomic):
    [invitation] = nomic.write("Rob", "attack new with Bob").to("Bob")
    link = mailto(DEALER, links_in(invitation.html)["attack 1 join"].subject, "attack join")
    assert (
        "seen in mail to the forum" in nomic.write("Bob", f"attack join<{link}>", public=True).text
    )
