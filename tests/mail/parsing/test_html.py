"""Which words are the sender's own, in HTML and in mail with several parts."""

import pytest

from tests.mail.parsing.reading import both, page, reading
from tests.support.samples import multipart, part

WROTE = "On Fri, 1 May 2026 at 12:00, Bob &lt;bob@example.org&gt; wrote:"


@pytest.mark.parametrize(
    "html",
    [
        "hand<blockquote type=cite><p>theirs<blockquote>x</blockquote>theirs</blockquote>",
        f'hand<div class="gmail_quote"><div>{WROTE}</div><blockquote>theirs</blockquote></div>',
        f'<div class="gmail_quote">{WROTE}<br><blockquote>theirs</blockquote><div>hand</div></div>',
        'hand<div class="gmail_quote">a<br>b<br>c<br><blockquote>x</blockquote>theirs</div>',
        '<p>hand</p><hr><div id="x_divRplyFwdMsg">Bob</div><div>theirs</div>',
        "<p class=MsoNormal>hand<p class=MsoNormal><b>From:</b> Bob<br><b>Sent:</b> x<p>theirs",
        'hand<div class="ydp12yahoo_quoted"><div>theirs</div></div>',
        'hand<div class="gmail_signature">theirs</div>',
        "hand<div>&gt; theirs</div>",
        f"<blockquote>{'theirs ' * 10}</blockquote>hand<blockquote>theirs</blockquote>",
        "hand<font><blockquote></font>theirs</blockquote>",
        "hand <s>theirs</s><del>theirs</del>",
        'hand <span style="text-decoration: line-through">theirs</span>',
        "<div style='DISPLAY : none'><p>theirs</p></div>hand<p hidden>theirs",
        'hand<span style="font-size:0px">theirs</span>',
    ],
)
def test_quoted_hidden_and_struck_text_is_not_own(html):
    assert page(html).own_text == "hand"
    assert "theirs" in page(html).other_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>x</title><style>p>b{}</style><!-- <p>x --><script>x</script>hand", "hand"),
        ("re<b>veal</b>\n  Red&nbsp;A&spades;<br>Blue&#8203; AS", "reveal Red A♠\nBlue AS"),
        ("reveal<ol><li>Red AS<li><p>Blue AS</p></ol>", "reveal\n- Red AS\n- Blue AS"),
        ("<p>hand</p><p>points</p>", "hand\n\npoints"),
        ("<div>hand</div><div><br></div><div>points</div>", "hand\n\npoints"),
        ("<pre>hand\npoints</pre>", "hand\npoints"),
        ("<table><tr><td>Red</td><td>AS</td></table>", "Red AS"),
        ('<a title="a > b" style="font-size:0.9em">1 < 2</a>', "1 < 2"),
        ('<blockquote style="margin:0 0 0 40px;border:none">hand</blockquote>', "hand"),
        ("<div>" * 5000 + "hand &#" + "1" * 5000, "hand \ufffd"),
    ],
    ids=range(10),
)
def test_text_reads_as_it_was_shown(html, text):
    assert page(html).own_text == text


@pytest.mark.parametrize(
    ("plain", "html", "own"),
    [
        ("hand", "points", "hand"),
        (" ", "points", "points"),
        ("hand points", "<s>hand</s> points", "points"),
        ("hand\npoints", "hand<blockquote>points</blockquote>", "hand"),
    ],
)
def test_plain_text_is_preferred_unless_it_hides_something(plain, html, own):
    message = both(plain, html)
    assert message.own_text == own
    assert "points" in message.own_text + message.other_text


def wrapped(html):
    return f'<div class="gmail_quote">{html}</div>'


@pytest.mark.parametrize(
    "html",
    [
        wrapped("hand"),
        wrapped(wrapped("<div dir=ltr>hand</div>")),
        wrapped('hand<div class="gmail_signature">Alice</div>'),
        wrapped("hand <s>theirs</s>"),
        wrapped(f"<div>hand</div><div>{WROTE}</div><blockquote type=cite>theirs</blockquote>"),
        wrapped("hand" + wrapped("----- Forwarded message -----<br>From: Bob<br><br>theirs")),
    ],
)
def test_a_message_typed_inside_gmails_wrapper_is_own(html):
    assert page(html).own_text == "hand"


@pytest.mark.parametrize(
    ("plain", "html", "subject"),
    [
        ("hand", wrapped("hand"), "Fwd: cards"),
        ("Hello.\n\nhand", f"Hello.{wrapped('hand')}", "cards"),
        ("hand", '<blockquote class="gmail_quote">hand</blockquote>', "cards"),
        ("hand", '<div class="protonmail_quote">hand</div>', "cards"),
    ],
)
def test_words_that_only_markup_calls_a_quote_are_in_doubt(plain, html, subject):
    message = both(plain, html, Subject=subject)
    assert "hand" not in message.own_text
    assert [passage.text.strip() for passage in message.doubtful] == ["hand"]


def test_a_forward_in_gmails_wrapper_is_never_own():
    heading = "---------- Forwarded message ---------<br>From: Bob<br>Date: x<br>Subject: y<br>"
    message = page(wrapped(f'<div class="gmail_attr">{heading}</div><br><div>hand</div>'))
    assert (message.own_text, message.doubtful) == ("", ())


def test_text_goes_on_after_a_picture():
    pieces = part("text/plain", "hand"), part("image/png", "x"), part("text/plain", "points")
    assert reading(**multipart("mixed", *pieces)).own_text == "hand\n\n\ufffc\n\npoints"


@pytest.mark.parametrize(
    "attachment",
    [
        part("text/plain", "theirs", "Content-Disposition: attachment"),
        part("text/html; name*=utf-8''a.html", "theirs"),
        part("message/rfc822", "From: bob@example.org\n\ntheirs"),
        part("message/rfc822", "CnRoZWlycw==", "Content-Transfer-Encoding: base64"),
    ],
)
def test_attachments_are_not_own(attachment):
    message = reading(**multipart("mixed", part("text/plain", "hand"), attachment))
    assert message.own_text == "hand"
    assert "theirs" in message.other_text
