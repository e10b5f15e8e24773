"""What mail clients mean by their HTML elements."""

import re
from enum import Enum, auto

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
_MEANINGFUL_TAGS = {*_HIDDEN_TAGS, "blockquote", "q"}
_HIDDEN_STYLE = re.compile(
    r"display:none|visibility:hidden|mso-hide:all|line-through"
    r"|(?:^|;)(?:font-size|opacity|max-height):0(?:\.0+)?[a-z%]{0,3}(?:[;!]|$)"
)
# Ids and classes. Outlook on the web puts "x_" before those that it passes on.
_QUOTES = {
    *("gmail_signature", "moz-signature", "signature", "ms-outlook-mobile-signature"),
    *("applemailsignature", "protonmail_signature_block", "moz-forward-container"),
    *("yahoo_quoted", "protonmail_quote", "zmail_extra", "tutanota_quote", "quoted-text"),
}
_QUOTES_THE_REST = {
    *("divrplyfwdmsg", "appendonsend", "stopspelling", "olk_src_body_section", "zwchr"),
    *("outlookmessageheader", "mail-editor-reference-message-container", "_originalcontent"),
    *("originalmessage", "original-message", "reply-intro-forward"),
}


class Role(Enum):
    PLAIN = auto()
    PREFORMATTED = auto()
    HIDDEN = auto()
    QUOTE = auto()
    THREAD = auto()  # Gmail's wrapper, both of a forward and of quotes with replies between them
    QUOTES_THE_REST = auto()


def role(tag: str, attribute_text: str) -> Role:
    if not attribute_text and tag not in _MEANINGFUL_TAGS:
        return Role.PLAIN
    found = _ATTRIBUTE.findall(attribute_text.lower())
    attributes = {name: "".join(values) for name, *values in reversed(found)}
    style = "".join(attributes.get("style", "").split())
    labels = f"{attributes.get('id', '')} {attributes.get('class', '')}"
    names = {name.removeprefix("x_") for name in labels.split()}
    if names & _QUOTES_THE_REST:
        return Role.QUOTES_THE_REST
    if tag in _HIDDEN_TAGS or "hidden" in attributes or _HIDDEN_STYLE.search(style):
        return Role.HIDDEN
    if tag == "blockquote":
        # Gmail's "indent" button makes a blockquote with no border.
        indented = attributes.keys() == {"style"} and "40px;border:none" in style
        return Role.PLAIN if indented else Role.QUOTE
    if (
        tag == "q"
        or names & _QUOTES
        or attributes.get("type") == "cite"
        or "yahoo_quoted" in labels
    ):
        return Role.QUOTE
    if "gmail_quote" in names:
        return Role.THREAD
    return Role.PREFORMATTED if "white-space:pre" in style else Role.PLAIN
