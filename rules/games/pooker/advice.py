"""The most that a hand can score by the ten standard hands, in one Reveal and in several.

Trying every partition of 20 cards would take minutes. But only flushes care about Suits. So
the search picks straight flushes card by card and other melds by Rank alone, and then fits
plain flushes into whatever those leave over.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, permutations

from rules.games.pooker.scoring import Showdown, scored
from rules.games.pooker.settings import Pooker
from rules.model.cards import SUITS, Card, in_order
from rules.model.ranking import KINDS, Ranking, runs
from rules.model.state import Value

EXACT_UP_TO = 20

Cards = tuple[Card, ...]
Meld = tuple[int, ...]  # the heights of its cards

# A count of cards for each height is kept in one integer, six bits to a height. With the top
# bit of each set first, one subtraction shows whether any count went below zero.
_GUARDS = sum(32 << 6 * height for height in range(15))


class Advice(Value, frozen=True):
    """A hand's best Reveal, and the Reveals that score most together."""

    best: Showdown | None
    together: tuple[Showdown, ...]  # none, if there were too many ways to try them all
    is_surely_best: bool = True

    @property
    def total(self) -> int:
        return sum(showdown.score for showdown in self.together)


def advise(hand: Cards, rules: Pooker) -> Advice:
    """Advise on a hand of standard cards. More than `EXACT_UP_TO` of them get no total."""
    cards = tuple(card for card in hand if card.back in rules.backs)
    best = _best(cards, rules)
    if not best or len(cards) > EXACT_UP_TO:
        return Advice(best, ())
    together = (scored(in_order(some), rules) for some in _partition(cards, rules))
    return Advice(best, tuple(sorted(together, key=lambda showdown: -showdown.score)))


def _best(cards: Cards, rules: Pooker) -> Showdown | None:
    """The single Reveal that scores most, with no card to spare."""
    suits = (tuple(card for card in cards if card.suit == suit)[:5] for suit in SUITS)
    choices = [
        *_straight_flushes(cards, rules),
        *(flush for flush in suits if len(flush) == 5),
        *(_picked(cards, meld) for meld in _melds(cards, rules)),
    ]
    showdowns = (scored(in_order(choice), rules) for choice in choices)
    best = max(showdowns, key=lambda each: (each.score, -len(each.cards)), default=None)
    return best if best and best.score else None


def _partition(cards: Cards, rules: Pooker) -> list[Cards]:
    """The sets of cards that score most together."""
    plans = _plans(cards, rules)
    flush = rules.scores.flush
    most = 0
    best: list[Cards] = []
    for suited in _disjoint_straight_flushes(cards, rules):
        rest = _without(cards, [card for run in suited for card in run])
        start = sum(scored(run, rules).score for run in suited)
        stock = _counted(card.height for card in rest)
        possible = sum(count // 5 for count in Counter(card.suit for card in rest).values())
        for used, (score, melds) in plans:
            if start + score + possible * flush <= most:
                break
            room = min(possible, (len(rest) - sum(map(len, melds))) // 5) if flush else 0
            if start + score + room * flush <= most or not _fits(used, stock):
                continue
            flushes = _flushes(rest, melds, room)
            if (total := start + score + len(flushes) * flush) > most:
                most, best = total, [*suited, *flushes]
                for meld in melds:
                    best.append(_picked(_without(cards, sum(best, ())), meld))
    return best


def _plans(cards: Cards, rules: Pooker) -> list[tuple[int, tuple[int, tuple[Meld, ...]]]]:
    """For each choice of Ranks to use, the best melds that use them; the highest score first."""
    stock = _counted(card.height for card in cards)
    plans: dict[int, tuple[int, tuple[Meld, ...]]] = {0: (0, ())}
    for meld, worth in _melds(cards, rules).items():
        needs = _counted(meld)
        for used, (score, melds) in list(plans.items()):
            while _fits(used := used + needs, stock):
                score, melds = score + worth, (*melds, meld)
                if used not in plans or plans[used][0] < score:
                    plans[used] = score, melds
    return sorted(plans.items(), key=lambda plan: -plan[1][0])


def _melds(cards: Cards, rules: Pooker) -> dict[Meld, int]:
    """Every hand that can be made without regard to Suit, with its score."""
    held = Counter(card.height for card in cards)
    paired = [height for height, count in held.items() if count > 1]
    melds = {run: Ranking.STRAIGHT for run in runs(rules.ace_low) if held.keys() >= set(run)}
    for ranking, counts in KINDS.items():
        for heights in permutations(paired, len(counts)):
            needs = dict(zip(heights, counts, strict=True))
            if all(held[height] >= count for height, count in needs.items()):
                melds[tuple(sorted(Counter(needs).elements()))] = ranking
    return {meld: score for meld, ranking in melds.items() if (score := rules.scores.of(ranking))}


def _straight_flushes(cards: Cards, rules: Pooker) -> Iterator[Cards]:
    for suit in SUITS:
        by_height = {card.height: card for card in cards if card.suit == suit}
        if len(by_height) < 5:
            continue
        for run in runs(rules.ace_low):
            if by_height.keys() >= set(run):
                yield tuple(by_height[height] for height in run)


def _disjoint_straight_flushes(cards: Cards, rules: Pooker, after: str = "") -> list[list[Cards]]:
    choices: list[list[Cards]] = [[]]
    for run in _straight_flushes(cards, rules):
        # Taking runs in one order finds each set of them once.
        if (name := run[0].face + run[1].face) >= after:
            others = _disjoint_straight_flushes(_without(cards, run), rules, name)
            choices += [[run, *other] for other in others]
    return choices


def _flushes(cards: Cards, melds: tuple[Meld, ...], room: int) -> list[Cards]:
    """As many flushes as can be made, up to `room`, while leaving the melds their Ranks."""
    spare = Counter(card.height for card in cards) - Counter(sum(melds, ()))
    held = Counter(card.suit for card in cards)
    long_suits = [suit for suit in SUITS if held[suit] >= 5]
    for count in range(room, 0, -1):
        for suits in combinations_with_replacement(long_suits, count):
            taken: list[Card] = []
            if all(_take(suit, cards, spare, taken, set()) for suit in suits * 5):
                taken.sort(key=lambda card: card.suit)
                return [tuple(taken[start : start + 5]) for start in range(0, len(taken), 5)]
    return []


def _take(suit: str, cards: Cards, spare: Counter[int], taken: list[Card], tried: set[int]) -> bool:
    """Take one more card of a Suit, moving other Suits aside if need be: an augmenting path."""
    for card in cards:
        if card.suit != suit or card in taken or card.height in tried:
            continue
        tried.add(card.height)
        rivals = [rival for rival in taken if rival.height == card.height]
        if len(rivals) >= spare[card.height]:
            moved = next((r for r in rivals if _take(r.suit, cards, spare, taken, tried)), None)
            if not moved:
                continue
            taken.remove(moved)
        taken.append(card)
        return True
    return False


def _picked(cards: Cards, meld: Meld) -> Cards:
    return tuple(
        card
        for height, count in Counter(meld).items()
        for card in [card for card in cards if card.height == height][:count]
    )


def _without(cards: Cards, gone: Iterable[Card]) -> Cards:
    gone = set(gone)
    return tuple(card for card in cards if card not in gone)


def _counted(heights: Iterable[int]) -> int:
    return sum(1 << 6 * height for height in heights)


def _fits(used: int, stock: int) -> bool:
    """Whether the stock has as many cards of each height as are used. Both are `_counted`."""
    return ((stock | _GUARDS) - used) & _GUARDS == _GUARDS
