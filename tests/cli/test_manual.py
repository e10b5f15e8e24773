"""The manual's commands work as written, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.games import save_mbox

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run(script, folder):
    """In a shell, answering yes to every question."""
    done = subprocess.run(
        ["sh", "-ec", f'dealer() {{ echo y | "{sys.executable}" -m dealer "$@"; }}\n{script}'],
        cwd=folder,
        env=os.environ | {"DEALER_CONFIG": "config.toml"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_ministers_page_can_be_followed_from_top_to_bottom(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/minister.md").read_text(), re.DOTALL)
    assert "No faults." in run(f"{''.join(blocks)}dealer verify term.json sent", tmp_path)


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
    script = "\n".join(re.findall(r"(?m)(?:^    |\| `|proof; `)(dealer [^`\n]*)", page))
    ours = {
        "411": "7",
        "412": "8",
        "415": "9",
        "416": "10",
        "380": "11",
        "show 42": "show 1",
        "2027-01-04": "*",
    }
    for example, real in ours.items():
        script = script.replace(example, real)
    nomic.desk.ledger.close()
    shown = run(script, nomic.folder)
    assert shown.count("No faults") == 4
    assert "is undone" in shown
    assert "Restored." in shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
