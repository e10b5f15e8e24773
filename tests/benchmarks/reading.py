"""Reading a message and finding its command: 100 KB of prose and quotes against 1 MB."""

from functools import partial

from dealer.language.command import Order
from dealer.mail.parsing.message import read
from dealer.reading.parser import parse
from tests.benchmarks.figures import LINEAR, Figure, medians, seconds
from tests.support.nomic import Nomic
from tests.support.samples import mail

_QUOTED = "Surely the rule lets a player reveal Red KS, Blue KS twice in an nweek?"
# It names no card and is nowhere near a command: the parser gives up after some hundreds of those.
_OWN = "That cannot be so. Bob would have won long ago, and the election would be over."
_COMMAND = "I hereby Reveal Red AS, Blue AS."
# The passage that is repeated, and the command that ends the message.
_FORMS = {
    "plain": (f"> {_QUOTED}\n\n{_OWN}\n\n", f"{_COMMAND}\n"),
    "html": (f"<blockquote>{_QUOTED}</blockquote>\n<p><b>No.</b> {_OWN}</p>\n", f"<p>{_COMMAND}\n"),
}
_SIZES = {"100 KB": 100_000, "1 MB": 1_000_000}


def measure(plan):
    game = Nomic(plan.folder / "game")
    for form in _FORMS:
        trials = {
            name: partial(seconds, _read, _message(form, size), game.config, game.state)
            for name, size in _SIZES.items()
        }
        times = medians(plan.size(5, quick=2), trials)
        yield from (Figure(f"{form}, {name}", 1000 * each, "ms") for name, each in times.items())
        ratio = times["1 MB"] / times["100 KB"] / 10
        yield Figure(f"{form}, a byte, large against small", ratio, "times", at_most=LINEAR)


def _message(form, size):
    passage, ending = _FORMS[form]
    text = passage * (size // len(passage)) + ending
    return mail(text, Content_Type=f"text/{form}; charset=utf-8")


def _read(raw, config, state):
    message = read(raw, config)
    parsed = parse(message.own_text, state, 2)
    # To stop early, or to refuse the message, would be quick.
    assert any(isinstance(move, Order) for move in parsed.moves), (message.fault, parsed.too_many)
