"""The text of a message's parts: which of it was typed, and which only came along."""

from collections.abc import Iterator

from dealer.mail.parsing import charsets, html, limits, own_text
from dealer.mail.parsing.limits import PastLimit
from dealer.mail.parsing.mime import Part

_TYPED = ("text/plain", "text/html")


def texts(post: Part, whole: Part) -> tuple[str, str]:
    """The sender's own text in `post`, and all other text in `whole`, which holds it."""
    typed = {id(part) for part in _typed_parts(post)}
    body = _Body(whole, typed)
    own, rest = own_text.split(body.shown(post))
    return own, "\n".join(filter(None, [rest, *body.not_shown()]))


def _typed_parts(part: Part) -> Iterator[Part]:
    """The parts that a client shows as the message itself."""
    if part.attached:
        return
    if part.type in _TYPED:
        yield part
    elif part.type.startswith("multipart/"):
        for child in _shown_children(part):
            yield from _typed_parts(child)


def _shown_children(part: Part) -> Iterator[Part]:
    if part.type in ("multipart/related", "multipart/signed"):
        yield from part.children[:1]
        return
    for child in part.children:
        if child.type.startswith("message/"):
            return  # what follows a forward may belong to it
        yield child


class _Body:
    def __init__(self, whole: Part, typed: set[int]) -> None:
        self._whole = whole
        self._contents: dict[int, bytes] = {}
        self._renderings: dict[int, html.Rendering] = {}
        self._shown: set[int] = set()
        room = limits.TEXT_BYTES
        for part in whole.walk():
            if id(part) in typed:
                self._contents[id(part)] = content = part.content(room + 1)
                room -= len(content)
                if room < 0 or len(part.body) > 4 * limits.TEXT_BYTES:
                    raise PastLimit(limits.TOO_MUCH_TEXT)

    def shown(self, post: Part) -> str:
        parts = self._chosen(post)
        self._shown = {id(part) for part in parts}
        return "\n\n".join(self._rendering(part).text for part in parts)

    def not_shown(self) -> Iterator[str]:
        """Unused alternatives, hidden text, and as much of the attachments as the limit allows."""
        room = limits.TEXT_BYTES
        for part in self._whole.walk():
            if part.type == "message/rfc822" and part.children:
                fields = part.children[0].headers
                yield charsets.decode_words(fields.get("subject")[:2000])
            elif id(part) in self._contents:
                rendering = self._rendering(part)
                yield "" if id(part) in self._shown else rendering.text
                yield rendering.hidden
            elif part.type.startswith(("text/", "message/", "multipart/")) and not part.children:
                content = part.content(room)
                room -= len(content)
                rendering = _render(part, content)
                yield from (rendering.text, rendering.hidden)

    def _chosen(self, part: Part) -> list[Part]:
        if id(part) in self._contents:
            return [part]
        choices = [chosen for child in part.children if (chosen := self._chosen(child))]
        if part.type != "multipart/alternative" or not choices:
            return [leaf for choice in choices for leaf in choice]
        return max(choices, key=self._merit)

    def _merit(self, parts: list[Part]) -> tuple[bool, ...]:
        """Plain text is best, unless it is empty, or hides that words were struck or quoted."""
        renderings = [self._rendering(part) for part in parts]
        text = "\n".join(rendering.text for rendering in renderings)
        return (
            any(rendering.retracts for rendering in renderings),
            bool(text.strip()),
            text.startswith(">") or "\n>" in text,
            parts[0].type == "text/plain",
        )

    def _rendering(self, part: Part) -> html.Rendering:
        if id(part) not in self._renderings:
            self._renderings[id(part)] = _render(part, self._contents[id(part)])
        return self._renderings[id(part)]


def _render(part: Part, content: bytes) -> html.Rendering:
    parameters = part.headers.parameters("content-type")
    text = charsets.decode(content, parameters.get("charset", ""))
    if part.type == "text/html":
        return html.render(text)
    if parameters.get("format", "").lower() == "flowed":
        text = "".join(_unflowed(text, parameters.get("delsp", "").lower() == "yes"))
    return html.Rendering(charsets.tidy(text), hidden="", retracts=False)


def _unflowed(text: str, delete_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    flowing_at = None
    for line in text.replace("\r\n", "\n").split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != flowing_at or content == "-- " or not content:
            yield "\n" + ">" * depth + " " * bool(depth)
        flows = content.endswith(" ") and content != "-- "
        flowing_at = depth if flows else None
        yield content[:-1] if flows and delete_space else content
