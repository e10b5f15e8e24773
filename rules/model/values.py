"""The types that the state and the ruleset are made of."""

from typing import TYPE_CHECKING, Annotated, Any, Self

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Backs = tuple[str, ...]
# Each picks out cards by Back, Rank, Suit, face or name: "Fish", "2", "Hearts", "Red QS", "Joker".
Labels = tuple[str, ...]


class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable record that can be stored as JSON."""

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self:
            """A copy with these fields changed."""
            ...

    else:  # msgspec's own method, with no call in between: a long fold makes a million.
        but = Struct.__replace__
