"""Splitting a long list over several pages of the site."""

from collections.abc import Sequence

from dealer.games.description import WebPage


def paged(name: str, items: Sequence[object], size: int, **values: object) -> dict[str, WebPage]:
    """The pages NAME.html, NAME-page-2.html and so on, of items that are given oldest first.

    The template NAME.html gets each page's `items`, newest first. Its frame links the pages.
    """
    newest_first = items[::-1]
    parts = [newest_first[start : start + size] for start in range(0, len(items) or 1, size)]
    files = [f"{name}.html", *(f"{name}-page-{n}.html" for n in range(2, len(parts) + 1))]
    return {
        file: WebPage(f"{name}.html", {**values, "items": part, "files": files, "at": place})
        for place, (file, part) in enumerate(zip(files, parts, strict=True))
    }
