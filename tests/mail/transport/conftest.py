"""Fixtures that the IMAP and SMTP tests share."""

import ssl
from types import SimpleNamespace

import pytest
import trustme


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    """A server's context for 127.0.0.1, and the file of the authority that vouches for it."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    ca_file = tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(ca_file)
    return SimpleNamespace(context=context, ca_file=ca_file)
