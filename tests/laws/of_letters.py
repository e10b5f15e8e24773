"""The laws that one step and its letters must keep. Each calls `play.check` with its verdicts."""

import re
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

from tests.laws.player import shape
from tests.support.nomic import flat
from tests.support.samples import FORUM

_QUOTED = re.compile(r"^>.*", re.MULTILINE)
_TOTAL = re.compile(r"\bYou (?:now have|have|hold \w+ cards? and have) (-?\d+) points?")
_ASKS_FOR_YES = re.compile(r'(?:\bReply|, reply) "yes"(?! to that letter)')
_TAPS_TO_A_LETTER = 2
_TITLES = [
    line.split()
    for line in Path(__file__).with_name("titles.txt").read_text().splitlines()
    if line and not line.startswith("#")
]


def offered_means_possible(play, step):
    """A link in a player's latest letter is not refused, and a "yes" that is asked for is taken."""
    last = max((letter.mail or 0 for letter in step.letters), default=0)
    for letter in {letter.recipient: letter for letter in step.letters}.values():
        if 0 < (letter.mail or 0) < last:  # Other mail has been run since it was written.
            continue
        if letter.code or _ASKS_FOR_YES.search(letter.body):
            choices = [link for link in letter.links if link.text.startswith("confirm")]
            tried = play.copy().do(choices[0] if choices[1:] else letter.answered("yes"))
            is_taken = letter.code and ("CONFIRMED" in tried.outcomes or not tried.refusal)
            play.check(1, is_taken, f"yes: {tried.refusal}", tried)
        if step.outcomes[-2:] == ["ANSWERED", "DONE"]:  # The move below an answer may outdate it.
            continue
        links = [link for link in letter.links if not link.text.startswith("confirm")]
        for link in sorted(links, key=lambda it: play.tapped[shape(it.text)])[:_TAPS_TO_A_LETTER]:
            play.tapped[shape(link.text)] += 1
            if play.random.random() * play.tapped[shape(link.text)] < 4:
                tried = play.copy().do(link)
                play.check(1, not tried.refusal, f"{link.text[:20]}: {tried.refusal}", link, tried)


def told_when_touched(play, step):
    """Whoever gains or loses cards or points is told which, and the last totals are right."""
    before, after, cause = step.before, step.after, " ".join(dict.fromkeys(step.actions))
    for player in set(before.roster) & set(after.roster):
        text, whose = step.text_to(player), f"{after.name(player)} was not told"
        held, holds = set(before.hand(player)), set(after.hand(player))
        # A letter that says that the whole hand has gone, or what it now is, need list no loss.
        is_summed_up = text and (
            after.term is None or "ministry.restore" in step.actions or len(holds) == 0
        )
        if moved := holds - held if is_summed_up else held ^ holds:
            play.check(5, all(card in text for card in moved), f"cards: {cause}", whose, moved)
        if before.points[player] != after.points[player] and player != after.dealer:
            is_tabled = any(each[:2] == (player, "general.points") for each in step.passages)
            play.check(5, "point" in text or is_tabled, f"points: {cause}", whose)
        # `hand` is answered as the game stood, and a later command may have changed that.
        last = [letter.text for letter in step.letters if letter.player == player][-1:]
        own = flat(_QUOTED.sub("", "".join(last)))  # The Minister is shown what a player was told.
        if (totals := _TOTAL.findall(own)) and "ANSWERED" not in step.outcomes:
            play.check(5, int(totals[-1]) == after.points[player], f"total: {cause}", whose)
    for letter in step.letters:
        has_news = re.search(r"^(?!>|===|Entry \d+, seal|[0-9a-f]{64}).", letter.text, re.MULTILINE)
        play.check(5, has_news, f"only a quotation: {cause}")


def a_refusal_makes_no_entry(play, step):
    is_accepted = {*step.outcomes} & {"DONE", "CONFIRMED", "AWAITS_A_CODE", "AWAITS_A_CHOICE"}
    if step.mails and step.refusal and not is_accepted:
        play.check(8, not step.entries, step.refusal)


def letters_are_tidy(play, step):
    """A message leads to one letter for each reader, with no paragraph twice for one entry."""
    for mail in step.mails:
        readers = [letter.recipient for letter in step.letters if letter.mail == mail.id]
        play.check(9, len(set(readers)) == len(readers), "two letters")
    # The reply to a post's second copy takes in the first's, and so tells of its entry too.
    is_one_entry = len(step.entries) == 1 and {"ANSWERED", "COPY"}.isdisjoint(step.outcomes)
    for letter in step.letters if is_one_entry and not step.outcomes[2:] else ():
        paragraphs = Counter(map(flat, letter.text.split("\n\n")))
        twice = [it for it, times in paragraphs.items() if times > 1 and re.search(r" .*\.$", it)]
        play.check(9, not twice, f"twice: {twice}")


def the_title_fits(play, step):
    """Each subject goes only to the readers, and has only the causes, that `titles.txt` gives."""
    for letter in step.letters:
        for outcome, label, filling in letter.titles:
            # A letter may tell of several events of one kind as one.
            alike = [it for it in step.entries if any(each.label == label for each in it.events)]
            exact = [it for it in alike if filling in it.events]
            causes = (it.action.label for it in exact or alike)
            found = label, _role(letter, outcome, step), next(causes, "-")
            fits = any(_fits(found, permitted) for permitted in _TITLES)
            play.check(11, fits, " ".join(found), letter.subject)


def _role(letter, outcome, step):
    if letter.recipient == FORUM:
        return "forum"
    if not letter.player:
        return "outsider"
    is_named = re.search(rf"\b{re.escape(step.after.name(letter.player))}\b", outcome)
    return "named" if is_named else "player"


def _fits(found, permitted):
    pairs = zip(found, permitted, strict=True)
    return all(any(fnmatch(it, each) for each in patterns.split(",")) for it, patterns in pairs)


LAWS = (
    offered_means_possible,
    told_when_touched,
    a_refusal_makes_no_entry,
    letters_are_tidy,
    the_title_fits,
)
