"""Makes the README's picture: `python -m tests.browser.screenshot docs/screenshot.png`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser import chromium
from tests.browser.exhibits import exhibit
from tests.site import games
from tests.support.nomic import WARY, Nomic

SIDE_BY_SIDE = """
<style>
  body { display: flex; gap: 28px; margin: 24px; background: #dfe5df }
  iframe { height: 800px; border: 1px solid #9aa59c; border-radius: 10px; background: #fff }
  .phone { height: 782px; border: 10px solid #1f2421; border-radius: 30px }
</style>
<iframe class="phone" src="letter-hand.html" width="350" scrolling="no"></iframe>
<iframe src="index.html" width="852" scrolling="no"></iframe>
"""


def main(picture):
    with TemporaryDirectory() as folder, chromium.launched() as browser:
        nomic = games.play_a_season(Nomic(Path(folder), games.PLAYERS, auth=WARY))
        both = exhibit(nomic) / "both.html"
        both.write_text(SIDE_BY_SIDE)
        page = browser.new_page(viewport={"width": 1300, "height": 850})
        page.goto(both.as_uri())
        page.screenshot(path=picture)
        nomic.store.ledger.close()


if __name__ == "__main__":
    main(sys.argv[1])
