"""Proving a post that a list has changed, and knowing one that never came through the list."""

import base64
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import dkim
import nacl.signing
import pytest

from dealer.mail.auth import proof
from dealer.mail.auth.posts import Mark
from dealer.mail.parsing.message import read
from tests.support import clients, signing
from tests.support.samples import (
    ALICE,
    DEALER,
    FORUM,
    LIST_ID,
    configured,
    mail,
    multipart,
    part,
    post,
)
from tests.support.signing import COVERED, sign

MOVE, BOB = "I reveal Red KD, Blue KD.\n", "bob@example.org"
FOOTER = "_" * 47 + "\nBusiness mailing list\n"
LISTED = f"List-Id: <{LIST_ID}>\r\n".encode()
REWRITTEN = {"From": f"Alice via Business <{FORUM}>", "Reply_To": f"Alice <{ALICE}>"}
BY_LIST = {"domain": "lists.game.test", "covered": [*COVERED, "list-id"]}


def prove(raw, forum=FORUM, lookup=signing.lookup, usual=Mark.NONE, imap=None, **auth):
    config = configured(auth=auth, forum={"address": forum, "list_id": LIST_ID}, imap=imap)
    options = {"arrived": datetime.now(UTC), "via_our_server": True, "usual_mark": usual}
    return proof.prove(read(raw, config), config, lookup=lookup, **options)


def signature_of(original, **options):
    """The DKIM-Signature field that signs a message."""
    return sign(original, **options).removesuffix(original)


SIGNATURE = signature_of(mail(MOVE, To=FORUM))


def changed(body=MOVE + FOOTER, signature=SIGNATURE, **fields):
    """Alice's signed post after a list has tagged its subject and added a footer."""
    return signature + post(body, **{"Subject": "[Business] cards"} | fields)


@pytest.mark.parametrize(
    "raw",
    [
        changed(),
        changed().replace(b"\r\n", b"\n"),
        changed(**REWRITTEN),
        changed(From=REWRITTEN["From"], Reply_To=BOB, Cc=f"Alice <{ALICE}>"),
        changed(
            From=FORUM, X_Original_From=f"Alice <{ALICE}>", signature=b"X-Original-" + SIGNATURE
        ),
        changed(From="Alice <alice=example.org@lists.game.test>"),
        changed(**multipart("mixed", part("text/plain", MOVE), part("text/plain", FOOTER))),
        changed(base64.encodebytes((MOVE + FOOTER).encode()), Content_Transfer_Encoding="base64"),
        post(changed(MOVE), Content_Type="message/rfc822", Message_ID="<w@l>", **REWRITTEN),
    ],
    ids=range(9),
)
def test_a_post_is_proven_by_undoing_what_the_list_did(raw):
    found = prove(raw)
    assert (found.proven, found.author, found.posted.is_post) == (True, ALICE, True)
    message = found.message
    assert (message.own_text, message.public, message.identity) == (MOVE.strip(), True, "<1@a>")
    assert found.signatures == prove(SIGNATURE + mail(MOVE, To=FORUM)).signatures


@pytest.mark.parametrize(
    "raw",
    [
        changed(MOVE.replace("KD", "AS") + FOOTER),
        changed(f"{MOVE}I retract that.\n{FOOTER}"),
        changed(f"Suppose this:\n{MOVE}{FOOTER}"),
        changed(Subject="[Business] something else"),
        changed(From=BOB),
        changed(From=f"Bob via Business <{FORUM}>", Reply_To=BOB),
        changed(signature=signature_of(mail(MOVE, To="eve@evil.test")), To="eve@evil.test"),
        changed(signature=signature_of(mail(MOVE, To=FORUM), domain="evil.test")),
        changed(signature=signature_of(mail(MOVE, To=FORUM), length=True)),
        changed(signature=b"DKIM-Signature: d=example.org; s=\xff; h=; bh=; b=\r\n"),
        b"List-Id: <other.example.org>\r\n" + changed(),
    ],
    ids=range(11),
)
def test_a_post_that_was_changed_in_any_other_way_is_not_proven(raw):
    assert not prove(raw).proven


@pytest.mark.parametrize(
    "fields",
    [
        {"body": f"{MOVE}-----\nI reveal Red AS.\n"},
        multipart("mixed", part("text/plain", MOVE), part("text/plain", "I reveal Red AS.")),
        multipart("mixed", part("text/plain", MOVE), part("text/plain; name=a.toml", "fee = 9")),
    ],
)
def test_a_footer_supplies_no_words(fields):
    message = prove(changed(**fields)).message
    assert (message.own_text, message.doubtful, message.other_text) == (MOVE.strip(), (), "")
    assert (message.typed, message.toml_files) == (MOVE, ())


def test_an_unsigned_content_type_cannot_pick_out_part_of_what_was_signed():
    text = f"Never say this:\n--x\n\n{MOVE}--x--\n"
    signature = signature_of(mail(text, To=FORUM), covered=["from", "to", "subject"])
    assert prove(changed(text, signature)).proven
    assert not prove(changed(text, signature, Content_Type="multipart/mixed; boundary=x")).proven


def test_an_ed25519_signature_is_restored_too():
    key = nacl.signing.SigningKey(bytes(32))
    options = {
        "signature_algorithm": b"ed25519-sha256",
        "include_headers": [b"from", b"to", b"subject"],
    }
    secret = base64.b64encode(bytes(key))
    signature = dkim.sign(mail(MOVE, To=FORUM), b"s", b"example.org", secret, **options)
    record = b"v=DKIM1; k=ed25519; p=" + base64.b64encode(bytes(key.verify_key))
    assert prove(changed(signature=signature, **REWRITTEN), lookup=lambda name: record).proven


def test_a_list_that_changes_nothing_spoils_no_clients_signature():
    for each in clients.signed_posts(ALICE, FORUM, "[Business]"):
        assert prove(LISTED + each.raw).proven, each.variant
        assert not prove(LISTED + clients.tampered(each.raw)).proven, each.variant


def test_a_trusted_list_names_no_author_where_two_are_possible_but_a_signature_does():
    fields = {"From": FORUM, "Reply_To": BOB, "Cc": f"Alice <{ALICE}>", "X_Mailman_Version": "2.1"}
    assert prove(sign(changed(signature=b"", **fields), **BY_LIST), trust=["forum"]).author == ""
    assert prove(sign(changed(**fields), **BY_LIST), trust=["forum"]).author == ALICE


GOOGLE = {
    "From": f"'Alice' via Business <{FORUM}>",
    "X_Original_From": f"Alice <{ALICE}>",
    "X_Original_Sender": ALICE,
    "X_Original_Authentication_Results": "gmr-mx.google.com; dkim=pass header.i=@example.org",
}
SIGNED_BY_GOOGLE = [*COVERED, "list-id", "x-original-sender", "x-original-authentication-results"]


def test_google_groups_signed_findings_prove_a_post():
    found = prove(sign(post(**GOOGLE), "googlegroups.com", SIGNED_BY_GOOGLE))
    assert (found.proven, found.author, len(found.signatures)) == (True, ALICE, 1)


def test_findings_that_google_groups_did_not_make_and_sign_prove_nothing():
    def by_google(covered=SIGNED_BY_GOOGLE, **fields):
        return sign(post(**GOOGLE | fields), "googlegroups.com", covered)

    failed = "gmr-mx.google.com; dkim=fail header.i=@example.org"
    forgeries = [
        sign(post(**GOOGLE), "lists.game.test", SIGNED_BY_GOOGLE),
        by_google(SIGNED_BY_GOOGLE[:-1]),
        by_google(X_Original_Authentication_Results=failed),
        by_google(X_Original_From=BOB),
        by_google(To="eve@evil.test"),
        f"X-Original-From: {BOB}\r\nX-Original-Sender: {BOB}\r\n".encode() + by_google(),
        LISTED + by_google(List_Id="<eves.googlegroups.com>"),
        by_google() + b"I reveal Red AS.\r\n",
    ]
    assert [number for number, raw in enumerate(forgeries) if prove(raw).proven] == []


STRAIGHT = f"mx.game.test; dkim=pass header.d=example.org; spf=pass smtp.mailfrom={ALICE}"
GROUP = "business@googlegroups.com"
MICROSOFT = "mx.microsoft.com"
EXCHANGE = {"host": "outlook.office365.com", "user": DEALER, "password": "made up"}


def passed(domain):
    """A pass for a domain, in Microsoft's manner."""
    return (
        f"Authentication-Results: spf=pass (sender IP is 192.0.2.1) smtp.mailfrom={domain};\n"
        f" dkim=pass (signature was verified) header.d={domain};dmarc=none action=none\n"
    )


def through_exchange(raw, domain):
    """A message whose signature Exchange has checked, and then broken."""
    return passed(domain).encode() + raw + b'<meta charset="utf-8">\r\n'


@pytest.mark.parametrize(
    ("raw", "options"),
    [
        (post(), {"usual": Mark.SIGNED}),
        (sign(post()), {"usual": Mark.SIGNED}),
        (post(), {"usual": Mark.DOMAIN, "authserv_id": "mx.game.test"}),
        (sign(post(), **BY_LIST, length=True), {"usual": Mark.SIGNED}),
        (sign(post(), **BY_LIST) + b"and more\r\n", {"usual": Mark.SIGNED}),
        (b"Cc: " + FORUM.encode() + b"\r\n" + LISTED + sign(mail(), covered=["from", "to"]), {}),
        (post(To=GROUP, top=passed("googlegroups.com")), {"forum": GROUP}),
        (post(To=GROUP, top=passed("evil.test")), {"forum": GROUP, "imap": EXCHANGE}),
        (
            post(To=GROUP, top=passed("evil.test") + passed("googlegroups.com")),
            {"forum": GROUP, "authserv_id": MICROSOFT},
        ),
        (sign(post(From="al@game.test"), "game.test", BY_LIST["covered"]), {"usual": Mark.SIGNED}),
        (post(To=GROUP), {"forum": GROUP}),
        (sign(post(), covered=[*COVERED, "list-id"]), {}),
        (post(Authentication_Results=STRAIGHT), {"authserv_id": "mx.game.test"}),
        (LISTED + post(List_Id="<other.example.org>"), {}),
    ],
    ids=range(14),
)
def test_a_hand_written_list_id_makes_no_post(raw, options):
    found = prove(raw, **options)
    assert (found.message.public, found.message.kind) == (False, "forum")


def test_private_mail_stays_private_under_an_added_list_id():
    found = prove(LISTED + sign(mail(To=DEALER)))
    assert (found.proven, found.message.public, found.message.kind) == (True, False, "private")


@pytest.mark.parametrize("trust", [[], ["forum"], ["private"], ["forum", "private"]])
@pytest.mark.parametrize("to", [DEALER, None, f'"{FORUM}" <{DEALER}>', f"x{FORUM}"])
def test_a_list_id_makes_no_post_of_mail_that_is_not_addressed_to_the_list(to, trust):
    assert not prove(post(To=to), trust=trust).message.public


@pytest.mark.parametrize(
    ("raw", "mark"),
    [
        (changed(), Mark.NONE),
        (post(To=DEALER, Cc=f"Business <{FORUM.upper()}>"), Mark.NONE),
        (changed(To=DEALER, Cc=FORUM, signature=signature_of(mail(MOVE, To=FORUM))), Mark.NONE),
        (sign(post(To=BOB), "lists.game.test"), Mark.DOMAIN),
        (sign(post(), "game.test", BY_LIST["covered"]), Mark.PARENT_SIGNED),
        (sign(changed(), **BY_LIST), Mark.SIGNED),
        (sign(post(From="al@lists.game.test"), "lists.game.test"), Mark.NONE),
    ],
    ids=range(7),
)
def test_a_post_is_believed_and_the_lists_mark_on_it_is_noted(raw, mark):
    verdict = prove(raw, usual=mark).posted
    assert (verdict.is_post, verdict.mark) == (True, mark)


@pytest.mark.parametrize("options", [{"authserv_id": MICROSOFT}, {"imap": EXCHANGE}])
@pytest.mark.parametrize("covered", [COVERED, BY_LIST["covered"]])
@pytest.mark.parametrize(
    ("forum", "signer"),
    [
        (GROUP, "googlegroups.com"),
        ("main@nomic.groups.io", "groups.io"),
        (FORUM, "lists.game.test"),
    ],
)
def test_our_servers_pass_stands_for_a_signature_that_it_broke(forum, signer, covered, options):
    raw = through_exchange(sign(post(To=forum), signer, covered), signer)
    assert prove(raw, forum, usual=Mark.SIGNED, **options).posted.is_post


def test_google_groups_findings_still_prove_the_author_behind_exchange():
    raw = sign(post(To=GROUP, **GOOGLE), "googlegroups.com", SIGNED_BY_GOOGLE)
    options = {"forum": GROUP, "authserv_id": MICROSOFT}
    assert prove(through_exchange(raw, "googlegroups.com"), **options).proven
    beside_another = through_exchange(sign(raw, "googlegroups.com"), "googlegroups.com")
    assert not prove(beside_another, **options).proven


@pytest.mark.parametrize("footer", ["", FOOTER])
def test_private_mail_that_someone_passes_on_to_the_list_is_not_proven_as_a_post(footer):
    signature = signature_of(mail(MOVE, Cc=BOB))
    found = prove(sign(signature + post(MOVE + footer, To=DEALER, Cc=BOB), **BY_LIST))
    assert (found.posted.is_post, found.proven) == (True, False)


@pytest.mark.parametrize(("days_ago", "is_good"), [(9, True), (1, False), (None, False)])
def test_expiry_is_judged_by_when_our_server_received_the_message(days_ago, is_good):
    now = datetime.now(UTC)
    expiry = int((now - timedelta(days=3)).timestamp())
    raw = signing.sign_expiring(mail(MOVE, To=FORUM), expiry)
    raw = signing.sign_expiring(LISTED + raw + FOOTER.encode(), expiry, **BY_LIST)
    if days_ago:
        stamp = format_datetime(now - timedelta(days=days_ago))
        raw = f"Received: from list by mx;\r\n {stamp} (UTC)\r\n".encode() + raw
    found = prove(raw, usual=Mark.SIGNED)
    assert (found.posted.is_post, found.proven) == (is_good, is_good)
