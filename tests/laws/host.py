"""What the host and its clock do, for which there is no mail. Each is a function of the game."""

from datetime import timedelta

from dealer.admin.restore import restore
from dealer.ledger import inbox
from dealer.service import beacon, clock
from rules.office import waiting
from tests.laws.game import copy_ledger
from tests.support import relay

ROSTER = """name,address,points,cards
Orc,orc@example.org,10,
Rob,rob@example.org,10,"Red AS, Blue AS, Fish 2C"
Bob,bob@example.org,10,"Red KD, Blue KD, Fish 7H"
Carol,carol@example.org,10,"Red JS, Corporate 7H"
Dave,dave@example.org,2,Corporate 9D
"""


def open_the_game(game):
    for text in (ROSTER.replace("2C", "3C"), ROSTER):  # The second mends the first.
        (game.folder / "roster.csv").write_text(text)
        game.cli(f"import {game.folder / 'roster.csv'} --yes")
    appoint(game)


def appoint(game):
    salt = "--salt-from dice" if (game.seed + game.state.entry) % 5 == 0 else ""
    game.cli(f"minister appoint {game.state.name(game.state.roster[0])} {salt} --yes")


def bring_rounds(game):
    game.now += timedelta(seconds=5)
    while awaited := waiting.draws(game.state):
        beacon.make(game.store, awaited[0], relay.sign(awaited[0].round))
        clock.keep_time(game.store)


def an_hour_passes(game, hours=1):
    game.now += timedelta(hours=hours)
    beacon.publish_schedule(game.store)
    clock.keep_time(game.store)


def a_day_passes(game):
    an_hour_passes(game, 25)


def four_days_pass(game):
    an_hour_passes(game, 100)


def the_clock_runs_ahead_and_is_mended(game):
    game.now += timedelta(days=3)
    if game.state.term:
        game.cli("minister note 'The clock is fast'")
    an_hour_passes(game, -71)


def back_up_or_restore(game):
    if not (backup := game.folder / "backup.db").exists():
        copy_ledger(game.config.game.ledger, backup)
        return
    game.store.ledger.close()
    restore(game.config, backup)
    game.restart()
    backup.unlink()


def retry_all_mail(game):
    with game.store.ledger.read_only() as session:
        is_any = inbox.set_aside(session)
    if is_any:
        game.cli("mail retry all")
