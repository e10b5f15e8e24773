"""Failures that are nobody's mistake."""


class TryLater(Exception):
    """Something outside is down, locked or full. Nothing was done, and asking again may work."""
