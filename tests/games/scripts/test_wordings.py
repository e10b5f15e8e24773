"""How a rule's command is written, asked about and confirmed."""

import pytest

from dealer.commands import stored
from dealer.reading.parser import parse
from rules.errors import Refusal
from tests.support.scripts import enact, makes, refused

RULES = """
    moves.gift.give = 1

    [rules.transfer]
    text = "A player may give points away."
    args = { amount = "number", other = "other player" }
    say = ["I transfer {amount} points to {other}.", "gift {other} with {amount} points"]
    do = "pay(me, other, amount)"

    [rules.hot_swap]
    args = { first = "player", second = "player" }
    do = "pay(first, second, 1)"

    [rules.order]
    args = { pack = "back", cards = "my cards" }
    do = "move(cards, me, pool)"

    [rules.raid]
    args = { other = "player", count = "number" }
    say = ["raid {other}'s vault for {count} tickets", "put {count} on {other}"]
    do = "other.raids += count"

    [counters.raids]

    [rules.spy]
    args = { other = "player" }
    reveals = ["hand"]
    do = 'tell(me, f"{other.hand}")'
"""


@pytest.fixture
def game(nomic):
    enact(nomic, RULES)
    nomic.grant("Rob", "Red 2H, Red 3H, Blue 3H")
    return nomic


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("transfer 5 Bob", "transfer 5 Bob"),
        ("transfer Bob 5", "transfer 5 Bob"),
        ("I hereby transfer five points to Bob.", "transfer 5 Bob"),
        ("I transfer a point to Bob.", "transfer 1 Bob"),
        ("transfer 1,000 points to Bob", "transfer 1000 Bob"),
        ("I gift Bob with 2 points.", "transfer 2 Bob"),
        ("gift Bob Red 2H", "gift Bob Red 2H"),
        ("move hot swap me and Bob", "hot swap Rob Bob"),
        ("order Red Red 2H, 3H", "order Red Red 2H, 3H"),
        ("order Red 2H from Fish", "order Fish Red 2H"),
        ("order Fish", "order Fish none"),
        ("I raid Bob's vault for a ticket.", "raid Bob 1"),
        ("put 4 points on Bob", "raid Bob 4"),
    ],
)
def test_a_wording_is_read_and_its_short_form_reads_back(game, written, spelled):
    [command] = parse(written, game.state, 2).commands
    assert command.spell(game.state) == spelled
    assert parse(spelled, game.state, 2).commands == [command]
    assert stored.loads(stored.dumps([command])) == [command]


@pytest.mark.parametrize(
    "written",
    [
        "transfer 2.5 Bob",
        "transfer -2 Bob",
        "transfer 2,50 Bob",
        "I transfer two hundred points to Bob.",
        "transfer Bob twenty five",
        "transfer 2 Rob",
        "transfer 2 points",
        "hot swap from Bob to Carol",
        "order Fish 3H",
        "order Fish Red 9H",
    ],
)
def test_words_that_do_not_fit_make_no_move(game, written):
    refused(game, "Rob", written)


def test_on_the_forum_other_business_is_left_alone_and_a_slip_is_answered(game):
    assert not game.post("Rob", "I transfer the office of Herald to Bob.")
    assert "I ask because" in game.write("Rob", "I transfer 2 points to Carl.", public=True).text


def test_unproven_mail_waits_for_a_code_which_an_amendment_of_the_rule_voids(wary):
    enact(wary, RULES)
    kept, voided = (wary.write("Rob", text).code for text in ("transfer 2 Bob", "spy Bob"))
    wary.amend(rules={"spy": {"do": "pay(me, bank, 9)"}})
    refused(wary, "Rob", f"confirm {voided}")
    makes(wary, "Rob", f"confirm {kept}")
    assert wary.points("Bob") == 12


def test_a_player_who_is_named_is_told_of_eir_counter(game):
    assert '"raids" is now 2' in makes(game, "Rob", "raid Bob 2").to("Bob").text


def test_a_preview_says_what_would_happen_but_spies_on_nobody(game):
    assert "you paid 2 points to Bob" in refused(game, "Rob", "preview transfer 2 Bob")
    assert "2H" not in refused(game, "Bob", "preview spy Rob")


def test_the_help_the_report_and_the_site_have_the_move(game, tmp_path):
    assert "transfer AMOUNT OTHER" in game.write("Rob", "help").text
    assert "pay(me, other, amount)" in game.write("Rob", "help transfer").text
    makes(game, "Rob", "transfer 2 Bob")
    assert 'Rob made the move "transfer", naming Bob.' in game.cli("report")
    game.cli(f"site {tmp_path / 'site'}")
    assert "transfer AMOUNT OTHER" in (tmp_path / "site/rules.html").read_text()


@pytest.mark.parametrize(
    "toml",
    [
        "rules.hand.do = 'n = 1'",
        "rules.x = { do = 'n = 1', say = ['points'] }",
        "rules.grant = { on = 'minister', do = 'n = 1' }",
    ],
)
def test_a_rule_cannot_take_the_words_of_a_command(game, toml):
    assert "is a command already" in game.enact(toml, status=1)


def test_a_rule_cannot_take_the_name_of_a_named_move(game):
    with pytest.raises(Refusal, match="no other move has"):
        game.amend(rules={"gift": {"do": "n = 1"}})
