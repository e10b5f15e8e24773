"""What `dealer check` looks for in the mailbox. None of it downloads a message."""

from collections import Counter

from dealer.config import Config
from dealer.mail.transport.imap_envelope import ENVELOPE, headers_of, is_ours
from dealer.mail.transport.imap_session import ImapSession, Items

_RECENT = 200
_RECENT_SPAM = 1000


def list_ids(session: ImapSession, folders: tuple[str, ...]) -> Counter[str]:
    """How often each List-Id occurs on the latest mail of these folders."""
    envelopes = (each for folder in folders for each in _latest(session, folder, _RECENT))
    return Counter(list_id for each in envelopes for list_id in headers_of(each).list_ids())


def ours_in_spam(session: ImapSession, config: Config) -> dict[str, int]:
    """How much of the game's mail is among the latest in each spam folder that is not read."""
    assert config.imap
    counts = {
        folder: sum(1 for each in _latest(session, folder, _RECENT_SPAM) if is_ours(each, config))
        for folder in session.spam_folders()
        if folder not in config.imap.folders
    }
    return {folder: count for folder, count in counts.items() if count}


def folder_holding(session: ImapSession, config: Config, word: str) -> str | None:
    """The folder, read or spam, with a message for the game that has `word` in its subject."""
    assert config.imap
    for folder in dict.fromkeys((*config.imap.folders, *session.spam_folders())):
        session.select(folder)
        envelopes = session.fetch(session.latest(_RECENT, "SUBJECT", word), ENVELOPE)
        if any(is_ours(each, config) for each in envelopes.values()):
            return folder
    return None


def _latest(session: ImapSession, folder: str, most: int) -> list[Items]:
    """The envelopes of a folder's latest messages."""
    session.select(folder)
    uids = session.latest(most)
    batches = (uids[start : start + _RECENT] for start in range(0, len(uids), _RECENT))
    return [each for batch in batches for each in session.fetch(batch, ENVELOPE).values()]
