"""Telling the writer's own lines from quotes, forwards, signatures and footers.

A quoted move that is taken for the writer's would be one that e never made, so a line is eir own
only if nothing says otherwise. Each other line is either certainly someone else's, or in doubt.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from dealer.mail.parsing import boilerplate, doubt, limits
from dealer.mail.parsing.boilerplate import LINE_CHARACTERS, QUOTE, WINDOW_LINES
from dealer.mail.parsing.doubt import Doubtful, SortedText
from dealer.mail.parsing.marks import without_marks
from dealer.wrapping import was_wrapped

# A line's label is one of these, or else the reason why it is in doubt.
OWN = "own"
MARKED_QUOTE = "marked quote"
UNMARKED_QUOTE = "unmarked quote"
FRAME = "frame"  # an attribution, a divider or a signature's mark
CERTAIN = (OWN, MARKED_QUOTE, UNMARKED_QUOTE, FRAME)

_Runs = list[tuple[str, str]]
"""(label, passage) pairs in order. A passage is a run of lines with the same label."""

_PGP_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_PGP_BLOCK = re.compile(r"-----BEGIN PGP [A-Z ]+-----")
_PGP_HEADER = re.compile(r"(?:Hash|Charset|NotDashEscaped): ")
_LETTER_OPENS = "=== The Ministry of Cards"
_LETTER_ENDS = "=== End of letter"
_QUOTES_WRAP_AT = 73, 80  # columns: the text was wrapped once before it was quoted
_STRUCK = re.compile("[\u0335\u0336]")
_RARE_QUOTE_MARKS = (": ", "» ")
_UNFINISHED = re.compile(r" (?:I|[^\W\dA-Z]+),?$")
_MOST_BANNERS = 4
_DISCLAIMER_LINES = 40  # from the end
_LEAST_COST = 40  # what each line counts towards MARKER_CHARACTERS, besides its length


def sort(text: str, doubts: Mapping[int, str], *, is_reply: bool) -> SortedText:
    """Sort text by whose it is. `doubts` says which lines their HTML puts in doubt, and why."""
    lines = text.split("\n", limits.LINES)
    unread = lines.pop() if len(lines) > limits.LINES else ""
    removed = _remove_pgp_armour(lines) if "-----BEGIN PGP " in text else []
    labelled = _Labeller(list(_pieces(lines, doubts)), is_reply).labelled()
    runs = [
        (label, passage)
        for label, run in groupby([*labelled, (doubt.TOO_LONG, unread)], key=itemgetter(0))
        if (passage := "\n".join([line.rstrip() for _, line in run]).strip("\n"))
    ]
    return SortedText(
        own_text=without_marks("\n\n".join(run for label, run in runs if label == OWN)),
        other_text="\n".join([*(run for label, run in runs if label != OWN), *removed]),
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
    quotes = [
        "\n".join(map(boilerplate.unquoted, run.split("\n"))) if label == MARKED_QUOTE else run
        for label, run in runs
        if label in (MARKED_QUOTE, UNMARKED_QUOTE)
    ]
    if not quotes:
        return ""
    lines = "\n\n".join(quotes).strip("\n").split("\n", WINDOW_LINES)
    end = boilerplate.attribution_end(lines[0][:LINE_CHARACTERS])
    if boilerplate.is_by_a_client(lines[0][:end].strip()):
        lines[0] = lines[0][end:].lstrip()
    # Apple Mail puts the attribution inside the quote. One above a deeper quote is not that.
    window = [line.strip()[:LINE_CHARACTERS] for line in lines[:WINDOW_LINES]]
    count = boilerplate.introduction_lines(window)
    if count and not QUOTE.match(next(filter(None, lines[count:]), "")):
        is_clients = boilerplate.is_by_a_client(" ".join(window[:count]))
        lines = lines[count:] if is_clients else lines
    return without_marks("\n".join(lines))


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


def _pieces(lines: list[str], doubts: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    """Label each line by itself, as by its ">". Split one that has an attribution joined on."""
    budget = limits.MARKER_CHARACTERS
    for number, line in enumerate(lines):
        if number in doubts:
            yield doubts[number], boilerplate.unquoted(line)
        elif not line or boilerplate.TABLE_FIELD.fullmatch(line):
            yield OWN, line
        elif QUOTE.match(line):
            yield MARKED_QUOTE, line
        elif line.startswith(_RARE_QUOTE_MARKS):
            yield doubt.INDENTED, line[2:]
        elif not line.isascii() and _STRUCK.search(line):
            yield doubt.STRUCK, line
        elif ":" in line and boilerplate.CLOCK.search(line):
            budget -= len(line) + _LEAST_COST
            if budget < 0:
                yield from ((doubt.TOO_LONG, rest) for rest in lines[number:])
                return
            yield from ((OWN, piece) for piece in boilerplate.in_pieces(line))
        else:
            yield OWN, line


class _Labeller:
    """A text's lines and their labels. Each step relabels some that are still the writer's."""

    def __init__(self, pieces: list[tuple[str, str]], is_reply: bool) -> None:
        self.labels = [label for label, _ in pieces]
        self.lines = [line for _, line in pieces]
        self._is_reply = is_reply
        self._bare = [line.strip()[:LINE_CHARACTERS] for line in self.lines]

    def labelled(self) -> Iterator[tuple[str, str]]:
        """Take each step, and give each line after its label."""
        self._label_banners()
        self._label_markers()
        self._label_wrapped_quotes()
        self._label_half_quoted_letters()
        self._label_disclaimers()
        return zip(self.labels, self.lines, strict=True)

    def _label_banners(self) -> None:
        """Label the warnings that gateways put above the message."""
        start = 0
        for _ in range(_MOST_BANNERS):
            while start < len(self.lines) and self._is_spacing(start):
                start += 1
            count = boilerplate.banner_lines(self._window(start))
            if not count:
                return
            start += count
            while start < len(self.lines) and boilerplate.RULE.fullmatch(self._bare[start]):
                start += 1
            self._relabel(0, start, doubt.BANNER)

    def _label_markers(self) -> None:
        """Label attributions, headers and signatures, and the unmarked text below them."""
        budget = limits.MARKER_CHARACTERS
        below = OWN  # the label of unmarked text from here on
        for number, line in enumerate(self._bare):
            if self.labels[number] != OWN:
                continue
            if line and below != UNMARKED_QUOTE and boilerplate.could_mark(line):
                budget -= len(line) + _LEAST_COST
                below = doubt.TOO_LONG if budget < 0 else self._label_marker(number, below)
            if self.labels[number] == OWN:
                self.labels[number] = below

    def _label_marker(self, number: int, below: str) -> str:
        """Label the marker that starts here, if any. Return the label of the text below it."""
        window = self._window(number)
        if boilerplate.SIGNATURE_MARK.fullmatch(window[0]):
            self._label_frame(number, 1)
            return doubt.SIGNATURE if below == OWN else below
        if boilerplate.opens_footer(window):
            self._label_frame(number, 1)
            return doubt.FOOTER
        if boilerplate.opens_headers(window):
            count = boilerplate.header_lines(window)
            self._label_frame(number, count)
            # Below a marked quote may be the writer's answer, or that of whoever is forwarded.
            return doubt.UNDER_HEADER if self._label_quote_at(number + count) else UNMARKED_QUOTE
        if boilerplate.may_open_headers(window):
            self._label_frame(number, 0)
            return doubt.UNDER_HEADER
        if end := boilerplate.attribution_end(window[0]):
            certain = boilerplate.is_by_a_client(window[0][:end]) and self._has_own_above(number)
            return UNMARKED_QUOTE if certain else doubt.UNDER_HEADER
        if count := boilerplate.introduction_lines(window):
            return self._label_introduction(number, count, below)
        if self._is_reply and boilerplate.LONG_FENCE.fullmatch(window[0]):
            return self._label_introduction(number, 1, below)
        if boilerplate.is_advertisement(window):
            self.labels[number] = doubt.SIGNATURE
        return below

    def _label_introduction(self, number: int, count: int, below: str) -> str:
        """Label `count` lines that introduce a quote. Return the label of the text below them."""
        text = " ".join(self._bare[number : number + count])
        is_divider = boilerplate.is_divider(text) or boilerplate.LONG_FENCE.fullmatch(text)
        label = FRAME if is_divider or boilerplate.is_bare(text) else doubt.IN_ATTRIBUTION
        after = self._next_filled(number + count)
        # Proton writes a divider, then an attribution, and then the quote with its marks.
        more = boilerplate.introduction_lines(self._window(after)) if is_divider else 0
        if self._label_quote_at(after + more):
            self._relabel(number, number + count, label)
            self._relabel(number + count, after + more, FRAME)
            return below
        self._label_frame(number, 0)
        if is_divider and boilerplate.opens_headers(self._window(after)):
            self._relabel(number, number + count, label)
            return below
        # With nothing above it, the writer's words must be somewhere in the unmarked text.
        if boilerplate.is_by_a_client(text) and (is_divider or self._has_own_above(number)):
            self._relabel(number, number + count, label)
            return UNMARKED_QUOTE
        return doubt.UNDER_HEADER

    def _label_wrapped_quotes(self) -> None:
        """Label the ends of long quoted lines, which a client that wraps leaves with no mark."""
        for number, line in enumerate(self._bare[1:], 1):
            if line and self.labels[number] == OWN:
                above = self.labels[number - 1]
                overflowed = above == MARKED_QUOTE and _overflowed(self.lines[number - 1], line)
                if overflowed or above == doubt.WRAPPED_QUOTE:
                    self.labels[number] = doubt.WRAPPED_QUOTE

    def _label_half_quoted_letters(self) -> None:
        """Label the rest of a letter of ours, if only its opening is quoted.

        The command parser skips a letter by its opening line, which it would then never see.
        """
        opening = None
        for number, line in enumerate(self._bare):
            if _LETTER_OPENS in line and self.labels[number] != OWN:
                opening = number
            elif _LETTER_ENDS in line and opening is not None:
                if self.labels[number] == OWN:
                    self._relabel(opening, number + 1, UNMARKED_QUOTE)
                opening = None

    def _label_disclaimers(self) -> None:
        """Label legal notices and gateways' warnings near the end of the writer's text."""
        own = [number for number, label in enumerate(self.labels) if label == OWN]
        for number in own[1:][-_DISCLAIMER_LINES:]:
            above = self._bare[number - 1]
            if self._bare[number] and (not above or boilerplate.RULE.fullmatch(above)):
                window = self._bare[number : number + _DISCLAIMER_LINES]
                if count := boilerplate.disclaimer_lines(window):
                    self._label_frame(number, 0)
                    self._relabel(number, number + count, doubt.FOOTER)

    def _relabel(self, start: int, end: int, label: str) -> None:
        """Give a label to those lines in a range that are still the writer's."""
        self.labels[start:end] = [label if old == OWN else old for old in self.labels[start:end]]

    def _label_frame(self, number: int, count: int) -> None:
        """Label `count` lines as FRAME, and also the blank lines and rules just above them."""
        start = number
        while start and self.labels[start - 1] == OWN and self._is_spacing(start - 1):
            start -= 1
        self._relabel(start, number + count, FRAME)

    def _label_quote_at(self, start: int) -> bool:
        """Label an indented block that comes next as a quote. Return whether any quote is next."""
        start = end = self._next_filled(start)
        while end < len(self.lines) and (self.labels[end] == doubt.INDENTED or not self._bare[end]):
            end += 1
        self.labels[start:end] = [UNMARKED_QUOTE] * (end - start)
        return end > start or self.labels[start : start + 1] == [MARKED_QUOTE]

    def _has_own_above(self, number: int) -> bool:
        return any(self.labels[above] == OWN and self._bare[above] for above in range(number))

    def _next_filled(self, start: int) -> int:
        return next((n for n in range(start, len(self.lines)) if self._bare[n]), len(self.lines))

    def _is_spacing(self, number: int) -> bool:
        return not self._bare[number] or bool(boilerplate.RULE.fullmatch(self._bare[number]))

    def _window(self, number: int) -> list[str]:
        return self._bare[number : number + WINDOW_LINES] or [""]


def _overflowed(above: str, line: str) -> bool:
    """Whether `line` may be what did not fit on the quoted line above it."""
    above = above.strip()
    goes_on = line[0].islower() and above.count(" ") > 3 and _UNFINISHED.search(above[-40:])
    return was_wrapped(above, line, *_QUOTES_WRAP_AT) or bool(goes_on)
