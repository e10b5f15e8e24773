"""Fetches a round of the beacon over HTTP. No relay is trusted: only the signature counts."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgspec

from dealer.config import Relays
from dealer.errors import TryLater
from rules.model.beacon import is_signed

_TIMEOUT_SECONDS = 5
_MOST_BYTES = 4096


class _Round(msgspec.Struct):
    signature: str


def fetch(relays: Relays, public_key: str, number: int) -> str:
    """The signature of a round, from the first relay that has it. Raises TryLater if none has."""
    faults = []
    for url in relays.urls:
        try:
            signature = _ask(f"{url.rstrip('/')}/{relays.chain_hash}/public/{number}")
        except HTTPError as error:
            error.close()
            faults.append(f"{url} answered {error.code}")
        except (OSError, HTTPException):
            faults.append(f"{url} is out of reach")
        except (ValueError, msgspec.DecodeError):
            faults.append(f"{url} sent something that is no round")
        else:
            if is_signed(public_key, number, signature):
                return signature
            faults.append(f"{url} sent a false signature")
    raise TryLater(f"No relay gave round {number} of the beacon: {'; '.join(faults)}.")


def _ask(url: str) -> str:
    request = Request(url, headers={"User-Agent": "nomic-dealer"})
    with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        return msgspec.json.decode(response.read(_MOST_BYTES), type=_Round).signature.lower()
