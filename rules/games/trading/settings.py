"""The values of Trading that an amendment can change."""

from rules.model.ruleset import STANDARD_PACKS, Backs, Count
from rules.model.state import Settings


class Trading(Settings, frozen=True):
    """Which cards may be traded, at what fee, and how long a step stands."""

    key = "trading"

    backs: Backs = STANDARD_PACKS
    fee: Count = 1
    open_nweeks: Count = 2
