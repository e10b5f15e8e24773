"""The types that the ruleset's values are made of."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Backs = tuple[str, ...]
# Each picks out cards by Back, Rank, Suit, face or name: "Fish", "2", "Hearts", "Red QS", "Joker".
Labels = tuple[str, ...]


class Values(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the ruleset. Every field has a default."""
