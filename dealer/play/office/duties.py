"""Carrying out a command of the office that came by mail, and saying what came of it."""

from pathlib import Path

from dealer.commands.minister import Correct, Minister, Note
from dealer.commands.office import appeals, cards, looking, term
from dealer.commands.office.amending import Amend
from dealer.commands.office.duty import Duty, Written
from dealer.commands.office.judging import Undo
from dealer.commands.office.players import AddPlayer, Readdress, RemovePlayer
from dealer.language.command import Answer, CommandContext
from dealer.ledger import holds, memos
from dealer.ledger.schema import InboxRow, Letter
from dealer.play.office import amending, players, stuck_mail
from dealer.play.office.looking import look_up
from dealer.play.office.passing_on import quotable
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.office import claims, debts, deputy
from rules.office.amendment import remarks


def warnings(command: Written, context: CommandContext, *, is_next: bool) -> list[Answer]:
    """What to tell a sender who must confirm a command. If it `is_next` to run, it is tried out."""
    try:
        if is_next:
            command.rehearse(context)
        elif isinstance(command, Duty):
            command.check_authority(context)
        if isinstance(command, Amend):
            return [_amendment_in_english(command, context)]
        return list(filter(None, [command.warning(context)]))
    except Refusal:
        # One that waits behind others may fit by then, but is never confirmed unseen.
        if is_next or isinstance(command, Amend | Undo):
            raise
        return []


def carry_out(
    transaction: Transaction, command: Written, context: CommandContext, entered_for: str | None
) -> Answer:
    """Run a proven command, all of it or none. Returns what to tell its sender.

    `entered_for` is the Minister's reason, if e is entering a player's claim for em.
    """
    command.rehearse(context)
    if isinstance(command, appeals.ClaimError):
        return _claim(transaction, command, context, entered_for)
    assert isinstance(command, Duty)
    if answer := look_up(transaction, command):
        return answer
    _perform(transaction, command, context)
    after = transaction.state
    facts = {"entries": range(context.state.entry + 1, after.entry + 1)}
    if isinstance(command, cards.Deal) and debts.is_owing(after):
        return Answer("minister.deal_owed", {**facts, "draw": [*debts.awaited(after)][-1]})
    if isinstance(command, cards.Deal):
        asked = command.players or [each for each in after.roster if each != after.dealer]
        got = {each: len(after.hand(each)) - len(context.state.hand(each)) for each in asked}
        return Answer("minister.dealt", {**facts, "got": got})
    if isinstance(command, cards.EnterPoints):
        concerned = [player for player, _, _ in command.changes]
        return Answer("minister.points_entered", {**facts, "players": concerned})
    return Answer("minister.done", facts)


def _perform(transaction: Transaction, duty: Duty, context: CommandContext) -> None:
    """Act on a duty. Some take more than their actions, such as a change of addresses."""
    match duty:
        case AddPlayer():
            players.admit(
                transaction, duty.name, duty.addresses, points=duty.points, by=context.player
            )
        case Readdress():
            players.readdress(transaction, duty.player, duty.addresses)
        case RemovePlayer():
            players.remove(transaction, duty.player)
        case term.EndTerm(successor=int(successor)):
            players.appoint(transaction, successor, duty.salt_from or None)
        case Amend():
            transaction.act(_proposal(duty, context).action)
        case looking.SeeToMail():
            _see_to_mail(transaction, duty)
        case term.Pause(paused=False) if holds.leapt_from(transaction.session, transaction.now):
            holds.trust_clock(transaction.session, transaction.now)
        case _:
            actions = duty.actions(context)
            if context.player != context.state.dealer and (what := _as_news(duty, context)):
                actions.insert(0, deputy.Act(context.player, what))
            for action in actions:
                transaction.act(action)


def _proposal(amend: Amend, context: CommandContext) -> amending.Proposal:
    if not amend.toml:
        raise Refusal("I found no TOML. Write it on the lines under the command.")
    proposal = amending.proposed(context.state, amend.toml, Path("That"), amend.reason, amend.nweek)
    if proposal.old == proposal.new:
        raise Refusal("The rules are like that already.")
    return proposal


def _amendment_in_english(amend: Amend, context: CommandContext) -> Answer:
    action, old, new = _proposal(amend, context)
    _, after = context.decide(action, "minister")
    notes = [*remarks(old, new), *amending.misfit_warnings(after)]
    if any(card not in new.deck for card in context.state.holders):
        notes.append("Warning: players hold cards that this retires, and will lose them.")
    facts = {"sentences": new.changes_from(old), "remarks": notes, "nweek": amend.nweek}
    return Answer("minister.will_amend", facts)


def _as_news(duty: Duty, context: CommandContext) -> str | None:
    """What the forum is told that the deputy did, unless the deed's own event says so."""
    match duty:
        case Minister(advances=True):
            but = "".join(f", with no deal to {context.state.name(each)}" for each in duty.left_out)
            return f"ended nweek {context.state.nweek}{but}"
        case Minister():
            return "published the report"
        case Correct():
            return "corrected the report"
        case Note():
            return "published the report, with a note" if duty.publishes else "wrote a note"
    return None


def _claim(
    transaction: Transaction,
    claim: appeals.ClaimError,
    context: CommandContext,
    entered_for: str | None,
) -> Answer:
    [action] = claim.actions(context)
    transaction.act(action, "player" if entered_for is None else "minister", entered_for or "")
    state = transaction.state
    facts = {"entry": state.entry, "player": context.player, "lines": quotable(claim.text)}
    facts["private"] = isinstance(action, claims.ClaimInPrivate)
    if facts["private"]:
        memos.put(transaction.session, memos.words_of_claim(state.entry), claim.text)
    facts["message"] = transaction.causes[-1] if transaction.causes else None
    if state.dealer:
        transaction.letters.answer(state, state.dealer, Answer("claim.to_answer", facts))
    return Answer("claim.stands", facts)


def _see_to_mail(transaction: Transaction, duty: looking.SeeToMail) -> None:
    for item in stuck_mail.chosen(transaction.session, duty.number):
        _retry_or_dismiss(transaction, duty, item)


def _retry_or_dismiss(
    transaction: Transaction, duty: looking.SeeToMail, item: InboxRow | Letter
) -> None:
    if item.id == transaction.mail and isinstance(item, InboxRow):
        raise Refusal(f"Message {item.id} is this one.")
    if duty.verb == "dismiss":
        stuck_mail.dismiss(item)
    elif isinstance(item, InboxRow) and item.place:
        raise Refusal(
            f"Message {item.id} is still in the mailbox. The host can fetch it with "
            f'`dealer mail retry {item.id}`, or you can give it up with "minister mail dismiss '
            f'{item.id}".'
        )
    else:
        stuck_mail.retry(item, transaction.now)
