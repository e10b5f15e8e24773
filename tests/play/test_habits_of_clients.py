"""Mail that programs write in odd ways: whole messages, and what the Dealer makes of them."""

import pytest

from tests.support.samples import multipart, part

PAIR = "reveal Red AS, Blue AS"


@pytest.mark.parametrize(
    "text", [f"hand \npreview {PAIR}", f"preview \n{PAIR}", f"hand preview {PAIR}"]
)
def test_a_preview_that_is_run_on_is_never_offered_as_a_move(nomic, text):
    nomic.grant("Rob", "Red AS, Blue AS")
    [letter] = nomic.write("Rob", text, Content_Type="text/plain; format=flowed")
    assert f"> preview {PAIR}" in letter.text
    assert "confirm" not in letter.subject
    assert nomic.points("Rob") == 10


def test_two_moves_with_a_flowed_space_between_both_run(nomic):
    nomic.grant("Rob", "Red AS, Blue AS, Red KD, Blue KD")
    nomic.write("Rob", f"{PAIR} \nreveal Red KD, Blue KD", Content_Type="text/plain; format=flowed")
    assert nomic.points("Rob") == 12


def test_a_move_wrapped_whole_in_gmails_quote_class_runs(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    html = f'<div class="gmail_quote"><div>{PAIR}</div></div>'
    forms = multipart("alternative", part("text/plain", PAIR), part("text/html", html))
    nomic.write("Rob", forms.pop("body"), **forms)
    assert nomic.points("Rob") == 11


def test_quotation_marks_in_a_mislabelled_charset_make_no_move(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", f"“{PAIR}”".encode("cp1252"), Content_Type="text/plain; charset=us-ascii")
    assert nomic.points("Rob") == 10


@pytest.mark.parametrize("registered", ["bücher.test", "xn--bcher-kva.test"])
@pytest.mark.parametrize("sent", ["Bücher.test", "xn--bcher-kva.test"])
def test_a_domain_is_the_same_in_unicode_and_in_ascii(nomic, registered, sent):
    nomic.cli(f"player add Ute ute@{registered}")
    nomic.letters()
    [letter] = nomic.write("Ute", "hand", From=f"Ute <ute@{sent}>")
    assert letter.recipient == "ute@xn--bcher-kva.test"
    assert "and hold" in letter.text


@pytest.mark.parametrize("typed", ["rob@phone,example", "ro\u0301b@phone.example", "a@b@c.example"])
def test_a_piece_of_an_address_is_never_taken_for_the_whole(nomic, typed):
    letters = nomic.write("Rob", f"add address {typed}")
    assert [letter.recipient for letter in letters] == ["rob@example.org"]
    assert "a plain mail address" in letters.text


@pytest.mark.parametrize(
    ("subject", "texts"),
    [
        ("[#{n}] hand", ["We have your message."]),
        ("Case {n}: hand", [""]),
        ("hand", ["Thank you for writing."]),
        ("Ticket {n}", ["Your request was:\n\nhand"]),
        ("Ticket {n}", ["Please tell us if you need more help."]),
        ("Ticket {n}", ["We have your request:\n\nhand", "It has been assigned."]),
    ],
)
def test_a_ticket_system_that_opens_new_threads_is_not_answered_for_ever(nomic, subject, texts):
    answered = [
        bool(nomic.write("Rob", texts[n % len(texts)], Subject=subject.format(n=n)).to("Rob"))
        for n in range(9)
    ]
    assert not any(answered[6:])
    assert "and hold" in nomic.write("Rob", "Hand.\n\nRob").text
    assert "and hold" in nomic.write("Rob", "", Subject="hand").text
