"""A message's text, sorted by whether it is the writer's own: certainly, perhaps, or not."""

from dataclasses import dataclass
from typing import Any, NamedTuple

PICTURE = "\ufffc"
"""Stands in the writer's text where a picture was."""

# Each completes "I am not sure that you meant this, because ...".
UNDER_HEADER = "it stands below what looks like the heading of someone else's message"
IN_ATTRIBUTION = "it stands in a line that introduces a quote"
WRAPPED_QUOTE = "it may be the end of the quoted line above it"
INDENTED = "it is set off as a quote would be"
IN_WRAPPER = "your mail program has marked it as a quote"
SIGNATURE = "it seems to be part of your signature"
FOOTER = "it seems to be part of a footer"
BANNER = "it seems to be part of a notice that a mail system added"
STRUCK = "some of it seems to be hidden or struck out"
ONE_FORM = "it is in only one of your message's two forms, plain text and HTML"
FORMS_DIFFER = "your message's two forms, plain text and HTML, say different things"
TOO_LONG = "it comes after more text than I can sort from quotes"


class Doubtful(NamedTuple):
    """A passage that is not in a message's own text, but that a person might take for it."""

    text: str
    why: str  # completes "I am not sure that you meant this, because ..."
    replaces: bool = False  # it is another reading of all the writer's text, and not an addition


@dataclass(frozen=True, slots=True, kw_only=True)
class SortedText:
    """All the words of a message: the writer's own, and the rest."""

    own_text: str = ""
    other_text: str = ""
    doubtful: tuple[Doubtful, ...] = ()  # of the other text, what may be the writer's
    quoted: str = ""  # what is certainly quoted, less one level of marks and the attribution
    typed: str = ""  # its text, before that was sorted by whose it is
    toml_files: tuple[str, ...] = ()

    def words(self) -> dict[str, Any]:
        """These fields and no others, to be given to a message."""
        return {name: getattr(self, name) for name in SortedText.__slots__}
