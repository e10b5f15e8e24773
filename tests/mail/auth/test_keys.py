"""Telling a missing key from a failure of DNS, against a name server on loopback."""

import socket
import threading

import pytest
from dns import message, rcode, resolver, rrset

from dealer.mail.auth.dkim import Keys, dns_lookup

CODES = {"missing": rcode.NXDOMAIN, "failing": rcode.SERVFAIL, "refused": rcode.REFUSED}


def answer_once(server):
    wire, client = server.recvfrom(512)
    reply = message.make_response(message.from_wire(wire))
    name = reply.question[0].name
    selector = name[0].decode()
    reply.set_rcode(CODES.get(selector, rcode.NOERROR))
    if selector == "good":
        reply.answer.append(rrset.from_text(name, 60, "IN", "TXT", '"p=AB" "CD"'))
    server.sendto(reply.to_wire(), client)


@pytest.mark.parametrize(
    ("selector", "record", "is_fault"),
    [
        ("good", b"p=ABCD", False),
        ("missing", None, False),
        ("empty", None, False),
        ("failing", None, True),
        ("refused", None, True),
    ],
)
def test_only_a_failure_of_dns_is_worth_waiting_out(monkeypatch, selector, record, is_fault):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        local = resolver.Resolver(configure=False)
        local.port = server.getsockname()[1]
        local.nameservers = ["127.0.0.1"]
        monkeypatch.setattr(resolver, "default_resolver", local)
        threading.Thread(target=answer_once, args=[server], daemon=True).start()
        keys = Keys(dns_lookup)
        assert keys.record(selector, "example.org") == record
    assert keys.unanswered == ["example.org"] * is_fault
