"""HTML mail as plain text, with "> " before whatever its markup shows to be quoted.

This keeps a stack of open elements and no tree: a parser that follows the HTML standard takes
quadratic time on deep nesting.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from html import unescape

from dealer.mail.parsing import doubt, html_roles, limits, marks
from dealer.mail.parsing.charsets import one_line, tidy
from dealer.mail.parsing.html_roles import Role, attributes_of, role

# Each branch also matches when it is left open, so that nothing is scanned twice.
_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<unseen>script|style|title|xml)\b.*?(?:</(?P=unseen)\s*+>|\Z)
      | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+)
          (?P<attributes>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?
      | <[!?/][^>]*+>?
      | (?P<text>[^<]++|<)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}")  # int() refuses thousands of digits
_TAG = re.compile(r"<[^<>]*+>")
_COLLAPSING = re.compile(r"[ \t\r\n\f]+")
_INDENT = re.compile(r"[ \t\r\n\f]*+(\xa0\s*+)")
_ATTRIBUTION_LINES = 2
_DOUBTS = {
    Role.SIGNATURE: doubt.SIGNATURE,
    Role.INDENT: doubt.INDENTED,
    Role.PERHAPS_HIDDEN: doubt.STRUCK,
}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "hr"}
_BLOCKS = _PARAGRAPHS | {
    *("address", "article", "blockquote", "center", "dd", "div", "dl", "dt", "footer", "header"),
    *("li", "ol", "pre", "section", "table", "tr", "ul"),
}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}


@dataclass(frozen=True, slots=True)
class Rendering:
    """A part of a message as plain text."""

    text: str
    hidden: str = ""  # never shown, or struck through
    has_deletions: bool = False  # whether any hidden text stood among the sender's own words
    # By line number, why a line that was given a "> " may yet be the writer's own.
    doubts: dict[int, str] = field(default_factory=dict)
    # The lines that only Gmail's wrapper marks as quoted, each with any other doubt about it.
    in_wrapper: dict[int, str] = field(default_factory=dict)


@dataclass(slots=True)
class _Element:
    """An open element, with what it and those around it say of the text inside."""

    tag: str = ""
    roles: frozenset[Role] = frozenset()  # its own, and those of all the elements around it
    quoted: bool = False
    quote_depth: int = 0  # where in the stack the innermost quote is
    why_doubted: str = ""  # if its text may not be the writer's
    wrapper_from_line: int | None = None  # where it began, if it is a Role.GMAIL_WRAPPER


def render(html: str, most_tags: int) -> Rendering:
    """Render a page as its reader saw it. After so many tags, the rest is in doubt."""
    page = _Page(html_roles.hiding(html))
    tags = 0
    for token in _TOKEN.finditer(html):
        if token[0].startswith("<"):
            tags += 1
        if tags > most_tags:
            page.write_unsorted(_unescaped(_TAG.sub(" ", html[token.start() :])))
            break
        if token["text"]:
            page.write(_unescaped(token["text"]))
        elif token["closing"]:
            page.close(token["tag"].lower())
        elif token["tag"]:
            page.open(token["tag"].lower(), token["attributes"])
    return page.finish()


def _unescaped(text: str) -> str:
    return unescape(_ENDLESS_NUMBER.sub("\ufffd", text))


class _Page:
    """The text of a page so far, and the elements that are open."""

    def __init__(self, sheet: html_roles.Hiding) -> None:
        self._role = cache(partial(role, sheet=sheet))
        self._doubts: dict[int, str] = {}
        self._in_wrapper: dict[int, str] = {}
        self._line_doubt = ""
        self._stack = [_Element()]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)  # of the open tags
        self._lines: list[str] = []
        self._line: list[str] = []
        self._hidden: list[str] = []
        self._bullet = ""
        self._line_quoted = self._line_truly_quoted = False
        self._rest_quoted = self._has_deletions = False

    def open(self, tag: str, attributes: str) -> None:
        parent, meaning = self._stack[-1], self._role(tag, attributes)
        roles = parent.roles if meaning in parent.roles else parent.roles | {meaning}
        self._separate(tag, attributes)
        self._rest_quoted |= meaning is Role.QUOTES_THE_REST and not parent.quoted
        if tag == "li":
            self._bullet = "- "
        if tag == "img" and Role.HIDDEN not in roles:
            self.write(_picture(attributes))
        if tag in _VOID:
            return
        if tag == "blockquote" and parent.wrapper_from_line is not None:
            # If Gmail's wrapper opens with an attribution and a quote, the rest is the writer's.
            parent.quoted = len(self._lines) - parent.wrapper_from_line > _ATTRIBUTION_LINES
            parent.wrapper_from_line = None
        element = _Element(tag, roles, parent.quoted, parent.quote_depth)
        element.why_doubted = parent.why_doubted or _DOUBTS.get(meaning, "")
        element.quoted |= meaning in (Role.QUOTE, Role.GMAIL_WRAPPER)
        if meaning is Role.GMAIL_WRAPPER and not parent.quoted:
            element.wrapper_from_line = len(self._lines)
        if meaning in (Role.QUOTE, Role.GMAIL_WRAPPER, Role.INDENT) and tag in _BLOCKS:
            element.quote_depth = len(self._stack)
        self._depths[tag].append(len(self._stack))
        self._stack.append(element)

    def close(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
        if tag == "blockquote":
            self._leave_gap()
        if not self._depths[tag]:
            return
        depth = self._depths[tag][-1]
        if depth < self._stack[-1].quote_depth and (tag in _PARAGRAPHS or tag not in _BLOCKS):
            return  # as in a browser, a stray </font> or </p> does not end a quote
        while len(self._stack) > depth:
            self._depths[self._stack.pop().tag].pop()

    def write(self, text: str) -> None:
        element = self._stack[-1]
        quoted = element.quoted or self._rest_quoted
        if Role.HIDDEN in element.roles:
            self._hidden.append(text)
            self._has_deletions |= not quoted and bool(text.strip())
            return
        lines = [text]
        if Role.PREFORMATTED in element.roles or self._depths["pre"]:
            lines = text.expandtabs(4).replace(" ", "\xa0").split("\n", limits.LINES)
        for number, line in enumerate(lines):
            if number:
                self._end_line(even_if_empty=True)
            if line.strip():
                self._line_quoted |= quoted
                self._line_truly_quoted |= Role.QUOTE in element.roles or self._rest_quoted
                self._line_doubt = self._line_doubt or element.why_doubted
            if line.strip(" \t\r\n\f") or self._line:
                self._line.append(line)

    def write_unsorted(self, text: str) -> None:
        """Add the rest of a page whose markup was not followed."""
        self._end_line()
        self._line, self._line_doubt = [text], doubt.TOO_LONG

    def finish(self) -> Rendering:
        self._end_line()
        hidden = tidy(" ".join(self._hidden))
        text = "\n".join(map(marks.as_meant, self._lines))
        return Rendering(text, hidden, self._has_deletions, self._doubts, self._in_wrapper)

    def _separate(self, tag: str, attributes: str) -> None:
        """Add the line break, gap or space that a browser would put before this tag."""
        if Role.HIDDEN in self._stack[-1].roles:
            return
        if tag in _BLOCKS or tag == "br":
            self._end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self.write(" ")
        # Word makes a paragraph of every line, and shows no gap between them.
        if tag in _PARAGRAPHS and "mso" not in attributes.lower() and not self._depths["li"]:
            self._leave_gap()

    def _leave_gap(self) -> None:
        """End the line, and leave a blank one unless there is one already."""
        follows_text = bool(self._lines and self._lines[-1])
        self._end_line(even_if_empty=follows_text)

    def _end_line(self, even_if_empty: bool = False) -> None:
        if self._line:
            written = "".join(self._line)
            text = one_line(written)
            if text and (indent := _INDENT.match(written)):
                text = " " * len(_COLLAPSING.sub(" ", indent[1])) + text
            if text and self._line_doubt and not self._line_quoted:
                self._doubts[len(self._lines)] = self._line_doubt
            if text and self._line_quoted and not self._line_truly_quoted:
                self._in_wrapper[len(self._lines)] = self._line_doubt
            mark = "> " if self._line_quoted or self._line_doubt else ""
            self._lines.append(f"{mark}{self._bullet}{text}" if text else "")
            self._line, self._bullet = [], ""
            self._line_quoted, self._line_truly_quoted, self._line_doubt = False, False, ""
        elif even_if_empty:
            self._lines.append("")


def _picture(attribute_text: str) -> str:
    """What an image stands for in the text. Some clients send an emoji, such as a suit, as one."""
    attributes = attributes_of(attribute_text)
    if attributes.get("width") in ("0", "1"):  # a tracker
        return ""
    alt = attributes.get("alt", "")
    return alt if 0 < len(alt) <= 2 and not alt.isascii() and not alt.isalnum() else doubt.PICTURE
