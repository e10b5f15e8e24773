"""The laws that are tried on a copy of the game. Each calls `play.check` with its verdicts."""

import re
import shutil
from dataclasses import replace
from functools import partial

from dealer.ledger import codes, journal
from rules.engine import codec
from rules.errors import Refusal
from rules.games.scripts.events import Ran, Runs
from rules.model.transfers import Moved, Paid
from rules.office import by_hand, waiting
from tests.laws import host, of_letters
from tests.support.games import letters, save_mbox
from tests.support.samples import FORUM


def together_is_as_alone(play, start, steps):
    """`start` is a copy of the game before these messages, which were then run one at a time."""
    batch = start.do(*(mail for mail, _ in steps))
    entries = [entry for _, step in steps for entry in step.entries]
    outcomes = [outcome for _, step in steps for outcome in step.outcomes]
    differing = sorted({*batch.outcomes} ^ {*outcomes})
    is_alike = (batch.entries, batch.outcomes) == (entries, outcomes)
    unlike = [
        it for it in (*entries, *batch.entries) if it not in entries or it not in batch.entries
    ]
    play.check(2, is_alike, str(differing), *(mail for mail, _ in steps), *unlike, outcomes, batch)


def undo_undoes(play, game, step):
    """It puts back cards, points, counters, piles and timers, or says what it cannot."""
    own, after = [entry for entry in step.entries if entry.actor != "daemon"], step.after
    if len(own) != 1 or not after.term or not _differing(step.before, after):
        return
    if waiting.draws(after) or own[0] is not step.entries[0]:
        return
    asked = game.do(game.mail(after.dealer, f"minister undo {own[0].number} because Judgement 1"))
    if asked.question:
        done = game.do(asked.question.answered("yes"))
        left = _differing(step.before, done.after)
        [plan] = asked.said("undo.will_undo")
        is_remedy = "undo.remedied" in (event.label for event in done.events)
        is_warned_of = any(f"entry {own[0].number}" in warning for warning in plan.warnings)
        is_owned_up = (is_remedy and plan.differences) or is_warned_of
        play.check(3, not left or is_owned_up, f"{left} after {step.actions}", step, asked, done)
        play.judge(done, of_letters.told_when_touched, of_letters.letters_are_tidy)


def preview_is_true(play, mail, direct):
    """It refuses when the move would, and gives the points that the move's own rules would pay."""
    said, verb = play.copy().do(replace(mail, text=f"preview {mail.text}")), mail.text[:12]
    is_alike = bool(said.refusal) == bool(direct.refusal) and not said.entries
    play.check(4, is_alike, f"{verb}: {said.refusal} / {direct.refusal}", said, direct)
    text = said.text_to(direct.writer)
    for entry in direct.entries if not said.refusal else ():
        if _is_secret(entry, direct.after):
            break
        for paid in entry.events:
            if isinstance(paid, Paid) and paid.player == direct.writer and paid.points:
                is_given = re.search(rf"\b{abs(paid.points)} point", text)
                play.check(4, is_given, f"{verb}: points of {entry.action.label}", said, direct)


def every_door_is_alike(play, mail, direct):
    """A move does the same when it is proven, confirmed, made on behalf, or entered."""
    game, state = play.copy(), direct.before
    name, other = (
        state.name(direct.writer),
        min({*state.roster} - {direct.writer}, default=direct.writer),
    )
    doors = {
        "code": replace(mail, proven=False),
        "behalf": game.mail(other, f"on behalf of {name}: {mail.text}"),
    }
    if state.dealer not in (None, direct.writer):
        doors["say"] = game.mail(state.dealer, f"minister say {name} {mail.text} because e wrote")
    door = play.random.choice(sorted(doors))
    done = game.do(doors[door])
    if done.question:
        done = game.do_and_confirm(done.question.answered("yes"))
    elif door != "code" and done.refusal and not done.said("minister.said"):
        return  # Not every command may come by that door.
    is_alike = done.after.entry == direct.after.entry and not _differing(direct.after, done.after)
    if not is_alike and "agenda.wait" in direct.actions:  # One that is refused in its turn
        judged = game.do(host.bring_rounds).after  # may as well be refused now.
        play.copy().do(mail)
        is_alike = not _differing(judged, game.do(host.bring_rounds).after)
    play.check(10, is_alike, f"{door} {mail.text[:12]}: {done.refusal}", direct, doors[door], done)


class Twins:
    """Two games that differ only in which of two players holds which of two cards of one Back."""

    def __init__(self, play, twin):
        self.play, self.game, self.twin = play, play.game, twin
        state = self.game.state
        held = state.holders
        pairs = [(a, b) for a in held for b in held if a.back == b.back and held[a] < held[b]]
        self.are_alike = bool(pairs and state.term and not waiting.draws(state))
        if self.are_alike:
            self.cards = play.random.choice(pairs)
            self.owners = [held[card] for card in self.cards]
            try:
                twin.become(self.game).do(partial(self._deal, self.cards[::-1]))
                self.game.do(partial(self._deal, self.cards))
            except Refusal:
                self.are_alike = False

    def _deal(self, cards, game):
        with game.store.transaction() as transaction:
            for kind, some in ((by_hand.Take, self.cards), (by_hand.Grant, cards)):
                for owner, card in zip(self.owners, some, strict=True):
                    transaction.act(kind(owner, (card,), "Judgement 2"))

    def follow(self, deed, step):
        """Play in the twin what has just been played in the game, and compare others' letters."""
        if not self.are_alike or deed is host.back_up_or_restore:
            self.are_alike = False
            return
        other = self.twin.do(deed)
        self.game.rolls = self.game.rolls | self.twin.rolls  # Later codes are then the same again.
        self.twin.rolls = self.game.rolls.copy()
        if self._may_differ(step, other):
            self.are_alike = False
            return
        self.are_alike = self._seen(step) == self._seen(other)
        cause = " ".join(dict.fromkeys(step.actions)) or " ".join(step.outcomes)
        self.play.check(6, self.are_alike, f"letters: {cause}", self.cards, "The twin:", other)

    def compare_sites(self):
        if self.are_alike:
            one, other = _site(self.game), _site(self.twin)
            differing = [page for page in one | other if one.get(page) != other.get(page)]
            self.play.check(6, not differing, f"pages: {differing}", self.cards)

    def _may_differ(self, step, other):
        """Whether either card has been moved or shown, or a rule or its holder has gone by it."""
        for event in (*step.events, *other.events):
            is_named = any(f'"{card}"'.encode() in codec.encode(event) for card in self.cards)
            is_seen = event.public or {*filter(None, event.told())} - {*self.owners}
            is_new = event not in step.events or event not in other.events
            if is_named and (isinstance(event, Moved) or (is_seen and is_new)):
                return True
            if is_new and (event.by_chance or event.label.startswith("upkeep.")):
                return True
        if any(_is_secret(entry, step.after, by_chance=False) for entry in step.entries):
            return step.entries != other.entries
        is_holders = step.writer in (*self.owners, step.before.dealer) or not step.mails
        return is_holders and step.actions != other.actions

    def _seen(self, step):
        knowing = (*self.owners, step.before.dealer)
        others = (letter for letter in step.letters if (letter.player or 0) not in knowing)
        return [codes.PATTERN.sub("", f"{it.recipient} {it.subject} {it.body}") for it in others]


def the_books_check(play):
    """`audit`, `disclose` and `verify --player` pass, in mid-term or after it."""
    game, state = play.copy(), play.game.state
    if state.term and play.random.random() < 0.6:
        game.do_and_confirm(game.mail(state.dealer, "minister resign"))
    player, file = play.random.choice(state.roster), game.folder / "term.json"
    saved = [it for it in letters(game) if it.player == player or it.recipient == FORUM]
    for path in (file, mbox := game.folder / "saved.mbox"):
        path.unlink(missing_ok=True)
    save_mbox(game, mbox, [letter for letter in saved if letter.status == "sent"])
    verify = f"verify {file} {mbox} --player {state.name(player)}"
    for line in ("audit", "log", f"disclose {file} --yes", verify):
        try:
            fault = game.cli(line) and ""
        except AssertionError as failure:
            fault = str(failure)
        play.check(7, not fault, f"{line.split()[0]}: {fault[-150:]}", fault)


def the_game_moves_house(play):
    """A handover, and its import by the next host, raise nothing."""
    folder, new = play.copy().folder / "handover", play.new_game("next host")
    play.spare.cli(f"handover {folder} --yes")
    new.cli(f"import {folder} --yes")
    play.check(7, "No faults" in new.cli("audit"), "audit after a handover")
    with new.store.ledger.read_only() as session:
        play.findings.actions.update(entry.action.label for entry in journal.entries(session))


def _is_secret(entry, state, by_chance=True):
    """Whether what an entry does may hang on a draw, a partner's hand or a declared secret."""
    rules = state.ruleset["rules"]
    for event in entry.events:
        if isinstance(event, Ran) and event.rule in rules and rules[event.rule].reveals:
            return True
        if by_chance and (event.by_chance or event.label == "trading.traded"):
            return True
    recipe = state.ruleset["moves"].get(getattr(entry.action, "move", None))
    return bool(by_chance and recipe and (recipe.deal or recipe.take))


def _goods(state):
    counters = {
        (name, owner, key): tally.value
        for name, owners in state.counters.items()
        for owner, tallies in owners.items()
        for key, tally in tallies.items()
    }
    cards = {"cards": state.holders, "piles": state.piled}
    return cards | {"points": state.points, "counters": counters, "timers": Runs.of(state).timers}


def _differing(one, other):
    return [kind for kind, goods in _goods(one).items() if _goods(other)[kind] != goods]


def _site(game):
    shutil.rmtree(folder := game.folder / "site", ignore_errors=True)
    game.cli(f"site {folder}")
    pages = {page.name: page.read_text() for page in folder.rglob("*.html")}
    return {name: re.sub(r"\b[0-9a-f]{8,64}\b", "", page) for name, page in pages.items()}
