"""Proving a post that a list has changed, and knowing one that never came through the list."""

import base64

import dkim
import nacl.signing
import pytest

from dealer.mail.auth import proof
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


def prove(raw, forum=FORUM, lookup=signing.lookup, list_signs=False, **auth):
    config = configured(auth=auth, forum={"address": forum, "list_id": LIST_ID})
    message = read(raw, config)
    return proof.prove(
        raw, message, config, via_our_server=True, lookup=lookup, list_signs=list_signs
    )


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
    assert (found.proven, found.author, found.forged_list) == (True, ALICE, False)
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
    ],
)
def test_a_footer_supplies_no_words(fields):
    message = prove(changed(**fields)).message
    assert (message.own_text, message.doubtful, message.other_text) == (MOVE.strip(), (), "")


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


@pytest.mark.parametrize(
    ("raw", "options"),
    [
        (post(), {"list_signs": True}),
        (sign(post()), {"list_signs": True}),
        (post(To=GROUP), {"forum": GROUP}),
        (sign(post(), covered=[*COVERED, "list-id"]), {}),
        (post(Authentication_Results=STRAIGHT), {"authserv_id": "mx.game.test"}),
        (LISTED + post(List_Id="<other.example.org>"), {}),
    ],
    ids=range(6),
)
def test_a_hand_written_list_id_makes_no_post(raw, options):
    found = prove(raw, **options)
    assert (found.forged_list, found.message.public, found.message.kind) == (True, False, "forum")


def test_private_mail_stays_private_under_an_added_list_id():
    found = prove(LISTED + sign(mail(To=DEALER)))
    assert (found.proven, found.message.public, found.message.kind) == (True, False, "private")


def test_the_lists_signature_shows_that_a_post_is_one():
    found = prove(sign(changed(), **BY_LIST), list_signs=True)
    assert (found.proven, found.signed_by_list, found.forged_list) == (True, True, False)
    assert (prove(changed()).signed_by_list, prove(changed()).forged_list) == (False, False)
