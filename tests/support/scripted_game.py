"""A term in which enacted rules do all that they can, as a part of the game that has every tag."""

from datetime import timedelta

from rules.games.moves.actions import MakeShowingFullHands
from rules.office.nweek import BeginSparingEmptyHands
from tests.support import relay

RULES = """
counters = { wishes = { resets = "nweek" }, gifts = {} }
piles.sleeve = {}

[rules.wish]
args = { other = "other player" }
do = '''
me.wishes += 1
other.gifts += 1
pay(bank, other, 1)
tell(other, "A wish.")
tell(forum, "A wish.")
later(24, "wake")
'''

[rules.wake]
on = ["timer", "nweek ends", "minister"]
do = "deal(players[0], 1)"

[rules.palm]
secret = true
do = "deal(me.sleeve, 1)"

[rules.fumble]
reveals = ["my hand"]
do = '''
deal(me, 1)
n = range(3000000)
'''

[rules.snub]
on = "before deal"
do = "require(me != players[0], 'Not you.')"
"""


def play_enacted_rules(nomic):
    """Orc is the Minister before and after. It begins with two actions of format 2."""
    erin, rob = nomic.number("Erin"), nomic.number("Rob")
    nomic.act(BeginSparingEmptyHands())
    nomic.amend(beacon=relay.RULES)
    with nomic.store.transaction() as transaction:
        transaction.act(MakeShowingFullHands(erin, "pinch", rob, ()), "player")
    relay.bring_rounds(nomic)
    nomic.amend(beacon={"enabled": False})

    nomic.enact(RULES)
    nomic.write("Rob", "wish Bob")
    nomic.cli(f"undo {nomic.state.entry} --reason 'Judgement 93'")
    nomic.write("Rob", "wish Bob\npalm\nfumble")
    nomic.write_and_confirm("Orc", "minister wake")
    nomic.wait(hours=24)
    nomic.ahead -= timedelta(hours=24)
    nomic.cli("nweek next")

    nomic.amend(beacon=relay.RULES)
    nomic.write("Rob", "palm\nwish Bob\nwish Rob")
    relay.bring_rounds(nomic)
    nomic.write("Rob", "palm\nwish Bob")
    nomic.cli("minister vacate --yes")
    repealed = {"repealed": True}
    nomic.amend(
        rules=dict.fromkeys(nomic.state.ruleset["rules"], repealed), beacon={"enabled": False}
    )
    nomic.cli("minister appoint Orc --yes")
