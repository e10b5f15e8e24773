"""Fetches the beacon's rounds as they come out, and makes the draws that wait for them."""

import logging
import time
from concurrent.futures import Future
from datetime import timedelta
from http.client import HTTPException
from threading import Thread
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgspec

from dealer.config import Relays
from dealer.errors import TryLater
from dealer.ledger import memos, stoppages
from dealer.play.store import GameWriter
from rules.model.action import Awaited
from rules.model.beacon import is_signed
from rules.office import nweek, waiting

log = logging.getLogger("dealer")

_LONGEST_STAY = timedelta(minutes=1)  # how long `serve --once` stays for rounds that are to come
_RELAY_LAG = timedelta(seconds=2)  # a round that is missing this soon is no fault
_PAUSE_SECONDS = 0.2
_TIMEOUT_SECONDS = 5
_MOST_BYTES = 4096


def publish_schedule(store: GameWriter) -> None:
    """Under a beacon, announce the config's schedule on the forum, if it has changed."""
    schedule = store.config.schedule
    dates = nweek.Dates(schedule.first, schedule.every_days) if schedule else None
    action = nweek.PublishDates(dates)
    if action.is_news(store.state().but(at=store.clock())):
        with store.transaction() as transaction:
            if not stoppages.is_handed_over(transaction.session):
                transaction.act(action, "daemon")


def draw_due(store: GameWriter) -> bool:
    """Make the draws whose rounds are out, and return whether any was made.

    Raises TryLater if a round cannot be had, and nothing else could be done.
    """
    made = False
    faults: dict[tuple[str, int], TryLater] = {}  # by public key and round
    for draw in _next_in_line(store):
        wanted = (draw.beacon.public_key, draw.round)
        age = store.clock() - draw.due
        if age < timedelta() or wanted in faults:
            continue
        try:
            signature = fetch_round(store.config.beacon, *wanted)
        except TryLater as fault:
            if age > _RELAY_LAG:
                faults[wanted] = fault
        else:
            make(store, draw, signature)
            made = True
    if faults and not made:
        raise next(iter(faults.values()))
    return made


def draw_all(store: GameWriter) -> None:
    """Make every draw whose round is out or soon will be. A relay's fault is only noted."""
    publish_schedule(store)
    until, fault = store.clock() + _LONGEST_STAY, ""
    try:
        while any(draw.due <= until for draw in _next_in_line(store)):
            made = draw_due(store)
            if not made:
                time.sleep(_PAUSE_SECONDS)
    except TryLater as error:
        fault = str(error)
        log.warning(fault)
    memos.note(store.ledger, memos.BEACON_FAULT, fault)


def _next_in_line(store: GameWriter) -> list[Awaited]:
    """The draws that wait only for their rounds. A game that is stopped has none."""
    with store.looking() as (session, state):
        draws = [draw for draw in waiting.draws(state) if draw.bring]
        return [] if draws and stoppages.is_stopped(session) else draws


def make(store: GameWriter, draw: Awaited, signature: str) -> None:
    """Make one draw, given the signature of its round."""
    assert draw.bring
    with store.transaction() as transaction:
        if all(each.id != draw.id for each in waiting.draws(transaction.state)):
            return  # Its term or its turn ended while the round was being fetched.
        transaction.dispatch.resume(draw.id)
        transaction.act(draw.bring(draw.round, signature, draw.beacon.public_key), "daemon")
    log.info("round %d of the beacon decided %s", draw.round, draw.what)


class _Round(msgspec.Struct):
    signature: str


def fetch_round(relays: Relays, public_key: str, number: int) -> str:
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
    """A relay's answer. It is fetched in a thread, since a socket's timeout is for each byte."""
    answer: Future[bytes] = Future()

    def fetch() -> None:
        try:
            request = Request(url, headers={"User-Agent": "nomic-dealer"})
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                answer.set_result(response.read(_MOST_BYTES))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=fetch, name="relay", daemon=True).start()
    return msgspec.json.decode(answer.result(_TIMEOUT_SECONDS), type=_Round).signature.lower()
