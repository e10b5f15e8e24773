"""Text is the writer's, or in doubt, or certainly someone else's, whatever the client's habits."""

import pytest

from dealer.mail.parsing import doubt, limits
from tests.mail.parsing.reading import both, page, reading

MINE, THEIRS = "I reveal Red KD, Blue KD.", "I reveal Red 2C, Blue 2C."
WROTE = "On Fri, 1 May 2026 at 12:00, Bob <bob@example.org> wrote:"


def reply(text):
    return reading(text, Subject="Re: cards")


def doubts(message, text=THEIRS):
    """The reasons for which passages with this text are in doubt."""
    return [passage.why for passage in message.doubtful if text in passage.text]


@pytest.mark.parametrize(
    "text",
    [
        f"{MINE}\n\n{WROTE}\n> {THEIRS}",
        f"{MINE}\n\n> {WROTE}\n>\n> {THEIRS}",
        f"{MINE}\n\n{WROTE}\n\n{THEIRS}",
        f"{MINE}\n\nFrom: Bob\nSent: Friday\nTo: Alice\nSubject: cards\n\n{THEIRS}",
        f"-------- Message d'origine --------\n{WROTE}\n\n> {THEIRS}\n\n{MINE}",
        f"{MINE}   Le ven. 1 mai 2026 à 12:00, Bob <bob@example.org> a écrit :\n\n{THEIRS}",
        f"{MINE}    Vào 12:00:00, 1 tháng 5, 2026, Bob <bob@example.org> đã viết:\n{THEIRS}",
        f"{MINE}Op 1 mei 2026 om 12:00 schreef Bob <bob@example.org>:\n{THEIRS}",
        f"{MINE}\nIl giorno 1 mag 2026, 12:00, Bob<bob@example.org> ha scritto: {THEIRS}",
        f"{MINE}-------- Mensaje original --------De: Bob <bob@example.org> "
        f"Fecha: 1/5/26 12:00 (GMT+01:00) Para: Alice Asunto: cartas\n{THEIRS}",
    ],
)
def test_a_certain_quote_is_in_no_doubt_and_loses_its_attribution(text):
    message = reply(text)
    assert (message.own_text, message.quoted, doubts(message)) == (MINE, THEIRS, [])


def test_a_quote_loses_one_level_of_marks():
    assert reply(f"TTttPF\n> {MINE}\n> > {THEIRS}").quoted == f"{MINE}\n> {THEIRS}"


@pytest.mark.parametrize(
    "heading",
    [
        "ผู้ส่ง: Bob <bob@example.org>\nส่ง: 1 พฤษภาคม 2569 12:00\nถึง: Alice\n",
        "அனுப்புநர்: Bob\nஅனுப்பியது: 1 மே 2026 12:00\nபெறுநர்: Alice\nபொருள்: cards\n",
        "Saatja: Bob <bob@example.org> Kuupäev: 01.05.26 12:00 Saaja: Alice Teema: x\n",
        "-------- Upprunaleg skilaboð --------",
        "Ar 1 Mai 2026 am 12:00, ysgrifennodd Bob:",
        "Ar 1 Mai 2026 am 12:00, ysgrifennodd Bob <bob@example.org>: Noswaith dda.",
        "As I told bob@example.org on 1 May 2026:",
        "Bob wrote:",
        "Bob wrote: Good evening.",
        "No: Bob <bob@example.org>\nKam: Alice <alice@example.org>\n",
        "| From | Bob<bob@example.org> |\n| Date | 05/01/2026 12:00 |\n",
        "Bob <bob@example.org>, 1 May 2026 12:00\n",
        "--- My reply ---",
    ],
)
def test_text_below_the_mere_look_of_a_heading_is_in_doubt(heading):
    message = reply(f"{MINE}\n\n{heading}\n{THEIRS}")
    assert (message.own_text, doubts(message)) == (MINE, [doubt.UNDER_HEADER])
    assert THEIRS in message.other_text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"{MINE}\n-- \n{THEIRS}", doubt.SIGNATURE),
        (f"{MINE}\n_--_\n{THEIRS}", doubt.SIGNATURE),
        (f"{MINE}\n—\n{THEIRS}", doubt.SIGNATURE),
        (f"{MINE}\n{'_' * 47}\nBusiness mailing list\n{THEIRS}", doubt.FOOTER),
        (f"{MINE}\n> {'Long ago, ' * 6}it is done.\n{THEIRS}\n> So.", doubt.WRAPPED_QUOTE),
        (f"{MINE}\n> {'If it is so ' * 5}and then I say\n{THEIRS}", doubt.WRAPPED_QUOTE),
        (f"{MINE}\nFrom: Bob\nSent: Friday\nTo: Alice\n\n> x\n\n{THEIRS}", doubt.UNDER_HEADER),
        (f"{MINE}\n{THEIRS} Then Bob <bob@example.org> wrote:\n> x", doubt.IN_ATTRIBUTION),
        (f"{MINE}\n> Just you wait until I\nfind a pair.\n{THEIRS}", doubt.WRAPPED_QUOTE),
        (f"{MINE}\n» {THEIRS}", doubt.INDENTED),
        (MINE + "\n" * limits.LINES + THEIRS, doubt.TOO_LONG),
    ],
    ids=range(11),
)
def test_other_doubts_say_why(text, why):
    message = reply(text)
    assert (message.own_text, doubts(message)) == (MINE, [why])


def test_a_reply_with_nothing_above_an_unmarked_quote_may_be_below_it():
    assert doubts(reply(f"{WROTE}\nYour turn.\n\n{MINE}"), MINE) == [doubt.UNDER_HEADER]


@pytest.mark.parametrize(
    "text",
    [
        f"CAUTION: This email originated from outside of the company. Do not click links.\n{MINE}",
        f"[EXTERNAL]\n\n{MINE}",
        f"*****\nACHTUNG: Diese E-Mail stammt von einem externen Absender.\n*****\n\n{MINE}",
        f"===== External Message =====\n{MINE}",
        f"You don't often get email from a@example.org. Learn why this is important\n\n{MINE}",
        f"{MINE}\n\nThis mail is confidential. If not the intended\nrecipient, delete it.",
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n{MINE}\n"
        "-----BEGIN PGP SIGNATURE-----\n\neA==\n-----END PGP SIGNATURE-----",
        "I *reveal *_Red KD_, /Blue KD/.",
        "**I reveal Red KD, Blue KD.**",
        f"[cid:logo@1]\n{MINE}\n\n<image001.png>\n\ufffc",
    ],
)
def test_what_software_adds_is_not_in_the_text(text):
    assert reply(text).own_text == MINE


@pytest.mark.parametrize(
    "text",
    [
        f"NOTE: Nothing in this message is a game action.\n\n{MINE}",
        f"My message from outside the game:\n{MINE}",
        f"Rob* and/or Zoë*, 2 * 3 * 4, a_b_c, http://a.test/b/c/\n* {MINE}\n* hand",
        f"Trade: with Bob\nGive: Red KD\nFor: Red 2C\n{MINE}",
    ],
)
def test_the_writers_own_notes_and_signs_stay(text):
    assert reply(text).own_text == text


def test_signed_text_loses_its_dash_escapes():
    signed = "-----BEGIN PGP SIGNED MESSAGE-----\n\nreveal\n- - Red KD\n- - Blue KD"
    assert reply(signed).own_text == "reveal\n- Red KD\n- Blue KD"


def test_a_picture_inside_the_text_leaves_its_mark():
    marked = f"reveal Red KD {doubt.PICTURE} Blue KD"
    for picture in ("[image: a.png]", "[cid:1@a]", "[Bild: k.jpg]", "<IMG_1.HEIC>", "\ufffc"):
        assert reply(f"reveal Red KD {picture} Blue KD").own_text == marked
    html = "reveal Red KD <img src=a> Blue KD"
    assert page(html).own_text == both("reveal Red KD Blue KD", html).own_text == marked
    assert page('Red K<img alt="♦" src=a>').own_text == "Red K♦"


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        (".a, .old { display : none }", []),
        ("<!-- /* x */ P#One{text-decoration:line-through} -->", []),
        ("@media print { .old { display: none } }", [doubt.STRUCK]),
        (".old { color: #FFFFFF }", [doubt.STRUCK]),
        ("[id] { display: none }", [doubt.STRUCK]),
        ("body > p.old { font-size: 0 }", [doubt.STRUCK]),
    ],
)
def test_a_style_sheet_may_hide_text(rule, why):
    message = page(f"<p class='x old' id=One>{THEIRS}</p><p>{MINE}</p><style>{rule}</style>")
    assert (message.own_text, doubts(message)) == (MINE, why)


def test_a_signatures_element_is_in_doubt_unless_it_holds_the_whole_message():
    assert doubts(page(f"{MINE}<div class=gmail_signature>{THEIRS}</div>")) == [doubt.SIGNATURE]
    assert page(f"<div id=ms-outlook-mobile-signature>{MINE}</div>").own_text == MINE


def test_a_bare_blockquote_is_the_writers_only_as_an_indent_in_a_new_message():
    plain, html = f"So:\n\n\t{MINE}", f"So:<blockquote>{MINE}</blockquote>"
    assert MINE in both(plain, html).own_text
    for message in (both(plain, html, Subject="Re: x"), page(html)):
        assert (message.own_text, doubts(message, MINE)) == ("So:", [doubt.INDENTED])


@pytest.mark.parametrize(
    ("plain", "html"),
    [
        (f"{MINE}Get the app", f"{MINE}<div id=composer_signature>Get the app</div>"),
        ("Diese Nachricht liegt nur im HTML-Format vor.", MINE),
        (f"{MINE}\n{THEIRS}", f"{MINE}<br><del>{THEIRS}</del>"),
        (f"{MINE}\n{THEIRS}", f"{MINE}<blockquote type=cite>{THEIRS}</blockquote>"),
        (f"{MINE}\n\n{WROTE}\n> {THEIRS}", f"<b>{MINE}</b><blockquote type=cite>x</blockquote>"),
    ],
)
def test_the_form_that_knows_more_is_read(plain, html):
    message = both(plain, html)
    assert (message.own_text, doubts(message)) == (MINE, [])
    assert not any(passage.replaces for passage in message.doubtful)


def test_links_and_numbers_that_only_plain_text_spells_out_are_no_difference():
    plain = f"1. See this <https://a.test/b>\n2. {MINE}"
    assert both(plain, f"<ol><li>See <a href=x>this</a><li>{MINE}</ol>").doubtful == ()


@pytest.mark.parametrize(
    ("plain", "html"),
    [(MINE, THEIRS), ("give Red KD for Red 2C", "give Red 2C for Red KD"), (MINE, f"{MINE} Not.")],
)
def test_forms_that_disagree_are_rival_readings(plain, html):
    message = both(plain, html)
    assert message.own_text == plain
    assert message.doubtful == (doubt.Doubtful(html, doubt.FORMS_DIFFER, replaces=True),)
