"""`check proposal`: any player may try an amendment, and learns nothing hidden by it."""

import re

import pytest

from rules.model import budget
from tests.support.scripts import refused

ALMS = '''[rules.alms]
text = "Whoever has the fewest points may ask for alms."
reveals = ["my hand"]
do = """
least = min([p.points for p in players])

if me.points == least and not me.hand:  # the poor
    pay(bank, me, 2 * 1)
    tell(forum, f"{me} is given alms by the bank, which has more points than it needs.")
"""'''


def check(nomic, toml, name="Rob"):
    return refused(nomic, name, f"check proposal\n{toml}")


def test_the_answer_is_what_the_minister_would_be_shown(wary):
    shown = wary.write("Orc", f"minister amend because P3\n{ALMS}").text
    answer = check(wary, f"{ALMS}\n\nThanks,\nRob")
    assert answer.partition("be told: ")[2].partition(" ===")[0] in shown
    assert "everyone can learn something of the mover's own hand" in answer


def test_a_script_that_a_phone_has_wrapped_and_curled_reads_the_same(nomic):
    mangled = ALMS.replace("than it", "than\nit").replace("least and", "least and\n")
    mangled = mangled.replace('"""', "“””").replace("    ", "\xa0 \xa0 ")
    assert check(nomic, mangled) == check(nomic, ALMS)


def test_it_is_the_same_whatever_the_real_hands_are(make_nomic):
    toml = 'removed_cards = ["K"]\n[rules.x]\ndo = "move(me.hand[7], me, pool)"'
    poor, rich = make_nomic(), make_nomic()
    rich.grant("Bob", "Red KH, Blue KH")
    assert check(poor, toml) == check(rich, toml)


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('hand_limit = 3\n[trading]\nfee = "two"', "See line 3"),
        ('[rules.x]\ndo = "n = 1"\non = "nweek starts"', "See line 3"),
        ('[counters.x]\n\nof = "world"', "See line 3"),
        ('[rules.x]\ndo = """\nn = 1\npay(me, bnak, n)\n"""', "line 2 (pay(me, bnak, n))"),
        ("hand_limit = 3\nfee = = 2", "line 2"),
    ],
)
def test_an_error_gives_its_line_in_plain_words(nomic, toml, words):
    answer = check(nomic, toml)
    assert words in answer and "Invalid enum" not in answer and "Expected" not in answer


@pytest.mark.parametrize(
    "toml",
    [
        '[rules.x]\ndo = "pay(bank, me, 1)"',
        "[rules.x]\ndo = 'later(9, \"y\", me=me)'\n"
        '[rules.y]\non = "timer"\nargs = { me = "player" }\ndo = "pay(bank, me, 1)"',
        "moves.mint = { pay = 2, pay_if_dealt = true, deal = 1, gain = 1 }",
        "moves.mint = { discard = 1, deal = 1, gain = 1 }",
        'moves.mint = { pay = 1, pay_to = "player", gain = 1 }',
    ],
)
def test_points_without_end_are_warned_of(nomic, toml):
    assert "points without end" in check(nomic, toml)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("me.marks[card] = 1", "everyone can learn something of the cards named"),
        (
            "move(card, me, pool)",
            'from the mover\'s hand to the pool. * By the rule "x", nobody',
        ),
        ("require(me.hand)", "hidden from em, except that the mover passes its tests"),
        (
            "deal(other, 2)",
            'deal 2 cards to OTHER\'s hand. * By the rule "x", its deals show something',
        ),
        ("move(other.hand, other, pool)", "later deals can show something of what it sends"),
        (
            "pay(other, players[0], 3)",
            "move 3 points from OTHER to a particular player",
        ),
        ("for me2 in players: tell(me2, 'Hi')", "write to any player"),
        ("for other in players: pay(other, me, 1)", "from any player to the mover"),
    ],
)
def test_the_answer_says_what_the_script_can_do_whatever_its_text_says(nomic, script, words):
    keys = 'text = "Nothing."\nargs = { card = "my card", other = "player" }'
    assert words in check(nomic, f'counters.marks.per = "card"\n[rules.x]\n{keys}\ndo = "{script}"')


def test_the_trial_warns_of_a_slip(nomic):
    answer = check(nomic, '[rules.x]\ndo = "pay(players[7], me, 1)"')
    assert "at line 1, an index was beyond the end" in answer


def test_a_script_is_shown_in_its_own_lines_everywhere(nomic, tmp_path):
    script = "if me.points:  # ⏎ · n = 1\n    pay(me, bank, 1)\n\n    pay(bank, me, 1)"
    toml = f"[rules.x]\ndo = '''\n{script}'''"
    (file := tmp_path / "x.toml").write_text(toml)
    shown = [nomic.cli(f"rules amend {file} --reason P1 --at-nweek 2 --yes")]
    shown += [nomic.cli(each) for each in ("rules pending", "state", "report", "log")]
    nomic.cli("nweek next")
    nomic.cli(f"site {tmp_path / 'site'}")
    shown += [nomic.cli(each) for each in ("rules show --english", "report")]
    for text in shown:
        assert re.search(r"\n( +)if me.points:  # ⏎ · n = 1\n\1    pay\(me, bank, 1\)\n", text), (
            text
        )


@pytest.mark.parametrize(
    "change",
    [
        {"do": "n = 1  # ⏎ pay(bank, me, 9)"},
        {"args": {"who": "other player"}},
        {"reveals": ["room"]},
        {"secret": True},
    ],
)
def test_no_change_to_a_rule_passes_as_nothing(nomic, change):
    nomic.amend(rules={"x": {"do": "n = 1  #\npay(bank, me, 9)", "args": {"who": "player"}}})
    text = nomic.amend(rules={"x": change}).text
    assert "Nothing changes" not in text and "Before:" in text


def test_a_proposal_has_one_budget_for_its_check_and_its_trial(nomic, monkeypatch):
    monkeypatch.setattr(budget, "STEPS_FOR_A_PROPOSAL", 40_000)
    assert "too much work to check" in check(nomic, f"rules.x.do = '''{'n = 1 + 1;' * 700}'''")
    groups = ", ".join(['{ count = 2, total = 5, different = ["suit", "rank"] }'] * 8)
    for toml in (
        "rules.x.do = 'for n in range(99): n = score(players[0].sleeve[:0])'",
        f"[pooker]\nbacks = 'Red'\nwild = '2'\nhands.Hard = {{ score = 1, groups = [{groups}] }}",
    ):
        answer = check(nomic, f"piles.sleeve.face_up = true\n{toml}")
        assert "could be enacted" in answer and "too much work to try in full" in answer


def test_a_player_has_twenty_checks_a_day(nomic):
    for limit in range(1, 21):
        assert "could be enacted" in check(nomic, f"hand_limit = {limit}")
    assert "Ask me tomorrow" in check(nomic, "hand_limit = 1")
    assert "could be enacted" in check(nomic, "hand_limit = 1", "Bob")
    nomic.wait(days=1)
    assert "could be enacted" in check(nomic, "hand_limit = 1")


def test_talk_of_checking_a_proposal_gets_no_letter(nomic):
    assert not nomic.post("Rob", "Please check proposal 12 before you vote.")
