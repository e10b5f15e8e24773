"""Making again what a restore has lost: the turns of the nweek, and the moves of retried mail.

A retried message is not read afresh, since its words may by now mean something else. Its actions
are made again, as the replaced ledger had them. Where they cannot be, its writer is asked.
"""

from hashlib import sha256

import msgspec

from dealer.language.command import Answer
from dealer.ledger import addresses, inbox, losses
from dealer.ledger.losses import Loss, Losses
from dealer.ledger.schema import InboxRow, Outcome
from dealer.play.runner import Runner
from dealer.play.transaction import Transaction
from dealer.play.understanding import Understood
from rules.engine import codec
from rules.errors import Refusal
from rules.model.action import Action, Move
from rules.model.cards import as_stored
from rules.model.registry import REGISTERED
from rules.model.state import State
from rules.office import agenda, report, roster
from rules.office.claims import ClaimInPrivate
from rules.office.nweek import Begin, Renumber

_WHY_ASKED = "the ledger was restored from a backup, and this may no longer mean what it did"


def setting(state: State, action: Action, players_before: int) -> str:
    """A hash of what gives an action its meaning: rules, newcomers, tables, a partner's steps."""
    game = REGISTERED.get(action.label.partition(".")[0])
    tables = [each.commitment for each in game.in_play(state)] if game else []
    newcomers = [player.name for number, player in state.players.items() if number > players_before]
    facts = msgspec.json.encode(
        [state.ruleset, newcomers, tables, action.answers(state)],
        enc_hook=as_stored,
        order="sorted",
    )
    return sha256(facts).hexdigest()[:16]


def make_turns(transaction: Transaction, until: int | None = None) -> None:
    """Begin again each lost nweek, or only those up to one."""
    lost = losses.of(transaction.session)
    while lost.turns and (until is None or lost.turns[0].nweek < until):
        if agenda.is_held_up(transaction.state):  # A rule of the last turn waits for the beacon.
            return
        turn, state = lost.turns.pop(0), transaction.state
        losses.keep(transaction.session, lost)
        if turn.nweek >= state.nweek:  # or else the Minister has made it by hand
            action = codec.decode_action(turn.job.action)
            if not isinstance(action, Renumber) and not report.is_out(state):
                transaction.act(report.Publish(), turn.job.actor)
            transaction.act(action, turn.job.actor)


def to_make_again(transaction: Transaction, mail: InboxRow) -> list[Loss]:
    """The actions that a retried message made before. Empty if it is to be read instead."""
    lost = losses.of(transaction.session)
    if made := lost.by_mail.get(mail.digest.hex(), []):
        make_turns(transaction, until=made[0].nweek)
    return made if made and _means_the_same(transaction.state, made[0], lost) else []


def make_again(runner: Runner, mail: InboxRow, made: list[Loss]) -> None:
    """Make a message's lost actions, up to the first that is refused."""
    runner.say(Answer("ministry.made_again", mail.commands.splitlines()))
    mail.proof = "it counted before the restore"
    for loss in made:
        runner.outcomes.append(_make(runner.transaction, loss, runner.player))
        if Outcome.REFUSED in runner.outcomes:
            break


def after_a_restore(transaction: Transaction, mail: InboxRow, understood: Understood) -> Understood:
    """A message that was run before a restore is asked about. A new move follows the lost turns."""
    session = transaction.session
    if mail.digest.hex() in losses.of(session).by_mail:
        if not inbox.may_hold_a_move(session, besides=mail.id):
            make_turns(transaction)  # They would come next, and void the question's code.
        return understood._replace(parsed=understood.parsed.in_doubt(_WHY_ASKED, transaction.state))
    if understood.parsed.moves:
        make_turns(transaction)
    return understood


def _means_the_same(state: State, loss: Loss, lost: Losses) -> bool:
    action = codec.decode_action(loss.job.action)
    # A new secret would deal other cards, and a private claim's words are in no entry.
    is_whole = not hasattr(action, "commitment") and not isinstance(action, ClaimInPrivate)
    is_alike = is_whole and setting(state, action, lost.players_before) == loss.setting
    return is_alike or isinstance(action, Begin | Renumber)  # A turn is made again in any case.


def _make(transaction: Transaction, loss: Loss, writer: int) -> Outcome:
    make_turns(transaction, until=loss.nweek)
    lost, action = losses.of(transaction.session), codec.decode_action(loss.job.action)
    if isinstance(action, Begin | Renumber):
        make_turns(transaction, until=loss.nweek + 1)
        return Outcome.DONE
    try:
        if not _means_the_same(transaction.state, loss, lost):
            raise Refusal(f"The rest was not done, since {_WHY_ASKED}. Send it again.")
        transaction.act(action, loss.job.actor, loss.job.note)
        if isinstance(action, roster.Join):
            state = transaction.state
            number = max(state.players)
            addresses.assign(
                transaction.session, transaction.config, state, number, lost.addresses[action.name]
            )
    except Refusal as refusal:  # It may name cards, so one who only asked for a move is not told.
        player = action.player if isinstance(action, Move) else writer
        transaction.write(player, Answer("general.refused", refusal))
        return Outcome.REFUSED
    return Outcome.DONE
