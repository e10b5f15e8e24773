"""What mail clients mean by their HTML elements, and which of those a style sheet hides."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto

_HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|mso-hide:all|line-through"
    r"|(?:^|;)(?:color:transparent|font-size:[12]p[xt])"
    r"|(?:^|;)(?:font-size|opacity|max-height):0(?:\.0+)?[a-z%]{0,3}(?:[;!]|$)"
)
"""Matches declarations, in lower case and without spaces, that keep text from being read."""

_FADING = re.compile(
    r"(?:^|;)(?:color:(?:white|#fff|rgb\(255,255,255)|(?:height|width):0(?![.\d]))"
)
"""Matches those that may, depending on what is around the text."""

_SHEET = re.compile(r"<style\b[^>]*+>?(.*?)(?:</style|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE = re.compile(r"(?:[a-z][a-z0-9]*+)?(?:[.#][\w-]++)?")
_NAME = re.compile(r"[.#\[][\w-]++|^[a-z][a-z0-9]*+")
_COMBINATOR = re.compile(r"[\s>+~]+")
_PSEUDO_ELEMENT = re.compile(r"::|:(?:before|after)")
_MOST_CHARACTERS = 100_000
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_HIDDEN_TAGS = {"s", "strike", "del", "template"}
# Ids and classes. Outlook on the web puts "x_" before those that it passes on.
_QUOTES = {
    *("moz-forward-container", "protonmail_quote", "zmail_extra", "tutanota_quote", "quoted-text"),
}
_QUOTES_THE_REST = {
    *("divrplyfwdmsg", "appendonsend", "stopspelling", "olk_src_body_section", "zwchr"),
    *("outlookmessageheader", "mail-editor-reference-message-container", "_originalcontent"),
    *("originalmessage", "original-message", "reply-intro-forward"),
}


class Role(IntEnum):  # which is quicker to hash than an Enum
    """What an element says about the text inside it."""

    PLAIN = auto()
    PREFORMATTED = auto()
    HIDDEN = auto()
    QUOTE = auto()
    GMAIL_WRAPPER = auto()  # it holds a forward, or quotes and the replies to them
    QUOTES_THE_REST = auto()  # a marker, after which the whole page is an earlier message
    SIGNATURE = auto()
    INDENT = auto()  # a bare blockquote or side bar, which editors make to quote or to indent
    PERHAPS_HIDDEN = auto()


Hiding = dict[str, Role]
"""The role that style sheets give to selectors such as `span`, `.gone` or `span#gone`."""


def hiding(html: str) -> Hiding:
    """What the style sheets of a page hide. A complex selector is known by its last name."""
    sheets = "".join(_SHEET.findall(html))
    if len(sheets) > _MOST_CHARACTERS:
        return {"*": Role.PERHAPS_HIDDEN}
    found: Hiding = {}
    for selector, is_certain in _hiding_rules(sheets):
        if is_certain and _SIMPLE.fullmatch(selector):
            found[selector] = Role.HIDDEN
        elif not _PSEUDO_ELEMENT.search(selector):
            names = _NAME.findall(_COMBINATOR.split(selector)[-1])
            found.setdefault(names[-1] if names else "*", Role.PERHAPS_HIDDEN)
    return found


def _hiding_rules(sheets: str) -> Iterator[tuple[str, bool]]:
    """Each selector whose rule may hide text, and whether it does on any screen and background."""
    opened: list[str] = []  # a rule's selectors, after any @media that holds it
    for text, edge in _BLOCK_EDGE.findall(_COMMENT.sub("", sheets).lower()):
        if edge == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors, style = opened.pop().split(","), "".join(text.split())
            if (hides := _HIDING.search(style)) or _FADING.search(style):
                for selector in filter(None, map(str.strip, selectors)):
                    yield selector, bool(hides) and not opened


def attributes_of(attribute_text: str) -> dict[str, str]:
    """A tag's attributes, in lower case."""
    found = _ATTRIBUTE.findall(attribute_text.lower())
    return {name: "".join(values) for name, *values in reversed(found)}


def role(tag: str, attribute_text: str, sheet: Hiding) -> Role:
    """The role of an element, on a page whose style sheets hide `sheet`."""
    attributes = attributes_of(attribute_text)
    style = "".join(attributes.get("style", "").split())
    labels = f"{attributes.get('id', '')} {attributes.get('class', '')}"
    names = {name.removeprefix("x_") for name in labels.split()}
    by_sheet = set(map(sheet.get, _selectors(tag, attributes)))
    if names & _QUOTES_THE_REST:
        return Role.QUOTES_THE_REST
    hidden = tag in _HIDDEN_TAGS or "hidden" in attributes or _HIDING.search(style)
    if hidden or Role.HIDDEN in by_sheet:
        return Role.HIDDEN
    if tag == "blockquote":
        return _role_of_blockquote(attributes, style)
    is_yahoos = "yahoo_quoted" in labels  # after a prefix that changes
    if tag == "q" or names & _QUOTES or is_yahoos or attributes.get("type") == "cite":
        return Role.QUOTE
    if "gmail_quote" in names:
        return Role.GMAIL_WRAPPER
    if "signature" in labels:
        return Role.SIGNATURE
    if _FADING.search(style) or Role.PERHAPS_HIDDEN in by_sheet:
        return Role.PERHAPS_HIDDEN
    if tag == "div" and "border-left:" in style and "solid" in style:
        return Role.INDENT
    return Role.PREFORMATTED if "white-space:pre" in style else Role.PLAIN


def _role_of_blockquote(attributes: dict[str, str], style: str) -> Role:
    if attributes.keys() - {"style", "dir"} or "border-left" in style:
        return Role.QUOTE
    # Gmail's "indent" button makes a blockquote with no border.
    return Role.PLAIN if "40px;border:none" in style else Role.INDENT


def _selectors(tag: str, attributes: dict[str, str]) -> set[str]:
    """The simple CSS selectors that match an element."""
    names = [f".{name}" for name in attributes.get("class", "").split()]
    names += [f"#{name}" for name in attributes.get("id", "").split()]
    names += [f"[{name}" for name in attributes]  # `Hiding` keeps `[id=x]` as `[id`
    return {"*", tag, *names, *(tag + name for name in names)}
