"""Every command, in the shell and by mail, in a game of the usual size and in one ten times it."""

import random
import re
import shlex
import shutil
import time
from itertools import islice, product

from dealer.cli import COMMANDS
from dealer.ledger import inbox
from dealer.ledger.schema import Outcome
from dealer.service import receiving, worker
from tests.benchmarks.figures import Figure, cpu_seconds
from tests.support.daemons import command
from tests.support.nomic import Nomic, address_of

_PLAYERS, _MESSAGES, _RULES = 25, 1000, 5  # in a game of the usual size
_NWEEKS = 4
_NAMES = ["".join(each).title() for each in product("dfgkmptvz", "aeiou", "dgkmptv", ["ssa"])]
_DEALT = [f"{name}pack" for name in _NAMES[:16]]  # The standard packs are left for the grants.
_FAILED = {Outcome.REFUSED, Outcome.UNREADABLE, Outcome.NO_COMMAND, Outcome.FAULT, Outcome.SKIPPED}

# Each list is run in order. {last} is the latest entry, and {dir} the game's folder. {new} and
# {lost} choose a folder with no game, and one whose ledger is gone.
_BY_MAIL = """
    Rob: hand | Rob: points | Rob: history | Rob: rules | Rob: report | Rob: report 2 | Rob: help
    Rob: addresses | Rob: trades | Rob: later moves | Rob: want any Queen | Rob: market
    Rob: withdraw adverts | Rob: move1
    Orc: minister grant Rob Red AS, Blue AS, Red 2C, Red 3C because P1
    Orc: minister grant Bob Blue 7H because P1 | Rob: preview reveal Red AS, Blue AS
    Rob: reveal Red AS, Blue AS | Orc: minister undo {last} because J1
    Rob: trade with Bob: give Red 2C for Blue 7H | Rob: show offer to Bob | Bob: accept Rob's trade
    Rob: cancel trade with Bob | Rob: at next nweek: reveal Red AS, Blue AS
    Rob: cancel later moves | Bob: on behalf of Rob: want any King | Rob: attack new with robot
    Rob: attack show | Rob: attack draw pile | Rob: attack discard | Rob: attack resign
    Rob: claim of error: the fee | Orc: minister deny {last} because it was due
    Rob: check proposal\\nhand_limit = 30 | Rob: go on leave | Rob: return from leave
    Rob: add address rob@example.net | Erin: join as Erin | Carol: leave the game
    Orc: minister status | Orc: minister log Rob | Orc: minister hand Rob at {last}
    Orc: minister players | Orc: minister mail list | Orc: minister mail show 42
    Orc: minister audit | Orc: minister note: away | Orc: minister points Rob +5 because P2
    Orc: minister deal all 1 | Orc: minister take Rob Red 3C because J2 | Orc: minister run reward
    Orc: minister say Rob want any Jack because e asked | Orc: minister send hands to all
    Orc: minister players add Fay fay@example.org | Orc: minister players rename Fay to Faye
    Orc: minister players address Faye faye@example.org | Orc: minister players remove Faye
    Orc: minister deputy Bob | Orc: minister pause | Orc: minister resume | Orc: minister report
    Orc: minister correction because J3 | Orc: minister next nweek
    Orc: minister amend at nweek 30 because P3\\nhand_limit = 30
    Orc: minister withdraw {last} because J4 | Orc: minister nweek set 20
    Rob: reveal my best hand | Orc: minister log Red AS | Orc: minister state nweek 2
    Rob: claim of error: my Pair | Orc: minister accept {last} because it was so
    Orc: minister appoint Bob with salt from dice | Bob: minister salt 9f86d081
    Bob: minister resign
"""
_IN_THE_SHELL = """
    status | check | state | log | log --player Rob | player list | rules show | rules pending
    hand Rob | hand --all | mail list | mail show 42 | explain {dir}/hand.eml | completion bash
    report | site {dir}/site | audit | ingest {dir}/hand.eml | serve --once | mail retry
    grant Rob 'Red KS' 'Blue KS' --reason P1 | say Rob 'reveal Red KS, Blue KS'
    undo {last} --reason J1 --yes | take Rob 'Red KS' --reason J2 | deal --all --yes
    points Rob --add 5 --reason P2 | player add Gil gil@example.org | player edit Gil --inactive
    player remove Gil --yes | minister note away | minister deputy Bob | rules run reward
    report --send --yes | nweek next --yes | nweek pause | nweek resume
    rules amend {dir}/amendment.toml --reason P3 --at-nweek 30 --yes
    rules withdraw {last} --reason J3 --yes | mail prune --days 90 | backup {dir}/backup.db
    restore {dir}/backup.db --yes | {lost} restore {dir}/backup.db --yes | {lost} vouch --yes
    log --card 'Red KS' | state --nweek 2 | nweek set 20 --yes
    say Rob 'claim of error: a' | minister deny {last} --reason no
    say Rob 'claim of error: b' | minister accept {last} --reason yes
    minister vacate --yes | disclose {dir}/term.json --yes | verify {dir}/term.json
    minister appoint Orc --salt-from dice | minister salt 9f86d081 --yes
    handover {dir}/handover --yes | {new} init --name N --address dealer@example.org
    {new} import {dir}/players.csv --yes | demo {dir}/demo | play
"""


def measure(plan):
    in_the_shell = {re.sub(r"^{\w+} ", "", line).split()[0] for line in _lines(_IN_THE_SHELL)}
    assert in_the_shell == {name for group in COMMANDS.values() for name in group}
    large = plan.size(10, quick=3)
    _by_mail(_game(plan.folder / "first", 1))  # It compiles the templates and the SQL.
    for door in (_by_mail, _in_the_shell):
        games = (_game(plan.folder / f"{door.__name__}{times}", times) for times in (1, large))
        usual, slow = map(door, games)
        for line in sorted(slow, key=slow.get, reverse=True):
            name = f"{line[:28]:<29}{1000 * usual[line]:6,.0f} ms, {large}×:"
            yield Figure(name, 1000 * slow[line], "ms of CPU")


def _game(folder, times):
    """A game with so many times the usual players, rules and mail. Some posts await a yes."""
    players = ["Rob", "Bob", "Carol", *_NAMES[: _PLAYERS * times - 4]]
    game, chance = Nomic(folder, ["Orc", *players]), random.Random(0)
    script = "me.tally += 1\npay(bank, me, 1)"
    rules = {f"move{n}": {"on": "move", "do": script} for n in range(1, _RULES * times)}
    game.amend(
        packs=[*game.state.ruleset.packs, *_DEALT],
        dealing={"backs": _DEALT},
        counters={"tally": {}},
        rules=rules | {"reward": {"on": "minister", "do": "for p in players:\n    p.tally += 1"}},
    )
    usual = [*["hand"] * 30, *[None] * 39, *chance.choices(list(rules), k=30)]

    def mail():
        while True:
            yield game.message(chance.choice(players), "want any King", public=True)
            for text in usual:
                yield game.message(chance.choice(players), text or "Well said.", public=not text)

    for _ in range(_NWEEKS):
        game.cli("nweek next --yes")
        for raw in islice(mail(), _MESSAGES * times // _NWEEKS):
            receiving.receive(game.store, raw, "a benchmark")
        worker.act_on_all(game.store)
    game.cli("mail retry")  # Or the first command would have all the letters to send.
    game.letters()
    return game


def _by_mail(game):
    times = {}
    for line in _lines(_BY_MAIL):
        name, text = line.replace("\\n", "\n").format(last=game.state.entry).split(": ", 1)
        start = time.process_time()
        letters = game.write(name, text)
        if code := re.search(r"\[confirm (\w+)", " ".join(it.subject for it in letters.to(name))):
            game.write(name, f"confirm {code[1]}")
        times[line.partition(": ")[2]] = time.process_time() - start
        with game.store.ledger.read_only() as session:  # A refusal would be quick.
            assert not _FAILED & {*inbox.latest(session, 1)[0].outcomes}, letters.text
    return times


def _in_the_shell(game):
    (game.folder / "hand.eml").write_bytes(game.message("Rob", "hand"))
    (game.folder / "amendment.toml").write_text("hand_limit = 30")
    rows = (f"{it.name},{address_of(it.name)},10\n" for it in game.state.players.values())
    (game.folder / "players.csv").write_text("".join(["name,address,points\n", *rows]))
    others = {name: f"--config {game.folder / name}/config.toml" for name in ("new", "lost")}
    for name in others:
        (game.folder / name).mkdir()
    shutil.copy(game.config_path, game.folder / "lost")
    times = {}
    for line in _lines(_IN_THE_SHELL):
        typed = line.format(last=game.state.entry, dir=game.folder, **others)
        game.restart()  # A restore needs the ledger to itself.
        times[f"dealer {line}"] = cpu_seconds(*command(game, *shlex.split(typed)))
    return times


def _lines(commands):
    return re.split(r"\s*[|\n]\s*", commands.strip())
