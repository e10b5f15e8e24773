"""One seeded game by the random player, with every law checked along the way."""

import re
import traceback
from collections import Counter, defaultdict
from dataclasses import replace
from random import Random

from dealer.ledger import journal
from dealer.ledger.schema import Outcome
from rules.engine import codec
from rules.model.action import Action
from tests.laws import of_copies, of_letters
from tests.laws.game import START, Game, Mail
from tests.laws.player import Player, shape
from tests.laws.rig import Rig

LAWS = {
    1: "Offered means possible",
    2: "Together is as alone",
    3: "Undo undoes",
    4: "Preview is true",
    5: "Told when touched",
    6: "Twins",
    7: "The books check",
    8: "A refusal makes no entry",
    9: "Letters are tidy",
    10: "Every door is alike",
    11: "The title fits",
}
_EPISODE = 8  # steps


class Findings:
    """What some games have checked and done, and their faults, grouped by law and shape."""

    def __init__(self):
        self.checks, self.actions, self.registered = Counter(), Counter(), set()
        self.faults = defaultdict(list)

    def __str__(self):
        return "\n\n".join(
            f"### Law {law}, {LAWS[law]}, {len(cases)} times: {kind}\n{min(cases, key=len)}"
            for (law, kind), cases in sorted(self.faults.items())
        )

    @property
    def broken(self):
        return {law for law, _ in self.faults}

    @property
    def unreached(self):
        for_a_lost_ledger = {"trading.lapse"}  # The host here never loses one.
        return sorted(self.registered - set(self.actions) - for_a_lost_ledger)


def play(folder, seed, findings, steps=160):
    """Play one game in an empty folder, and add to the findings."""
    with Rig().installed(folder, with_plugin=seed % 4 == 0) as rig:
        game = Play(folder, rig, seed, findings)
        try:
            game.go(steps)
        except Exception as error:
            game.check(7, False, repr(error), traceback.format_exc(limit=-6))
        finally:
            for each in game.games:
                each.store.ledger.close()


class Play:
    def __init__(self, folder, rig, seed, findings):
        self.folder, self.rig, self.seed, self.findings = folder, rig, seed, findings
        self.random, self.games, self.story, self.step = Random(seed), [], [], None
        self.tapped = Counter()  # links, by their shape
        self.sections = {"forum": None} if self.random.random() < 0.2 else {}
        if self.random.random() < 0.3:
            self.sections["schedule"] = {"every_days": 7, "first": START}
        self.game, self.spare, self.other = map(self.new_game, ("game", "spare", "other"))
        self.player = Player(self.game, Random(f"player {seed}"))

    def new_game(self, name):
        self.games.append(Game(self.folder / name, self.rig, self.seed, **self.sections))
        return self.games[-1]

    def copy(self):
        """A copy of the game as it stands, which is good until the next is made."""
        return self.spare.become(self.game)

    def check(self, law, holds, kind, *evidence):
        self.findings.checks[law] += 1
        if not holds:
            place = f"Seed {self.seed}, step {len(self.story)}, after:"
            lines = (place, *self.story[-5:], self.step or "", *evidence)
            self.findings.faults[law, shape(kind)[:150]].append("\n".join(map(str, lines)))

    def judge(self, step, *laws):
        self.step = step
        faults = [mail.detail for mail in step.mails if Outcome.FAULT in mail.outcomes]
        self.check(7, not faults, str(faults))
        for law in laws:
            law(self, step)
        self.step = None

    def go(self, steps):
        for deed in self.player.opening():
            self.game.do_and_confirm(deed)
        while len(self.story) < steps and len(self.game.state.roster) > 2:
            self.random.choice((self._batched_episode, self._twinned_episode))()
            if self.random.random() < 0.06:
                of_copies.the_books_check(self)
        of_copies.the_books_check(self)
        with self.game.store.ledger.read_only() as session:
            self.findings.actions.update(entry.action.label for entry in journal.entries(session))
        if self.random.random() < 0.2:
            of_copies.the_game_moves_house(self)
        actions = (kind for kind in codec.registered() if issubclass(kind, Action))
        tags = (str(kind.__struct_config__.tag) for kind in actions)
        self.findings.registered.update(tag.partition("/")[0] for tag in tags)

    def _batched_episode(self):
        start, steps = self.other.become(self.game), []
        while len(steps) < _EPISODE:
            deed, step = self._take_step()
            if not isinstance(deed, Mail):
                break
            steps.append((deed, step))
        if steps[1:]:
            of_copies.together_is_as_alone(self, start, steps)

    def _twinned_episode(self):
        twins = of_copies.Twins(self, self.other)
        for _ in range(_EPISODE):
            deed, self.step = self._take_step()
            twins.follow(deed, self.step)
        if self.random.random() < 0.2:
            twins.compare_sites()

    def _take_step(self):
        deed = self.player.deed()
        self.story.append(deed if isinstance(deed, Mail) else deed.__name__)
        if isinstance(deed, Mail):
            self._try_other_ways(deed)
        step = self.game.do(deed)
        self.judge(step, *of_letters.LAWS)
        self.player.notice(step)
        if step.mails and step.entries and (deed.route != "private" or deed.answers):
            of_copies.undo_undoes(self, self.copy(), step)
        return deed, step

    def _try_other_ways(self, mail):
        """Make a lone command in a copy, and then undo it, preview it and try other doors."""
        if mail.answers or re.search(r"\n|^(preview|confirm|claim|on behalf)", mail.text):
            return
        mail = replace(mail, route="private", proven=True, subject="my move", number=0)
        direct = self.copy().do(mail)
        if not direct.writer or {*direct.outcomes} - {"DONE", "REFUSED"}:
            return
        of_copies.undo_undoes(self, self.spare, direct)
        if not mail.text.startswith("minister") and (direct.entries or self.random.random() < 0.4):
            of_copies.preview_is_true(self, mail, direct)
            of_copies.every_door_is_alike(self, mail, direct)
