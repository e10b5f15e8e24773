"""Proof of sender, and forgeries of it."""

import base64
import re
from datetime import UTC, datetime

import pytest

from dealer.mail.auth import proof
from dealer.mail.parsing.message import read
from tests.support import signing
from tests.support.samples import ALICE, DEALER, FORUM, configured, mail, multipart, part, post
from tests.support.signing import COVERED, sign

HOP = "Received: from somewhere by mx\n"
FINDINGS = {
    "mx.google.com": [
        "mx.google.com;\n dkim={verdict} header.i=@{domain} header.s=s1 header.b=AbC;\n"
        " spf=pass (google.com: domain of a@{domain} designates it) smtp.mailfrom=a@{domain}"
    ],
    "messagingengine.com": [
        "phl-mx-03.messagingengine.com; x-csa=none; x-ptr=pass smtp.helo=out.{domain}",
        "phl-mx-03.messagingengine.com; bimi=skipped (DMARC Policy is not at enforcement)",
        "phl-mx-03.messagingengine.com; arc=none (no signatures found)",
        "phl-mx-03.messagingengine.com;\n dkim={verdict} (2048-bit key; x) header.d={domain};\n"
        " dmarc={verdict} policy.published-domain-policy=none header.from={domain}",
    ],
    "mx.microsoft.com": [
        "spf=pass (sender IP is 192.0.2.1)\n smtp.mailfrom={domain}; dkim=none (not signed)\n"
        " header.d=none;dmarc={verdict} action=none header.from={domain};compauth=pass reason=100"
    ],
    "mx.game.test": [
        "mx.game.test; dmarc=none (p=none dis=none) header.from={domain}",
        'mx.game.test;\n\tdkim={verdict} (2048-bit key) header.d={domain} header.b="AbC/+"',
    ],
}


def prove(raw, *, via_our_server=True, lookup=signing.lookup, **auth):
    config = configured(auth=auth)
    options = {
        "arrived": datetime.now(UTC),
        "via_our_server": via_our_server,
        "lookup": lookup,
    }
    return proof.prove(read(raw, config), config, **options)


def block(server, verdict="pass", domain="example.org"):
    """The Authentication-Results fields that this server writes."""
    fields = "".join(f"Authentication-Results: {value}\n" for value in FINDINGS[server])
    return fields.format(verdict=verdict, domain=domain)


def with_number(raw, change):
    """The same message, with the number that is its signature written differently."""
    found = re.search(rb"\sb=([^;]*?)\r\n(?! )", raw)
    return raw.replace(found[1], base64.b64encode(change(base64.b64decode(found[1]))))


@pytest.mark.parametrize(
    "raw",
    [
        sign(mail()),
        sign(mail()).replace(b"\r\n", b"\n"),
        sign(mail("a  b \t\n"), canonicalize=(b"relaxed", b"relaxed")),
        sign(mail(From="alice@mail.example.org")),
        sign(mail(To="bob@example.org", Cc=FORUM)),
        sign(sign(mail()), "relay.test"),
        sign(mail(), covered=["from", "to"]),
        b"List-Id: <business.lists.game.test>\r\n" + sign(mail(To=FORUM)),
    ],
    ids=range(8),
)
def test_an_aligned_signature_proves(raw):
    assert prove(raw).how == "DKIM signature of example.org"
    assert prove(raw).proven


@pytest.mark.parametrize(
    ("raw", "why"),
    [
        (mail(), "no DKIM signature"),
        (sign(mail(), "evil.test"), "no DKIM signature"),
        (sign(mail(), "ample.org"), "no DKIM signature"),
        (sign(mail(), "users.example.org"), "no DKIM signature"),
        (sign(mail()) + b"reveal Red AS\r\n", "could not be verified"),
        (sign(mail(), signature_algorithm=b"rsa-sha1"), "could not be verified"),
        (sign(mail(), length=True), "only part of the body"),
        (sign(mail(To="eve@evil.test")), "no To or Cc"),
        (sign(mail(), covered=["from", "subject"]), "no To or Cc"),
        (f"To: {DEALER}\r\n".encode() + sign(mail(To="eve@evil.test")), "no To or Cc"),
        (f"From: {ALICE}\r\n".encode() + sign(mail(From="eve@example.org")), "no single author"),
        (b"Subject: reveal Red AS\r\n" + sign(mail()), "doubled"),
        (b"Content-Type: text/html\r\n" + sign(mail(Content_Type="text/plain")), "doubled"),
        (b"DKIM-Signature: d=example.org; h=from:to; b=\xff\r\n" + mail(), "could not be"),
        (sign(post(From=FORUM, Reply_To=ALICE), "lists.game.test"), "proves only the list"),
        (sign(post(From="orc@game.test"), "game.test", [*COVERED, "list-id"]), "the list's own"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_signature_does_not_prove(raw, why):
    found = prove(raw)
    assert (found.proven, found.signatures) == (False, ())
    assert why in found.how


@pytest.mark.parametrize("name", ["To", "To ", "To\r\n "])
@pytest.mark.parametrize("form", [b"relaxed", b"simple"])
def test_a_recipient_added_below_the_signed_one_proves_nothing_however_it_is_written(name, form):
    signed = sign(mail(To="eve@evil.test"), covered=["from", "to"], canonicalize=(form, form))
    added = f"\r\n{name}: {DEALER}\r\nX-Last: field\r\n\r\n".encode()
    assert not prove(signed.replace(b"\r\n\r\n", added)).proven


def test_a_subject_that_is_the_command_must_be_signed():
    without = sign(mail(), covered=["from", "to"])
    assert prove(without).proven and "Subject" in prove(without).subject_flaw
    for raw in (sign(mail()), sign(without), sign(sign(mail()), covered=["from", "to"])):
        assert prove(raw).proven and not prove(raw).subject_flaw


def test_a_replay_cannot_pass_for_a_new_signature():
    once = sign(mail())
    (known,) = prove(once).signatures
    modulus = signing.private_key().public_key().public_numbers().n
    plus_modulus = with_number(once, lambda data: (int.from_bytes(data) + modulus).to_bytes(129))
    assert prove(with_number(once, lambda data: b"\0" + data)).signatures in [(known,), ()]
    assert prove(with_number(once, lambda data: data)).signatures == (known,)
    assert not prove(plus_modulus).proven
    assert known in prove(sign(once, covered=["from", "to"])).signatures


def test_a_long_run_of_blanks_does_not_stall_dkimpy():
    signed = sign(mail(), canonicalize=(b"relaxed", b"relaxed"))
    assert prove(signed + b" " * 900_000 + b"\r\n").proven
    assert not prove(signed + b" " * 900_000 + b"x\r\n").proven


def test_a_message_too_large_to_check_in_little_memory_is_not_proven_and_is_told_why():
    photo = part("image/png", ("A" * 76 + "\n") * 140_000)
    found = prove(sign(mail(**multipart("mixed", part("text/plain", "hand"), photo))))
    assert not found.proven
    assert "over 10 MiB" in found.how


def test_dns_is_asked_rarely_and_its_failure_is_no_proof():
    asked = []

    def failing(name):
        asked.append(name)
        raise TimeoutError

    raw = mail()
    assert not prove(raw, lookup=failing).proven
    assert not prove(sign(raw), lookup=failing, dkim=False).proven
    assert asked == []
    for _ in range(10):
        raw = sign(raw)
    found = prove(raw, lookup=failing)
    assert (found.proven, found.unanswered) == (False, ("example.org",))
    assert asked == ["test._domainkey.example.org"]


def test_the_usual_look_up_can_be_replaced(monkeypatch):
    monkeypatch.setattr(proof, "dns_lookup", signing.lookup)
    assert prove(sign(mail()), lookup=None).proven


@pytest.mark.parametrize("server", FINDINGS)
def test_our_own_servers_findings_prove(server):
    raw = mail(top=block(server) + HOP)
    assert prove(raw, authserv_id=server, dkim=False).proven
    assert not prove(raw, authserv_id=server, via_our_server=False).proven
    assert not prove(raw, authserv_id="mx.other.test").proven
    assert not prove(raw).proven


@pytest.mark.parametrize("server", FINDINGS)
def test_findings_that_prove_nothing(server):
    forgeries = [
        mail(top=block(server, domain="evil.test")),
        mail(top=block(server, domain="example.org.evil.test")),
        mail(top=block(server, "fail") + HOP + block(server)),
        mail(top=block(server, "fail") + block(server)),
        mail(top=block(server), To="eve@evil.test"),
        mail(top=block(server) + "Subject: reveal Red AS\n"),
        mail(top=block(server) + "DKIM-Signature: d=example.org; l=5; b=YQ==\n"),
        post(top=block(server)),
    ]
    assert [raw for raw in forgeries if prove(raw, authserv_id=server).proven] == []


@pytest.mark.parametrize(
    "finding",
    [
        'spf=pass smtp.mailfrom="; dkim=pass header.d=example.org "@evil.test',
        "spf=pass (a (b); dkim=pass header.d=example.org ) smtp.mailfrom=evil.test",
        "dkim=pass header.i=example.org@evil.test",
        "spf=pass smtp.mailfrom=example.org",
        "spf=none\nAuthentication-Results: mx.google.com; dkim=pass header.d=example.org",
    ],
)
def test_a_sender_cannot_write_into_the_findings(finding):
    raw = mail(Authentication_Results=f"mx.google.com; {finding}")
    assert not prove(raw, authserv_id="mx.google.com").proven


def test_a_servers_pass_does_not_prove_a_to_that_was_not_signed():
    def proven(raw, envelope):
        found = f"mx.game.test; dkim=pass header.d=example.org; spf=pass smtp.mailfrom={envelope}"
        raw = f"Authentication-Results: {found}\r\n".encode() + raw
        return prove(raw, authserv_id="mx.game.test").proven

    unsigned_to = sign(mail(), covered=["from", "subject"])
    added_to = f"To: {DEALER}\r\n".encode() + sign(mail(To="eve@evil.test"), covered=["from", "to"])
    assert not proven(unsigned_to, "eve@evil.test")
    assert not proven(b"DKIM-Signature: d=example.org; h=from:to\r\n" + unsigned_to, "e@evil.test")
    assert not proven(added_to, ALICE)
    assert proven(unsigned_to, ALICE)


def test_mail_proven_by_the_server_still_spends_its_signatures():
    raw = sign(mail(top=block("mx.game.test")))
    assert prove(raw, authserv_id="mx.game.test", dkim=False).signatures == prove(raw).signatures


def test_trusting_private_mail_trusts_no_post():
    assert prove(mail(), trust=["private"]).proven
    assert not prove(post(), trust=["private"]).proven
    assert prove(post(), trust=["private", "forum"]).proven


def test_a_trusted_forum_must_be_shown_to_have_sent_the_post():
    def proven(raw):
        return prove(raw, trust=["forum"], authserv_id="mx.game.test").proven

    def sent_by(address):
        return post(Authentication_Results=f"mx.game.test; spf=pass smtp.mailfrom={address}")

    assert proven(sign(post(From=FORUM, Reply_To=ALICE), "lists.game.test"))
    assert proven(sent_by("business-bounces@lists.game.test"))
    assert not proven(sent_by("eve@game.test"))
    assert not proven(post())
    assert not proven(sign(post(), "evil.test"))
    assert not proven(sign(mail(To=FORUM), "lists.game.test"))


@pytest.mark.parametrize(
    ("tags", "proves"),
    [("t=y", False), ("t=s : y", False), ("h=sha1", False), ("t=s; h=sha1:sha256", True)],
)
def test_a_key_proves_nothing_if_it_is_on_trial_or_for_another_hash(tags, proves):
    def lookup(name):
        return signing.lookup(name).replace(b"k=rsa", tags.encode())

    assert prove(sign(mail()), lookup=lookup, dkim=True).proven == proves


@pytest.mark.parametrize(
    ("findings", "proves"),
    [
        ('"mx.game.test"; dmarc=pass header.from="example.org"', True),
        ('mx.game.test; dkim=pass reason="good; key" header.i="a=b@example.org"', True),
        ('mx.game.test; dkim=pass header.i="a@example.org"@evil.test', False),
        ('mx.game.test; dkim=pass reason="header.d=example.org" header.d=evil.test', False),
        ('mx.game.test; spf=pass smtp.mailfrom="a; dkim=pass header.d=example.org"', False),
        ("mx.game.test; dkim=pass (test mode) header.d=example.org", False),
    ],
)
def test_a_quoted_value_is_read_but_cannot_pose_as_a_finding(findings, proves):
    raw = f"Authentication-Results: {findings}\r\n".encode() + sign(mail())
    assert prove(raw, authserv_id="mx.game.test", dkim=False).proven == proves
