"""What a mail address is, and the one form in which addresses are stored and compared."""

import re

_LETTER = r"\w\u0300-\u0fff"  # \w leaves out combining accents, and Indic and Thai vowels
_USER = rf"{_LETTER}.!#$%&'*+/=?^`{{|}}~\-"
_LONGEST_USER = 64
_LONGEST_DOMAIN = 255

SHAPE = rf"[{_USER}]++@[{_LETTER}-]++(?:\.[{_LETTER}-]++)*+"
ADDRESS = re.compile(rf"(?<![{_USER}@\\]){SHAPE}(?!@)")
"""Finds an address in text. It finds the whole of one in any script, and never only a piece."""


def stored_form(text: str) -> str:
    """An address in lower case and in ASCII, or "" if the text is no address that can be so.

    A domain in Unicode is given as DNS has it: bücher.example is xn--bcher-kva.example.
    """
    user, _, domain = text.rpartition("@")
    if not user.isascii() or len(user) > _LONGEST_USER or len(domain) > _LONGEST_DOMAIN:
        return ""
    if not domain.isascii():
        import idna  # It is seldom needed, and would slow the start of every command.

        try:
            # Python's own codec would turn straße.example into strasse.example, another domain.
            domain = idna.encode(domain, uts46=True).decode()
        except ValueError:
            return ""
    address = f"{user}@{domain}".lower()
    return address if ADDRESS.fullmatch(address) else ""


def plain_address(text: str) -> str:
    """The stored form of an address that someone typed. Raises ValueError if it is not one."""
    address = stored_form(text.strip())
    if not address:
        raise ValueError(f"{text!r} is not a plain ASCII mail address, like rob@example.org")
    return address


def domain(address: str) -> str:
    """The part of an address after its @."""
    return address.rpartition("@")[2]


def within(name: str, parent: str) -> bool:
    """Whether a domain is `parent` or lies under it."""
    return name == parent or ("." in parent and name.endswith(f".{parent}"))
