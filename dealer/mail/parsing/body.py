"""Gathering a message's text from its parts, and telling what was typed from what was attached."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, takewhile

from dealer import files
from dealer.mail.parsing import charsets, html, limits, marks
from dealer.mail.parsing.alternatives import Form, choose
from dealer.mail.parsing.doubt import PICTURE, SortedText
from dealer.mail.parsing.html import Rendering
from dealer.mail.parsing.limits import PastLimit
from dealer.mail.parsing.mime import Part
from dealer.wrapping import was_wrapped

_TYPED = ("text/plain", "text/html")
_FEW_TAGS = 20  # every HTML part may have this many, however small it is
_ATTACHED_TAGS = 100  # an attachment is only searched, so its markup hardly matters


def sort(post: Part, whole: Part, *, is_reply: bool) -> SortedText:
    """Sort the text of `post` by whose it is.

    `whole` is the message as it came: `post` itself, or a list's wrapper around it.
    """
    plain, rich = _shown(post, "text/plain"), _shown(post, "text/html")
    renderings = _renderings({*plain, *rich})
    form = _together([renderings[part] for part in plain], is_reply)
    if plain == rich:
        text = form.sorted_text
    else:
        text = choose(form, _together([renderings[part] for part in rich], is_reply))
    other_text = "\n".join(filter(None, [text.other_text, *_not_shown(whole, renderings)]))
    attached = tuple(islice(_toml_files(post), 2))  # enough to see that there are several
    return replace(text, other_text=other_text, toml_files=attached)


def _toml_files(part: Part) -> Iterator[str]:
    """The text of each TOML file that is attached to the message itself, and not to a forward."""
    if part.type.startswith("multipart/"):
        for child in part.children:
            yield from _toml_files(child)
    elif part.filename.lower().endswith((".toml", ".toml.txt")):
        yield files.decode(part.content(limits.TEXT_BYTES))[0]


def _shown(part: Part, preferred: str) -> list[Part]:
    """The text and pictures that a client shows in turn, if it prefers this type of text."""
    if part.type.startswith("image/"):
        return [part]
    if part.attached:
        return []
    if not part.type.startswith("multipart/"):
        return [part] if part.type in _TYPED else []
    # What follows a forwarded message may belong to it.
    children = takewhile(lambda child: not child.type.startswith("message/"), part.children)
    choices = [_shown(child, preferred) for child in children]
    if part.type in ("multipart/related", "multipart/signed"):
        choices = choices[:1]
    if part.type != "multipart/alternative":
        return [leaf for choice in choices for leaf in choice]
    choices = [choice for choice in choices if any(leaf.type in _TYPED for leaf in choice)]
    if preferred == "text/html":
        choices.reverse()  # the last is the richest, and is the one that clients show
    suited = (choice for choice in choices if any(leaf.type == preferred for leaf in choice))
    return next(suited, choices[0] if choices else [])


def _renderings(shown: set[Part]) -> dict[Part, Rendering]:
    """The text of each part that is shown. Raises PastLimit."""
    contents = {}
    room = limits.TEXT_BYTES
    for part in (part for part in shown if part.type in _TYPED):
        contents[part] = part.content(room + 1)
        room -= len(contents[part])
        if room < 0 or len(part.body) > 4 * limits.TEXT_BYTES:
            raise PastLimit(limits.TOO_MUCH_TEXT)
    # The HTML parts share the limit on tags, in proportion to their sizes.
    size = 1 + sum(len(content) for part, content in contents.items() if part.type == "text/html")
    return dict.fromkeys(shown, Rendering(PICTURE)) | {
        part: _render(part, content, _FEW_TAGS + limits.TAGS * len(content) // size)
        for part, content in contents.items()
    }


def _together(pieces: list[Rendering], is_reply: bool) -> Form:
    """Several parts as one text."""
    doubts: dict[int, str] = {}
    wrapped: dict[int, str] = {}
    first_line = 0
    for piece in pieces:
        doubts |= {first_line + number: why for number, why in piece.doubts.items()}
        wrapped |= {first_line + number: why for number, why in piece.in_wrapper.items()}
        first_line += piece.text.count("\n") + 2
    return Form(
        text="\n\n".join(piece.text for piece in pieces),
        hidden=" ".join(piece.hidden for piece in pieces),
        has_deletions=any(piece.has_deletions for piece in pieces),
        doubts=doubts,
        in_wrapper=wrapped,
        is_reply=is_reply,
    )


def _not_shown(whole: Part, shown: dict[Part, Rendering]) -> Iterator[str]:
    """Unused alternatives, hidden text, and as much of the attachments as the limit allows."""
    room = limits.TEXT_BYTES
    for part in whole.walk():
        if part.type == "message/rfc822" and part.children:
            yield charsets.decode_words(part.children[0].headers.get("subject")[:2000])
        elif part in shown:
            yield shown[part].hidden
        elif part.type.startswith(("text/", "message/", "multipart/")) and not part.children:
            content = part.content(room)
            room -= len(content)
            rendering = _render(part, content, _ATTACHED_TAGS)
            yield from (rendering.text, rendering.hidden)


def _render(part: Part, content: bytes, most_tags: int) -> Rendering:
    parameters = part.headers.parameters("content-type")
    text = charsets.decode(content, parameters.get("charset", ""))
    if part.type == "text/html":
        return html.render(text, most_tags)
    if parameters.get("format", "").lower() == "flowed":
        text = "".join(_unflowed(text, parameters.get("delsp", "").lower() == "yes"))
    text = charsets.tidy(text)
    return Rendering(marks.as_meant(text), marks.subjects_in(text))


def _unflowed(text: str, delete_space: bool) -> Iterator[str]:
    """Join each line that ends in a space to the next, if that is quoted as deeply (RFC 3676)."""
    flowing_at = None
    for line, below in pairwise([*text.replace("\r\n", "\n").split("\n", limits.LINES), ""]):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != flowing_at or content == "-- " or not content:
            yield f"\n{'>' * depth} " if depth else "\n"
        flows = content.endswith(" ") and content != "-- "
        if flows and not depth and not delete_space:
            flows = was_wrapped(line, below)  # A phone may leave a space after any word.
        flowing_at = depth if flows else None
        yield content[:-1] if flows and delete_space else content
