"""The site and the HTML letters, as a real browser lays them out."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from dealer.letters.letter import CLOSING, OPENING
from dealer.reading.parser import parse
from rules.office import report
from tests.browser.exhibits import HAND, exhibit
from tests.site import games
from tests.support.nomic import WARY, Nomic

pytestmark = pytest.mark.browser

FAINT_TEXT = Path(__file__).with_name("faint_text.js").read_text()
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
INK_IS_PALE = "getComputedStyle(document.body).color.match(/[0-9]+/)[0] > 128"
SCROLLING_PARTS = """[...document.querySelectorAll("body *")]
    .filter(each => getComputedStyle(each).overflowX == "auto")
    .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""
LONG_NAME = "Glotmorfensteinberg"
LINES_OF = """word => [...document.querySelectorAll("body *")].flatMap(each => [...each.childNodes])
    .filter(node => node.data?.includes(word)).map(node => {
        const range = new Range(), at = node.data.indexOf(word)
        range.setStart(node, at), range.setEnd(node, at + word.length)
        return range.getClientRects().length
    })"""
SMALL_PHONE, PHONE, DESKTOP = 320, 375, 1280


@pytest.fixture(scope="module", params=["plain", "awkward"])
def shown(request, tmp_path_factory):
    """A game, and the folder of its pages and letters."""
    players = (*games.PLAYERS[:5], LONG_NAME) if request.param == "plain" else games.AWKWARD_PLAYERS
    nomic = games.play_a_season(Nomic(tmp_path_factory.mktemp("game"), players, auth=WARY))
    games.open_a_bazaar(nomic)
    if request.param == "awkward":
        nomic.amend("See example.org/" + "proposal" * 20, trading={"fee": 2})
        nomic.act(report.Publish())
    yield nomic, exhibit(nomic)
    nomic.store.ledger.close()


def visit(page, folder, pattern="*.html"):
    paths = sorted(folder.glob(pattern))
    assert paths
    for path in paths:
        page.goto(path.as_uri())
        page.evaluate('document.querySelectorAll("details").forEach(each => each.open = true)')
        yield path.name


def links(page):
    """The words, address and fields of each mailto link."""
    for link in page.locator("a").all():
        url = urlsplit(link.get_attribute("href"))
        fields = {key: value for key, [value] in parse_qs(url.query).items()}
        yield link.inner_text(), f"{url.scheme}:{url.path}", fields


def test_nothing_scrolls_sideways(page, shown):
    for name in visit(page, shown[1]):
        for width in (SMALL_PHONE, PHONE, DESKTOP):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(OVERHANG) == 0, (name, width)
            # A letter has no style sheet, so on the smallest screens a table scrolls in its frame.
            may_scroll = width == SMALL_PHONE and name.startswith("letter-")
            assert may_scroll or page.evaluate(SCROLLING_PARTS) == [], (name, width)


def test_a_name_is_not_broken_on_a_small_phone(page, shown):
    page.set_viewport_size({"width": SMALL_PHONE, "height": 800})
    for name in visit(page, shown[1]):
        assert name.startswith("letter-") or max([0, *page.evaluate(LINES_OF, LONG_NAME)]) < 2, name


def test_all_text_stands_out_in_light_and_dark(page, shown):
    for name in visit(page, shown[1]):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(FAINT_TEXT) == [], (name, scheme)
            assert page.evaluate(INK_IS_PALE) == (scheme == "dark"), (name, scheme)


def test_faint_text_would_be_noticed(page):
    page.set_content('<p>plain <i style="color:#999">grey</i> <i style="opacity:.3">thin</i>')
    assert page.evaluate(FAINT_TEXT) == ["grey", "thin"]


def test_a_hand_is_drawn_with_its_backs(page, shown):
    page.goto((shown[1] / "letter-hand.html").as_uri())
    for card in HAND.split(", "):
        back, face = card.split()
        rank, _, band = page.get_by_role("img", name=card).inner_text().split()
        assert (rank, band) == (face[:-1], back)


def test_a_letter_pasted_into_a_reply_runs_nothing(page, shown):
    nomic, folder = shown
    for name in visit(page, folder, "letter-*.html"):
        text = page.inner_text("body").strip()
        assert text.startswith(OPENING.format(nomic.config.game.name)), name
        assert text.endswith(CLOSING), name
        assert parse(text, nomic.state, 2).commands == [], name


def test_a_link_writes_the_command_that_it_shows(page, shown):
    nomic, folder = shown
    written = [link for _ in visit(page, folder, "letter-*.html") for link in links(page)]
    assert len(written) > 20
    for words, address, fields in written:
        to = nomic.config.forum if words == "trade with Bob" else nomic.config.game  # a statement
        assert (address, fields["body"]) == (f"mailto:{to.address}", words)


@pytest.mark.parametrize("kind", ["hand", "turn", "confirmation"])
def test_what_a_link_writes_is_read_as_that_command(page, shown, kind):
    nomic, folder = shown
    page.goto((folder / f"letter-{kind}.html").as_uri())
    written = [fields["body"] for _, _, fields in links(page)]
    assert written
    for body in written:
        commands = parse(body, nomic.state, 2).commands
        assert [command.spell(nomic.state) for command in commands] == [body]
