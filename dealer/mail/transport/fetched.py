"""A message as a mailbox or a file hands it over."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Fetched:
    """With a `fault`, `raw` is only what could be had: the headers, or nothing."""

    raw: bytes
    arrived: datetime
    fault: str | None = None
