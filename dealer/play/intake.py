"""One message's way through: read it, prove its sender, run its commands, mark it done."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from dealer.address import domain, within
from dealer.config import Config
from dealer.language.command import Answer, Order
from dealer.language.tokens import words
from dealer.ledger import addresses, inbox, losses, outbox, stoppages
from dealer.ledger.schema import InboxRow, Letter, Outcome
from dealer.mail.auth.posts import Mark
from dealer.mail.auth.proof import Proof, prove
from dealer.mail.parsing.headers import Headers, message_ids
from dealer.mail.parsing.message import Message, read
from dealer.oversight import list_marks
from dealer.play import codes, conversation, duplicates, outsiders, passing_on, replay, reporting
from dealer.play.dispatch import DAY
from dealer.play.interpreting import Interpreter
from dealer.play.runner import Runner
from dealer.play.transaction import Transaction
from dealer.play.understanding import Understood, as_proven

MOST_IDLE_REPLIES = 5
_LONGEST_LINE = 300


class Arrival(NamedTuple):
    """A stored message, parsed and proven. Nothing in it depends on the state of the game."""

    mail: InboxRow
    message: Message
    proof: Proof


def examine(mail: InboxRow, config: Config, usual_mark: Mark) -> Arrival:
    """Parse a message and prove its sender. It may ask DNS, so call it outside the write lock."""
    message = read(mail.raw, config)
    if mail.fault:
        message = replace(message, fault=mail.fault, own_text="")
    if Outcome.UNREAD_MOVE in mail.outcomes:  # The Minister has asked for it to be run.
        message = message.by_hand()
    if message.kind == "own" and message.public:  # It shows how the list marks a post today.
        usual_mark = Mark.NONE
    elif message.kind not in ("private", "forum") and not message.presumed_automatic:
        return Arrival(mail, message, Proof(False, ""))
    proof = prove(
        message,
        config,
        arrived=mail.arrived,
        via_our_server=mail.via_our_server,
        usual_mark=usual_mark,
    )
    return Arrival(mail, message, proof)


def act_on(transaction: Transaction, arrival: Arrival) -> bool:
    """Do what a message asks, and record what became of it. False if it must wait for DNS."""
    (mail, posted, proof), session = arrival, transaction.session
    understood, proof = as_proven(transaction, posted, proof)
    # Talk gets no answer even if its List-Id is not believed, and it spends no signature.
    if not (talk := understood._replace(message=posted)).wants_answer:
        understood, proof = talk, Proof(False, "", posted=proof.posted)
    if _waits_for_dns(transaction, mail.id, understood, proof):
        return False
    message = understood.message
    transaction.turn_to(mail.id, message)
    if posted.kind == "forum" or (posted.public and posted.kind != "own"):
        codes.void_exposed(transaction, posted)
    if proof.posted:
        list_marks.note(session, transaction.config, mail.id, proof.posted, transaction.now)
    mail.status, mail.kind, mail.public = "done", message.kind, message.public
    mail.author, mail.player, mail.subject = message.author, understood.player, message.subject
    mail.commands = "\n".join(understood.commands)
    mail.proven, mail.proof = proof.proven, proof.how
    if proof.proven and not inbox.accept_once(session, proof.signatures):
        mail.proven, mail.proof = False, "its signature has been accepted once already"
    mail.detail = ""
    mail.outcomes = tuple(_handle(transaction, mail, understood, proof))
    inbox.conclude(session, mail)
    if losses.of(session).turns and not inbox.may_hold_a_move(session):
        replay.make_turns(transaction)
    return True


def _handle(
    transaction: Transaction, mail: InboxRow, understood: Understood, proof: Proof
) -> list[Outcome]:
    message = understood.message
    if message.digest:
        mail.status = "aside"
        return [Outcome.DIGEST]
    outcome = _note_returned_letter(transaction, mail, message, proof)
    if outcome:
        return [outcome]
    if not understood.wants_answer:
        if outsiders.keep_if_a_move(transaction, mail, understood):
            return [Outcome.UNREAD_MOVE]
        if message.kind == "forum":
            return [Outcome.TALK]
        mail.detail = message.why
        return [Outcome.NOT_READ]
    if stoppages.is_handed_over(transaction.session):
        return _turn_away(transaction, understood)
    outcome = outsiders.from_new_address(transaction, mail, understood)
    if outcome:
        return [outcome]
    if not understood.player:
        return [outsiders.from_stranger(transaction, mail, understood)]
    if understood.others:
        return [_ask_each(transaction, mail, understood, [understood.player, *understood.others])]
    return _converse(transaction, mail, understood, understood.player)


def _turn_away(transaction: Transaction, understood: Understood) -> list[Outcome]:
    """Tell a player that the game has left this host. Nothing here is true of it any longer."""
    if understood.player:
        runner = Runner(transaction, understood.player, "private", proven=False)
        runner.say(Answer("general.refused", stoppages.HANDED_OVER))
        transaction.dispatch.budget = "unproven"
    return [Outcome.REFUSED]


def _ask_each(
    transaction: Transaction, mail: InboxRow, understood: Understood, players: list[int]
) -> Outcome:
    """Ask each player who may have written a post. Nothing moves until one of them says yes."""
    if duplicates.first_copy(transaction, mail, understood):
        return Outcome.COPY
    why = "the list does not make clear whether you or another player wrote this post"
    for player in players:
        runner = Runner(transaction, player, "public", proven=False)
        theirs = Interpreter(transaction, understood.message, player).parsed()
        conversation.reply_to(runner, theirs.in_doubt(why, transaction.state))
        transaction.dispatch.budget = "posted"
        transaction.turn_to(mail.id, understood.message)
    return Outcome.AUTHOR_UNCLEAR


def _converse(
    transaction: Transaction, mail: InboxRow, understood: Understood, player: int
) -> list[Outcome]:
    message = understood.message
    context = codes.reply_context(transaction, message, player, proven=mail.proven)
    first = duplicates.first_copy(transaction, mail, understood, context.replied_to)
    channel = conversation.channel_of(message.kind, message.public)
    runner = Runner(transaction, player, channel, mail.proven, context)
    entry_before = transaction.state.entry
    if lost := replay.to_make_again(transaction, mail):
        replay.make_again(runner, mail, lost)
    elif first:
        duplicates.second_copy(runner, mail, first)
    elif message.fault:
        runner.stop(Answer("general.past_limit", message.fault), Outcome.PAST_A_LIMIT)
    else:
        _reply(runner, mail, replay.after_a_restore(transaction, mail, understood))

    if runner.code_from:
        mail.proof = f"a code from {runner.code_from}"
    elif mail.proven:
        transaction.dispatch.budget = "proven"
    else:
        transaction.dispatch.budget = "posted" if message.public else "unproven"
    if first:
        return [Outcome.COPY, *runner.outcomes]
    if transaction.state.entry == entry_before:
        suppressed = _drop_reply_to_robot(runner, mail, message)
        if suppressed:
            return [Outcome.AUTO_REPLY]
    return runner.outcomes or [Outcome.NO_COMMAND]


def _reply(runner: Runner, mail: InboxRow, understood: Understood) -> None:
    """Run what a new message says, note what is left waiting, and pass on words for a human."""
    transaction, parsed = runner.transaction, understood.parsed
    conversation.reply_to(runner, parsed)
    runner.leave_statements_with(mail)
    reporting.note_if_unconfirmed(mail, parsed, runner.outcomes, transaction.state, transaction.now)
    if is_asked := bool(runner.draft.code):
        duplicates.arrange_reminder(transaction, mail)
    elif mail.held_until:
        runner.say(Answer("general.listed"))
    if passing_on.is_for_a_human(transaction.state, understood, is_asked_again=is_asked):
        passing_on.pass_on(runner, mail, understood.message)


def _waits_for_dns(
    transaction: Transaction, number: int, understood: Understood, proof: Proof
) -> bool:
    """Whether a move must wait, in its place in the order, while DNS fails to give it a key."""
    if not proof.unanswered or not any(isinstance(it, Order) for it in understood.parsed.moves):
        return False
    session, forum = transaction.session, transaction.config.forum
    authors = understood.message.candidates
    # Only a player's domain or the list's may hold up the game.
    senders = [each for each in authors if addresses.owner(session, transaction.state, each)]
    if senders and forum and proof.posted:
        senders.append(forum.address)
    failing = {
        domain(each)
        for each in senders
        for signer in proof.unanswered
        if within(domain(each), signer)
    }
    return stoppages.wait_for_dns(session, failing, number, transaction.now)


def _note_returned_letter(
    transaction: Transaction, mail: InboxRow, message: Message, proof: Proof
) -> Outcome | None:
    """If the message is one of our letters come back, record that, and return its outcome."""
    session = transaction.session
    if message.bounced and (letters := outbox.with_message_ids(session, message.bounced)):
        for letter in letters:
            letter.status, letter.error = "bounced", f"see message {mail.id}"
        mail.detail = str(letters[0].id)
        return Outcome.BOUNCE
    if message.public and (post := _our_post(transaction, mail, message)):
        # Only a subscriber knows its Message-ID, and the list's copy is ahead of any of theirs.
        if proof.posted and not post.came_back and post.message_id.encode() in mail.raw:
            list_marks.relearn(session, transaction.config, proof.posted.mark)
        post.came_back = transaction.now
        mail.detail = str(post.id)
        return Outcome.OUR_POST
    return None


def _our_post(transaction: Transaction, mail: InboxRow, message: Message) -> Letter | None:
    """The letter of which a message from the list is the copy, if any."""
    session, config = transaction.session, transaction.config
    if not config.forum:
        return None
    ids = [message.message_id]
    is_ours = message.kind == "own" or message.author == config.game.address
    if is_ours:
        ids += message_ids(Headers.of(mail.raw).get("x-microsoft-original-message-id"))
    elif not message.message_id.endswith(f"@{domain(config.game.address)}>"):
        return None
    for letter in outbox.with_message_ids(session, ids):
        if letter.recipient == config.forum.address:
            return letter
    if not is_ours:
        return None
    # The provider or the list has replaced the Message-ID, and left no trace of it.
    awaited = outbox.posts_not_back(session, config.forum.address, transaction.now)
    return next((post for post in awaited if _bare(post.subject) in message.subject), None)


def _bare(subject: str) -> str:
    """A subject without our tag, which a list with the same tag moves or drops."""
    return subject.partition("] ")[2] or subject


def _drop_reply_to_robot(runner: Runner, mail: InboxRow, message: Message) -> bool:
    """Drop the reply if too many messages in a row have asked nothing new. True if dropped."""
    by_hand = message.kind == "forum" or _opens_with_command(mail, message)
    if by_hand and not message.presumed_automatic:
        return False
    transaction = runner.transaction
    latest = inbox.latest(transaction.session, MOST_IDLE_REPLIES, mail.player)
    earlier = [each for each in latest if each.arrived > mail.arrived - DAY]
    last_asked = next((each.commands for each in earlier if each.commands), "")
    mail.idle = not mail.commands or mail.commands == last_asked
    streak = len(list(takewhile(lambda each: each.idle, [mail, *earlier])))
    if streak == MOST_IDLE_REPLIES:
        runner.say(Answer("general.falling_silent"))
    elif streak > MOST_IDLE_REPLIES:
        transaction.letters.drop(runner.player)
    return streak > MOST_IDLE_REPLIES


def _opens_with_command(mail: InboxRow, message: Message) -> bool:
    """Whether a new message begins with a command on a line of its own, as no robot's does.

    A new thread is no sign of a person: a ticket system opens one for each letter, with our
    subject in its own, and a text that may well hold a word such as "help".
    """
    if message.is_reply or not mail.commands:
        return False
    first_line = (message.own_text or message.subject).partition("\n")[0][:_LONGEST_LINE]
    return words(first_line.rstrip(".!? ")) == words(mail.commands.partition("\n")[0])
