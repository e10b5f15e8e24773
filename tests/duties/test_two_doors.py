"""Each duty does the same from the shell as by mail."""

import re
import shutil

import pytest

from dealer import config
from dealer.duties import COMMANDS
from dealer.duties.duty import Duty, Enquiry
from dealer.ledger import addresses, journal
from dealer.reading.parser import parse
from tests.support.nomic import Nomic, flat

# What follows "minister" in a mail, and what follows "dealer" in the shell.
DUTIES = [
    ("report", "report --send"),
    ("report note: Be good", "report --send --note 'Be good'"),
    ("correction because it was void", "report --send --correction 'it was void'"),
    ("note: I am away", "minister note 'I am away'"),
    ("next nweek except Bob", "nweek next --except Bob"),
    ("pause", "nweek pause"),
    ("nweek set 4", "nweek set 4"),
    ("points Rob -2 because P12", "points Rob --add -2 --reason P12"),
    ("points Carol = 0 because P12", "points Car --set 0 --reason P12"),
    ("deal all 2 Red, Blue", "deal --all --count 2 --back red --back blue"),
    ("deal Rob suit Hearts because P12", "deal Rob --suit hearts --reason P12"),
    ("grant Bob Fish 9C because P12", "grant Bob 'Fish 9C' --reason P12"),
    ("take Rob Red AS because J4", "take Rob 'Red AS' --reason J4"),
    ("take Rob random 1 because J4", "take Rob --random 1 --reason J4"),
    ("say Rob reveal Red AS, Blue AS because J4", "say Rob 'reveal Red AS, Blue AS' --reason J4"),
    ("say Rob publicly trade with Bob", "say Rob 'trade with Bob' --public"),
    ("send hands to all", "hand --all --send"),
    (
        "players add Erin erin@example.org with 5 points",
        "player add Erin erin@example.org --points 5",
    ),
    ("players rename Rob to Robin", "player edit Rob --name Robin"),
    ("players inactive Rob", "player edit Rob --inactive"),
    ("players address Rob rob@example.net", "player edit Rob --address rob@example.net"),
    ("players remove Rob because e asked", "player remove Rob --reason 'e asked' --yes"),
    ("undo 7 because J4", "undo 7 --reason J4 --yes"),
    ("amend because P12\nhand_limit = 9", "rules amend {folder}/limit.toml --reason P12 --yes"),
    ("withdraw 9 because J4", "rules withdraw 9 --reason J4 --yes"),
    ("reward Rob 3 because P12", "rules run reward Rob 3 --reason P12"),
    ("deny 10 because it was due", "minister deny 10 --reason 'it was due'"),
    ("accept 10", "minister accept 10"),
    ("mail dismiss L1", "mail dismiss L1"),
    ("deputy Bob", "minister deputy Bob"),
    ("salt 9f86d081", "minister salt 9f86d081 --yes"),
    ("appoint Bob", "minister appoint Bob --yes"),
    ("resign", "minister vacate --yes"),
]

# These only look. Each door lays its answer out in its own way, so one fact is sought in both.
ENQUIRIES = [
    ("status", "status", "Claim of error 10, by Bob"),
    ("players", "player list", "carol@example.org"),
    ("log Rob", "log --player Rob", "Red AS"),
    ("hand Rob at 7", "state --at 7", "Red AS"),
    ("audit", "audit", "No faults"),
    ("mail list Bob", "mail list --player Bob", "done"),
]


@pytest.fixture
def game(nomic):
    """Entry 7 is a grant, 8 a report, 9 a pending amendment and 10 a claim of error."""
    nomic.grant("Rob", "Red AS, Blue AS, Fish 2C")
    nomic.cli("report --send")
    nomic.enact("[trading]\nfee = 2", "--at-nweek 5")
    nomic.post("Bob", "claim of error: the fee was not due")
    (nomic.folder / "limit.toml").write_text("hand_limit = 9")
    args = {"who": "player", "amount": "number"}
    nomic.amend(rules={"reward": {"on": "minister", "args": args, "do": "pay(bank, who, amount)"}})
    nomic.letters()
    return nomic


def twin_of(nomic):
    """The same game, with the same secret, in a folder of its own."""
    nomic.store.ledger.close()
    twin = Nomic.__new__(Nomic)
    vars(twin).update(vars(nomic))
    twin.folder = shutil.copytree(nomic.folder, nomic.folder.with_name(f"{nomic.folder.name}-twin"))
    twin.config_path = twin.folder / "config.toml"
    twin.config = config.load(twin.config_path)
    nomic.restart()
    twin.restart()
    return twin


def by_mail(nomic, text):
    letters = nomic.write("Orc", f"minister {text}")
    if any("[confirm " in letter.subject for letter in letters):
        return nomic.write("Orc", f"confirm {letters.code}")
    return letters


def aftermath(nomic, since, letters):
    """All that a duty has left behind, but for times, seals and a new term's commitment."""
    with nomic.store.ledger.read_only() as session:
        entries = [(it.actor, it.action, it.events) for it in journal.entries(session, since + 1)]
        known = [addresses.of(session, player) for player in nomic.state.players]
    told = [letters.to(name).text for name in ("Rob", "Bob", "Carol", "Erin")]
    told.append(bool(letters.to("forum")))  # The posts that one message leads to go as one.
    return re.sub(r"[0-9a-f]{16,}|\d\d:\d\d|datetime\(.*?\)", "", repr((entries, known, told)))


@pytest.mark.parametrize(("mailed", "typed"), DUTIES)
def test_a_duty_is_the_same_at_both_doors(game, mailed, typed):
    if mailed.startswith("salt"):
        game.cli("minister vacate --yes")
        game.cli("minister appoint Orc --salt-from 'a lottery' --yes")
        game.letters()
    twin, since = twin_of(game), game.state.entry

    letters = by_mail(game, mailed)
    twin.cli(typed.format(folder=twin.folder))

    assert aftermath(game, since, letters) == aftermath(twin, since, twin.letters())
    assert "Done" in letters.to("Orc").text or (letters.to("forum") and not letters.to("Orc"))


@pytest.mark.parametrize(("mailed", "typed", "fact"), ENQUIRIES)
def test_an_enquiry_finds_the_same_at_both_doors(game, mailed, typed, fact):
    assert fact in flat(game.cli(typed))
    assert fact in by_mail(game, mailed).to("Orc").text


def test_the_tables_have_every_duty(game):
    def kind_of(words):
        [duty] = parse(f"minister {words}", game.state, game.state.dealer).commands
        return type(duty)

    duties = {kind for kind in COMMANDS if issubclass(kind, Duty)}
    enquiries = {kind for kind in duties if issubclass(kind, Enquiry)}
    assert {kind_of(row[0]) for row in DUTIES} == duties - enquiries
    assert {kind_of(row[0]) for row in ENQUIRIES} == enquiries
