"""Keeps a recent state in a file beside the ledger, so that start-up need not fold every entry.

The file is only a cache. It is used if it was made by this very code, from an entry that still has
the same seal. Otherwise it is ignored, and the audit never reads it.
"""

import inspect
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from sqlmodel import Session

import rules
from dealer.files.atomic import put_in_place, scratch_for
from dealer.ledger import journal
from dealer.ledger.journal import Head
from rules.engine import snapshot
from rules.engine.codec import Undecodable
from rules.errors import Refusal
from rules.model import plugins
from rules.model.registry import REGISTERED

EVERY_ENTRIES = 1000


class _File(msgspec.Struct):
    entry: int
    plugins: list[str]
    state: bytes
    check: bytes  # a hash of the state, the entry's seal and the code


def path_beside(ledger: Path) -> Path:
    """Where a ledger's snapshot is kept."""
    return ledger.with_name(f"{ledger.name}.snapshot")


def load(ledger: Path, session: Session) -> Head:
    """The state in the snapshot, or that before the first entry if there is no sound snapshot."""
    with suppress(OSError, msgspec.DecodeError, Undecodable, Refusal):
        file = msgspec.msgpack.decode(path_beside(ledger).read_bytes(), type=_File)
        seal = journal.seal_of(session, file.entry)
        if seal and file.check == _check(file.state, seal, file.plugins):
            return Head(snapshot.decode(file.state), seal)
    return Head()


def save(ledger: Path, head: Head) -> None:
    """Replace the snapshot. A failure costs only time, so it is no error."""
    state = snapshot.encode(head.state)
    if not state:
        return
    loaded, path = sorted(plugins.LOADED), path_beside(ledger)
    with suppress(OSError, Refusal), scratch_for(path) as scratch:
        file = _File(head.state.entry, loaded, state, _check(state, head.seal, loaded))
        scratch.write_bytes(msgspec.msgpack.encode(file))
        put_in_place(scratch, path)


def _check(state: bytes, seal: bytes, plugin_names: list[str]) -> bytes:
    """Hash a state with what it was made from. Other code might fold the same entries otherwise."""
    for name in plugin_names:
        plugins.require(name)
    tags = (kind for name in plugin_names for kind in REGISTERED[name].tags)
    plugin_code = _digest({Path(inspect.getfile(kind)) for kind in tags})
    return sha256(seal + _RULES_CODE + plugin_code + state).digest()


def _digest(files: Iterable[Path]) -> bytes:
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).digest()


# Read now, since an upgrade may replace the files under a daemon that is running.
_RULES_CODE = _digest(Path(rules.__file__).parent.rglob("*.py"))
