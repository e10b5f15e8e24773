"""Mail from an address that is no player's: a request to join, or a player's new address.

Anyone can forge a From line. So an unproven request to join gets one letter, ever, which asks for a
code back, and the Minister hears only of those that are proven or confirmed. A change of address
needs proof from an old address, and a code from the new.
"""

import re
from dataclasses import replace

from dealer.commands.catalogue import Help
from dealer.commands.general import Confirm, Decline, YesOrNo
from dealer.commands.membership import Admit, Join
from dealer.duties.players import may_admit, readdress
from dealer.language import names
from dealer.language.command import Answer, Order
from dealer.ledger import addresses, codes, inbox, memos, requests
from dealer.ledger.schema import InboxRow, Outcome, Request
from dealer.letters.pieces import quotable
from dealer.mail.parsing.message import Message, read
from dealer.play.codes import whole_text
from dealer.play.transaction import Transaction
from dealer.play.understanding import Understood, understand
from rules.errors import Refusal
from rules.office import roster

MOST_EACH_DAY = 10  # that reach the Minister; and as many again that are asked for a code
_MOST_KEPT = 20  # messages set aside in any one name
_LONGEST = 6000  # characters of a forward that are searched for a move
_QUOTE_MARKS = re.compile("^[> ]+", re.MULTILINE)
_BARE_REQUEST = 5  # words


def from_stranger(transaction: Transaction, mail: InboxRow, understood: Understood) -> Outcome:
    """Answer a private message from an address that is no player's."""
    message, commands = understood.message, understood.parsed.commands
    name = next((each.name for each in commands if isinstance(each, Join)), None)
    asked = requests.found_in(transaction.session, whole_text(message))
    if asked and not asked.player and asked.status == "asked":
        if name or any(isinstance(each, Confirm) for each in commands):
            mail.proof = "the code that was sent to the address"
            return _put_to_minister(transaction, message, asked.address, name or asked.name, asked)
        if any(isinstance(each, Decline) for each in commands):
            asked.status = "closed"
            return Outcome.JOIN_WITHDRAWN
    if name and message.author:
        if mail.proven:
            return _put_to_minister(transaction, message, message.author, name, asked=None)
        return _ask_for_code(transaction, message.author, name)
    wants_help = any(isinstance(each, Help) for each in commands)
    is_welcome = mail.proven or (wants_help and _has_asked_to_join(transaction, message.author))
    if not is_welcome or not message.author:
        is_kept = keep_if_a_move(transaction, mail, understood)
        return Outcome.UNREAD_MOVE if is_kept else Outcome.STRANGER_NOT_TOLD
    minister = _ministers_address(transaction)
    if wants_help:
        answer = Answer("roster.help_for_stranger", minister)
        transaction.write_to_outsider(message.author, answer, budget="outsider")
        return Outcome.STRANGER_HELPED
    answer = Answer("general.stranger", minister)
    told = transaction.write_to_outsider(message.author, answer, budget="stranger")
    return Outcome.STRANGER_TOLD if told else Outcome.STRANGER_NOT_TOLD


def keep_if_a_move(transaction: Transaction, mail: InboxRow, understood: Understood) -> bool:
    """Set aside a message that nobody will answer, if it seems to hold a move. True if so."""
    message, session = understood.message, transaction.session
    why = message.why if message.kind == "automatic" else "its address is no player's"
    if message.kind == "automatic" and not message.bounced:
        enclosed = "" if message.public else _QUOTE_MARKS.sub("", message.other_text[:_LONGEST])
        message = replace(message.by_hand(), own_text=f"{message.own_text}\n\n{enclosed}")
        understood = understand(transaction, message)
    wanted = (Order, Confirm) if understood.player else Order
    if not any(isinstance(each, wanted) for each in understood.parsed.moves):
        return False
    if len(inbox.latest(session, _MOST_KEPT, mail.player, "aside")) == _MOST_KEPT:
        return False
    mail.status, mail.detail = "aside", why
    return True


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
    name = name[: roster.LONGEST_NAME]
    request = requests.add(session, address, "asked", transaction.mail, transaction.now, name)
    request.code = codes.new()
    answer = Answer("roster.confirm_joining", request, code=request.code)
    transaction.write_to_outsider(address, answer)
    return Outcome.JOIN_AWAITS_A_CODE


def _put_to_minister(
    transaction: Transaction, message: Message, address: str, name: str, asked: Request | None
) -> Outcome:
    """Send a proven request to those who may admit a player. `asked` is its unproven forerunner."""
    minister = _ministers_address(transaction)
    try:
        name = _checked(transaction, address, name)
    except Refusal as refusal:
        facts = {"refusal": refusal, "minister": minister}
        answer = Answer("roster.cannot_join", facts, code=asked.code if asked else None)
        transaction.write_to_outsider(address, answer, budget="outsider")
        return Outcome.JOIN_REFUSED
    lines = _introduction(transaction, message, asked)
    if asked:
        asked.status = "closed"
    request = requests.add(
        transaction.session, address, "put", transaction.mail, transaction.now, name
    )
    admit = Admit(name, (address,))
    for officer in may_admit(transaction.state):
        code = transaction.hold(officer, transaction.mail, [[admit]], doubted=True)
        asking = {"request": request, "code": code, "lines": lines}
        transaction.write(officer, Answer("roster.asks_to_join", asking, code=code))
    answer = Answer("roster.put_to_minister", {"name": name, "minister": minister})
    transaction.write_to_outsider(address, answer, budget="outsider")
    return Outcome.JOIN_PUT_TO_MINISTER


def _ministers_address(transaction: Transaction) -> str:
    dealer = transaction.state.dealer
    return addresses.of(transaction.session, dealer)[0] if dealer else ""


def _introduction(transaction: Transaction, message: Message, asked: Request | None) -> list[str]:
    """The lines of the message that asked to join, if it said more than that."""
    if asked and (first := inbox.find(transaction.session, asked.mail)):
        message = read(first.raw, transaction.config)
    is_bare = len(message.own_text.split()) <= _BARE_REQUEST
    return [] if is_bare else quotable(message.own_text)


def _checked(transaction: Transaction, address: str, name: str) -> str:
    """The name as the roster would have it. Refuses a request that should not trouble anyone."""
    session, state, now = transaction.session, transaction.state, transaction.now
    if not may_admit(state):
        raise Refusal("There is no Minister of Cards at present. Ask again once there is one.")
    earlier = requests.to_join_from(session, address)
    if any(not each.code and now < each.made + codes.CODE_LIFE for each in earlier):
        raise Refusal("The Minister has had your request. You can ask again seven days after it.")
    if requests.count_to_join(session, now, proven=True) >= MOST_EACH_DAY:
        raise Refusal("The Minister has had many requests today. Ask again tomorrow.")
    if name == "NAME":
        raise Refusal('Put the name that you want in place of NAME, as in "join as Erin".')
    addresses.check_free(session, transaction.config, state, None, address)
    _, after = transaction.decide(roster.Join(name), "minister")
    names.check_unmistakable(state, after)
    return after.name(len(after.players))


def from_new_address(
    transaction: Transaction, mail: InboxRow, understood: Understood
) -> Outcome | None:
    """If the message is a yes or no from a new address, act on it and return the outcome."""
    message = understood.message
    said = [each for each in understood.parsed.commands if isinstance(each, YesOrNo)]
    if message.kind != "private" or not said:
        return None
    request = requests.found_in(transaction.session, whole_text(message))
    if not request or not request.player:
        return None
    if understood.player and request.status != "asked":  # It is only quoted, under another answer.
        return None
    mail.proof = "the code that was sent to the address"
    try:
        _check_waiting(transaction, request)
        request.status = "closed"
        if isinstance(said[0], Decline):
            return Outcome.NEW_ADDRESS_DECLINED
        _register(transaction, request, request.player)
    except Refusal as refusal:
        answer = Answer("general.refused", refusal)
        transaction.write_to_outsider(request.address, answer, budget="outsider")
        return Outcome.NEW_ADDRESS_REFUSED
    return Outcome.NEW_ADDRESS_CONFIRMED


def _check_waiting(transaction: Transaction, request: Request) -> None:
    restored = memos.moment(transaction.session, memos.RESTORED)
    is_old = transaction.now >= request.made + codes.CODE_LIFE
    is_stale = is_old or (restored and request.made < restored)
    if request.status != "asked" or is_stale or request.player not in transaction.state.roster:
        raise Refusal("That code is used or void. Ask again from your registered address.")


def _register(transaction: Transaction, request: Request, player: int) -> None:
    first, *others = addresses.of(transaction.session, player)
    wanted = [request.address, *others] if request.replaces else [first, *others, request.address]
    readdress(transaction, player, wanted)
    theirs = addresses.of(transaction.session, player)
    transaction.write(player, Answer("roster.addresses", theirs))
    # Both ends hear of it, though only the first address is sent the player's own letters.
    other_end = first if request.replaces else request.address
    transaction.write_to_outsider(other_end, Answer("roster.address_changed", request))
