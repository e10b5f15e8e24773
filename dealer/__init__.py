"""The Ministry of Cards: mail in, the rules applied, letters out."""

from dealer._compat import moved
from rules._compat.finder import OldNames

OldNames(moved.MODULES, moved.NAMES).install()
