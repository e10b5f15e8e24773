"""A player's change of address, which needs proof from an old address and a code from the new."""

from dealer.language.command import Answer
from dealer.ledger import addresses, codes, memos, requests
from dealer.ledger.outcomes import Outcome
from dealer.ledger.schema import InboxRow, Request
from dealer.office import enrolment
from dealer.play.confirm import whole_text
from dealer.play.reading import Reading
from dealer.play.transaction import Transaction
from dealer.reading.general import Confirm, Decline
from rules.errors import Refusal


def answered(transaction: Transaction, mail: InboxRow, reading: Reading) -> Outcome | None:
    """If the message is a yes or no from a new address, act on it and return the outcome."""
    message = reading.message
    answers = [each for each in reading.parsed.commands if isinstance(each, Confirm | Decline)]
    if message.kind != "private" or not answers:
        return None
    request = requests.found_in(transaction.session, whole_text(message))
    if not request or not request.player:
        return None
    if reading.player and request.status != "asked":  # It is only quoted, under another answer.
        return None
    mail.proof = "the code that was sent to the address"
    try:
        _check_waiting(transaction, request)
        request.status = "closed"
        if isinstance(answers[0], Decline):
            return Outcome.NEW_ADDRESS_DECLINED
        _register(transaction, request, request.player)
    except Refusal as refusal:
        answer = Answer("general.refused", refusal)
        transaction.write_to_outsider(request.address, answer, answering=message)
        return Outcome.NEW_ADDRESS_REFUSED
    return Outcome.NEW_ADDRESS_CONFIRMED


def _check_waiting(transaction: Transaction, request: Request) -> None:
    restored = memos.moment(transaction.session, memos.RESTORED)
    is_old = transaction.now >= request.made + codes.LIFE
    is_stale = is_old or (restored and request.made < restored)
    if request.status != "asked" or is_stale or request.player not in transaction.state.roster:
        raise Refusal("That code is used or void. Ask again from your registered address.")


def _register(transaction: Transaction, request: Request, player: int) -> None:
    first, *others = addresses.of(transaction.session, player)
    wanted = [request.address, *others] if request.replaces else [first, *others, request.address]
    enrolment.readdress(transaction, player, wanted)
    theirs = addresses.of(transaction.session, player)
    transaction.write(player, Answer("roster.addresses", theirs))
    # Both ends hear of it, though only the first address is sent the player's own letters.
    other_end = first if request.replaces else request.address
    transaction.write_to_outsider(other_end, Answer("roster.address_changed", request))
