"""A random player with no model of the game. Its moves are those that the product offers it."""

import re
import tomllib
from collections import Counter, deque
from dataclasses import replace
from pathlib import Path
from random import Random

import tomli_w

from dealer.commands import catalogue
from rules.games.scripts.settings import GIVEN
from rules.model.plugins import LOADED
from rules.office import deputy, waiting
from rules.office.kept_moves import Later
from tests.laws import host
from tests.laws.game import Mail
from tests.support import relay
from tests.support.plugins import EXAMPLE

CARD = re.compile(r"\b(?:Red|Blue|Fish|Corporate|Green) (?:10|[2-9AJQK])[SHDC]\b|\bCARDS?\b")
_NAME = re.compile(r"\b(?:Rob|Bob|Carol|NAME|PLAYER|OTHER|AUTHOR)\b")
_TRADE = "trade with Bob: give Red AS for Blue 7H"
# What the help tells of in prose, and what players send most.
_HABITS = ("claim of error: the fee was wrong", "hand", _TRADE, _TRADE, f"{_TRADE} and show it")
_DEAL = "minister deal all 4 Red, Blue"
_WEIGHTS = {"offer": 38, "order": 22, "coined": 14, "duty": 10, "amend": 3, "nweek": 3, "host": 5}
_HOST = {
    host.an_hour_passes: 3,
    host.a_day_passes: 5,
    host.four_days_pass: 4,
    host.back_up_or_restore: 3,
    host.the_clock_runs_ahead_and_is_mended: 0.3,
}


def recipes():
    """The manual's amendments, and a small rule for each event, since the manual has few."""
    docs = EXAMPLE.parents[1] / "docs"
    pages = "".join(Path(docs, page).read_text() for page in ("amending.md", "rule-language.md"))
    blocks = re.findall(r"```toml\n(.*?)```", pages, re.DOTALL)
    scripts = {"after": "pay(bank, me, 2)", "before": 'require(me.points % 3, "Not now.")'}
    hooks = [
        tomli_w.dumps({"rules": {f"hook{number}": {"on": event, "do": scripts[when]}}})
        for number, event in enumerate(GIVEN)
        if (when := event.split()[0]) in scripts
    ]
    return [block for block in blocks if "[beacon]" not in block], hooks


def shape(text):
    """A text less its cards, names, codes and numbers, so that like is grouped with like."""
    text = re.sub(rf"{CARD.pattern}|\b(?:10|[2-9AJQK])[SHDC]\b", "C", " ".join(text.split()))
    text = re.sub(r"\b(?:Orc|Rob|Bob|Carol|Dave|Erin|Robin|Robot)\b", "P", text)
    text = re.sub(r"\b\d\w{9}\b|\d+", "N", text)
    return re.sub(r"\b([CPN])(?:(?:,| and) \1\b)+", r"\1", text)


def _forms(kinds=None):
    """The forms in which the help shows these commands, or all, with any that it gives aside."""
    usage = catalogue.usage_of(catalogue.all_commands() if kinds is None else kinds)
    asides = (does.partition("or: ")[2] for does in usage.values())
    return [*usage, *(aside for aside in asides if aside and not aside.startswith("and "))]


def _orders(kinds=None):
    idle = "minister|confirm|check|help|rules|join|.*: reveal"
    return [form for form in _forms(kinds) if not re.match(idle, form)]


class Player:
    """Plays for everyone. Each game dwells on a few commands and recipes, so that they cross."""

    def __init__(self, game, random):
        self.game, self.random = game, random
        manual, hooks = recipes()
        playable = [each for each in manual if re.search(r"\[(moves|rules|upkeep|auction)", each)]
        self.recipes = [*random.sample(manual, 4), *random.sample(playable, 5)]
        self.recipes += random.sample(hooks, 3)
        self.offers, self.taken, self.planned = [], Counter(), deque()
        self.enacted, self.pets, self.mover = set(), [], 2
        self.kin = []  # the forms that go with the last one that was sent
        self.theme = 0  # While it stays the same, so do the cards and the partner that are named.

    def opening(self):
        """The deeds that set the game up."""
        yield host.open_the_game
        yield self.game.mail(1, _DEAL)
        amendments = self.random.sample(self.recipes, 8)
        if LOADED:
            amendments.append(tomli_w.dumps({"plugins": sorted(LOADED)}))
        if self.random.random() < 0.25:
            amendments.append(tomli_w.dumps({"beacon": relay.RULES}))
        for toml in amendments:
            yield self._amend(1, toml)
        for player in self.game.state.roster[1:]:
            yield self.game.mail(player, f"add address player{player}@phone.example")
        self.pets = self.random.sample(_orders(), 3)

    def notice(self, step):
        """Remember what a step's letters offer."""
        for letter in step.letters:
            offers = [*letter.links, *(it for it in letter.examples if "CARD" in it.text)]
            if "stay.stay" in step.actions and letter.code:  # These are rare, so dwell on them.
                offers = [letter.answered("no")] * 5
            if letter.code:
                offers += [letter.answered("yes")] * 4 + [letter.answered("no")]
            if not letter.player:  # Anyone may do what the forum is told to, but it has no links.
                lines = re.findall(r"^  ([a-z]+ .*\d.*)$", letter.text, re.MULTILINE)
                offers += [Mail("", line) for line in lines if "  " not in line]
            if offers := [offer for offer in offers if not re.match("market|help", offer.text)]:
                self.offers.append(offers)
        if "ministry.restore" in step.actions:
            self.planned.append(host.retry_all_mail)

    def deed(self):
        """The next thing to happen: a Mail, or a function of the game."""
        state, random = self.game.state, self.random
        if self.planned:
            return self.planned.popleft()
        if not state.term and random.random() < 0.4:
            return host.appoint
        if waiting.draws(state) and random.random() < 0.25:
            return host.bring_rounds
        if self.mover not in state.roster or random.random() < 0.5:
            self.mover = self._one_of({p: 1 if p == state.dealer else 5 for p in state.roster})
        if random.random() < 0.1:
            self.theme += 1
        kind = self._one_of(_WEIGHTS)
        if kind == "host":
            return self._one_of(_HOST)
        if kind == "offer" and self.offers:
            return self._sent(self._offer())
        if kind in ("duty", "amend", "nweek") and state.term:
            return self._sent(self._duty(kind))
        if random.random() < 0.03:
            return self._sent(Mail("erin@example.org", "join as Erin"))
        return self._sent(self._order(kind == "coined"))

    def _sent(self, mail):
        """The message as it comes: sure or not, proven or not, and perhaps in two copies."""
        doubt = 0.6 if mail.text.startswith("cancel") else 0.03
        if self.random.random() < doubt and not mail.text.startswith("minister"):
            mail = replace(mail, text=f"{mail.text}\n\nOr so I hope.")
        mail = replace(mail, proven=self.random.random() < 0.85).numbered()
        if mail.route != "list" or self.random.random() < 0.7:
            return mail
        copies = [replace(mail, proven=False), replace(mail, route="cc")]
        self.random.shuffle(copies)
        self.planned.append(copies.pop())
        return copies.pop()

    def _offer(self):
        """One of the links of a recent letter. The seldom taken are the likelier."""
        age = min(int(self.random.expovariate(0.6)), len(self.offers) - 1)
        offers = self.offers.pop(-1 - age)
        weights = [(1 + self.taken[shape(offer.text)]) ** -0.3 for offer in offers]
        [offer] = self.random.choices(offers, weights)
        self.taken[shape(offer.text)] += not offer.answers
        sender = offer.sender or self.game.addresses(self.mover)[0]
        text = self._filled(offer.text) if "CARD" in offer.text else offer.text
        return replace(offer, sender=sender, text=text)

    def _order(self, is_coined):
        random = self.random
        coined = [each.form for each in catalogue.coined(self.game.state.ruleset)]
        usual = [*_orders(), *self.pets * 10, *_HABITS * 4]
        forms = (is_coined and coined) or (random.random() < 0.5 and self.kin) or usual
        chosen = random.choices(forms, k=random.choice((1, 1, 1, 2)))
        topics = (_orders(topic.commands) for topic in catalogue.topics().values())
        self.kin = next((forms for forms in topics if chosen[-1] in forms), self.kin)
        lines = list(map(self._filled, chosen))
        wrappers = [form.partition(": ")[0] for form in _forms() if ": reveal" in form]
        if random.random() < (0.35 if lines[0].startswith("trade") else 0.15):
            lines[0] = f"{self._filled(random.choice(wrappers))}: {lines[0]}"
        is_posted = random.random() < (0.6 if "trade with" in lines[0] else 0.15)
        sender = random.choice(self.game.addresses(self.mover))
        return Mail(sender, "\n".join(lines), "list" if is_posted else "private")

    def _duty(self, kind):
        state, random = self.game.state, self.random
        officer = self._one_of({self.mover: 1, deputy.deputy_of(state) or 0: 3, state.dealer: 9})
        officer = officer or state.dealer
        if kind == "amend":
            return self._amend(officer, random.choice(self.recipes), random.random() < 0.3)
        if kind == "nweek" or (len(state.holders) < 10 and random.random() < 0.5):
            return self.game.mail(officer, "minister next nweek" if kind == "nweek" else _DEAL)
        forms = [form for form in _forms() if re.match("minister (?!amend|mail)", form)]
        kinds = (kind for kind in catalogue.all_commands() if getattr(kind, "deputy_may", False))
        forms += _forms(kinds) * (0 if officer == state.dealer else 9)
        timely = {"undo": True, "withdraw": state.pending, "salt": state.term.salt is None}
        forms += [form for form in forms if timely.get(form.split()[1])] * 5
        for name, rule in state.ruleset["rules"].items():
            forms += [f"minister {name}{' Rob' * len(rule.args)}"] * 5 * ("minister" in rule.on)
        return self.game.mail(officer, self._filled(random.choice(forms)))

    def _amend(self, officer, toml, is_for_later=False):
        """An amendment that enacts a recipe or, if it has been enacted, may repeal it."""
        if toml in self.enacted and self.random.random() < 0.6:
            named = ("rules", "moves", "upkeep", "piles", "counters")
            tables = {key: it for key, it in tomllib.loads(toml).items() if key in named}
            repeals = {key: {name: {"repealed": True} for name in it} for key, it in tables.items()}
            toml = tomli_w.dumps(repeals) or toml
        self.enacted.add(toml)
        when = f"at nweek {self.game.state.nweek + 1} " if is_for_later else ""
        return self.game.mail(officer, f"minister amend {when}because Proposal 1\n{toml}")

    def _filled(self, form):
        """A form from the help, with names, cards and numbers that may well fit."""
        state, random = self.game.state, Random(f"{self.theme} {self.mover}")
        others = [it for it in state.roster if it not in (self.mover, state.dealer)] or [self.mover]
        random.shuffle(others)
        owner = others[0] if form.startswith("minister") else self.mover
        spare = random.sample(state.pool() or list(state.holders), 1)
        own = [] if "grant" in form else random.sample(state.hand(owner), len(state.hand(owner)))
        named = iter(others * 9)

        def card(match):
            if form[: match.start()].endswith("for "):
                return random.choice(state.hand(others[0]) or spare)
            return own.pop() if own else spare[0]

        kept = (move.number for move in Later.of(state).kept_by(self.mover))
        recent = max(1, state.entry - self.random.randrange(6))
        recent = self.random.choice([recent, *(state.pending if "minister" in form else kept)])
        if form.startswith("attack new") and self.random.random() < 0.2:
            form = form.replace("Bob", "robot")
        line = _NAME.sub(lambda _: state.name(next(named)), CARD.sub(card, form))
        line = re.sub(r"\b(?:41, 43|13|41|43)\b", str(recent), line)
        line = re.sub(r"\b(?:AMOUNT|PRICE)\b", str(self.random.randrange(5)), line)
        return line.replace("rob@", f"player{owner}@").replace("PACK", "Red").replace("…", "")

    def _one_of(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]
