"""Headers, charsets, and mail that no person wrote."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealer.mail.parsing.message import read
from tests.mail.parsing.reading import reading
from tests.support.samples import ALICE, CONFIG, DEALER, multipart, part

OUR_LETTER = f"Message-ID: <ours@game.test>\nReferences: <older@a>\nX-Dealer-Loop: {DEALER}\n\nx"


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ("ALICE@Example.Org", ALICE),
        (f'"Orc, bob@example.org <bob@example.org>" <{ALICE}>', ALICE),
        (f"{ALICE} (Bob (the orc) <bob@example.org>)", ALICE),
        (f".A, B <{ALICE}>", ALICE),
        (f"{ALICE} <eve@evil.test>", "eve@evil.test"),
        (f"{ALICE}, bob@example.org", ""),
        (f"{ALICE}, évé@evil.test", ""),
        (f"{ALICE}\nFrom : bob@example.org", ""),
        ("=?utf-8?q?alice=40example.org?=", ""),
        (None, ""),
        ("Ute <Ute@BÜCHER.test>", "ute@xn--bcher-kva.test"),
        ("ute@bu\u0308cher.test (Ute)", "ute@xn--bcher-kva.test"),
        ("ute@straße.test", "ute@xn--strae-oqa.test"),
        ("ivan@почта.рф", "ivan@xn--80a1acny.xn--p1ai"),
        ("ute@ü..test", ""),
        ("\u212aim@example.org", ""),
    ],
)
def test_the_author_is_the_one_address_in_from(sender, author):
    assert reading(From=sender).author == author


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [
        ("koi8-r", "рука".encode("koi8-r"), "рука"),
        ("windows-874", "มือ".encode("cp874"), "มือ"),
        ("iso-8859-8-i", "יד".encode("iso-8859-8"), "יד"),
        ("unknown-8bit", "A♠".encode(), "A♠"),
        ("us-ascii", b"Bob\x92s", "Bob\ufffds"),
        ("utf-8", "Zoë’s A♠, Ren".encode() + b"\xe9", "Zoë’s A♠, Ren\ufffd"),
        ("gb2312", "镕 hand".encode("gbk"), "镕 hand"),
        ("iso-2022-jp", "手札".encode("iso-2022-jp"), "手札"),
        ("ANSI_X3.4-1968", b"hand", "hand"),
        ("us-ascii", "Zoë".encode(), "Zoë"),
        ("iso-8859-1", b"\x93Zo\xeb\x94", "“Zoë”"),
        ("ks_c_5601-1987", "똠방".encode("cp949"), "똠방"),
        ("cp850", "Zoë".encode("cp850"), "Zo\ufffd"),
        ("unicode-1-1-utf-7", b"Delivery has failed", "Delivery has failed"),
        ("utf-16", "Zoë".encode("utf-16"), "Zoë"),
        ("punycode", b"hand-", "hand-"),
        ("unicode_escape", rb"\x41", r"\x41"),
        ("utf-8", "\ufeffRed\xa0A\u200bS".encode(), "Red AS"),
    ],
)
def test_text_is_read_in_its_charset_and_a_bad_byte_spoils_nothing_else(charset, data, text):
    assert reading(data, Content_Type=f"text/plain; charset={charset}").own_text == text


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("base64", "aGFu\nZA"),
        ("BASE64", "aA==YW5k!"),
        ("quoted-printable", "h=61=\nnd"),
        ("quoted-printable", "h= \na=\t \nnd=  "),
    ],
)
def test_a_transfer_encoding_is_undone_even_if_it_is_sloppy(encoding, body):
    assert reading(body, Content_Transfer_Encoding=encoding).own_text == "hand"


@pytest.mark.parametrize(
    "boundary", ['boundary*1="t"; boundary*0=par', "boundary*=us-ascii'en'p%61rt"]
)
def test_a_boundary_may_be_split_or_encoded(boundary):
    body = multipart("mixed", "\nhand", boundary="part")["body"]
    assert reading(body, Content_Type=f"multipart/mixed; {boundary}").own_text == "hand"


def test_flowed_text_is_joined_but_not_across_quotes():
    flowed = "text/plain; format=flowed"
    full = "Having thought about it for the whole of this nweek, I reveal"
    text = f"{full} \nRed AS\n> a \n> b \n{full} \n-- \nAlice"
    assert reading(text, Content_Type=flowed).own_text == f"{full} Red AS\n\n{full}"
    assert reading("hand \npoints", Content_Type=flowed).own_text == "hand\npoints"
    assert reading("rev \neal", Content_Type=f"{flowed}; DelSp=Yes").own_text == "reveal"


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?utf-8?q?a=0D=0ABcc:_b?=", "a Bcc: b"),
        ("Red =?utf-8?b?QeI=?=\n =?utf-8?b?maA=?= é", "Red A♠ é"),
        ("=?utf-8?b?x?=", "=?utf-8?b?x?="),
        ("x" * 5000, "x" * 900 + "…"),
        (None, ""),
    ],
    ids=range(5),
)
def test_the_subject_is_one_decoded_line(header, subject):
    assert reading(Subject=header).subject == subject


def test_replies_are_known_by_prefix_or_header():
    for subject in ("Re: x", "[B] AW: x", "RE : x", "Re[2]: x", "Fwd: x", "回复：x", "Odp: x"):
        assert reading(Subject=subject).is_reply
    assert reading(In_Reply_To="<a@b>").is_reply
    assert not reading(Subject="reveal: Red AS").is_reply


@pytest.mark.parametrize(
    "tag",
    ["[Extern]", "[B] [SPAM]", "EXTERNAL:", "***SPAM***", "{Spam?}", "(External)", "【外部】"],
)
def test_a_gateways_tag_hides_neither_the_topic_nor_a_reply(tag):
    fresh = reading(Subject=f"{tag} reveal: Red AS")
    assert (fresh.topic, fresh.is_reply) == ("reveal: Red AS", False)
    assert reading(Subject=f"{tag} SV: reveal Red AS").is_reply


def test_the_writers_own_label_stays_in_the_topic():
    assert reading(Subject="CFJ: I reveal Red AS").topic == "CFJ: I reveal Red AS"
    assert reading(Subject="BUS: Re: cards").is_reply


@pytest.mark.parametrize(
    ("header", "message_id"),
    [("<[a@b]>", "<[a@b]>"), ("a@b", "<a@b>"), ("<>", ""), ("<a\rb>", ""), ("<é@b>", "")],
)
def test_a_message_id_is_kept_only_if_it_is_safe_in_a_header(header, message_id):
    assert reading(Message_ID=header).message_id == message_id


def test_references_keep_the_root_and_end_with_the_parent():
    ids = [f"<{number}@a>" for number in range(100)]
    references = reading(References=" ".join(ids), In_Reply_To=ids[50]).references
    assert references == (ids[0], *ids[82:], ids[50])


def test_broken_headers_do_not_cost_the_text():
    assert reading(To=":;x", Content_Type="text/plain; name*").own_text == "hand"
    assert reading(Subject="badly\nfolded").own_text == "hand"
    assert read(f"From: {ALICE}\nhand\n".encode(), CONFIG).own_text == "hand"


@pytest.mark.parametrize(
    "fields",
    [
        {"Auto_Submitted": "auto-replied (vacation)"},
        {"Return_Path": "<>"},
        {"X_Autoreply": "yes"},
        {"Precedence": "bulk"},
        {"From": "no-reply@example.org"},
        {"Subject": "Automatic reply: cards"},
        {"Subject": "Abwesenheitsnotiz: cards"},
        {"List_Id": "<another.example.org>"},
    ],
)
def test_automatic_mail_that_is_no_bounce(fields):
    message = reading(In_Reply_To="<ours@game.test>", **fields)
    assert (message.kind, message.bounced) == ("automatic", ())


@pytest.mark.parametrize(
    "fields",
    [{"Auto_Submitted": "no"}, {"Subject": "Re: Undeliverable: x"}, {"Subject": "Out of cards"}],
)
def test_a_persons_mail_is_not_automatic(fields):
    assert reading(**fields).kind == "private"


def test_a_subject_alone_only_presumes_a_robot():
    presumed = reading(Subject="Out of office: cards")
    assert (presumed.kind, presumed.presumed_automatic) == ("automatic", True)
    assert presumed.own_text == "hand"
    assert not reading(Subject="Out of office: x", Auto_Submitted="auto-replied").presumed_automatic
    assert reading(Subject="Out of the office - but first, my turn").kind == "private"


def test_a_bounce_names_the_id_that_microsoft_replaced():
    returned = "Message-ID: <theirs@x>\nX-Microsoft-Original-Message-ID: <ours@game.test>\n\nx"
    status = part("message/delivery-status", "Reporting-MTA: dns; x\n\nAction: failed")
    for kind in ("message/rfc822", "text/rfc822-headers"):
        message = reading(**multipart("report", status, part(kind, returned)))
        assert "<ours@game.test>" in message.bounced


@pytest.mark.parametrize(
    ("action", "bounced"), [("failed", ("<ours@game.test>",)), ("delayed", ())]
)
def test_a_delivery_report_names_the_letter_that_failed(action, bounced):
    status = part("message/delivery-status", f"Reporting-MTA: dns; x\n\nAction: {action}")
    message = reading(**multipart("report", status, part("message/rfc822", OUR_LETTER)))
    assert (message.kind, message.bounced) == ("automatic", bounced)


def test_a_bounce_in_plain_text_names_the_letter_that_failed():
    message = reading(f"No such user.\n\n{OUR_LETTER}", From="MAILER-DAEMON")
    assert (message.kind, message.bounced) == ("automatic", ("<ours@game.test>",))


PIECES = [
    *(b"\n", b"\r\n", b"\n\n", b" ", b"--b", b"--", b"From: ", b"Subject: =?", b"?q?", b"?=", b"<"),
    *(b"Content-Type: multipart/mixed; boundary=b\n", b"Content-Type: message/rfc822\n", b">"),
    *(b"Content-Type: text/html; charset=", b"Content-Transfer-Encoding: base64\n", b"utf-16"),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=8), max_size=40).map(b"".join))
def test_no_bytes_make_read_raise(raw):
    message = read(raw, CONFIG)
    assert b"\r" not in (message.own_text + message.subject).encode()
    assert message.identity
