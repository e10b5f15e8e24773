"""Reading a mailbox, against a real IMAP server."""

import base64
import queue
import re
import threading
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from dealer.errors import TryLater
from dealer.mail.parsing import limits
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport import imap, imap_envelope, imap_session
from dealer.mail.transport.imap import Mailbox
from rules.errors import Refusal
from tests.support.huge_mailbox import COUNT, huge_mailbox
from tests.support.imap_server import Proxy, imap_server
from tests.support.samples import ALICE, DEALER, FORUM, LIST_ID, configured, free_port, mail, post

SINCE = datetime(2026, 5, 1, 12, 0, 0, 500_000, UTC)
ONE, TWO, THREE = (mail(f"{word}\n") for word in ("one", "two", "three"))


class Store:
    """Keeps in memory what a Mailbox fetches."""

    def __init__(self):
        self.positions, self.fetched, self.batches = {}, [], []
        self.arrivals = queue.Queue()

    def position(self, folder):
        return self.positions.get(folder)

    def keep(self, position, fetched):
        self.positions[position.folder] = position
        self.fetched += fetched
        self.batches.append(len(fetched))
        for each in fetched:
            self.arrivals.put(each.raw)

    def warn(self, warning):
        self.warning = warning

    def is_player(self, address):
        return address == ALICE

    @property
    def raws(self):
        return [each.raw for each in self.fetched]


class Rig:
    """A new folder on the server, reached through a proxy."""

    def __init__(self, server, proxy):
        self.server, self.proxy, self.store = server, proxy, Store()
        self.folder = self.new_folder()

    def new_folder(self):
        name = uuid.uuid4().hex
        with self.server.client() as client:
            client.create_folder(name)
        return name

    def deliver(self, *messages, seconds=60, folder=None):
        arrived = SINCE + timedelta(seconds=seconds)
        self.server.deliver(*messages, folder=folder or self.folder, arrived=arrived)

    def mailbox(self, **settings):
        usual = self.server.settings | {"port": self.proxy.port, "folders": [self.folder]}
        return Mailbox(configured(imap=usual | settings), self.store, SINCE)

    @contextmanager
    def watching(self, **settings):
        stop, reports = threading.Event(), queue.Queue()
        thread = threading.Thread(target=self.mailbox(**settings).watch, args=(stop, reports.put))
        thread.start()
        try:
            yield reports
        finally:
            stop.set()
            thread.join(20)
        assert not thread.is_alive()


@pytest.fixture(scope="module")
def server():
    with imap_server() as server:
        yield server


@pytest.fixture
def rig(server):
    with Proxy(server) as proxy:
        yield Rig(server, proxy)


def asks_for_body(command, uid):
    """Whether an IMAP command downloads the whole of this message."""
    asked = re.search(rb"FETCH (\S+) \(BODY.PEEK\[\]\)", command)
    return asked and str(uid).encode() in asked[1].split(b",")


def uids(rig):
    with rig.server.client() as client:
        client.select_folder(rig.folder, readonly=True)
        return client.search()


def test_each_message_is_taken_once(rig):
    rig.deliver(ONE, TWO)
    rig.mailbox().fetch()
    rig.mailbox().fetch()
    rig.deliver(THREE)
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]
    assert rig.store.fetched[0].arrived == datetime(2026, 5, 1, 12, 1, tzinfo=UTC)


def test_no_message_is_copied_into_a_debug_log(rig, caplog):
    rig.deliver(mail("reveal Red AS\n"))
    with caplog.at_level("DEBUG", "imapclient"):
        rig.mailbox().fetch()
    assert len(rig.store.raws) == 1
    assert "Red AS" not in caplog.text


def test_mail_from_before_the_game_is_left_alone(rig):
    rig.deliver(ONE, seconds=-(10**8))
    rig.deliver(TWO, seconds=-1)
    rig.deliver(THREE, seconds=0)
    rig.mailbox().fetch()
    assert rig.store.raws == [THREE]


@pytest.mark.parametrize("first", [f"To: {DEALER}", "Received: by mx.test", "X-Spam: no"])
def test_a_byte_order_mark_hides_no_message(rig, first):
    raw = mail(top=f"{first}\n", From="new@y.test", To=None if "To" in first else DEALER)
    rig.deliver(b"\xef\xbb\xbf" + raw)
    rig.mailbox().fetch()
    assert rig.store.raws == [raw]


def test_a_blind_copy_is_taken_and_what_is_left_is_logged(rig, caplog, monkeypatch):
    ours = [
        mail(To="x@y.test", Received=f"from a by b\n for <{DEALER}>; Fri, 1 May 2026"),
        mail(To="undisclosed-recipients:;"),
    ]
    rig.deliver(mail(From="shop@y.test", To=None), mail(To="owner@game.test"), *ours)
    monkeypatch.setattr(imap.log, "handlers", [caplog.handler])
    with caplog.at_level("INFO", imap.log.name):
        rig.mailbox().fetch()
    assert rig.store.raws == ours
    assert set(re.findall(r"UID (\d+) .* is left", caplog.text)) == set(map(str, uids(rig)[:2]))


def test_all_mail_in_the_dealers_own_mailbox_is_the_games():
    envelope = Headers.of(mail(To="x@y.test"))
    login = {"host": "127.0.0.1", "password": "x"}
    assert imap_envelope.is_ours(envelope, configured(imap=login | {"user": DEALER.upper()}))
    assert not imap_envelope.is_ours(envelope, configured(imap=login | {"user": "orc@game.test"}))


def test_a_mailbox_that_takes_no_password_says_so(rig):
    refusal = b"NO Basic authentication is disabled."
    rig.proxy.intercept = lambda command: refusal if b" LOGIN " in command else None
    with pytest.raises(Refusal, match=r"no password will work.*imap\.token_command"):
        rig.mailbox().fetch()


def test_other_mail_is_not_downloaded_and_nothing_is_marked(rig):
    ours = [
        mail(To="x@y.test", Cc=DEALER.upper()),
        mail(To="x@y.test", Delivered_To=DEALER),
        mail(To=FORUM),
        post(To="x@y.test"),
    ]
    rig.deliver(mail(To=f'"{DEALER}" <old{DEALER}>'), *ours)
    rig.mailbox().fetch()
    assert rig.store.raws == ours
    foreign = uids(rig)[0]
    assert not any(asks_for_body(command, foreign) for command in rig.proxy.commands)
    with rig.server.client() as client:
        client.select_folder(rig.folder, readonly=True)
        assert client.search("SEEN") == []


def test_folders_are_merged_in_order_of_arrival(rig):
    other = rig.new_folder()
    rig.deliver(ONE, seconds=1)
    rig.deliver(TWO, seconds=2, folder=other)
    rig.deliver(THREE, seconds=3)
    rig.mailbox(folders=[rig.folder, other]).fetch()
    assert rig.store.raws == [ONE, TWO, THREE]


def test_a_backlog_comes_in_batches(rig, monkeypatch):
    monkeypatch.setattr(imap, "_BATCH_MESSAGES", 2)
    rig.deliver(ONE, TWO, THREE)
    rig.mailbox().fetch()
    assert rig.store.batches == [2, 1]


def test_a_renumbered_folder_is_read_afresh(rig):
    rig.deliver(ONE, TWO)
    rig.mailbox().fetch()
    with rig.server.client() as client:
        client.delete_folder(rig.folder)
        client.create_folder(rig.folder)
    rig.deliver(THREE)
    rig.proxy.rewrite = lambda line: re.sub(rb"UIDVALIDITY \d+", b"UIDVALIDITY 7", line)
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]
    assert rig.store.position(rig.folder).validity == 7


@pytest.mark.parametrize("answer", [b"NO broken", b"NO [UNAVAILABLE] x", b"OK nothing", None])
def test_an_unfetchable_message_does_not_block_the_next(rig, answer):
    rig.deliver(ONE, TWO, THREE)
    broken = uids(rig)[1]

    def intercept(command):
        if asks_for_body(command, broken) and answer is None:
            raise ConnectionResetError
        return asks_for_body(command, broken) and answer

    rig.proxy.intercept = intercept
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO.removesuffix(b"two\r\n"), THREE]
    assert [bool(each.fault) for each in rig.store.fetched] == [False, True, False]


@pytest.mark.parametrize("asking_for", [b"FETCH", b"BODY.PEEK[]"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"NO [UNAVAILABLE] later", "cannot hand over"),
        (b"NO [OVERQUOTA] Account exceeded command or bandwidth limits", "over its quota"),
        (b"BAD User is authenticated but not connected.", "could not open the mailbox"),
        (b"NO a fault that nobody has heard of", "cannot hand over"),
        (b"OK but nothing", "cannot hand over"),
    ],
)
def test_a_fault_that_every_message_meets_costs_none(rig, asking_for, answer, cause):
    rig.deliver(ONE, TWO, THREE)
    rig.proxy.intercept = lambda command: asking_for in command and answer
    with pytest.raises(TryLater, match=cause):
        rig.mailbox().fetch()
    assert (rig.store.fetched, rig.store.positions) == ([], {})
    rig.proxy.intercept = lambda command: None
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]


def test_a_goodbye_in_mid_fetch_names_its_cause(rig):
    rig.deliver(ONE, TWO)
    rig.proxy.rewrite = lambda line: b"* BYE [OVERQUOTA] Enough\r\n" if b"BODY[] " in line else line
    rig.proxy.drop_after = b"* BYE"
    with pytest.raises(TryLater, match="over its quota"):
        rig.mailbox().fetch()
    assert rig.store.fetched == []


def test_a_fault_that_begins_half_way_keeps_what_came_and_blames_no_message(rig):
    rig.deliver(ONE, TWO, THREE)
    fetches = count(1)  # The first asks for all three, and the second for ONE alone.
    rig.proxy.intercept = lambda command: b"PEEK[]" in command and next(fetches) != 2 and b"NO ?"
    with pytest.raises(TryLater):
        rig.mailbox().fetch()
    assert rig.store.raws == [ONE]
    rig.proxy.intercept = lambda command: None
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]


def test_a_server_that_hangs_up_on_every_other_fetch_blames_no_message(rig):
    rig.deliver(ONE, TWO, THREE)
    fetches = count(1)

    def intercept(command):
        if b"PEEK[]" in command and next(fetches) % 2:
            raise ConnectionResetError

    rig.proxy.intercept = intercept
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]


def test_a_lone_message_is_passed_over_only_once_another_can_be_fetched(rig):
    other = rig.new_folder()
    rig.deliver(ONE)
    selected = []

    def intercept(command):
        if b"EXAMINE" in command:
            selected.append(command)
        return b"PEEK[]" in command and rig.folder.encode() in selected[-1] and b"NO damaged"

    rig.proxy.intercept = intercept
    with pytest.raises(TryLater, match="stopped at message"):
        rig.mailbox(folders=[rig.folder, other]).fetch()
    rig.deliver(TWO, seconds=61, folder=other)
    rig.mailbox(folders=[rig.folder, other]).fetch()
    passed_over, taken = rig.store.fetched
    assert taken.raw == TWO
    rig.proxy.intercept = lambda command: None
    assert rig.mailbox().fetch_again(passed_over.place).raw == ONE


@pytest.mark.parametrize(
    "answer", [b"BAD User is authenticated but not connected.", b"NO [OVERQUOTA] x"]
)
@pytest.mark.parametrize("step", [b" LOGIN ", b" EXAMINE "])
def test_a_passing_fault_is_not_called_a_wrong_setting(rig, step, answer):
    rig.proxy.intercept = lambda command: step in command and answer
    with pytest.raises(TryLater, match="cannot hand over mail just now"):
        rig.mailbox().fetch()


def test_a_search_may_match_any_number_of_messages():
    with huge_mailbox() as settings:
        session = imap_session.ImapSession(configured(imap=settings).imap)
        with session.connected():
            session.select("INBOX")
            assert session.search_after(5) == list(range(6, COUNT + 1))


@pytest.mark.parametrize("silent_from", [b" IDLE", b"DONE"])
def test_a_server_that_goes_silent_in_idle_is_polled_instead(rig, monkeypatch, silent_from):
    monkeypatch.setattr(imap_session, "_IDLE_REPLY_SECONDS", 0.2)
    silent = threading.Event()

    def intercept(command):
        if silent_from in command:
            silent.set()
            return Proxy.SILENCE
        return None

    rig.proxy.intercept = intercept
    with rig.watching(poll_seconds=0.05):
        assert silent.wait(20)
        rig.deliver(ONE)
        assert rig.store.arrivals.get(timeout=20) == ONE
    assert len([command for command in rig.proxy.commands if b" IDLE" in command]) == 1


def test_only_the_headers_of_an_oversized_message_are_fetched(rig, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 500)
    rig.deliver(mail("x" * 500))
    rig.mailbox().fetch()
    assert [(each.raw, each.fault) for each in rig.store.fetched] == [(mail(""), limits.TOO_LARGE)]


def test_watching_survives_a_connection_dropped_in_idle(rig):
    idling = threading.Event()
    rig.proxy.intercept = lambda command: idling.set() if b" IDLE" in command else None
    with rig.watching() as reports:
        assert idling.wait(20)
        rig.proxy.hang_up()
        rig.deliver(ONE)
        assert rig.store.arrivals.get(timeout=20) == ONE
        assert reports.get() == ""
        assert "Cannot talk to" in reports.get()


def test_idle_hears_of_new_mail(rig, monkeypatch):
    monkeypatch.setattr(imap_session, "_IDLE_SECONDS", 600)
    idling = threading.Event()

    def notice_idling(line):
        if line.startswith(b"+ "):
            idling.set()
        return line

    rig.proxy.rewrite = notice_idling
    with rig.watching(poll_seconds=600):
        assert idling.wait(20)
        rig.deliver(ONE)
        assert rig.store.arrivals.get(timeout=20) == ONE


def test_a_server_without_idle_is_polled(rig):
    rig.proxy.rewrite = lambda line: line.replace(b" IDLE", b"")
    with rig.watching(poll_seconds=0.05) as reports:
        assert reports.get(timeout=20) == ""
        rig.deliver(ONE)
        assert rig.store.arrivals.get(timeout=20) == ONE
    assert not any(b" IDLE" in command for command in rig.proxy.commands)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"password": "hunter2"}, "refused the login"),
        ({"folders": ["Nowhere"]}, "imap.folders"),
        ({"security": "starttls"}, "imap.security"),
        ({"password": None, "password_env": "NO_SUCH_VARIABLE"}, "not set"),
        ({"password": None, "password_command": "echo hunter2; exit 3"}, "status 3"),
    ],
)
def test_a_wrong_setting_is_refused_with_the_fix(rig, settings, advice):
    with pytest.raises(Refusal, match=advice) as refusal:
        rig.mailbox(**settings).fetch()
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_is_down_means_try_later(rig):
    with pytest.raises(TryLater, match="Connection refused"):
        rig.mailbox(port=free_port()).fetch()


def test_the_certificate_is_verified(rig, tls):
    rig.deliver(ONE)
    with Proxy(rig.server, tls.context) as secure:
        with pytest.raises(Refusal, match="not trusted"):
            rig.mailbox(port=secure.port, security="tls").fetch()
        assert secure.commands == []
        rig.mailbox(port=secure.port, security="tls", ca_file=tls.ca_file).fetch()
    assert rig.store.raws == [ONE]


def test_a_token_is_offered_by_xoauth2(rig):
    # pymap has no XOAUTH2, so the proxy asks for the token and then refuses it.
    rig.proxy.rewrite = lambda line: b"+ \r\n" if b" NO " in line or b" BAD " in line else line

    def hang_up_on_token(command):
        if b" " not in command:
            raise ConnectionResetError

    rig.proxy.intercept = hang_up_on_token
    with pytest.raises(TryLater):
        rig.mailbox(password=None, token_command="echo t0ken").fetch()
    assert base64.b64decode(rig.proxy.commands[-1]) == b"user=demouser\1auth=Bearer t0ken\1\1"


def test_list_ids_are_counted(rig):
    rig.deliver(post(), post(), mail(List_Id="<other.test>"), ONE)
    session = rig.mailbox()._session
    with session.connected():
        assert imap_envelope.list_ids(session) == {LIST_ID: 2, "other.test": 1}


def test_a_missing_folder_is_a_warning_and_spam_is_found_by_its_flag(rig):
    spam = rig.new_folder()
    rig.deliver(ONE)
    rig.deliver(TWO, folder=spam, seconds=70)
    rig.proxy.rewrite = lambda line: (
        re.sub(rb"LIST \(.*?\)", rb"LIST (\\Junk)", line) if spam.encode() in line else line
    )
    rig.mailbox(folders=["Nowhere", rig.folder, "Junk Email"]).fetch()
    assert rig.store.raws == [ONE, TWO]
    assert "no folder 'Nowhere'." in rig.store.warning


def test_a_folder_that_is_only_shut_is_not_passed_over(rig):
    shut = rig.new_folder()
    rig.proxy.intercept = lambda command: shut.encode() in command and b"NO not today"
    with pytest.raises(Refusal, match="Cannot open"):
        rig.mailbox(folders=[rig.folder, shut]).fetch()


def test_only_an_empty_folder_may_refuse_a_search(rig):
    rig.proxy.intercept = lambda command: b"SEARCH" in command and b"NO nothing there"
    rig.mailbox().fetch()
    rig.deliver(ONE)
    with pytest.raises(TryLater):
        rig.mailbox().fetch()


def test_a_search_may_be_answered_in_several_lines(rig):
    rig.deliver(ONE, TWO, THREE)
    rig.proxy.rewrite = lambda line: (
        b"".join(b"* SEARCH %b\r\n" % uid for uid in line.split()[2:])
        if line.startswith(b"* SEARCH")
        else line
    )
    rig.mailbox().fetch()
    assert rig.store.raws == [ONE, TWO, THREE]


def test_the_client_names_itself_before_it_opens_a_folder(rig):
    rig.mailbox().fetch()
    verbs = [command.split()[1] for command in rig.proxy.commands]
    assert verbs.index(b"ID") < verbs.index(b"EXAMINE")


@pytest.mark.parametrize("item", [b"INTERNALDATE", b"BODY.PEEK[]"])
def test_a_message_that_is_deleted_meanwhile_is_forgotten(rig, item):
    rig.deliver(ONE, TWO)
    first = uids(rig)[0]

    def delete(command):
        if item not in command or b"FETCH %d" % first not in command:
            return None
        with rig.server.client() as client:
            client.select_folder(rig.folder)
            client.delete_messages([first])
            client.expunge()
        return b"NO some of those are gone"

    rig.proxy.intercept = delete
    rig.mailbox().fetch()
    assert [(each.raw, each.fault) for each in rig.store.fetched] == [(TWO, None)]


@pytest.mark.parametrize(
    ("was", "becomes"),
    [(b"* SEARCH", b"* SEARCH x"), (b"UIDVALIDITY", b"UIDV"), (b" EXISTS", b" EXISTS y")],
)
def test_a_reply_that_cannot_be_read_is_a_named_fault(rig, was, becomes):
    rig.deliver(ONE)
    rig.proxy.rewrite = lambda line: line.replace(was, becomes)
    with pytest.raises(TryLater, match="a reply that cannot be read"):
        rig.mailbox().fetch()


def test_news_may_come_before_idle_begins(rig):
    rig.proxy.rewrite = lambda line: b"* 0 EXISTS\r\n" + line if line.startswith(b"+") else line
    with rig.watching() as reports:
        assert [reports.get(timeout=20) for _ in range(3)] == [""] * 3
    assert sum(b" LOGIN " in command for command in rig.proxy.commands) == 1
