"""Mail from someone who is not yet a player, and eir way in: "join as NAME", then a "yes".

Anyone can forge a From line. So an unproven request gets one letter, ever, which asks for a code
back, and the Minister hears only of those that are proven or confirmed.
"""

from dealer.language import names
from dealer.language.command import Answer
from dealer.ledger import addresses, codes, inbox, requests
from dealer.ledger.outcomes import Outcome
from dealer.ledger.schema import InboxRow, Request
from dealer.letters import public
from dealer.letters.quoting import quotable
from dealer.mail.parsing.message import read
from dealer.office import enrolment
from dealer.play.confirm import whole_text
from dealer.play.reading import Reading
from dealer.play.transaction import Transaction
from dealer.reading.catalogue import Help
from dealer.reading.general import Confirm, Decline
from dealer.reading.membership import Admit, Join
from rules.engine import views
from rules.errors import Refusal
from rules.office import roster

MOST_EACH_DAY = 10  # that reach the Minister; and as many again that are asked for a code
_BARE_REQUEST = 5  # words


def from_stranger(transaction: Transaction, mail: InboxRow, reading: Reading) -> Outcome:
    """Answer a private message from an address that is no player's."""
    message, commands = reading.message, reading.parsed.commands
    name = next((each.name for each in commands if isinstance(each, Join)), None)
    asked = requests.found_in(transaction.session, whole_text(message))
    if asked and not asked.player and asked.status == "asked":
        if name or any(isinstance(each, Confirm) for each in commands):
            mail.proof = "the code that was sent to the address"
            return _put_to_minister(transaction, reading, asked.address, name or asked.name, asked)
        if any(isinstance(each, Decline) for each in commands):
            asked.status = "closed"
            return Outcome.JOIN_WITHDRAWN
    if name and message.author:
        if mail.proven:
            return _put_to_minister(transaction, reading, message.author, name)
        return _ask_for_code(transaction, message.author, name)
    wants_help = any(isinstance(each, Help) for each in commands)
    is_welcome = mail.proven or (wants_help and _has_asked_to_join(transaction, message.author))
    if not is_welcome or not message.author:
        return Outcome.STRANGER_NOT_TOLD
    minister = _ministers_address(transaction)
    if wants_help:
        answer = Answer("roster.help_for_stranger", minister)
        transaction.write_to_outsider(message.author, answer, answering=message)
        return Outcome.STRANGER_HELPED
    notice = public.to_stranger(transaction.config, views.public(transaction.state), minister)
    told = transaction.dispatch.to_stranger(notice, message)
    return Outcome.STRANGER_TOLD if told else Outcome.STRANGER_NOT_TOLD


def _has_asked_to_join(transaction: Transaction, address: str) -> bool:
    """Whether this address has proven or confirmed a request, and so is known to want our mail."""
    earlier = requests.to_join_from(transaction.session, address)
    return any(each.address == address and not each.code for each in earlier)


def _ask_for_code(transaction: Transaction, address: str, name: str) -> Outcome:
    session = transaction.session
    if requests.to_join_from(session, address):
        return Outcome.JOIN_REPEATED
    if requests.count_to_join(session, transaction.now, proven=False) >= MOST_EACH_DAY:
        return Outcome.JOIN_PAST_LIMIT
    try:
        addresses.check_free(session, transaction.config, transaction.state, None, address)
    except Refusal:
        return Outcome.JOIN_BAD_ADDRESS
    request = requests.add(
        transaction.session,
        address,
        "asked",
        transaction.mail,
        transaction.now,
        name[: roster.LONGEST_NAME],
    )
    request.code = codes.new()
    answer = Answer("roster.confirm_joining", request)
    transaction.write_to_outsider(address, answer, code=request.code)
    return Outcome.JOIN_AWAITS_A_CODE


def _put_to_minister(
    transaction: Transaction,
    reading: Reading,
    address: str,
    name: str,
    asked: Request | None = None,
) -> Outcome:
    """Send a proven request to those who may admit a player. `asked` is its unproven forerunner."""
    minister = _ministers_address(transaction)
    try:
        name = _checked(transaction, address, name)
    except Refusal as refusal:
        answer = Answer("roster.cannot_join", {"refusal": refusal, "minister": minister})
        code = asked.code if asked else None
        transaction.write_to_outsider(address, answer, code=code, answering=reading.message)
        return Outcome.JOIN_REFUSED
    lines = _introduction(transaction, reading, asked)
    if asked:
        asked.status = "closed"
    request = requests.add(
        transaction.session, address, "put", transaction.mail, transaction.now, name
    )
    admit = Admit(name, (address,))
    for officer in enrolment.may_admit(transaction.state):
        code = transaction.hold(officer, transaction.mail, [[admit]], doubted=True)
        facts = {"request": request, "code": code, "lines": lines}
        transaction.write(officer, Answer("roster.asks_to_join", facts, code=code))
    answer = Answer("roster.put_to_minister", {"name": name, "minister": minister})
    transaction.write_to_outsider(address, answer, answering=reading.message)
    return Outcome.JOIN_PUT_TO_MINISTER


def _ministers_address(transaction: Transaction) -> str:
    dealer = transaction.state.dealer
    return addresses.of(transaction.session, dealer)[0] if dealer else ""


def _introduction(transaction: Transaction, reading: Reading, asked: Request | None) -> list[str]:
    """The lines of the message that asked to join, if it said more than that."""
    first = inbox.find(transaction.session, asked.mail) if asked else None
    message = read(first.raw, transaction.config) if first else reading.message
    is_bare = len(message.own_text.split()) <= _BARE_REQUEST
    return [] if is_bare else quotable(message.own_text)


def _checked(transaction: Transaction, address: str, name: str) -> str:
    """The name as the roster would have it. Refuses a request that should not trouble anyone."""
    session, state, now = transaction.session, transaction.state, transaction.now
    if not enrolment.may_admit(state):
        raise Refusal("There is no Minister of Cards at present. Ask again once there is one.")
    earlier = requests.to_join_from(session, address)
    if any(not each.code and now < each.made + codes.LIFE for each in earlier):
        raise Refusal("The Minister has had your request. You can ask again seven days after it.")
    if requests.count_to_join(session, now, proven=True) >= MOST_EACH_DAY:
        raise Refusal("The Minister has had many requests today. Ask again tomorrow.")
    if name == "NAME":
        raise Refusal('Put the name that you want in place of NAME, as in "join as Erin".')
    addresses.check_free(session, transaction.config, state, None, address)
    _, after = transaction.decide(roster.Join(name), "minister")
    names.check_unmistakable(state, after)
    return after.name(len(after.players))
