"""Our letters, as the standard library and our own reader see them."""

import email.policy
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from dealer.mail.parsing.message import read
from dealer.mail.transport.compose import compose, new_message_id
from tests.support.samples import ALICE, CONFIG, DEALER, FORUM, configured


def letter(config=CONFIG, **changes):
    usual = {"recipient": ALICE, "subject": "Your hand", "text": "Red AS\n", "html": None}
    date = datetime(2026, 5, 1, tzinfo=UTC)
    return compose(config, message_id=new_message_id(config), date=date, **usual | changes)


def parsed(raw):
    return email.message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=email.policy.default)


def test_a_letter_is_marked_as_ours():
    message = parsed(letter())
    assert message["From"] == f"B Nomic Dealer <{DEALER}>"
    assert message["Auto-Submitted"] == "auto-generated"
    assert message["X-Auto-Response-Suppress"] == "All"
    assert message["Content-Transfer-Encoding"] == "7bit"
    assert read(letter(), CONFIG).kind == "own"


def test_a_post_has_no_mark_that_a_list_drops_and_is_still_known_as_ours():
    raw = letter(recipient=FORUM)
    assert (parsed(raw)["Auto-Submitted"], parsed(raw)["Reply-To"]) == (None, None)
    assert read(raw, CONFIG).kind == "own"


def test_a_letter_that_cites_itself_is_not_a_reply_to_itself():
    message = parsed(letter(cites_itself=True))
    assert (message["References"], message["In-Reply-To"]) == (message["Message-ID"], None)


def test_a_reply_threads_even_on_a_long_id():
    parent = f"<{'x' * 200}@example.org>"
    raw = letter(references=["<root@a>", parent])
    assert f"In-Reply-To: {parent}\r\n".encode() in raw
    assert read(raw, CONFIG).references == ("<root@a>", parent)
    assert parsed(raw)["Auto-Submitted"] == "auto-replied"


def test_html_is_an_alternative():
    contents = [part.get_content() for part in parsed(letter(html="<p>A♠</p>")).iter_parts()]
    assert contents == ["Red AS\n", "<p>A♠</p>\n"]


def test_any_game_name_makes_one_sender():
    for name in ('B "Nomic", <x@y>\\', "Ночной, Nomic"):
        (sender,) = parsed(letter(configured(game={"name": name})))["From"].addresses
        assert (sender.display_name, sender.addr_spec) == (f"{name} Dealer", DEALER)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text() | st.sampled_from(["a\r\nBcc: x@y", "=?utf-8?q?=0A?=", "x" * 2000, "é " * 900]))
def test_no_text_adds_a_header_or_breaks_the_format(text):
    raw = letter(subject=f"Re: {text}", text=f"{text}.", references=[text, "<a@b>"])
    assert parsed(raw).keys() == parsed(letter(references=["<a@b>"])).keys()
    assert parsed(raw).get_content() == text.replace("\r\n", "\n").replace("\r", "\n") + ".\n"
    assert raw.isascii()
    assert all(len(line) <= 998 and b"\n" not in line for line in raw.split(b"\r\n"))
