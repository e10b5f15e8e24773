"""`check proposal`: any player may try an amendment, and learns nothing hidden by it."""

import pytest

from tests.support.scripts import refused

ALMS = '''[rules.alms]
text = "Whoever has the fewest points may ask for alms."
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
    assert "nobody can learn" in answer or "own hand" in answer


def test_a_script_that_a_phone_has_wrapped_and_curled_reads_the_same(nomic):
    mangled = ALMS.replace("than it", "than\nit").replace("least and", "least and\n")
    mangled = mangled.replace('"""', "“””").replace("    ", "\xa0 \xa0 ")
    assert check(nomic, mangled) == check(nomic, ALMS)


def test_it_is_the_same_whatever_the_real_hands_are(make_nomic):
    toml = 'removed_cards = ["K"]\n[rules.x]\ndo = "pay(bank, me, me.hand[7].number)"'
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
    ("script", "lesson"),
    [
        ("me.marks[card] = 1", "everyone can learn something of the mover's own hand"),
        ("deal(me, 4, card.rank)", "learns something of the pool"),
        ("move(card, me, pool)", "nobody can learn anything"),
    ],
)
def test_the_answer_says_what_can_be_learnt_even_with_no_reveals(nomic, script, lesson):
    toml = f'counters.marks.per = "card"\n[rules.mark]\nargs.card = "my card"\ndo = "{script}"'
    assert lesson in check(nomic, toml)


def test_a_player_has_twenty_checks_a_day(nomic):
    for limit in range(1, 21):
        assert "could be enacted" in check(nomic, f"hand_limit = {limit}")
    assert "Ask me tomorrow" in check(nomic, "hand_limit = 1")
    assert "could be enacted" in check(nomic, "hand_limit = 1", "Bob")
    nomic.wait(days=1)
    assert "could be enacted" in check(nomic, "hand_limit = 1")


def test_talk_of_checking_a_proposal_gets_no_letter(nomic):
    assert not nomic.post("Rob", "Please check proposal 12 before you vote.")
