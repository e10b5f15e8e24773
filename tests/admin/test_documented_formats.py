"""docs/formats.md is exact enough to check a game by."""

import json
import re
import subprocess
import sys
from pathlib import Path

from rules.engine import codec, seals
from rules.games.attack_poker.table import seated, shuffled
from rules.games.scripts.events import Ran
from rules.model import chance
from rules.model.cards import listed
from rules.office.dealing import Dealt
from rules.office.lottery import Picked
from tests.support.forging import rewrite, with_event
from tests.support.games import entries
from tests.support.pure import pack

HERE = Path(__file__).parent
PAGE = (HERE.parents[1] / "docs/formats.md").read_text()


def outsider(file):
    """With no site-packages and no current folder, it cannot import the project."""
    command = [sys.executable, "-I", "-S", HERE / "outsider.py", file]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_vectors_are_true():
    section = PAGE.partition("## Test vectors")[2].partition("\n## ")[0]
    vectors = dict(re.findall(r"^\| (.+) \| `(.+)` \|$", section, re.MULTILINE))
    secret, pool = bytes(range(32)), pack("Red") + pack("Blue")
    leaf = seals.leaf(bytes(range(16)), vectors.pop("body").encode())
    assert vectors == {
        "commitment": chance.commitment(secret),
        'lot("draw", "", 1, 1, "Red 10H")': chance.lot(secret, "draw", "", 1, 1, "Red 10H").hex(),
        'lot("order", "", 1, 1)': chance.lot(secret, "order", "", 1, 1).hex(),
        "draws": listed(chance.draw(secret, "", *nth, pool) for nth in ((1, 1), (2, 1), (1, 2))),
        "top of the pack": listed(shuffled(secret)[:6]),
        "seats of 1, 2, 3": listed(map(str, seated(secret, (1, 2, 3)))),
        "leaf": leaf.hex(),
        "seal": seals.seal(seals.BEFORE_FIRST, leaf).hex(),
    }


def test_the_sample_code_prints_what_its_comment_says(capsys):
    [(code, card)] = re.findall(r"```python\n(.*?)  # ([^\n]*)\n```", PAGE, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == f"{card}\n"


def test_every_tag_is_listed_with_its_fields():
    lines = (HERE.parents[1] / "docs/tags.txt").read_text().splitlines()
    for kind in codec.registered():
        assert f"{kind.__struct_config__.tag:38}{listed(kind.__struct_fields__)}".strip() in lines


def test_an_event_is_told_only_to_players_whom_its_fields_name():
    for kind in codec.registered():
        named = {name.partition(".")[0] for name in getattr(kind, "told_to", ())}
        assert named <= {*kind.__struct_fields__}


def test_an_outsider_checks_the_kept_disclosure():
    result = outsider(HERE.parent / "released/disclosure-1.json")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == {"cards": 8, "tables": 1, "draws": 2}


def test_an_outsider_redraws_every_card_of_an_amended_game(long_game, tmp_path):
    nomic = long_game.nomic
    nomic.cli(f"disclose {tmp_path / 'term'} --yes")
    result = outsider(tmp_path / "term")
    assert result.returncode == 0, result.stderr
    ended = [entry.events for entry in entries(nomic)[: long_game.vacancy]]
    events = (it for each in ended if not any(isinstance(it, Ran) for it in each) for it in each)
    drawn = [card for event in events if isinstance(event, Dealt | Picked) for card in event.cards]
    assert "Green Old Boot" in drawn
    assert json.loads(result.stdout)["cards"] == len(drawn)


def test_an_outsider_follows_a_short_pool_and_catches_a_chosen_card(nomic, tmp_path):
    nomic.cli("deal --all --count 2 --rank A --back Red")
    nomic.cli("deal Rob --back Blue")
    nomic.cli("minister vacate --yes")
    nomic.cli(f"disclose {tmp_path / 'honest'} --yes")
    assert json.loads(outsider(tmp_path / "honest").stdout) == {"cards": 5}
    rewrite(nomic, 8, with_event(Dealt, cards=pack("Fish")[:1]))
    nomic.cli(f"disclose {tmp_path / 'crooked'} --yes")
    assert "AssertionError: a deal" in outsider(tmp_path / "crooked").stderr
