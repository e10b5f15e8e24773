"""What a visitor with a small phone can find on the site."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from dealer.letters.render import utc
from rules.office import dealing, report
from tests.site import games
from tests.support.games import letters
from tests.support.nomic import Nomic, flat
from tests.support.samples import DEALER, FORUM

pytestmark = pytest.mark.browser

SCREEN = {"width": 320, "height": 640}
# Every cell that is shown, and is not wholly within its panel or has text that overflows it.
CUT_OFF = """[...document.querySelectorAll("td, th")].filter(cell => {
    const box = cell.getBoundingClientRect();
    const frame = cell.closest(".panel").getBoundingClientRect();
    return box.width && (box.right > frame.right || cell.scrollWidth > cell.clientWidth + 1);
}).map(cell => cell.innerText)"""


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    nomic = games.play_a_troubled_season(Nomic(tmp_path_factory.mktemp("game"), games.PLAYERS))
    publish(nomic)
    yield nomic
    nomic.store.ledger.close()


def publish(nomic):
    nomic.cli(f"site '{nomic.folder / 'site'}'")


def visit(page, nomic, tab="Standings"):
    page.set_viewport_size(SCREEN)
    page.goto((nomic.folder / "site/index.html").as_uri())
    follow(page, page.locator("nav").get_by_text(tab))


def follow(page, link):
    link.click()
    page.wait_for_load_state()


def text(page, selector="main"):
    return flat(page.inner_text(selector))


def mail_of(link):
    """The address and the text of the mail that a link opens."""
    url = urlsplit(link.get_attribute("href"))
    return url.path, parse_qs(url.query)["body"][0]


def is_on_first_screen(found):
    box = found.first.bounding_box()
    return box["y"] + box["height"] <= SCREEN["height"]


def test_the_latest_report_is_the_corrected_one(page, season):
    visit(page, season)
    follow(page, page.get_by_text("The latest report").get_by_role("link"))
    assert text(page, "h1") == "Corrected report for nweek 7"
    assert re.search(r"\(undone by entry \d+\): Bob Revealed Red 2H", text(page))
    total = page.locator("table").last.locator("tr", has_text="Bob").locator("td").last
    assert total.inner_text() == f"{season.points('Bob')} (+5)"


def test_a_replaced_report_is_marked_and_leads_to_its_correction(page, season):
    visit(page, season, "Reports")
    follow(page, page.locator("article", has_text="replaced").get_by_role("link"))
    notice = page.get_by_text("This report was replaced")
    assert is_on_first_screen(notice)
    assert "Judgement 91" in text(page)
    follow(page, notice.get_by_role("link"))
    assert text(page, "h1").startswith("Corrected report")


def test_every_seal_in_a_letter_is_listed_once_or_is_said_to_be_too_new(page, season):
    sent = flat(" ".join(letter.text for letter in letters(season)))
    sealed = dict(re.findall(r"Entry (\d+), seal (\w{64})", sent))
    visit(page, season, "Seals")
    listed = re.findall(r"Entry (\d+), seal (\w{64})", text(page))
    secret_offer = season.state.entry
    assert [int(entry) for entry, _ in listed] == list(range(secret_offer - 1, 0, -1))
    assert len(sealed) > 40
    assert [entry for entry, _ in sealed.items() - set(listed)] == [str(secret_offer)]
    assert f"If the entry is after {secret_offer - 1}, come back" in text(page)


def test_an_advert_is_a_sentence_and_a_tap_answers_it(page, nomic):
    nomic.write("Bob", "have Blue 8D; want Red QS")
    publish(nomic)
    visit(page, nomic, "Market")
    for advert, card, offer in (
        ("Bob claims to have Blue 8D", "Fish 2C", "Fish 2C for Blue 8D"),
        ("Bob wants Red QS", "Fish 3C", "Red QS for Fish 3C"),
    ):
        address, body = mail_of(page.locator("article", has_text=advert).get_by_role("link"))
        assert address == DEALER
        answered = nomic.write("Rob", body.replace("CARD", card))
        assert f"Rob offers you {offer}" in answered.to("Bob").text


def test_a_market_that_is_switched_off_invites_nothing(page, nomic):
    nomic.amend(market={"enabled": False})
    publish(nomic)
    visit(page, nomic, "Market")
    assert "switched off" in text(page)
    assert "want" not in text(page)
    assert not page.locator("a[href^=mailto]").count()


def test_a_table_opens_on_its_last_move_deadline_prize_and_resignations(page, season):
    visit(page, season, "Attack Poker")
    follow(page, page.get_by_role("link", name="Table 3"))
    table, top = season.table(3), page.locator("article").first
    last = table.recent[-1]
    move = f"Last move: {season.state.name(last.player)} drew {last.card}"
    for words in (move, utc(table.deadline), "The prize is 4 points", "Glotmorf resigned"):
        assert is_on_first_screen(top.get_by_text(words)), words
    latest = page.locator("details").first
    assert f"drew {last.card}" in latest.inner_text()
    latest.click()
    assert latest.get_by_role("img").count() == 10


def test_the_rules_have_headings_with_the_scores_first_and_what_to_type(page, season):
    visit(page, season, "Rules")
    headings = page.locator("h2").all_inner_texts()
    assert headings[0] == "Scores"
    assert {"Pooker", "Trading", "The market", "Attack Poker"} < set(headings)
    assert max(each.locator("li").count() for each in page.locator("ul").all()) <= 12
    typed = {form.split()[0] for form in page.locator("dt").all_inner_texts()}
    assert {"reveal", "trade", "accept", "want", "attack"} < typed
    follow(page, page.locator("main").get_by_role("link", name="Attack Poker"))
    assert is_on_first_screen(page.get_by_text("When the draw pile runs out"))
    assert "Steal: if an opponent" in text(page)


def test_an_amendment_that_was_undone_is_marked(page, season):
    visit(page, season, "Rules")
    undone = page.locator("article", has=page.get_by_text("undone", exact=True))
    assert re.search(r"Proposal 1203.*Undone by entry \d+: Judgement 90", flat(undone.inner_text()))


def test_how_to_play_explains_a_back_shows_an_offer_and_leads_to_the_rules(page, season):
    visit(page, season, "How to play")
    assert "its Back, which is the pack that it is from" in text(page)
    offer = mail_of(page.get_by_role("link", name=re.compile("^trade with")))
    assert offer == (FORUM, "trade with Bob: give Red AS for Blue 7H")
    follow(page, page.locator("main").get_by_role("link", name="Rules").first)
    assert text(page, "h1") == "The rules in force"


@pytest.mark.parametrize("more", [0, 1, 3, 16])
def test_no_count_of_cards_received_is_cut_off(page, nomic, more):
    packs = ["Red", "Blue", "Fish", "Corporate", *(f"Tarragon{chr(97 + n)}" for n in range(more))]
    nomic.amend(packs=packs, trading={"fee": 2})
    nomic.act(*(dealing.Deal((2,), 2, (back,)) for back in packs), report.Publish())
    publish(nomic)
    visit(page, nomic)
    follow(page, page.get_by_text("The latest report").get_by_role("link"))
    for width in (320, 375, 520, 1280):
        page.set_viewport_size({"width": width, "height": 640})
        assert page.evaluate(CUT_OFF) == [], width
        robs = page.locator("tr", has_text="Rob").first
        counts = robs.locator("td").nth(1).inner_text().split(", ")
        assert sorted(counts) == sorted(f"2 {back}" for back in packs)
