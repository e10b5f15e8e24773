"""How a game begins: with no cards, from a spreadsheet, or in a ledger of the first release."""

from pathlib import Path

from tests.simulation.model.cards import pack
from tests.simulation.model.post import Message
from tests.simulation.wire import Mail
from tests.support.samples import DEALER, FORUM

FOUNDERS = ("Orc", "Rob", "Bob", "Carol", "Zoë van der Berg", "Robert")


def fresh(random):
    yield from (("join", player, 10) for player in FOUNDERS)
    yield "appoint", FOUNDERS[0], random.randbytes(32), False
    yield "deal", FOUNDERS[1:], 8, ("Red", "Blue"), None, None


def imported(random):
    cards = random.sample(pack("Red") + pack("Blue") + pack("Fish"), 40)
    hands = [[], *(cards[start::5] for start in range(5))]
    rows = [(who, random.randint(0, 30), hand) for who, hand in zip(FOUNDERS, hands, strict=True)]
    yield "import_position", rows, random.randint(1, 90)
    yield "appoint", FOUNDERS[0], random.randbytes(32), False
    yield "import_points", [(player, random.randint(0, 9)) for player in FOUNDERS], False


# The first release wrote this ledger, as it took these deeds and then this mail. It had not yet
# acted on the last message, nor sent any letter. The model plays the same to catch up with it.
FORMAT_1 = Path(__file__).parents[1] / "released" / "mid-game-1.db"
FORMAT_1_DEEDS = [
    *(("join", player, 10) for player in FOUNDERS),
    ("appoint", "Orc", bytes(range(32)), False),
    ("grant", "Rob", ["Red KS", "Blue KS", "Fish 2C", "Fish 3C"]),
    ("grant", "Bob", ["Red 9D", "Blue 9D", "Fish 4C"]),
    ("grant", "Carol", ["Red 5H", "Blue 5H", "Corporate JD"]),
    ("next_nweek", []),
    ("amend", {"trading.fee": 2}),
    ("deal", FOUNDERS[1:], 5, ("Red", "Blue"), None, None),
]
_FORMAT_1_MAIL = [
    ("Rob", "list", "unproven", "I am conducting a Trade with Bob.", ("state", "Bob")),
    (
        *("Rob", "private", "vouched for", "trade with Bob: give Fish 2C for Fish 4C"),
        ("offer", "Bob", ("Fish 2C",), ("Fish 4C",)),
    ),
    (
        *("Bob", "list", "unproven", "I give Rob Fish 4C in exchange for Fish 2C."),
        ("offer", "Rob", ("Fish 4C",), ("Fish 2C",)),
    ),
    (
        *("Carol", "direct", "vouched for", "trade with Rob: give Corporate JD for Fish 3C"),
        ("offer", "Rob", ("Corporate JD",), ("Fish 3C",)),
    ),
    ("Robert", "list", "unproven", "I am conducting a Trade.", ("state", None)),
    (
        *("Rob", "private", "unproven", "reveal Red KS, Blue KS"),
        ("reveal", ("Red KS", "Blue KS"), None, False),
    ),
    (
        *("Bob", "private", "vouched for", "reveal Red 9D, Blue 9D as a Pair"),
        ("reveal", ("Red 9D", "Blue 9D"), "pair", False),
    ),
    (
        *("Carol", "private", "vouched for", "reveal Red 5H, Blue 5H"),
        ("reveal", ("Red 5H", "Blue 5H"), None, False),
    ),
]


def format_1_mail():
    """Yields each message with its mail, its route and its proof."""
    for number, (author, route, proof, text, command) in enumerate(_FORMAT_1_MAIL):
        names = {player: player for player in FOUNDERS}
        message = Message(author, [command], names, is_for_forum=route != "private")
        to, cc = FORUM if message.is_for_forum else DEALER, DEALER if route == "direct" else None
        yield message, Mail.written(author, text, number, to=to, cc=cc), route, proof
