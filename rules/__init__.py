"""The rules of the games. No I/O, no clock and no randomness of their own."""

from rules._compat import moved
from rules._compat.finder import OldNames

OldNames(moved.MODULES, moved.NAMES).install()
