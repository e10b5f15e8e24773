"""Made-up private messages, as the mail reader reads them."""

from dealer.mail.parsing.message import read
from tests.support.samples import CONFIG, mail, multipart, part


def reading(*body, **fields):
    """A message with this body and these header fields."""
    return read(mail(*body, **fields), CONFIG)


def page(html):
    """A message in HTML alone."""
    return reading(html, Content_Type="text/html")


def both(plain, html, **fields):
    """A message in plain text and in HTML."""
    forms = multipart("alternative", part("text/plain", plain), part("text/html", html))
    return reading(**forms, **fields)
