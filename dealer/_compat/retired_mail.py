"""Released functions of the mail reader that the product no longer needs."""

from collections.abc import Sequence

from dealer.mail.parsing import automatic, body, boilerplate, header_blocks, own_text, quote_markers
from dealer.mail.parsing.headers import Headers
from dealer.mail.parsing.mime import Part


def why_automatic(headers: Headers, subject: str, public: bool) -> str | None:
    """Why a message is, or seems, automatic."""
    marked = automatic.why_marked(headers, public)
    return marked or automatic.why_presumed(headers, subject, to_forum=public)


def texts(post: Part, whole: Part) -> tuple[str, str]:
    """The sender's own text in `post`, and all other text in `whole`, which holds it."""
    return body.sort(post, whole, is_reply=False)[:2]


def split(text: str) -> tuple[str, str]:
    """The writer's own text, and the rest."""
    return own_text.sort(text, {}, is_reply=False)[:2]


def ends_own_text(window: Sequence[str]) -> bool:
    """Whether a signature, a footer, or a quote with no marks starts here."""
    return (
        boilerplate.is_signature_mark(window[0])
        or boilerplate.opens_footer(window)
        or header_blocks.is_possible(window)
        or quote_markers.attribution_end(window[0]) > 0
    )
