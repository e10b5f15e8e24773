"""What mail clients mean by their HTML elements."""

import re
from enum import Enum, auto

from dealer.mail.parsing.style_sheets import FADING, HIDING, Hiding

PARAGRAPHS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "hr"})
BLOCKS = PARAGRAPHS | {
    *("address", "article", "blockquote", "center", "dd", "div", "dl", "dt", "footer", "header"),
    *("li", "ol", "pre", "section", "table", "tr", "ul"),
}
VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
)

_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_HIDDEN_TAGS = {"s", "strike", "del", "template"}
# Ids and classes. Outlook on the web puts "x_" before those that it passes on.
_QUOTES = {
    *("moz-forward-container", "yahoo_quoted", "protonmail_quote", "zmail_extra"),
    *("tutanota_quote", "quoted-text"),
}
_QUOTES_THE_REST = {
    *("divrplyfwdmsg", "appendonsend", "stopspelling", "olk_src_body_section", "zwchr"),
    *("outlookmessageheader", "mail-editor-reference-message-container", "_originalcontent"),
    *("originalmessage", "original-message", "reply-intro-forward"),
}


class Role(Enum):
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


def attributes_of(attribute_text: str) -> dict[str, str]:
    """A tag's attributes, in lower case."""
    found = _ATTRIBUTE.findall(attribute_text.lower())
    return {name: "".join(values) for name, *values in reversed(found)}


def role(tag: str, attribute_text: str, sheet: Hiding | None = None) -> Role:
    """The role of an element, on a page whose style sheets hide `sheet`."""
    attributes = attributes_of(attribute_text)
    style = "".join(attributes.get("style", "").split())
    labels = f"{attributes.get('id', '')} {attributes.get('class', '')}"
    names = {name.removeprefix("x_") for name in labels.split()}
    selectors = _selectors(tag, attributes)
    if names & _QUOTES_THE_REST:
        return Role.QUOTES_THE_REST
    hidden = tag in _HIDDEN_TAGS or "hidden" in attributes or HIDING.search(style)
    if hidden or (sheet and selectors & sheet.certain):
        return Role.HIDDEN
    if tag == "blockquote":
        return _role_of_blockquote(attributes, style)
    if tag == "q" or names & _QUOTES or attributes.get("type") == "cite":
        return Role.QUOTE
    if "yahoo_quoted" in labels:  # after a prefix that changes
        return Role.QUOTE
    if "gmail_quote" in names:
        return Role.GMAIL_WRAPPER
    if "signature" in labels:
        return Role.SIGNATURE
    if FADING.search(style) or (sheet and selectors & sheet.possible):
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
