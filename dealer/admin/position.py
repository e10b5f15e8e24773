"""Loading a roster as the game's opening position, in place of any that was loaded before."""

from dealer.admin.spreadsheet import Row
from dealer.language.command import Answer
from dealer.ledger import addresses, journal, outbox
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.cards import in_order
from rules.model.state import State
from rules.office import by_hand, roster


def load(transaction: Transaction, rows: list[Row], nweek: int | None) -> tuple[list[int], bool]:
    """Enrol each row's player with eir holding. Returns them, and whether it replaced an import."""
    entries = list(journal.entries(transaction.session))
    earlier = by_hand.standing_position(entries)
    written_to = _withdraw(transaction, earlier, entries, rows) if earlier else {}
    holdings: dict[int, by_hand.Holding] = {}
    for row in rows:
        try:
            player = _enrol(transaction, row)
            if player in holdings:
                raise Refusal(f"{row.name} is in an earlier row too.")
            if row.cards:
                transaction.state.check_may_hold(player)
        except Refusal as fault:
            raise Refusal(f"Nothing was loaded. Row {row.number}: {fault}") from None
        holdings[player] = by_hand.Holding(player, row.points, in_order(row.cards))
    nweek = transaction.state.nweek if nweek is None else nweek
    transaction.act(by_hand.OpenPosition(tuple(holdings.values()), nweek))
    _tell_again(transaction, written_to)
    return list(holdings), bool(earlier)


def _enrol(transaction: Transaction, row: Row) -> int:
    """Add a row's player, or update em if e is on the roster already, as the new Dealer may be."""
    if not (player := roster.lookup(transaction.state, row.name)):
        transaction.act(roster.Join(row.name, row.nicknames))
        player = len(transaction.state.players)
    was = transaction.state.players[player]
    transaction.act(roster.Edit(player, was.name, row.nicknames or was.nicknames, row.active))
    state = transaction.state
    addresses.assign(transaction.session, transaction.config, state, player, row.addresses)
    return player


def _withdraw(
    transaction: Transaction, earlier: Entry, entries: list[Entry], rows: list[Row]
) -> dict[int, str | None]:
    """Take an earlier import back. Returns its players, each with the address that it wrote to."""
    session = transaction.session
    players = by_hand.players_in(earlier, transaction.state)
    transaction.act(by_hand.WithdrawPosition())
    written_to: dict[int, str | None] = {each: addresses.of(session, each)[0] for each in players}
    for letter in outbox.unsent(session):  # Its letters may show one player another's cards.
        if letter.player in players and letter.written.replace(microsecond=0) == earlier.at:
            outbox.supersede(letter)
            written_to[letter.player] = None
    _mend_roster(transaction, _enrolled_by_imports(entries, transaction.state), rows)
    for row in rows:  # Two players' addresses may have been swapped.
        if player := roster.lookup(transaction.state, row.name):
            addresses.release(session, player)
    return written_to


def _enrolled_by_imports(entries: list[Entry], state: State) -> list[int]:
    """The present players who were added by an import, and not by hand."""
    joined_at = {
        event.player: entry.at
        for entry in entries
        for event in entry.events
        if isinstance(event, roster.Joined)
    }
    listed_at = {
        (player, entry.at)
        for entry in entries
        if isinstance(entry.action, by_hand.OpenPosition)
        for player in by_hand.players_in(entry, state)
    }
    return [player for player, at in joined_at.items() if (player, at) in listed_at]


def _mend_roster(transaction: Transaction, enrolled: list[int], rows: list[Row]) -> None:
    """Rename the players of an earlier import to match the new rows, or remove them."""
    unchanged = {(row.name, row.nicknames) for row in rows}
    for number in enrolled:  # First, since a wrong nickname may be another player's name.
        player = transaction.state.players[number]
        if (player.name, player.nicknames) not in unchanged:
            transaction.act(roster.Edit(number, player.name, (), player.active))
    state = transaction.state
    owners = {row.number: roster.lookup(state, row.name) for row in rows}
    for row in rows:  # A name that was misspelt is known by its address.
        holder = addresses.owner(transaction.session, state, row.addresses[0])
        if not owners[row.number] and holder not in owners.values():
            owners[row.number] = holder
    names = {owners[row.number]: row.name for row in reversed(rows)}
    for number in enrolled:
        if number not in names and number != state.dealer:
            transaction.act(roster.Leave(number))
    for number in enrolled:
        if number in names:
            player = state.players[number]
            transaction.act(roster.Edit(number, names[number], player.nicknames, player.active))


def _tell_again(transaction: Transaction, written_to: dict[int, str | None]) -> None:
    """Send the earlier import's players their hands, and a welcome if the first went astray."""
    state = transaction.state
    for number, address in written_to.items():
        if number in state.roster:
            if address != addresses.of(transaction.session, number)[0]:
                welcome = roster.Joined(number, state.players[number])
                transaction.write(number, Answer(welcome.label, welcome))
            transaction.write(number, Answer("general.hand"))
