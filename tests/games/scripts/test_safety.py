"""A script reaches nothing but the game, and ends at its limits with nothing half done."""

from html import escape
from random import Random

import pytest

from rules.errors import Refusal
from tests.games.scripts.fuzz_scripts import try_script
from tests.support.scripts import ScriptMaker, makes


def rule(script, **keys):
    return {"rules": {"x": {"do": script, **keys}}}


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("import os", "no part of the rule language"),
        ("n = me.__class__", "__class__"),
        ('n = open("x")', "open"),
        ("n = (lambda: 1)()", "no lambda"),
        ("n = 2 ** 99", "no part of the rule language"),
        ("n = 1\nwhile n:\n    n = 1", "line 2"),
        ("n = 1 / 2", "divide with //"),
        ("n = " + "-" * 40 + "1", "over 30 deep"),
        ("n = " + "(" * 3000, "line 1"),
        ("n = 1\n" * 2000, "at most 8,000 characters"),
        ("me.points = 5", "Points change by pay"),
        ("n = []\nn.append(me)", "Add to a list with"),
        ("n = str(me)", "Put a value or a list in text"),
        ("me = dealer", "me cannot be set"),
        ("n = [[1]]", "line 1"),
        ("pay(me, bank, me)", "where a number is needed"),
        ("deal(me, 1)\nrequire(me.points, 'No.')", "after a pick or a deal"),
        ('tell(me, "\\x1b")', "control or invisible"),
        ("n = 1  # \x1f", "control or invisible"),
    ],
)
def test_a_script_outside_the_language_is_refused(nomic, script, words):
    with pytest.raises(Refusal, match=words):
        nomic.amend(**rule(script))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("n = range(3000000)", "over 2,000,000 steps"),
        ("for n in range(3000): pay(bank, me, 1)", "over 5,000 things"),
    ],
)
def test_a_failure_undoes_the_run_and_only_the_minister_hears_why(game, line, why):
    game.grant("Rob", "Red AS")
    game.amend(**rule(f"pay(me, bank, 3)\nmove(me.hand, me, pool)\n{line}", reveals=["my hand"]))
    letters = game.write("Rob", "x")
    assert (game.points("Rob"), game.hand("Rob")) == (10, {"Red AS"})
    assert "line 3" in letters.to("Orc").text and why in letters.to("Orc").text
    for reader in ("Rob", "forum"):
        assert '"x" failed' in letters.to(reader).text and why not in letters.to(reader).text


def test_every_expression_has_a_value_and_effects_skip_nobody(game):
    script = """
        p = players[9]
        c = me.hand[0]
        pay(p, me, 5)
        pay(me, p, 5)
        pay(me, bank, -5)
        move(c, me, pool)
        deal(p, 1)
        tell(p, "Hello.")
        p.tally = 1
        tell(me, f"{p} {c} {p.points + c.number + p.tally} {not p and not c} {1 // 0} {1 % 0}")
        tell(me, f"{len(range(1, 5, 0))} {1000000 * 1000000 * 9} <{c.rank}{['a'][1]}>")
    """
    game.amend(**rule(script), counters={"tally": {}})
    [letter] = makes(game, "Rob", "x")
    assert "nobody no card 0 1 0 0" in letter.text and "0 1000000000000 <>" in letter.text
    assert (game.points("Rob"), game.state.holders, game.state.counters) == (10, {}, {})


def test_points_stop_at_a_trillion(game):
    game.amend(**rule("pay(bank, me, 1000000 * 1000000)"))
    makes(game, "Rob", "x\nx")
    assert game.points("Rob") == 10**12


def test_each_reader_gets_only_so_much_text_whatever_others_get(game):
    script = 't = "x"\nfor n in range(99):\n    t += t\n    tell(forum, t)\ntell(me, "Yours.")'
    game.amend(**rule(script))
    letters = makes(game, "Rob", "x")
    assert 20_000 < len(letters.to("forum").text) < 25_000 and "Yours." in letters.to("Rob").text


def test_timers_that_fall_due_together_share_one_letter_and_its_text(game):
    ring = {"on": "timer", "do": f'tell(forum, "{"ding " * 1000}")'}
    game.amend(rules={"x": {"do": 'for n in range(40): later(1, "ring")'}, "ring": ring})
    makes(game, "Rob", "x")
    [letter] = game.wait(hours=1)
    assert letter.text.count("says:") == 40 and len(letter.text) < 80_000


def test_the_python_that_people_first_write_works(game):
    script = """
        require(n > 1)
        n *= 3
        n //= 2
        tell(me, f"{n} {sorted([c.number for c in me.hand])[::-1]} {me.hand[0].colour}")
    """
    game.grant("Rob", "Red AH, Red 9S, Red KS")
    game.amend(**rule(script, args={"n": "number"}))
    assert "It needs n > 1." in game.write("Rob", "x 1").text
    assert "says: 7 13, 9 and 1 red" in game.write("Rob", "x 5").text


def test_what_a_rule_tells_stays_text(game, tmp_path):
    words = "<script>{{ 7 * 7 }}</script>"
    game.amend(**rule(f'tell(forum, "{words}")\ntell(me, "{words}")', text=words))
    [letter] = makes(game, "Rob", "x").to("Rob")
    assert words in letter.text and escape(words) in letter.html
    game.cli("report --send")
    game.cli(f"site {tmp_path / 'site'}")
    pages = "".join(page.read_text() for page in (tmp_path / "site").glob("*.html"))
    assert escape(words) in pages and words not in pages


def test_scripts_with_words_swapped_are_refused_or_run_and_never_crash():
    random = Random(1)
    maker, ran = ScriptMaker(random, ["me", "other"], may_refuse=True), 0
    for _ in range(600):
        words, spare = maker.script().split(" "), maker.script().split()
        words[random.randrange(len(words))] = random.choice(spare)
        ran += try_script(" ".join(words))
    assert ran >= 20
