"""Commands about being a player: joining, going on leave, one's own addresses, and leaving."""

from itertools import takewhile

from dealer.address import ADDRESS, stored_form
from dealer.commands import behalf
from dealer.duties.players import AddPlayer, RemovePlayer, readdress
from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.language.cursor import Cursor, begins_alone, ends_alone
from dealer.language.tokens import Gap, excerpt
from dealer.ledger import addresses, codes, requests
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office import roster

MOST_ADDRESSES = 5
MOST_ADDRESS_REQUESTS = 3  # by one player in a day, since each is a letter to someone else

_LONGEST = 80  # tokens, of a name or an address
_ADDRESS_VERBS = {
    "add": ("add address", "add the address", "add my address", "add my other address"),
    "change": ("change address", "change my address"),
    "remove": ("remove address", "remove the address", "remove my address"),
}


class _NeverStale(Order, frozen=True):
    """An order whose code no event voids, since all that it rests on is checked when it runs."""

    def outdated_by(self, event: Event, player: int) -> bool:
        return False


class Join(Question, frozen=True):
    """A request to join. A stranger's goes to the Minister, and a player's is only answered."""

    openers = ("join as", "join the game as", "register as")
    usage = {"join as Erin": "for a newcomer: asks the Minister to admit you"}
    short_form = "join as NAME"
    answer_block = "roster.playing_already"

    name: str

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        start = cursor.at
        while cursor.at < start + _LONGEST and not cursor.at_line_end():
            if cursor.peek().comma or cursor.sees("please"):
                break
            cursor.at += 1
        name = excerpt(cursor.tokens[start : cursor.at])
        return cls(name) if name else None


class Admit(_NeverStale, AddPlayer, frozen=True):
    """What the Minister's "yes" to a request to join does. Nobody types it."""

    verbs = ()
    usage = {}

    def declined(self, context: CommandContext) -> None:
        if request := requests.made_in(context.session, context.origin):
            request.status = "closed"
            answer = Answer("roster.not_admitted", request)
            context.transaction.write_to_outsider(request.address, answer)


class TakeLeave(Order, frozen=True):
    """Goes on leave, or returns. A nomic has its own leave, so a post must say no more."""

    openers = ("go on leave", "return from leave", "leave", "return")
    usage = {
        "go on leave": "deals pass you over, and you keep your cards",
        "return from leave": "be dealt to again",
    }

    returns: bool

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        is_own = cursor.peek(-len(opener.split()) - 1).word in ("i", "hereby") and " " in opener
        stands_alone = (is_own or begins_alone(cursor, opener)) and ends_alone(cursor)
        if opener in ("go on leave", "return from leave"):
            return cls(opener != "go on leave") if stands_alone or not cursor.forum else None
        if cursor.forum or not stands_alone:
            return None
        if opener == "leave":
            raise Refusal(
                'For a break, write "go on leave". To leave a table, write "attack resign". '
                'To go for good, write "leave the game".'
            )
        return cls(True)

    def spell(self, state: State) -> str:
        return "return from leave" if self.returns else "go on leave"

    def instead(self, context: CommandContext) -> Answer | None:
        is_so = context.state.players[context.player].active == self.returns
        return Answer("roster.so_already", self.returns) if is_so else None

    def actions(self, context: CommandContext) -> list[Action]:
        now = context.state.players[context.player]
        return [roster.Edit(context.player, now.name, now.nicknames, self.returns)]


class OwnAddresses(Question, frozen=True):
    """Asks for the player's own addresses."""

    openers = ("addresses",)
    usage = {"addresses": "those that you may write from"}

    def answer(self, context: CommandContext) -> Answer:
        return Answer("roster.addresses", addresses.of(context.session, context.player))


class ChangeAddress(_NeverStale, frozen=True):
    """Adds, changes or removes an address. It has no actions, as addresses are in no entry."""

    openers = tuple(form for forms in _ADDRESS_VERBS.values() for form in forms)
    usage = {
        "add address rob@phone.example": "one more to write from",
        "change address to rob@new.example": "your cards then go there",
        "remove address rob@phone.example": "any but the first",
    }
    on_forum = False
    can_be_wrapped = False

    verb: str
    address: str

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take_near("to", ":")
        tokens = cursor.rest(_LONGEST)
        written = [*tokens[:1], *takewhile(lambda token: token.gap == Gap.NONE, tokens[1:])]
        pieces = (f",{token.text}" if token.comma else token.text for token in written)
        text = "".join(pieces).replace("mailto:", "")
        found = ADDRESS.search(text)
        # Brackets and stops may stand around it, but no more letters, as in rob@example,org.
        is_whole = found and not any(map(str.isalnum, text.replace(found[0], "")))
        if not found or not is_whole or not (address := stored_form(found[0])):
            raise cursor.expected("a plain mail address, like rob@example.org,")
        cursor.at += len(written)
        return cls(opener.split()[0], address)

    def spell(self, state: State) -> str:
        return f"{self.verb} address {'to ' if self.verb == 'change' else ''}{self.address}"

    def rehearse(self, context: CommandContext) -> None:
        session, player = context.session, context.player
        own = addresses.of(session, player)
        if asked := requests.made_in(session, context.transaction.mail or 0, "asked"):
            raise Refusal(f"That would void my letter to {asked.address}. Answer it first.")
        if self.verb == "remove":
            if self.address not in own[1:]:
                raise Refusal(
                    'You can remove any address of yours but the first, which "change address" '
                    'replaces. Send "addresses" to see them.'
                )
        elif self.address in (own if self.verb == "add" else own[:1]):
            raise Refusal(f"{self.address} is your address already.")
        elif self.verb == "add" and len(own) >= MOST_ADDRESSES:
            raise Refusal(f"You have {MOST_ADDRESSES} addresses already. Remove one first.")
        elif requests.count_by(session, player, context.now) >= MOST_ADDRESS_REQUESTS:
            raise Refusal("You have asked for enough new addresses today. Try again tomorrow.")
        else:
            addresses.check_free(session, context.config, context.state, player, self.address)

    def carry_out(self, context: CommandContext) -> Answer:
        """Remove an address, or write to a new one for its code."""
        self.rehearse(context)
        transaction, session, player = context.transaction, context.session, context.player
        requests.drop_those_of(session, player)
        if self.verb == "remove":
            kept = [each for each in addresses.of(session, player) if each != self.address]
            readdress(transaction, player, kept)
            return Answer("roster.addresses", kept)
        request = requests.add(session, self.address, "asked", transaction.mail, context.now)
        request.player, request.replaces, request.code = player, self.verb == "change", codes.new()
        answer = Answer("roster.confirm_address", request, code=request.code)
        transaction.write_to_outsider(self.address, answer)
        return Answer("roster.address_asked", request)


class LeaveGame(_NeverStale, frozen=True):
    """Asks the Minister to take the player off the roster."""

    openers = ("leave the game", "quit the game", "deregister")
    usage = {"leave the game": "for good; you and the Minister are both asked first"}
    code_only = True

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if opener == "deregister":
            cursor.take_near("myself", "me")
            if cursor.take_near("from") and not _take_the_game(cursor):
                return None
        return cls() if ends_alone(cursor) else None

    def rehearse(self, context: CommandContext) -> None:
        behalf.check_may_ask(context, _minister(context))

    def warnings(self, context: CommandContext, *, is_next: bool) -> list[Answer]:
        return [*super().warnings(context, is_next=is_next), self.preview(context)]

    def preview(self, context: CommandContext) -> Answer:
        return Answer("roster.will_leave")

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        transaction, minister = context.transaction, _minister(context)
        release = Release(context.player, "e asked to leave")
        # The code is tied to the player's private yes, since a duty from a post would be refused.
        code = transaction.hold(minister, transaction.mail, [[release]], doubted=True)
        behalf.count_request(context, minister)
        facts = {"player": context.player, "code": code}
        transaction.write(minister, Answer("roster.asks_to_leave", facts, code=code))
        return Answer("roster.leaving_put")


class Release(_NeverStale, RemovePlayer, frozen=True):
    """What the Minister's "yes" to a request to leave does. Nobody types it."""

    verbs = ()
    usage = {}

    def declined(self, context: CommandContext) -> None:
        if self.player in context.state.roster:
            context.transaction.write(self.player, Answer("roster.not_released"))


def _take_the_game(cursor: Cursor) -> bool:
    """Pass over "the game", or a name such as "B Nomic". One can register for much else."""
    for length in (1, 2):
        if cursor.peek(length - 1).word in ("game", "nomic"):
            cursor.at += length
            return True
    return False


def _minister(context: CommandContext) -> int:
    """The Minister who can let the player go."""
    state = context.state
    if not state.dealer:
        raise Refusal("There is no Minister of Cards at present. Ask again once there is one.")
    if state.dealer == context.player:
        raise Refusal("You are the Minister. Appoint another first, and then ask em.")
    return state.dealer


COMMANDS = (Join, Admit, TakeLeave, OwnAddresses, ChangeAddress, LeaveGame, Release)
