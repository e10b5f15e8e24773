"""A copy of a message on its way to the Dealer, and what the model expects to come of it."""

from collections.abc import Callable
from typing import NamedTuple


class Outcome(NamedTuple):
    codes: tuple | None = ()  # those that its reply must ask for; None if the model cannot tell
    reply_to: str | None = None  # the player who must get a reply, if any must
    is_idle: bool = False  # it must lead to no entry


class Parcel(NamedTuple):
    kind: str
    story: str
    raw: bytes
    arrive: Callable[[], Outcome] = lambda: Outcome(is_idle=True)  # tells the model of it
    is_withheld: Callable[[], bool] = lambda: False
