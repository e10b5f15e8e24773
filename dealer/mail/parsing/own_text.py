"""Sorting text into what is the writer's own, what is in doubt, and what is quoted."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from dealer.mail.parsing import doubt, inline_pgp, limits, line_labels, quote_markers
from dealer.mail.parsing.doubt import Doubtful, SortedText
from dealer.mail.parsing.emphasis import without_marks
from dealer.mail.parsing.line_labels import CERTAIN, MARKED_QUOTE, OWN, UNMARKED_QUOTE
from dealer.mail.parsing.quote_markers import LINE_CHARACTERS, QUOTE, WINDOW_LINES

_Runs = list[tuple[str, str]]
"""(label, passage) pairs in order. A passage is a run of lines with the same label."""


def sort(text: str, doubts: Mapping[int, str], *, is_reply: bool) -> SortedText:
    """Sort text by whose it is. `doubts` says which lines their HTML puts in doubt, and why."""
    lines = text.split("\n", limits.LINES)
    unread = lines.pop() if len(lines) > limits.LINES else ""
    removed = inline_pgp.remove(lines) if "-----BEGIN PGP " in text else []
    labelled = [*line_labels.label(lines, doubts, is_reply=is_reply), (doubt.TOO_LONG, unread)]
    runs = [
        (label, passage)
        for label, run in groupby(labelled, key=itemgetter(0))
        if (passage := "\n".join([line.rstrip() for _, line in run]).strip("\n"))
    ]
    return SortedText(
        own=without_marks("\n\n".join(run for label, run in runs if label == OWN)),
        other="\n".join([*(run for label, run in runs if label != OWN), *removed]),
        doubtful=tuple(_doubtful(runs)),
        quoted=_quoted(runs),
    )


def _doubtful(runs: _Runs) -> Iterator[Doubtful]:
    """The passages that may be the writer's. Past a limit, the rest are taken as one."""
    passages = [(label, run) for label, run in runs if label not in CERTAIN]
    for label, run in passages[: limits.DOUBTS]:
        if passage := without_marks(run):
            yield Doubtful(passage, label)
    if rest := passages[limits.DOUBTS :]:
        yield Doubtful("\n\n".join(run for _, run in rest), doubt.TOO_LONG)


def _quoted(runs: _Runs) -> str:
    """What is certainly quoted, less one level of marks and a client's attribution."""
    quotes = (
        "\n".join(map(quote_markers.unquoted, run.split("\n"))) if label == MARKED_QUOTE else run
        for label, run in runs
        if label in (MARKED_QUOTE, UNMARKED_QUOTE)
    )
    lines = "\n\n".join(quotes).strip("\n").split("\n", WINDOW_LINES)
    end = quote_markers.attribution_end(lines[0][:LINE_CHARACTERS])
    if quote_markers.is_by_a_client(lines[0][:end].strip()):
        lines[0] = lines[0][end:].lstrip()
    # Apple Mail puts the attribution inside the quote. One above a deeper quote is not that.
    window = [line.strip()[:LINE_CHARACTERS] for line in lines[:WINDOW_LINES]]
    count = quote_markers.introduction_lines(window)
    if count and not QUOTE.match(next(filter(None, lines[count:]), "")):
        is_clients = quote_markers.is_by_a_client(" ".join(window[:count]))
        lines = lines[count:] if is_clients else lines
    return without_marks("\n".join(lines))
