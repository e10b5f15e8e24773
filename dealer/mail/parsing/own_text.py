"""Sorting text into what is the writer's own, what is in doubt, and what is quoted."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from dealer.mail.parsing import doubt, limits, line_labels, quote_markers
from dealer.mail.parsing.doubt import PICTURE, Doubtful, SortedText
from dealer.mail.parsing.line_labels import CERTAIN, MARKED_QUOTE, OWN, UNMARKED_QUOTE
from dealer.mail.parsing.quote_markers import LINE_CHARACTERS, QUOTE, WINDOW_LINES

_Runs = list[tuple[str, str]]
"""(label, passage) pairs in order. A passage is a run of lines with the same label."""
_EMPHASIS = (
    # Gmail keeps a space that was bold inside the stars: "*reveal *Red AS".
    re.compile(r"\*(?<![^\W_]\*)(?<!\*\*)\*?+(?=[^\s*])([^*\n]++(?:\n[^*\n]++){0,5})\*\*?+"),
    re.compile(r"/(?<![^\s*_(\"“]/)(?=[^\s/])([^/\n]++(?:\n[^/\n]++){0,5})(?<! )/(?![^\W_]|/)"),
    re.compile(r"_(?<![^\s(\"“]_)_?+(?=[^\s_])([^_\n]++(?:\n[^_\n]++){0,5})(?<! )__?+(?!\w)"),
)
_FILE = r"\.(?:png|jpe?g|gif|heic|webp|bmp|tiff?|svg)"
_PICTURE = re.compile(
    r"\[(?<!\[\[)(?:cid:|(?:inline[ -])?(?:image|picture|photo|img)\b)[^\[\]]{0,200}+\]"
    rf"|\[(?<!\[\[)[^\[\]\n]{{1,200}}{_FILE}\]|<[^<>\n/]{{1,80}}{_FILE}>"
    r"|\[[^\[\]]{0,200}automatically generated[^\[\]]{0,40}\]",
    re.IGNORECASE,
)
_PICTURE_LINES = re.compile(rf"[\s{PICTURE}]*(?:\n|\Z)")
_PGP_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_PGP_BLOCK = re.compile(r"-----BEGIN PGP [A-Z ]+-----")
_PGP_HEADER = re.compile(r"(?:Hash|Charset|NotDashEscaped): ")


def sort(text: str, doubts: Mapping[int, str], *, is_reply: bool) -> SortedText:
    """Sort text by whose it is. `doubts` says which lines their HTML puts in doubt, and why."""
    lines = text.split("\n", limits.LINES)
    unread = lines.pop() if len(lines) > limits.LINES else ""
    removed = _remove_pgp_armour(lines) if "-----BEGIN PGP " in text else []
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
        typed=text,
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


def without_marks(text: str) -> str:
    """The text less its marks of emphasis, with `PICTURE` for each picture inside it."""
    text = _PICTURE.sub(PICTURE, text)
    for emphasis in _EMPHASIS:
        text = "".join(emphasis.split(text))
    # Pictures on lines of their own, above or below all the words, are not inside the text.
    # The end is trimmed in reverse, since a pattern anchored there would take quadratic time.
    backwards = _from_first_word(text)[::-1]
    return _from_first_word(backwards)[::-1]


def _from_first_word(text: str) -> str:
    pictures = _PICTURE_LINES.match(text)
    return text[pictures.end() :] if pictures else text


def _remove_pgp_armour(lines: list[str]) -> list[str]:
    """Blank the armour in `lines` and undo its dash-escapes. Return the lines that were blanked."""
    removed = []
    signed = in_block = False
    for number, line in enumerate(lines):
        bare = line.strip()
        if bare == _PGP_SIGNED:
            signed = True
        elif _PGP_BLOCK.fullmatch(bare):
            signed, in_block = False, True
        elif in_block:
            in_block = not bare.startswith("-----END PGP ")
        elif not (signed and _PGP_HEADER.match(line)):
            lines[number] = line.removeprefix("- ") if signed else line
            continue
        removed.append(line)
        lines[number] = ""
    return removed
