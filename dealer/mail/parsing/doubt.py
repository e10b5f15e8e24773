"""Text that may or may not be the writer's own."""

from typing import NamedTuple

PICTURE = "\ufffc"
"""Stands in the writer's text where a picture was."""


class Doubtful(NamedTuple):
    """A passage that is not in a message's own text, but that a person might take for it."""

    text: str
    why: str  # completes "I am not sure that you meant this, because ..."
    replaces: bool = False  # it is a rival reading of the whole own text
