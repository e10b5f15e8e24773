"""The manual's commands work as written, its letters are real, and its links lead somewhere."""

import re
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from dealer.cli import main
from tests.support.games import letters, save_mbox
from tests.support.nomic import WARY, flat
from tests.support.samples import DEALER, FORUM

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*/README.md")]


def run(script, folder):
    """Answers yes to every question. To be quick, `dealer` runs in this process."""
    shown = ""
    with chdir(folder):
        for whole in script.splitlines():
            line, file = re.fullmatch(r"(dealer .*?(?= > )|.*)(?: > (.*))?", whole).groups()
            # The shell runs each line, but for `dealer` it only spells out the arguments.
            shell = ["sh", "-ec", f"dealer() {{ printf '%s\\0' \"$@\"; }}\n{line}"]
            if arguments := subprocess.check_output(shell, text=True).split("\0")[:-1]:
                result = CliRunner().invoke(main, arguments, input="y\n", catch_exceptions=False)
                assert result.exit_code == 0, result.output
                shown += result.stdout
                if file:
                    Path(file).write_bytes(result.stdout_bytes)
    return shown


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def alike(text):
    """Without line breaks, and without the codes, seals and times that differ from run to run."""
    return re.sub(r"\b[0-9a-f]{64}\b|\b[0-9A-Z]{10}\b|\d{4}-\d\d-\d\d \d\d:\d\d", "…", flat(text))


def test_the_ministers_pages_can_be_followed_from_top_to_bottom(tmp_path):
    script = "".join([*blocks("docs/setup.md", "sh"), *blocks("docs/minister.md", "sh")])
    script = script.replace("2027-01-04", "*")
    shown = run(f"{script}dealer verify term.json sent", tmp_path)
    assert "Restored." in shown
    assert "No faults." in shown


def test_the_players_page_quotes_letters_as_they_are_sent(nomic, make_nomic):
    nomic.grant("Rob", "Red AS, Red 7H, Red KD, Blue KD")
    nomic.grant("Bob", "Blue 7H")
    nomic.write("Rob", "hand")
    nomic.write("Rob", "I reveal Red KD and Blue KD. Or so I hope.")
    nomic.write("Rob", "reveal Red KD, Blue KD")
    nomic.write("Bob", "have Blue 7H")
    nomic.write("Rob", "have Red AS\nwant any 7")
    nomic.post("Rob", "trade with Bob: give Red AS for Blue 7H")
    unproven = make_nomic(auth=WARY).write("Rob", "want any King")
    sent = " ".join(letter.text for letter in (*letters(nomic), *unproven))
    sent = sent.replace(DEALER, "dealer@example.org").replace(FORUM, "business@lists.example.org")
    # The cards at a table differ from run to run.
    quotes = [text for text in blocks("docs/playing.md", "text") if not text.startswith("Table")]
    for paragraph in "\n".join(quotes).split("\n\n"):
        assert alike(paragraph) in alike(sent)


def test_the_auditors_page_can_be_followed_too(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    [receipt] = nomic.write("Rob", "reveal Red AS, Blue AS").to("Rob")
    (nomic.folder / "robs-receipt.txt").write_text(receipt.text)
    nomic.grant("Bob", "Fish 2C")
    nomic.grant("Bob", "Fish 3C")
    nomic.cli("deal Rob --back Corporate")
    for name in ("list-archive.mbox", "robs-mail.mbox"):
        save_mbox(nomic, nomic.folder / name)
    page = (ROOT / "docs/auditing.md").read_text()
    script = "\n".join(re.findall(r"(?m)^dealer .*", page))
    ours = {
        "411": "7",
        "412": "8",
        "415": "9",
        "416": "10",
        "380": "11",
        "show 42": "show 1",
    }
    for example, real in ours.items():
        script = script.replace(example, real)
    nomic.store.ledger.close()
    shown = run(script, nomic.folder)
    assert shown.count("No faults") == 4
    assert "is undone" in shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
