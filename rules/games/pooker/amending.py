"""Amendments to the Showdown games: checking them, and putting them in English."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.games.pooker.scoring import POOKER, Scored, Scoring, games
from rules.games.pooker.settings import STANDARD_HANDS, FurtherGame, Pooker, further_games
from rules.model.cards import in_order, listed
from rules.model.matcher import STEPS_FOR_A_TRIAL, TooIntricate
from rules.model.ruleset import Clauses, Ruleset, from_packs
from rules.model.text import counted, series, times

MOST_GAMES = 8
MOST_BONUSES = 4


def checked(ruleset: Ruleset) -> Ruleset:
    """Complete the standard hands, and refuse a hand or a bonus that lacks something."""
    further = further_games(ruleset)
    if POOKER.casefold() in map(str.casefold, further):
        raise Refusal(f"showdowns.{POOKER}: that game exists. Amend it under [pooker].")
    if len(further) > MOST_GAMES:
        raise Refusal(f"showdowns: that is too many games. Keep to {MOST_GAMES}.")
    ruleset = ruleset.but(
        pooker=ruleset[Pooker.key].tidied(),
        showdowns={title: game.tidied() for title, game in further.items()},
    )
    for title, game in games(ruleset).items():
        _check(game.rules, Pooker.key if title == POOKER else f"showdowns.{title}")
    return ruleset


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of every Showdown game, in English."""
    for title, game in games(ruleset).items():
        rules = game.rules
        if title != POOKER and not rules.enabled:
            yield f"{title} off", f"{title} is switched off."
        packs = from_packs(rules.backs)
        yield f"{title} packs", f"{title} is played by Revealing cards of {packs}."
        ace = "high or low" if rules.ace_low else "high only"
        runs = "a run may go round the corner" if rules.round_the_corner else f"the Ace is {ace}"
        yield f"{title} runs", f"In {title}, {runs}."
        if rules.wild:
            wild = f"any card that is {series(rules.wild, 'or')} is wild"
            yield f"{title} wild", f"In {title}, {wild}: it stands for any Rank and Suit."
        if rules.wild_cost:
            less = f"{counted(rules.wild_cost, 'point')} less, down to 0"
            yield f"{title} wild cost", f"In {title}, a hand with a wild card in it scores {less}."
        if rules.least_score:
            labels = rules.least_score_for
            which = "" if labels is None else f" with any card that is {series(labels, 'or')}"
            least = counted(rules.least_score, "point")
            yield f"{title} least", f"In {title}, a Reveal{which} must score at least {least}."
        if rules.per_nweek:
            limit = f"{times(rules.per_nweek)} each nweek"
            yield f"{title} limit", f"In {title}, a player may Reveal only {limit}."
        for hand in game.hands:
            scores = f"{hand.name} scores {counted(hand.score, 'point')}"
            yield f"{title}: {hand.name}", f"In {title}, {scores}: {hand.pattern.described()}."
        for name, bonus in rules.bonuses.items():
            cards = ", ".join(bonus.conditions()) or "of any kind"
            worth = f"{bonus.times} times its score" if bonus.times > 1 else "its score"
            worth += f" and {counted(bonus.add, 'point')} more" if bonus.add else ""
            size = f"{bonus.size} " if bonus.size else ""
            rule = f"a hand whose {size}cards are all {cards} earns {worth}"
            yield f"{title} bonus {name}", f"In {title}, {rule}, as the bonus {name}."


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """An example of each new hand, and a warning for any hand that can no longer be made."""
    before = games(old)
    for title, game in games(new).items():
        was = before.get(title)
        if not game.rules.backs or not game.hands:
            yield f"Warning: {title} needs both backs and hands, or nothing in it can score."
            continue
        earlier = {hand.name: hand.pattern.described() for hand in was.hands} if was else {}
        for hand in game.hands:
            is_new = hand.pattern.described() != earlier.get(hand.name)
            remark = _trial(game, hand, new.hand_limit)
            warns = remark.startswith("Warning")
            if is_new or (was and warns and remark != _trial(was, hand, old.hand_limit)):
                yield remark


def _trial(game: Scoring, hand: Scored, hand_limit: int) -> str:
    """Try to make a hand from the whole of the game's packs."""
    name, matcher = f"{hand.name} in {game.title}", game.matcher(STEPS_FOR_A_TRIAL)
    if 0 < hand_limit < hand.pattern.size:
        return f"Warning: {name} can never be made, with a hand limit of {hand_limit}."
    try:
        found = matcher.find_thriftily(hand.pattern, matcher.sets.real)
    except TooIntricate:
        return f"Warning: {name} is so intricate that it may never be made. No example was found."
    if not found:
        return f"Warning: {name} can never be made from {from_packs(game.rules.backs)}."
    return f"An example of {name}: {listed(in_order(matcher.sets.cards(found)))}."


def _check(rules: Pooker | FurtherGame, key: str) -> None:
    for name, hand in rules.hands.items():
        hand.check(f"{key}.hands.{name}")
        if hand.score is None and name not in STANDARD_HANDS:
            raise Refusal(f"{key}.hands.{name}.score is missing. Say what the hand scores.")
    if len(rules.bonuses) > MOST_BONUSES:
        raise Refusal(f"{key}.bonuses: that is too many. Keep to {MOST_BONUSES}.")
    for name, bonus in rules.bonuses.items():
        if not bonus.add and bonus.times == 1:
            raise Refusal(f"{key}.bonuses.{name} is worth nothing. Give it add or times.")
