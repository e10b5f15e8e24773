"""The site as a way in, at any length, and kept up to date by the daemon."""

from sqlmodel import delete

from dealer.ledger.schema import Memo
from dealer.service.daemon import Daemon
from dealer.site.publishing import Publisher
from rules.office import report
from tests.site.reading import site_of
from tests.support.daemons import eventually
from tests.support.games import take_turn
from tests.support.samples import DEALER
from tests.support.scripts import makes

SECRET_RULES = """
piles.row = { of = "game", face_up = true }
counters.pot.of = "game"
rules.flip = { secret = true, do = "deal(game.row, 1)" }
rules.stir = { secret = true, do = "game.pot += 1" }
rules.plant = { secret = true, do = "later(24, 'boom')" }
rules.boom = { on = "timer", do = "game.pot = 0" }
"""


def test_how_to_play_has_the_address_and_a_first_move_to_tap(nomic):
    page = site_of(nomic)["play.html"]
    first = next(link for link in page.values("href") if link.startswith("mailto:"))
    assert first == f"mailto:{DEALER}?subject=B%20Nomic&body=join%20as%20NAME"
    assert DEALER in page.text


def test_a_table_opens_on_the_present_board_and_ends_with_the_commitment(nomic):
    nomic.write("Rob", "attack new with robot")
    deal = site_of(nomic)["table-1.html"].cards[-10:]
    for _ in range(3):
        take_turn(nomic, 1)
    page, table = site_of(nomic)["table-1.html"], nomic.table()
    assert set(page.cards[:10]) == {card for hand in table.hands.values() for card in hand}
    assert page.cards[-10:] == deal
    assert page.text.index(table.commitment) > page.text.rindex("Draw pile")


def test_a_long_list_is_split_and_nothing_is_lost(nomic):
    nomic.act(*[report.Publish()] * 45)
    site = site_of(nomic)
    links = [site[name].values("href") for name in ("reports.html", "reports-page-2.html")]
    assert [sum(link.startswith("report-") for link in each) for each in links] == [40, 5]
    assert "reports-page-2.html" in links[0]


def test_the_daemon_keeps_the_site_up_to_date(make_nomic):
    nomic = make_nomic(site={"folder": "www"})
    page = nomic.folder / "www/market.html"
    with Daemon(nomic.store).running():
        nomic.write("Rob", "want any King")
        eventually(lambda: page.exists() and "any King" in page.read_text())
    assert "any King" in page.read_text()


def test_a_secret_move_does_not_stir_the_site(make_nomic, monkeypatch):
    monkeypatch.setattr("dealer.site.publishing._REST", 0)
    nomic = make_nomic(site={"folder": "www"})
    publisher, page = Publisher(nomic.store), nomic.folder / "www/index.html"
    publisher.refresh()
    page.unlink()
    nomic.write("Rob", "trade with Bob: give Red AS for Red KS")
    publisher.refresh()
    assert not page.exists()


def test_the_daemon_sees_what_a_secret_rule_lays_face_up(make_nomic, monkeypatch):
    monkeypatch.setattr("dealer.site.publishing._REST", 0)
    nomic = make_nomic(site={"folder": "www"})
    nomic.enact(SECRET_RULES)
    publisher, page = Publisher(nomic.store), nomic.folder / "www/index.html"
    for words, shown in (("flip", 'role="img"'), ("stir", "pot: <b>1</b>")):
        publisher.refresh()
        assert shown not in page.read_text()
        makes(nomic, "Rob", words)
        publisher.refresh()
        assert shown in page.read_text()
    before = site_of(nomic)["index.html"].source
    page.unlink()
    makes(nomic, "Rob", "plant")
    publisher.refresh()
    assert not page.exists() and site_of(nomic)["index.html"].source == before


def test_a_folder_that_holds_the_ledger_is_a_fault_and_stops_no_mail(make_nomic):
    nomic = make_nomic(site={"folder": "."})
    assert "would publish" in Publisher(nomic.store).refresh()
    assert not list(nomic.folder.glob("*.html"))


def test_an_old_report_comes_by_mail_whether_or_not_it_was_kept(nomic):
    for _ in range(3):
        nomic.cli("nweek next")
    nomic.letters()
    kept = nomic.write("Rob", "report 2").text
    assert "Report for nweek 2" in kept
    assert "no report of nweek 4" in nomic.write("Rob", "report for nweek 4").text
    with nomic.store.ledger.writing() as session:
        session.exec(delete(Memo))
    assert kept.startswith(nomic.write("Rob", "report 2").text.partition(" === End")[0])
