"""Posts as lists pass them on."""

import pytest

from dealer.mail.parsing.message import read
from tests.support.samples import ALICE, CONFIG, DEALER, FORUM, mail, multipart, part, post

VIA = f"Alice via Business <{FORUM}>"
FOOTER = "_" * 47 + f"\nBusiness mailing list -- {FORUM}\n"


def wrapped(inner, *before, **fields):
    """A post in which the list has enclosed `inner`, after the parts `before`."""
    enclosed = part("message/rfc822", inner.decode())
    body = multipart("mixed", *before, enclosed, part("text/plain", FOOTER))
    return post(**{"From": VIA, "Reply_To": ALICE, "Message_ID": "<wrapper@list>"} | body | fields)


@pytest.mark.parametrize(
    "raw",
    [
        post(f"hand\n{FOOTER}", Reply_To="bob@example.org", X_Original_From="bob@example.org"),
        post(From=VIA, Reply_To=f"bob@example.org, {ALICE}", Cc="carol@example.org"),
        post(From=VIA, Reply_To=FORUM, Cc=f"carol@example.org, {ALICE}"),
        post(From=VIA, Reply_To="bob@example.org", X_Original_From=ALICE, Precedence="bulk"),
        post(From=VIA, Reply_To=ALICE, X_Original_From="bob@example.org", X_Mailman_Version="3"),
        post(**multipart("mixed", part("text/html", "hand"), part("text/plain", FOOTER))),
        wrapped(mail(To=FORUM)),
        post(mail(), From=VIA, Reply_To=ALICE, Content_Type="message/rfc822", Message_ID="<w@l>"),
    ],
    ids=range(8),
)
def test_a_post_is_its_authors(raw):
    message = read(raw, CONFIG)
    assert (message.kind, message.public, message.author) == ("forum", True, ALICE)
    assert (message.identity, message.own_text) == ("<1@a>", "hand")


def test_mail_only_addressed_to_the_forum_is_not_public():
    message = read(mail(Cc=FORUM, From=VIA, Reply_To=ALICE), CONFIG)
    assert (message.kind, message.public, message.author) == ("forum", False, FORUM)


@pytest.mark.parametrize(
    "raw",
    [
        wrapped(mail(From="bob@example.org")),
        wrapped(mail(), part("text/plain", "Last week I said:")),
        wrapped(mail(), Message_ID_Hash="ABC"),
        wrapped(mail(), From=ALICE),
    ],
    ids=range(4),
)
def test_a_forward_is_no_wrapper(raw):
    message = read(raw, CONFIG)
    assert (message.author, message.identity) == (ALICE, "<wrapper@list>")
    assert "hand" not in message.own_text


def test_both_copies_share_an_identity_without_a_message_id():
    direct = read(mail(To=FORUM, Message_ID=None), CONFIG)
    listed = post(f"hand\n{FOOTER}", From=VIA, Reply_To=ALICE, Subject="[B] cards", Message_ID=None)
    assert direct.identity == read(listed, CONFIG).identity
    assert direct.identity != read(mail("points", Message_ID=None), CONFIG).identity


def test_our_own_post_is_known_by_its_header_and_not_by_from():
    ours = {"From": DEALER, "X_Dealer_Loop": DEALER, "Auto_Submitted": "auto-generated"}
    assert read(post(**ours), CONFIG).kind == "own"
    assert read(wrapped(mail(**ours), Reply_To=DEALER), CONFIG).kind == "own"
    assert read(post(From=DEALER), CONFIG).kind == "forum"


@pytest.mark.parametrize(
    "raw",
    [
        post(From="business-request@lists.game.test", Subject="Business Digest, Vol 3, Issue 2"),
        post(From=FORUM, Subject="Digest for business - 2 updates in 1 topic"),
        post(**multipart("digest", "\n" + mail().decode())),
    ],
    ids=range(3),
)
def test_a_digest_has_no_own_text(raw):
    message = read(raw, CONFIG)
    assert (message.kind, message.digest, message.own_text) == ("forum", True, "")
    assert "hand" in message.other_text


@pytest.mark.parametrize("subject", ["Re: Business Digest, Vol 3, Issue 2", "Hard to digest"])
def test_a_players_post_about_a_digest_is_none(subject):
    assert read(post(From=VIA, Reply_To=ALICE, Subject=subject), CONFIG).own_text == "hand"


def test_the_lists_notices_are_automatic():
    assert read(post(From="business-bounces@lists.game.test"), CONFIG).kind == "automatic"


BOB, DISCUSSION = "bob@example.org", "discussion@lists.game.test"
NAMED = f"Alice <{ALICE}>"
MAILMAN_2, MAILMAN_3 = {"X_Mailman_Version": "2.1.39"}, {"X_Mailman_Version": "3.3.10"}


@pytest.mark.parametrize(
    ("fields", "others"),
    [
        ({"Reply_To": DISCUSSION, "Cc": NAMED, **MAILMAN_3}, [DISCUSSION]),
        ({"Reply_To": FORUM, "Cc": f"{BOB}, {NAMED}", **MAILMAN_3}, []),
        ({"Reply_To": FORUM, "Cc": f"{NAMED}, {BOB}", **MAILMAN_3}, [BOB]),
        ({"Reply_To": NAMED, "Cc": BOB, **MAILMAN_3}, [BOB]),
        ({"Reply_To": NAMED, "Cc": DEALER, **MAILMAN_3}, []),
        ({"Reply_To": FORUM, "Cc": f"{ALICE}, {BOB}", **MAILMAN_2}, [BOB]),
        ({"Reply_To": BOB, "Cc": NAMED, **MAILMAN_2}, [BOB]),
        ({"From": "Alice <alice=example.org@lists.game.test>"}, []),
        ({"From": "relay@game.test", "X_Original_From": NAMED}, ["relay@game.test"]),
    ],
)
def test_the_author_is_the_first_of_all_who_may_be(fields, others):
    message = read(post(**{"From": VIA} | fields), CONFIG)
    assert (message.author, message.candidates) == (ALICE, (ALICE, *others))
