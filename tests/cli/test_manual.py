"""The manual's commands work as written, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_ministers_page_can_be_followed_from_top_to_bottom(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/minister.md").read_text(), re.DOTALL)
    script = f'dealer() {{ "{sys.executable}" -m dealer "$@"; }}\n{"".join(blocks)}'
    done = subprocess.run(
        ["sh", "-ec", f"{script}dealer verify term.json sent"],
        cwd=tmp_path,
        env=os.environ | {"DEALER_CONFIG": "config.toml"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "No faults." in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
