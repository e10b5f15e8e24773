"""One seeded game, played on the product and on the model at once, and compared as it goes."""

from collections import Counter, deque
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle
from random import Random
from typing import NamedTuple

from tests.simulation import openings
from tests.simulation.driver import Driver, reported
from tests.simulation.host import Host
from tests.simulation.lawmaking import Lawmaker, Movers
from tests.simulation.minister import Minister
from tests.simulation.model.commands import renamed
from tests.simulation.model.game import Game
from tests.simulation.model.knowledge import Knowledge
from tests.simulation.model.post import Post
from tests.simulation.model.rules import Refused
from tests.simulation.model.schedule import Schedule
from tests.simulation.players import Players
from tests.simulation.setting import Setting
from tests.simulation.traffic import Traffic
from tests.simulation.witness import Witness

_WEEK = 7 * 24 * 60
# How many minutes pass between backlogs, and how often. A code lasts a week, to the minute.
_MINUTES = {0: 5, 1: 20, 30: 20, 300: 20, 1500: 20, 4000: 10, _WEEK - 1: 2, _WEEK: 2, 60_000: 1}
_MESSAGES_TO_AN_INTERLUDE = 30


class Step(NamedTuple):
    """What a watcher is shown."""

    story: str
    letters: list
    is_mail: bool = False
    refused: bool = False


class Simulation:
    """The seed decides all that happens and, unless one is given, the setting too."""

    def __init__(self, folder, seed, setting=None, watch=lambda driver, step: None):
        self.seed, self.random, self.watch = seed, Random(seed), watch
        self.setting = setting = setting or Setting.at_random(self.random)
        self.counts, self._stories = Counter(), deque(maxlen=120)
        self.game = game = Game()
        self.knowledge = Knowledge(game)
        self.minister = (Lawmaker if setting.lawmaking else Minister)(self.random, game)
        players = (Movers if setting.lawmaking else Players)(self.random, game)
        post = Post(game, has_forum=bool(setting.forum))
        self.traffic = Traffic(self.random, setting, post, self.knowledge, players, self.minister)
        self.driver = Driver(folder, setting)
        self.host = Host(self.driver, Random(-seed), self.counts)
        self.witness = Witness(self.knowledge, self.counts)
        prune = self.host.prune
        self._mishaps = cycle((prune, self._leap, prune, self._slip_back, prune, self._restart))

    def play(self, messages):
        """Returns the journal. If a check fails, its AssertionError tells the last steps."""
        with (
            self.host.running(),
            self.witness.watching(self.driver.store.ledger.path),
            self._told(),
        ):
            self._open()
            self.host.allow_faults(self.setting.bad_luck)
            while (left := messages - self.counts["messages"]) > 0:
                length = min(self.random.randint(1, self.setting.longest_backlog), left)
                self._deliver(length)
                if self.random.random() * _MESSAGES_TO_AN_INTERLUDE < length:
                    self._interlude()
            return self._close()

    @contextmanager
    def _told(self):
        try:
            yield
        except Exception as error:
            error.add_note("\n".join(["After:", *self._stories]))
            error.add_note(f"Seed {self.seed}, message {self.counts['messages']}, {self.setting}")
            raise

    def _open(self):
        self.counts.update(f"games: {key} {it}" for key, it in self.setting._asdict().items())
        if self.setting.opening == "upgraded":
            self._catch_up_with_format_1()
        else:
            for deed in getattr(openings, self.setting.opening)(self.random):
                self._do(deed)
        self.game.schedule = Schedule() if self.setting.schedule else None
        for deed in self.minister.first_laws(self.setting):
            self._do(deed)
        self._set_clock(self.game.now)

    def _catch_up_with_format_1(self):
        for deed in openings.FORMAT_1_DEEDS:
            self.game.attempt(*deed)
        parcels = []
        for message, mail, route, proof in openings.format_1_mail():
            # The first release took a statement without proof.
            setting = Setting("nothing", trusts_forum=message.commands[0][0] == "state")
            parcels.append(self.traffic.copy_of(message, mail, route, proof, setting))
            if route == "direct":
                self.traffic.on_the_way.append(self.traffic.copy_of(message, mail, "list", proof))
        outcomes = [parcel.arrive() for parcel in parcels]
        self.host.take_in([])
        numbers = self.witness.check_concluded([each.raw for each in parcels], len(parcels))
        self._check_replies(dict(zip(numbers, outcomes, strict=True)), "The upgrade.")

    def _deliver(self, length):
        """Mail piles up. The model takes each message as it comes, and the product all at once."""
        backlog, outcomes = [], []
        for number in range(self.witness.messages + 1, self.witness.messages + length + 1):
            parcel = self.traffic.next_parcel()
            self.counts.update(("messages", f"mail: {parcel.kind}"))
            self._stories.append(story := f"{number}. {parcel.kind}: {parcel.story}")
            backlog.append(parcel.raw)
            outcomes.append(parcel.arrive())
        self.host.take_in(backlog)
        numbers = self.witness.check_concluded(backlog)
        self._check_replies(dict(zip(numbers, outcomes, strict=True)), story)

    def _check_replies(self, outcomes, story):
        letters = self.witness.new_letters()
        for number, outcome in outcomes.items():
            typed = self.witness.check_outcome(number, outcome, letters)
            for code, as_typed in zip(outcome.codes or (), typed, strict=True):
                kind = "choice" if code.choices else "question" if code.is_question else "code"
                self.counts[f"{kind}: {self.traffic.asked(code, as_typed)}"] += 1
        self._compare(Step(story, letters, is_mail=True))

    def _interlude(self):
        """What happens between backlogs."""
        random = self.random
        for _ in range(random.choice((0, 1, 1, 2, 3)) if self.game.dealer else 3):
            self._do(self.minister.deed())
        [minutes] = random.choices(list(_MINUTES), list(_MINUTES.values()))
        self._set_clock(self.game.now + timedelta(minutes=minutes))
        if random.random() < 0.12 * self.setting.bad_luck:
            next(self._mishaps)()

    def _do(self, deed):
        """The Minister acts at the shell."""
        self._stories.append(story := f"The Minister: {deed}")
        as_typed = renamed(deed, self.game.names)
        try:
            self.game.attempt(*deed)
            refused = False
        except Refused:
            refused = True
        self.counts[f"deed: {deed[0]}"] += 0 if refused else 1
        if deed[0].startswith("import"):  # These are run by the `dealer` program, on its own store.
            is_done = self.driver.minister(*as_typed)
        else:
            is_done = self.host.persist("at the shell", lambda _: self.driver.minister(*as_typed))
        assert is_done != refused, f"the model's refusal: {refused}"
        self._compare(Step(story, self.witness.new_letters(), refused=refused))

    def _set_clock(self, now, relay_fault=None, *, was_ahead=False):
        game, relay = self.game, self.host.relay
        self._stories.append(story := f"It is {now}.")
        has_leapt = abs(now - game.now) > timedelta(days=30)
        game.now = self.driver.now = now
        if has_leapt:
            self.host.go_on_after_a_leap()
        relay.fault = relay_fault or self.random.choice((*[None] * 8, "is down", "lies"))
        if was_ahead:
            game.mend_clock()
        game.keep_time(None if relay.fault else relay.randomness)
        self.host.keep_time()
        self._compare(Step(story, self.witness.new_letters()))

    def _restart(self):
        self.counts["fault: restart"] += 1
        self.driver.restart()

    def _slip_back(self):
        self.counts["fault: the clock slips back"] += 1
        self._set_clock(self.game.now - timedelta(minutes=self.random.randint(1, 60)))

    def _leap(self):
        """A few messages come while the clock is a year ahead, where no round is out yet."""
        if self.game.schedule and self.game.schedule.is_paused:
            return
        self.counts["fault: the clock leaps and returns"] += 1
        now = self.game.now
        self._set_clock(now + timedelta(days=365), "is down")
        self.host.prune()
        self._deliver(min(8, self.setting.longest_backlog))
        self._set_clock(now + timedelta(hours=3), was_ahead=True)

    def _compare(self, step):
        expected = self.game.summary()
        for part, found in self.driver.position().items():
            assert found == expected[part], _difference(part, found, expected[part])
        self.traffic.notified(step.letters)
        if not self.game.debts:  # A letter that waits for a round is not yet written.
            self.knowledge.move_on()
        if step.letters:
            self.host.send()
        self.watch(self.driver, step)

    def _close(self):
        """The faults end, and the last letters go. Then the whole record is checked."""
        self.host.allow_faults(0)
        self._do(("report",))
        self.driver.now += timedelta(days=2)
        self.host.send()
        self.witness.check_sent(self.host.server.taken)
        self.driver.cli("audit")
        entries = self.driver.entries()
        numbers = self.game.numbers
        expected = [
            {(numbers[player], back): count for (player, back), count in report.items()}
            for report in self.game.reports
        ]
        assert list(filter(None, reported(entries))) == list(filter(None, expected))
        self.counts["entries"] = len(entries)
        self.counts["players: renamed"] = len(self.game.names.keys() - self.game.names.values())
        self.counts.update(f"action: {each.action.label} by {each.actor}" for each in entries)
        self.counts.update(f"event: {event.label}" for entry in entries for event in entry.events)
        return entries


def _difference(part, found, expected):
    if isinstance(found, dict):
        found, expected = found.items(), expected.items()
    found, expected = Counter(found), Counter(expected)
    extra, missing = list(found - expected), list(expected - found)
    return f"{part}: only the product has {extra}, and only the model {missing}"
