"""One message's way through: read it, prove its sender, run its commands, mark it done."""

from dataclasses import replace

from dealer.config import Config
from dealer.language.command import Answer
from dealer.ledger import inbox
from dealer.ledger.database import Session
from dealer.ledger.outcomes import Outcome
from dealer.ledger.schema import InboxRow
from dealer.mail.auth.posts import Mark
from dealer.mail.auth.proof import Proof, judge_post, prove
from dealer.mail.parsing.message import read
from dealer.office import list_marks
from dealer.play import (
    answers,
    authorship,
    autoreplies,
    confirm,
    conversation,
    duplicates,
    joining,
    passing_on,
    readdressing,
    reminders,
    reporting,
    returned_letters,
)
from dealer.play.reading import Reading, as_written_by, understand
from dealer.play.runner import Runner
from dealer.play.transaction import Transaction
from rules.model.state import State


def reading_of(mail: InboxRow, config: Config, session: Session, state: State) -> Reading:
    """Read a stored message: whose it is, and what it asks for."""
    message = read(mail.raw, config)
    if mail.fault:
        message = replace(message, fault=mail.fault, own_text="")
    return understand(message, session, state, config)


def proof_of(mail: InboxRow, config: Config, reading: Reading, usual_mark: Mark) -> Proof:
    """Authenticate the sender. Uses DNS, so call it outside the write lock."""
    message = reading.message
    if not reading.wants_answer:
        # Talk on the forum is checked only until it has shown how the list marks its posts.
        if usual_mark or not message.public or message.kind != "forum" or message.fault:
            return Proof(False, "")
        verdict = judge_post(
            mail.raw, message, config, arrived=mail.arrived, via_our_server=mail.via_our_server
        )
        return Proof(False, "", posted=verdict)
    return prove(
        mail.raw,
        message,
        config,
        arrived=mail.arrived,
        via_our_server=mail.via_our_server,
        subject_is_command=reading.from_subject,
        usual_mark=usual_mark,
    )


def act_on(transaction: Transaction, mail: InboxRow, reading: Reading, proof: Proof) -> None:
    """Do what a message asks, draft its letters, and record what became of it."""
    transaction.turn_to(mail.id)
    session, posted = transaction.session, reading.message
    if posted.kind == "forum" or (posted.public and posted.kind != "own"):
        confirm.void_exposed(transaction, posted)
    if proof.posted:
        list_marks.note(session, transaction.config, mail.id, proof.posted, transaction.now)
    reading, proof = authorship.settled(reading, proof, session, transaction.config)
    message = reading.message
    mail.status, mail.kind, mail.public = "done", message.kind, message.public
    mail.author, mail.player, mail.subject = message.author, reading.player, message.subject
    mail.commands = "\n".join(reading.commands)
    mail.proven, mail.proof = proof.proven, proof.how
    fresh = inbox.accept_once(session, proof.signatures) if proof.proven else True
    if not fresh:
        mail.proven, mail.proof = False, "its signature has been accepted once already"
    mail.detail = ""
    mail.outcomes = tuple(_handle(transaction, mail, reading))
    inbox.conclude(session, mail)


def _handle(transaction: Transaction, mail: InboxRow, reading: Reading) -> list[Outcome]:
    message = reading.message
    if message.digest:
        mail.status = "aside"
        return [Outcome.DIGEST]
    outcome = returned_letters.note(transaction, mail, message)
    if outcome:
        return [outcome]
    if not reading.wants_answer:
        if message.kind == "forum":
            return [Outcome.TALK]
        mail.detail = message.why
        return [Outcome.NOT_READ]
    outcome = readdressing.answered(transaction, mail, reading)
    if outcome:
        return [outcome]
    if not reading.player:
        return [joining.from_stranger(transaction, mail, reading)]
    if reading.others:
        return [_ask_each(transaction, mail, reading, [reading.player, *reading.others])]
    return _converse(transaction, mail, reading, reading.player)


def _ask_each(
    transaction: Transaction, mail: InboxRow, reading: Reading, players: list[int]
) -> Outcome:
    """Ask each player who may have written a post. Nothing moves until one of them says yes."""
    if first := duplicates.first_copy(transaction, reading):
        mail.detail = str(first.id)
        return Outcome.COPY
    mail.identity, mail.gist = reading.identity, " ".join(sorted(reading.fingerprints()))
    why = "the list does not make clear whether you or another player wrote this post"
    for player in players:
        parsed = as_written_by(
            player, reading.message, transaction.session, transaction.state, transaction.config
        ).parsed
        conversation.reply_to(
            Runner(transaction, player, "public", False), parsed.in_doubt(why, transaction.state)
        )
        transaction.dispatch.answering, transaction.dispatch.budget = reading.message, "posted"
        transaction.turn_to(mail.id)
    return Outcome.AUTHOR_UNCLEAR


def _converse(
    transaction: Transaction, mail: InboxRow, reading: Reading, player: int
) -> list[Outcome]:
    message = reading.message
    context = confirm.reply_context(transaction, message, player, proven=mail.proven)
    first = duplicates.first_copy(transaction, reading, context.answering)
    mail.identity = None if first else reading.identity
    mail.gist = " ".join(sorted(reading.fingerprints(context.answering)))
    channel = answers.channel_of(message.kind, message.public)
    runner = Runner(transaction, player, channel, mail.proven, context)
    entry_before = transaction.state.entry
    if first:
        duplicates.second_copy(runner, mail, first)
    elif message.fault:
        conversation.past_limit(runner, message.fault)
    else:
        conversation.reply_to(runner, reading.parsed)
        runner.leave_statements_with(mail)
        reminders.arrange(transaction, mail)
        reporting.note_if_unconfirmed(
            mail, reading.parsed, runner.outcomes, transaction.state, transaction.now
        )
        if mail.held_until and not transaction.letters.reply(player).code:
            runner.reply.say(Answer("general.listed"))
        asked_again = bool(transaction.letters.reply(player).code)
        if passing_on.is_for_a_human(transaction.state, reading, is_asked_again=asked_again):
            answer, passed = passing_on.pass_on(transaction, mail, message)
            runner.reply.say(answer)
            runner.outcomes.append(passed)

    transaction.dispatch.answering = message
    if runner.code_from:
        mail.proof = f"a code from {runner.code_from}"
    elif mail.proven:
        transaction.dispatch.budget = "proven"
    else:
        transaction.dispatch.budget = "posted" if message.public else "unproven"
    if first:
        mail.detail = str(first.id)
        return [Outcome.COPY, *runner.outcomes]
    if transaction.state.entry == entry_before:
        suppressed = autoreplies.suppress_reply(runner, mail, message)
        if suppressed:
            return [Outcome.AUTO_REPLY]
    return runner.outcomes or [Outcome.NO_COMMAND]
