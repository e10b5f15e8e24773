"""The duties of the ruleset: amending it, withdrawing an amendment, and running a rule."""

import re
from pathlib import Path
from typing import Any, NamedTuple, Self

from dealer.duties.duty import DECK_KEYS, Asks, Duty
from dealer.duties.form import Form, Written
from dealer.files import parse_toml
from dealer.games.scripts import arguments
from dealer.games.scripts.arguments import Argument, wordings
from dealer.games.scripts.commands import values_of
from dealer.language.command import Answer, Command, CommandContext, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import words
from dealer.ledger import memos
from rules.engine import trial
from rules.errors import Refusal
from rules.games.scripts import actions
from rules.model.action import Action
from rules.model.budget import Budget, OverBudget
from rules.model.ruleset import Ruleset
from rules.model.state import Event, State
from rules.model.text import series
from rules.office import amendment
from rules.office.amendment import Amended, amended, difference, remarks
from rules.office.merging import key_of

MOST_IN_A_DAY = 20
_NO_TOML = "I found no TOML. Write it on the lines under the command, or attach a .toml file."
_LONGEST = 200_000
_MOST_DOTS = 200  # in a line: the TOML parser is quadratic in the depth of a dotted key
_KEY_OR_HEADING = re.compile(r"""\s*(?:\[+(?P<heading>[^\]]+)\]|(?P<key>[\w .'"-]{1,200})=)""")


class Proposal(NamedTuple):
    """An amendment that has been read and checked, but not enacted."""

    action: Action
    old: Ruleset
    new: Ruleset
    budget: Budget  # what is left of it, for examples and a trial

    def in_english(self) -> dict[str, object]:
        """The new rules as sentences, with examples and warnings, and the values that change."""
        values = [(it.key, it.old, it.new) for it in difference(self.old, self.new)]
        with self.budget:
            said = [*remarks(self.old, self.new), *trial.warnings(self.old, self.new)]
        return {
            "sentences": self.new.changes_from(self.old),
            "remarks": said,
            "changed": [row for row in values if "null" not in row and "{" not in "".join(row)],
        }


class Amend(Duty, frozen=True):
    """Amends the rules by some TOML, now or as a later nweek begins."""

    verbs = ("amend",)
    usage = {
        "minister amend because Proposal 12": "with the TOML on the lines under it",
        "minister amend at nweek 32 because Proposal 12": "the same, as that nweek begins",
    }
    has_block = True
    asks = Asks.FIRST
    rests_on = DECK_KEYS
    short_form = "minister amend [at nweek NWEEK] because REASON"
    must_be_seen = True

    toml: str
    reason: str
    nweek: int | None = None
    source: str = "That"  # what a refusal calls the TOML

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("the rules", "rules")
        later = form.take("at nweek", "from nweek", "in nweek", "for nweek")
        nweek = form.entry() if later else None
        return cls(form.block, form.reason().removesuffix(":"), nweek)

    def instead(self, context: CommandContext) -> Answer | None:
        proposal = self.proposal(context)
        return Answer("minister.rules_already") if proposal.old == proposal.new else None

    def asking(self, context: CommandContext) -> Asks:
        return Asks.ALWAYS if self._retires_held_cards(context) else self.asks

    def actions(self, context: CommandContext) -> list[Action]:
        return [self.proposal(context).action]

    def will_do(self, context: CommandContext) -> Answer:
        proposal = self.proposal(context)
        _, after = context.decide(proposal.action, "minister")
        warnings = misfit_warnings(after)
        if self._retires_held_cards(context):
            warnings.append("Warning: players hold cards that this retires, and will lose them.")
        facts = {**proposal.in_english(), "warnings": warnings, "nweek": self.nweek}
        return Answer("minister.will_amend", facts)

    def outcome(self, context: CommandContext, after: State) -> Answer | None:
        return Answer("minister.pending", self.nweek) if self.nweek else None

    def proposal(self, context: CommandContext) -> Proposal:
        """Read the TOML, and check it against the rules that it would amend."""
        if not self.toml and context.channel != "shell":
            raise Refusal(_NO_TOML)
        edits, state, nweek = _edits(self.toml, Path(self.source)), context.state, self.nweek
        old = state.ruleset if nweek is None else amendment.expected(state, nweek)
        budget = Budget()
        try:
            with budget:
                new = amended(old, edits)
        except OverBudget:
            raise Refusal(
                f"{self.source} takes too much work to check. Split it into smaller amendments, or "
                "give its scripts fewer lines, events and loops inside loops."
            ) from None
        except Refusal as refusal:
            raise Refusal(f"{refusal}{_pointer(self.toml, str(refusal))}") from None
        context.transaction.check_words(new)
        if nweek is None:
            return Proposal(amendment.Amend(new, self.reason), old, new, budget)
        return Proposal(amendment.Schedule(nweek, edits, self.reason), old, new, budget)

    def _retires_held_cards(self, context: CommandContext) -> bool:
        deck = self.proposal(context).new.deck
        return any(card not in deck for card in (*context.state.holders, *context.state.piled))

    def outdated_by(self, event: Event, player: int) -> bool:
        """It is also stale once a section that its TOML names has been amended."""
        changes = event.changes if isinstance(event, Amended) else ()
        sections = {key_of(change.key.partition(".")[0]) for change in changes}
        toml = key_of(self.toml)
        return any(section in toml for section in sections) or super().outdated_by(event, player)


class Withdraw(Duty, frozen=True):
    """Withdraws an amendment that is pending."""

    verbs = ("withdraw",)
    usage = {"minister withdraw 41 because Judgement 4": "stop an amendment that is pending"}
    asks = Asks.FIRST
    short_form = "minister withdraw ENTRY because REASON"

    entry: int
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.entry(), form.reason())

    def actions(self, context: CommandContext) -> list[Action]:
        return [amendment.Withdraw(self.entry, self.reason)]

    def will_do(self, context: CommandContext) -> Answer:
        _, after = context.decide(self.actions(context)[0], "minister")
        waiting, warnings = context.state.pending[self.entry], misfit_warnings(after)
        return Answer("minister.will_withdraw", {"waiting": waiting, "warnings": warnings})


class CheckProposal(Written, Question, frozen=True):
    """Asks what an amendment would do. The answer rests on nothing that is hidden."""

    openers = ("check proposal",)
    usage = {"check proposal": "try the amendment that you write under it"}
    on_forum = True
    has_block = True

    toml: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.block)

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        return None if cursor.forum else cls()

    def answer(self, context: CommandContext) -> Answer:
        if not self.toml:
            raise Refusal(_NO_TOML)
        checks = memos.checks_of(context.player)  # A trial takes seconds.
        if len(memos.within_a_day(context.session, checks, context.now)) >= MOST_IN_A_DAY:
            raise Refusal(
                f"I check {MOST_IN_A_DAY} proposals a day for each player. Ask me tomorrow."
            )
        memos.add_time(context.session, checks, context.now)
        proposal = Amend(self.toml, "A proposal").proposal(context)
        warnings = misfit_warnings(context.state.but(ruleset=proposal.new))
        return Answer("scripts.checked", {**proposal.in_english(), "warnings": warnings})


def misfit_warnings(after: State) -> list[str]:
    """A warning for each pending amendment that would not fit the rules of this state."""
    return [
        f"Warning: the pending amendment of entry {entry} would no longer fit. {fault}"
        for entry, fault in amendment.misfits(after).items()
    ]


def _pointer(toml: str, fault: str) -> str:
    """The sentence that gives the line of the key with which a fault's words begin, if one does."""
    if re.match(r"[^:]*\.do, line", fault):  # A script's fault quotes its own line.
        return ""
    lines: dict[str, int] = {}
    heading, in_script = "", False
    for number, line in enumerate(toml.splitlines(), 1):
        if not in_script and (found := _KEY_OR_HEADING.match(line)):
            heading = found["heading"] or heading
            path = ".".join(filter(None, (heading, found["key"])))
            lines[key_of(re.sub("['\"]", "", path))] = number
        in_script ^= (line.count('"""') + line.count("'''")) % 2 == 1
    named = [path for path in lines if key_of(fault[:300]).startswith(path)]
    return f" See line {lines[max(named, key=len)]}." if named else ""


def _edits(toml: str, source: Path) -> dict[str, Any]:
    if len(toml) > _LONGEST:
        raise Refusal(f"{source} is too long for an amendment. Give only what changes.")
    too_deep = Refusal(f"{source} nests too deeply. No rule lies more than six keys down.")
    for line in toml.splitlines():
        if line.count(".") > _MOST_DOTS and not line.lstrip().startswith("#"):
            raise too_deep
    try:
        return parse_toml(toml, source)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Refusal(f"{source} has a number with thousands of digits. Write a smaller.") from None


class RunRule(Duty, frozen=True):
    """Runs a rule that is on "minister"."""

    verbs = ("run",)
    may_draw = True
    rests_on = (*DECK_KEYS, "rules")

    rule: str
    arguments: tuple[Argument, ...]
    reason: str = ""

    @classmethod
    def coined_verbs(cls, ruleset: Ruleset) -> tuple[str, ...]:
        return tuple(wording.opener.lower() for wording in wordings(ruleset, "minister"))

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        every = list(wordings(form.state.ruleset, "minister"))
        verb = form.take(*(it.opener for it in every)) if form.verb in cls.verbs else form.verb
        if not verb:
            names = series(dict.fromkeys(f'"{it.rule}"' for it in every), "or")
            hint = f" Write {names}." if every else ' No rule is on "minister" at present.'
            raise form.expected("the name of a rule", hint)
        fitting = [wording for wording in every if words(wording.opener) == words(verb)]
        return cls(*arguments.read(form, fitting), form.text())

    def spell(self, state: State) -> str:
        words = f"minister {arguments.spell(self.rule, self.arguments, state)}"
        return f"{words} because {self.reason}" if self.reason else words

    def actions(self, context: CommandContext) -> list[Action]:
        return [actions.Command(self.rule, values_of(self.arguments, context), self.reason)]
