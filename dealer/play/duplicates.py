"""Running a message once, though it comes twice, and chasing the copy or the "yes" that is late."""

from dealer.commands import stored
from dealer.language.command import Answer, Order
from dealer.ledger import inbox, journal
from dealer.ledger.codes import unused_code_for
from dealer.ledger.schema import InboxRow
from dealer.oversight.health import next_advance
from dealer.play import codes, conversation, reply
from dealer.play.dispatch import DAY, copy_of
from dealer.play.runner import Runner
from dealer.play.transaction import Transaction
from dealer.play.understanding import Understood, read_again
from dealer.reading.parser import parse
from rules.errors import Refusal
from rules.model.state import State


def first_copy(
    transaction: Transaction, mail: InboxRow, understood: Understood, replied_to: str = ""
) -> InboxRow | None:
    """The earlier message that this is a copy of. If none, its own copies will find this one."""
    identity, fingerprints = understood.identity, understood.fingerprints(replied_to)
    mail.gist = " ".join(sorted(fingerprints))
    for earlier in inbox.with_identity(transaction.session, identity):
        if fingerprints & _fingerprints(transaction, earlier):
            mail.identity, mail.detail = None, str(earlier.id)
            return earlier
    mail.identity = identity
    return None


def second_copy(runner: Runner, mail: InboxRow, first: InboxRow) -> None:
    """Let a copy bring the publicity, or the proof, that the first one lacked."""
    transaction = runner.transaction
    if mail.public and not first.public:
        # Its author meant it for the forum, so whatever proved the direct copy proves this.
        if first.proven and first.kind == "forum":
            runner.proven = mail.proven = True
            mail.proof = f"its direct copy, message {first.id}: {first.proof}"
        waiting = _awaited(first, transaction.state)
        transaction.dispatch.resume(copy_of(first.id))
        first.public, first.statements, first.chase_at = True, "", None
        for after, statement in waiting:
            since = journal.events_since(transaction.session, after)
            if not any(statement.closed_by(event, runner.player) for event in since):
                runner.run(statement)  # Once its business has ended, it must not open another.
        runner.ask_for_code(mail.id)
        arrange_reminder(transaction, mail if runner.awaiting.has_any else first)
    code = unused_code_for(transaction.session, first.id)
    # Private mail does not prove a post, and proof of who wrote it does not settle what e meant.
    proves_first = mail.proven and (mail.kind == "forum" or not first.public)
    if not proves_first or first.proven or not code:
        return
    if not code.doubted:
        try:
            conversation.redeem(runner, code, by_code=False)
        except Refusal as refusal:
            runner.say(Answer("general.refused", refusal))
    elif code.player == runner.player and codes.is_open(transaction, code):
        reply.stay(transaction, code.player, codes.choices_of(transaction, code), code.expires)


def arrange_reminder(transaction: Transaction, post: InboxRow) -> None:
    """Have a post chased a day before its nweek or its code ends, if a code was sent for it."""
    if post.public and (code := unused_code_for(transaction.session, post.id)):
        ends = filter(None, (next_advance(transaction.config, transaction.state), code.expires))
        times = (end - DAY for end in ends if end - DAY > transaction.now)
        post.chase_at = min(times, default=None)


def chase(transaction: Transaction) -> None:
    """Write about each message that has waited too long: for the list's copy, or for a "yes"."""
    overdue = inbox.to_chase(transaction.session, transaction.now)
    for mail in sorted(overdue, key=lambda each: each.public):  # A reminder goes alone, so last.
        mail.chase_at = None
        if not mail.player or mail.player not in transaction.state.roster:
            continue
        if mail.public:
            _remind(transaction, mail)
        else:
            _ask_to_post_again(transaction, mail, mail.player)


def _remind(transaction: Transaction, post: InboxRow) -> None:
    """Ask again, in a letter of its own, if the post's writer can still make its moves."""
    code = unused_code_for(transaction.session, post.id)
    if code and code.player == post.player and codes.is_open(transaction, code):
        transaction.turn_to(post.id)
        why = 'you posted it, and it counts only from your "yes". This is the only reminder'
        Runner(transaction, code.player, "public", proven=False).ask_again(code, why)


def _ask_to_post_again(transaction: Transaction, mail: InboxRow, player: int) -> None:
    """The list's copy of a statement may never come, since Gmail merges the two copies."""
    state = transaction.state
    by_template: dict[str, list[str]] = {}
    for statement in dict.fromkeys(each for _, each in _awaited(mail, state)):
        by_template.setdefault(stored.template_of(statement), []).append(statement.spell(state))
    for template, statements in by_template.items():
        transaction.write(player, Answer(f"{template}.post_again", statements))


def _fingerprints(transaction: Transaction, mail: InboxRow) -> set[str]:
    if mail.gist is None:  # Format 1 kept only the bytes.
        return read_again(transaction, mail).fingerprints()
    return set(mail.gist.split())


def _awaited(mail: InboxRow, state: State) -> list[tuple[int, Order]]:
    """The statements that wait for the list's copy, each with the entry before it."""
    awaited: list[tuple[int, Order]] = []
    for line in mail.statements.splitlines():
        after, _, kept = line.partition(" ")
        # Format 1 kept only the words.
        commands = stored.loads(kept) if kept.startswith("[") else parse(kept, state).commands
        awaited += [(int(after), each) for each in commands if isinstance(each, Order)]
    return awaited
