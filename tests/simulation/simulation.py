"""One seeded game, played on the product and on the model at once, and compared at every step."""

from collections import Counter, deque
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import NamedTuple

from tests.simulation.driver import Driver, codes_in, reports_in
from tests.simulation.lawmaking import Lawmaker, Movers
from tests.simulation.minister import Minister
from tests.simulation.model.game import Game, Refused
from tests.simulation.model.post import Message, Post
from tests.simulation.players import Players
from tests.simulation.wording import written


class Step(NamedTuple):
    """What a watcher is shown."""

    story: str
    letters: list
    deed: tuple | None = None  # the Minister's, or None for mail
    refused: bool = False
    raw: bytes = b""  # the message, if it is mail


class Simulation:
    """The seed also picks the kind of game: no forum, a forum, or a forum that is trusted."""

    def __init__(self, folder, seed, watch=lambda driver, step: None, lawmaking=False):
        self.seed, self.random, self.watch = seed, Random(seed), watch
        self.has_forum, self.trusts_forum = seed % 3 > 0, seed % 3 == 2
        self.driver = Driver(folder, has_forum=self.has_forum, trusts_forum=self.trusts_forum)
        self.game = Game()
        self.post = Post(self.game, has_forum=self.has_forum)
        self.players = (Movers if lawmaking else Players)(self.random, self.game)
        self.minister = (Lawmaker if lawmaking else Minister)(self.random, self.game)
        self.counts, self.stories = Counter(), deque(maxlen=25)
        self.on_the_way = []  # copies and answers, each a call that delivers it

    def play(self, messages):
        """Raises AssertionError, with the last steps, as soon as the two differ."""
        try:
            with self._told():
                for deed in self.minister.opening():
                    self.do(deed)
                while self.counts["messages"] < messages:
                    self._step()
                self.do(("report",))
                assert not [mail.outcome for mail in self.driver.mail(status="aside")]
                self.driver.cli("audit")
                entries = self.driver.entries()
        finally:
            self.driver.desk.ledger.close()
        self.counts["entries"] = len(entries)
        self.counts.update(event.label for entry in entries for event in entry.events)
        return entries

    @contextmanager
    def _told(self):
        try:
            yield
        except Exception as error:
            error.add_note(f"Seed {self.seed}, message {self.counts['messages']}, after:")
            error.add_note("\n".join(self.stories))
            raise

    def _step(self):
        weights = {
            self._write: 40,
            self._deliver_one: 15 * len(self.on_the_way),
            lambda: self.do(self.minister.deed()): 12 if self.game.dealer else 40,
            self._forge: 4,
            self._wait: 2,
            self._restart: 0.5,
        }
        [step] = self.random.choices(list(weights), list(weights.values()))
        step()

    def do(self, deed):
        name, *arguments = deed
        self.stories.append(story := f"The Minister: {name} {arguments}")
        report_is_out = self.driver.state.clock.report == self.driver.state.entry
        reports = []
        if name == "report" or (name == "next_nweek" and not report_is_out):
            reports.append(self.game.report())
        try:
            if name != "report":
                getattr(self.game, name)(*arguments)
            refused = False
        except Refused:
            refused = True
        assert self.driver.minister(*deed) != refused, f"the model's refusal: {refused}"
        letters = self.driver.letters()
        assert reports_in(letters) == reports, (reports_in(letters), reports)
        self._compare(Step(story, letters, deed, refused))

    def _write(self):
        random = self.random
        message = Message(*self.players.message())
        routes = ["private"]
        if self.has_forum:
            routes = random.choice((routes, ["list"], ["list"], ["list", "direct"], ["direct"]))
            routes = random.choice((routes, routes, routes, ["list", "direct"]))
        self._send(message, random.sample(routes, len(routes)), random.random() < 0.6)

    def _forge(self):
        """The forger never sees the code, and the player does not answer it."""
        author, commands = self.players.message()
        author = self.random.choice((author, author, author, "Stranger"))
        route = self.random.choice(("private", "list") if self.has_forum else ("private",))
        self.counts["forgeries"] += 1
        self._send(Message(author, commands), [route], proven=False, is_forged=True)

    def _send(self, message, routes, proven, is_forged=False):
        text = written(self.random, message.commands)
        self.counts["written"] += 1
        identity = f"<{self.counts['written']}@players.test>"
        for route in routes:
            vouched = not is_forged if route == "list" else proven
            copy = partial(self.driver.copy, message.author, text, route=route, proven=vouched)
            believed = vouched and (route != "list" or self.trusts_forum)
            # A duplicate may be the same bytes, or have come by another server.
            for hop in self.random.choices(([1], [1, 1], [1, 2]), (18, 1, 1))[0]:
                story = f"{message.author}, {identity} {route}, proven {believed}: {text!r}"
                raw = copy(Message_ID=identity, Received=f"by relay{hop}.test")
                arrival = partial(
                    self.post.arrive, message, public=route == "list", proven=believed
                )
                self.on_the_way.append(
                    partial(self._arrive, story, raw, arrival, message, is_forged)
                )

    def _deliver_one(self):
        """Mostly in order. What is passed over may then be very late."""
        newest = self.random.random() < 0.5
        self.on_the_way.pop(-1 if newest else self.random.randrange(len(self.on_the_way)))()

    def _arrive(self, story, raw, arrival, message, is_forged):
        known = len(message.codes)
        arrival()
        asked = self._deliver(story, raw, len(message.codes) - known)
        for code, typed in zip(message.codes[known:], asked, strict=True):
            self.counts["codes"] += 1
            answers = 0 if is_forged else self.random.choice((0, 1, 1, 1, 1, 1, 1, 2))
            self.on_the_way += [partial(self._answer, code, typed)] * answers

    def _answer(self, code, typed):
        random, author = self.random, code.message.author
        if random.random() < 0.15:  # E leaves it for another day.
            self._wait(hours=random.choice((1, 24, 24, 167, 168)))
        if random.random() < 0.05:
            author = self.players.anyone()
        text, fields = random.choice(
            (
                (f"confirm {typed}", {}),
                (f"Confirm {typed.lower()}.", {}),
                ("yes", {"Subject": f"Re: my move [confirm {typed}]"}),
            )
        )
        if self.has_forum and random.random() < 0.05:
            code.is_exposed, fields = True, fields | {"route": "list"}
        self.post.confirm(author, code)
        story = f"{author} confirms {code.commands} of {code.message.author}: {text} {fields}"
        self._deliver(story, self.driver.copy(author, text, **fields), 0)

    def _deliver(self, story, raw, codes_expected):
        self.stories.append(story)
        self.counts["messages"] += 1
        letters = self.driver.deliver(raw)
        assert len(codes_in(letters)) == codes_expected, (codes_expected, letters.text)
        self._compare(Step(story, letters, raw=raw))
        return codes_in(letters)

    def _wait(self, hours=None):
        self.post.hour = self.driver.hour = self.post.hour + (hours or self.random.randint(1, 48))
        self.stories.append(story := f"It is hour {self.post.hour}.")
        self._compare(Step(story, self.driver.wait(), ("wait",)))

    def _restart(self):
        self.stories.append(story := "A restart.")
        self.counts["restarts"] += 1
        self.driver.restart()
        self._compare(Step(story, [], ("restart",)))

    def _compare(self, step):
        game = self.game
        expected = {
            "holders": game.holders,
            "points": game.points,
            "steps": game.trades.steps(),
            "nweek": game.nweek,
        }
        for part, found in self.driver.position().items():
            assert found == expected[part], _difference(part, found, expected[part], step)
        self.counts["letters"] += len(step.letters)
        self.watch(self.driver, step)


def _difference(part, found, expected, step):
    if isinstance(found, dict):
        found, expected = found.items(), expected.items()
    if part != "nweek":
        found, expected = Counter(found), Counter(expected)
        found, expected = list(found - expected), list(expected - found)
    letters = "\n".join(letter.text for letter in step.letters[:3])
    return f"{part}: only the product has {found}, and only the model {expected}\n{letters}"
