"""A letter is a witness in whatever form it was kept."""

import base64
import textwrap
from html import escape

import pytest

from dealer.admin.saved_letters import witnesses
from rules.office.dealing import Deal
from tests.support.forging import cut, faults
from tests.support.games import as_sent, letters, save_mbox
from tests.support.samples import mail


def quoted(text, mark="> "):
    return textwrap.indent(text, mark, lambda line: True)


FORMS = {
    "eml": as_sent,
    "eml with a byte order mark": lambda nomic, letter: b"\xef\xbb\xbf" + as_sent(nomic, letter),
    "pasted": lambda _, letter: letter.text.encode(),
    "pasted under its headers": lambda _, letter: f"From: The Dealer\n{letter.text}".encode(),
    "pasted in Notepad": lambda _, letter: letter.text.replace("\n", "\r\n").encode("utf-16"),
    "with no-break spaces": lambda _, letter: letter.text.replace(" ", "\xa0").encode(),
    "quoted": lambda _, letter: quoted(letter.text).encode(),
    "quoted twice": lambda _, letter: quoted(quoted(letter.text), "| ").encode(),
    "wrapped narrow": lambda _, letter: quoted(textwrap.fill(letter.text, 30)).encode(),
    "quoted in a reply": lambda _, letter: mail(f"Thanks!\n\n{quoted(letter.text)}"),
    "HTML only": lambda _, letter: mail(letter.html, Content_Type="text/html; charset=utf-8"),
    "an archive's page": lambda _, letter: f"<pre>{escape(quoted(letter.text))}</pre>".encode(),
    "in base64 and UTF-16": lambda _, letter: mail(
        base64.encodebytes(letter.text.encode("utf-16")),
        Content_Type="text/plain; charset=utf-16",
        Content_Transfer_Encoding="base64",
    ),
    "attached": lambda nomic, letter: mail(as_sent(nomic, letter), Content_Type="message/rfc822"),
}


@pytest.fixture
def receipt(nomic):
    nomic.cli("deal Rob Bob --count 9")
    [letter] = nomic.letters().to("Rob")
    letter.html = letter.html or f"<div>{escape(letter.text).replace(chr(10), '<br>')}</div>"
    return letter


@pytest.mark.parametrize("form", FORMS)
def test_a_letter_is_read_however_it_was_kept(nomic, receipt, tmp_path, form):
    (saved := tmp_path / "saved").write_bytes(FORMS[form](nomic, receipt))
    [witness] = witnesses([saved])
    assert witness.dealt == nomic.hand("Rob")
    assert "up to entry 7." in nomic.cli(f"audit --against {saved}")
    cut(nomic, 6)
    assert "cut short" in faults(nomic, f"audit --against {saved}")[7]


def test_the_html_part_alone_bears_the_seal_and_the_deal(nomic, tmp_path):
    nomic.cli("grant Bob 'Red AS' --reason 'a test'")
    nomic.letters()
    [letter] = nomic.act(Deal((2,), 3)).to("Rob")
    (saved := tmp_path / "saved.html").write_text(letter.html)
    [witness] = witnesses([saved])
    assert ([number for number, _ in witness.seals], witness.dealt) == ([8], nomic.hand("Rob"))


def test_a_seal_alone_will_do_in_any_letter_case(nomic, tmp_path):
    (saved := tmp_path / "note.txt").write_text(
        f"entry 6, seal {nomic.json('status')['seal']}".upper()
    )
    assert "agrees on 1 seal," in nomic.cli(f"audit --against {saved}")


def test_a_maildir_and_several_files_are_taken_together(played, tmp_path):
    saved = save_mbox(played, tmp_path / "first.mbox", letters(played)[:1])
    output = played.cli(f"audit --against {saved} --against {played.config.game.maildir}")
    assert "up to entry 13." in output


def test_a_fault_names_the_message_in_an_mbox(played, tmp_path):
    saved = save_mbox(played, tmp_path / "saved.mbox")
    cut(played, 12)
    place = len(letters(played))
    assert f"saved.mbox (message {place})" in faults(played, f"audit --against {saved}")[13]


@pytest.mark.parametrize("whose", ["Bob's", "nobody's"])
def test_a_letter_that_tells_of_another_card_than_was_dealt_is_caught(
    nomic, receipt, tmp_path, whose
):
    other = min(nomic.hand("Bob") if whose == "Bob's" else nomic.state.pool())
    (saved := tmp_path / "saved").write_text(receipt.text.replace(min(nomic.hand("Rob")), other))
    assert "a deal that it did not make" in faults(nomic, f"audit --against {saved}")[7]


def test_a_letter_cut_off_before_its_seal_is_not_held_to_the_next_one(nomic, receipt, tmp_path):
    [later] = nomic.grant("Rob", min(nomic.state.pool())).to("Rob")
    (saved := tmp_path / "saved").write_text(receipt.text.partition("Entry 7")[0] + later.text)
    assert "No faults" in nomic.cli(f"audit --against {saved}")


@pytest.mark.parametrize("content", [b"", b"Entry 6, seal 12ab", b"\x1f\x8b\x08\x00ab", mail()])
def test_a_file_with_no_seal_is_refused_rather_than_taken_to_agree(nomic, tmp_path, content):
    (saved := tmp_path / "saved").write_bytes(content)
    assert "holds no seal" in nomic.cli(f"audit --against {saved}", status=1)


def test_a_missing_file_is_named(nomic, tmp_path):
    assert "lost.eml" in nomic.cli(f"audit --against {tmp_path / 'lost.eml'}", status=1)


def test_the_deal_is_found_in_a_letter_of_the_second_release(nomic, receipt, tmp_path):
    old = receipt.text.replace(
        "Entry ", f"Dealt under seal: {', '.join(nomic.hand('Rob'))}.\n\nEntry "
    )
    (saved := tmp_path / "saved").write_text(old)
    assert witnesses([saved])[0].dealt == nomic.hand("Rob")


def test_the_same_words_in_a_reason_or_from_a_rule_are_no_deal(nomic, receipt, tmp_path):
    others = 'Reason: You were dealt a blow. The rule "x" says: You were dealt Fish 2C. Entry '
    (saved := tmp_path / "saved").write_text(receipt.text.replace("Entry ", others))
    assert witnesses([saved])[0].dealt == nomic.hand("Rob")
