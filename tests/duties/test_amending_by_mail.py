"""An amendment by mail means what was typed, or is refused. The messages are made up."""

from base64 import b64encode
from html import escape

import pytest

from tests.support.nomic import flat
from tests.support.samples import multipart, part

AMEND = "minister amend because Proposal 4 passed"
SCRIPT = """for p in players:
    if p.points > 3 *2* 1:
        pay(p, bank, 1)"""
PLAIN = SCRIPT.replace("*2*", "* 2 +")
REMARK = "# This is what was adopted. The first draft, which failed, also had"
MIXED = {"Content_Type": "multipart/mixed; boundary=b"}
FILE = ("Content-Transfer-Encoding: base64", 'Content-Disposition: attachment; filename="a.toml"')


def rule(script):
    return f'[rules.toll]\non = "nweek ends"\ndo = """\n{script}\n"""'


def enacted(nomic, text, **fields):
    nomic.write("Orc", f"confirm {nomic.write('Orc', text, **fields).code}")
    return nomic.cli("rules show")


def attached(text, *files):
    parts = (part("application/octet-stream", b64encode(it).decode(), *FILE) for it in files)
    return multipart("mixed", part("text/plain", text), *parts)["body"]


@pytest.mark.parametrize("space", ["&nbsp;&nbsp;", "&nbsp; ", None])
def test_html_keeps_a_scripts_indents(nomic, space):
    page = escape(f"{AMEND}\n{rule(PLAIN)}")
    page = page.replace("  ", space).replace("\n", "<br>\n") if space else f"<pre>{page}</pre>"
    assert PLAIN in enacted(nomic, page, Content_Type="text/html")


@pytest.mark.parametrize("text", ['"The “toll” is due."', "'The “toll” is due.'"])
def test_curly_quotes_are_straightened_only_if_the_toml_needs_it(nomic, text):
    assert "The “toll” is due." in enacted(nomic, f"{AMEND}\n{rule(PLAIN)}\ntext = {text}")


@pytest.mark.parametrize(
    ("toml", "line"),
    [
        (rule(PLAIN.replace(" > ", "\n> ")), "> 3 * 2 + 1:"),
        (rule(SCRIPT), "if p.points > 3 *2* 1:"),
        ("hand_limit = 9\n# and the fee goes\nup too\n[trading]\nfee = 4", "up too"),
        ("hand_limit = 9\n\n-- \n[trading]\nfee = 4", "--"),
        (f"hand_limit = 9\n{REMARK}\ntrading.fee = 4", "trading.fee = 4"),
        (rule(f"{REMARK}\npay(bank, dealer, 4)"), "pay(bank, dealer, 4)"),
    ],
)
@pytest.mark.parametrize("command", [AMEND, f"Dealer, now: {AMEND}", "check proposal"])
def test_a_line_that_may_have_been_lost_is_named(nomic, command, toml, line):
    [letter] = nomic.write("Orc", f"{command}\n{toml}")
    assert f"The line {line!r}" in flat(letter.text)
    assert "confirm" not in letter.subject


def test_a_blank_line_shows_where_a_long_comment_ends(nomic):
    assert "hand_limit = 9" in enacted(nomic, f"{AMEND}\n{REMARK}\n\nhand_limit = 9")


def test_two_amendments_in_one_message_keep_apart(nomic):
    text = f"{AMEND}\nhand_limit = 9\n\n{AMEND} too\n[trading]\nfee = 4\n\nThanks,\nOrc"
    assert "is not TOML" not in flat(nomic.write("Orc", text).text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_attached_file_is_taken_as_it_is(nomic, encoding):
    file = rule(SCRIPT).replace("\n", "\r\n").encode(encoding)
    assert "toll" in nomic.write("Rob", attached("check proposal", file), **MIXED).text
    assert SCRIPT in enacted(nomic, attached(AMEND, file), **MIXED)


def test_an_attachment_is_no_command_and_never_one_of_two_amendments(nomic):
    [letter] = nomic.write("Orc", attached("hand", f"{AMEND}\nhand_limit = 9".encode()), **MIXED)
    assert "confirm" not in letter.subject
    for body in (attached(AMEND, b"a = 1", b"b = 2"), attached(f"{AMEND}\na = 1", b"b = 2")):
        assert "more than one place" in flat(nomic.write("Orc", body, **MIXED).text)


@pytest.mark.parametrize(("event", "points"), [("after reveal", 10), ("after trade", 11)])
def test_a_rule_that_a_kept_move_would_set_off_stops_it(nomic, event, points):
    nomic.grant("Rob", "Red 4S, Blue 4S")
    nomic.write("Rob", "at next nweek: reveal Red 4S, Blue 4S")
    nomic.enact(f'[rules.toll]\non = "{event}"\ndo = "pay(me, bank, 9)"')
    nomic.cli("nweek next")
    assert nomic.points("Rob") == points
