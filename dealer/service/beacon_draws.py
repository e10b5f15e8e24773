"""Makes the draws that wait for the beacon, as their rounds come out."""

import logging
import time
from datetime import timedelta

from dealer.errors import TryLater
from dealer.ledger import holds, memos
from dealer.play.store import GameStore
from dealer.service import relays
from rules.model.awaiting import Awaited
from rules.office import timetable, waiting

log = logging.getLogger("dealer")

_LONGEST_STAY = timedelta(minutes=1)  # how long `serve --once` stays for rounds that are to come
_RELAY_LAG = timedelta(seconds=2)  # a round that is missing this soon is no fault
_PAUSE_SECONDS = 0.2


def publish_schedule(store: GameStore) -> None:
    """Under a beacon, announce the config's schedule on the forum, if it has changed."""
    schedule = store.config.schedule
    dates = timetable.Dates(schedule.first, schedule.every_days) if schedule else None
    action = timetable.Publish(dates)
    if action.is_news(store.state().but(at=store.clock())):
        with store.transaction() as transaction:
            if not holds.is_handed_over(transaction.session):
                transaction.act(action, "daemon")


def draw_due(store: GameStore) -> bool:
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
            signature = relays.fetch(store.config.beacon, *wanted)
        except TryLater as fault:
            if age > _RELAY_LAG:
                faults[wanted] = fault
        else:
            make(store, draw, signature)
            made = True
    if faults and not made:
        raise next(iter(faults.values()))
    return made


def draw_all(store: GameStore) -> None:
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


def _next_in_line(store: GameStore) -> list[Awaited]:
    """The draws that wait only for their rounds. A game that is held up has none."""
    with store.ledger.reading() as session:
        state = store.head(session).state
        draws = [draw for draw in waiting.draws(state) if draw.bring]
        is_held = draws and (holds.is_handed_over(session) or holds.is_unvouched(session))
        return [] if is_held else draws


def make(store: GameStore, draw: Awaited, signature: str) -> None:
    """Make one draw, given the signature of its round."""
    assert draw.bring
    with store.transaction() as transaction:
        if all(each.id != draw.id for each in waiting.draws(transaction.state)):
            return  # Its term or its turn ended while the round was being fetched.
        transaction.postponer.resume(draw)
        transaction.act(draw.bring(draw.round, signature, draw.beacon.public_key), "daemon")
    log.info("round %d of the beacon decided %s", draw.round, draw.what)
