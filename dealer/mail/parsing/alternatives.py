"""Choosing between a message's plain text and its HTML, which should say the same.

They can differ. Only HTML shows what was struck out, and some clients mark a quote or a
signature in only one of the two.
"""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

from dealer.mail.parsing import doubt, marks, own_text
from dealer.mail.parsing.doubt import PICTURE, Doubtful, SortedText
from dealer.mail.parsing.html import Rendering

# Plain text writes out the target of a link and the number of a list's item, and HTML does not.
_SPELLED_OUT = re.compile(r"[<(\[](?:https?|mailto|tel):[^\s<>()\[]*+|\n[ >]*+\d{1,2}[.)] ")
_WORD = re.compile(r"[^\W_]++|[♠-♧]|[?{}]")
_STUB = re.compile(r"html|https?://", re.IGNORECASE)
_LONGEST_STUB = 400


@dataclass(frozen=True, kw_only=True)
class Form(Rendering):
    """A message's plain text or its HTML, with all its parts together."""

    is_reply: bool

    @cached_property
    def sorted_text(self) -> SortedText:
        """Its text, sorted by whose it is."""
        text = own_text.sort(self.text, self.doubts, is_reply=self.is_reply)
        if self.in_wrapper:
            text = self._with_wrapped_words(text)
        if text.own_text or doubt.SIGNATURE not in self.doubts.values():
            return text
        # On a phone it is easy to type the whole message inside the signature's element.
        return self.without_doubt(doubt.SIGNATURE).sorted_text

    def _with_wrapped_words(self, text: SortedText) -> SortedText:
        """Add the words that were typed inside Gmail's wrapper, and are no quote by any other sign.

        They are the writer's if e wrote nothing else and is not forwarding. Otherwise e is asked.
        """
        doubts = self.doubts | {number: why for number, why in self.in_wrapper.items() if why}
        typed = self._unmarked(self.in_wrapper.keys() - doubts.keys())
        unwrapped = own_text.sort(typed, doubts, is_reply=self.is_reply)
        outside = set(text.own_text.split("\n"))
        inside = "\n".join(line for line in unwrapped.own_text.split("\n") if line not in outside)
        if not inside.strip():
            return text
        if not text.own_text and (unwrapped.quoted or not self.is_reply):
            return unwrapped
        return replace(text, doubtful=(*text.doubtful, Doubtful(inside, doubt.IN_WRAPPER)))

    @property
    def own_text(self) -> str:
        return self.sorted_text.own_text

    @cached_property
    def own_words(self) -> list[str]:
        return _words(self.own_text)

    @cached_property
    def own_characters(self) -> str:
        """The writer's own text, with no spaces or punctuation."""
        return "".join(self.own_words)

    @cached_property
    def all_characters(self) -> str:
        """All its text, whoever's it is, with no spaces or punctuation."""
        return "".join(_words(marks.without_marks(self.text)))

    def without_doubt(self, why: str) -> "Form":
        """The same form, with the lines that are in doubt for this reason taken as the writer's."""
        others = {number: reason for number, reason in self.doubts.items() if reason != why}
        text = self._unmarked(self.doubts.keys() - others.keys())
        return replace(self, text=text, doubts=others)

    def _unmarked(self, numbers: Container[int]) -> str:
        """Its text, with the quote mark taken off these lines."""
        lines = enumerate(self.text.split("\n"))
        return "\n".join(line.removeprefix("> ") if n in numbers else line for n, line in lines)


def choose(plain: Form, html: Form) -> SortedText:
    """Choose the form to go by. Words that only the other form gives the writer are in doubt."""
    if not html.text.strip() and not html.has_deletions:
        return _preferring(plain, html)
    if not plain.text.strip():
        return _preferring(html, plain)
    if _is_stub(plain, html):
        return _preferring(html, plain, Doubtful(plain.own_text, doubt.ONE_FORM))
    if _only_indents(plain, html):
        html = html.without_doubt(doubt.INDENTED)
    if plain.own_words == html.own_words:
        shows_more = html.own_text.count(PICTURE) > plain.own_text.count(PICTURE)
        return _preferring(html, plain) if shows_more else _preferring(plain, html)
    return _choose_among_differing(plain, html)


def _choose_among_differing(plain: Form, html: Form) -> SortedText:
    if html.has_deletions:
        everything = _words(f"{html.text} {html.hidden}")
        adds_nothing = Counter(plain.own_words) <= Counter(everything)
        return _preferring(html, plain) if adds_nothing else _as_rivals(html, plain)
    # Where both have the same words, go by the form that marks more of them as quoted.
    if _marks_more(html, plain):
        if html.own_words:
            return _preferring(html, plain)
        # People seldom send nothing but a quote, so the markup may be wrong.
        return _preferring(html, plain, Doubtful(_lines_only_in(plain, html), doubt.IN_WRAPPER))
    if _marks_more(plain, html):
        return _preferring(plain, html, Doubtful(_lines_only_in(html, plain), doubt.ONE_FORM))
    return _as_rivals(plain, html) if plain.own_words else _as_rivals(html, plain)


def _as_rivals(chosen: Form, unused: Form) -> SortedText:
    rival = Doubtful(unused.own_text, doubt.FORMS_DIFFER, replaces=True)
    return _preferring(chosen, unused, rival)


def _marks_more(form: Form, other: Form) -> bool:
    """Whether two forms have the same text, and `form` marks more of it as quoted."""
    own, others_own = form.own_characters, other.own_characters
    if own in others_own and others_own in form.all_characters:
        return True
    return len(own) < len(others_own) and form.all_characters == other.all_characters


def _is_stub(plain: Form, html: Form) -> bool:
    """Whether the plain text says only something like "This message is in HTML"."""
    if len(plain.text) > _LONGEST_STUB or not _STUB.search(_SPELLED_OUT.sub("", plain.text)):
        return False
    words = set(plain.own_words)
    return len(words & set(_words(html.text))) * 3 < len(words)


def _only_indents(plain: Form, html: Form) -> bool:
    """Whether the HTML's bare blockquotes are indents, and no quotes.

    They are if the message is no reply, and its plain text indents the same words.
    """
    if html.is_reply or doubt.INDENTED not in html.doubts.values():
        return False
    lines = html.text.split("\n")
    quoted = [lines[n] for n, why in html.doubts.items() if why == doubt.INDENTED]
    indented = [line for line in plain.own_text.split("\n") if line.startswith(("  ", "\t"))]
    return "".join(_words("\n".join(quoted))) in "".join(_words("\n".join(indented)))


def _lines_only_in(form: Form, other: Form) -> str:
    """The writer's own lines in `form` that are neither eir own nor doubtful in `other`."""
    passages = [other.own_text, *(passage.text for passage in other.sorted_text.doubtful)]
    known = {line.strip() for passage in passages for line in passage.split("\n")}
    # Plain text is wrapped and HTML is not, so the opening that they share is found by its words.
    shared, position = other.own_characters, 0
    kept: list[str] = []
    for line in form.own_text.split("\n"):
        characters = "".join(_words(line))
        if shared.startswith(characters, position):
            position += len(characters)
        elif line.strip() not in known:
            kept.append(line)
    return "\n".join(kept)


def _preferring(chosen: Form, unused: Form, *more: Doubtful) -> SortedText:
    """Read the message from `chosen`, keeping `unused` as other text and `more` as doubtful."""
    text = chosen.sorted_text
    return replace(
        text,
        other_text="\n".join(filter(None, [text.other_text, unused.text])),
        doubtful=(*text.doubtful, *(it for it in more if it.replaces or it.text.strip())),
        quoted=text.quoted or unused.sorted_text.quoted,
    )


def _words(text: str) -> list[str]:
    """The words of a text in lower case, without links' targets and list items' numbers."""
    return _WORD.findall(_SPELLED_OUT.sub(" ", f"\n{text}").lower())
