"""Finds what is wrong with the office, the beacon and the mail, in words for the Minister."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from dealer import providers
from dealer.config import Config
from dealer.ledger import inbox, journal, losses, memos, outbox, stoppages
from dealer.ledger.database import Session
from dealer.ledger.schema import Letter, Outcome
from dealer.letters import budget
from dealer.oversight import list_marks, stuck_mail
from rules.engine import game
from rules.games.scripts import powers
from rules.model.cards import listed
from rules.model.state import State
from rules.model.text import counted, utc
from rules.office import waiting
from rules.office.claims import Claims

_MOST_NAMED = 20
_REPORT_GRACE = timedelta(hours=6)  # past its scheduled time
_STALLED = timedelta(minutes=1)
_UNSCHEDULED_NWEEK = timedelta(days=10)
_LONG_OVERDUE = timedelta(minutes=10)


def all_warnings(config: Config, session: Session, state: State, now: datetime) -> Iterator[str]:
    """Everything that needs the Minister. It refuses if the record is damaged."""
    journal.check_whole(session)
    if stoppages.is_handed_over(session):
        yield "The game was handed over, so nothing more is entered on this host."
        return
    if not state.term:
        yield "There is no Dealer: `dealer minister appoint NAME`."
    for warnings in stopping_play(session, state, now).values():
        yield from warnings
    yield from _beacon_warnings(session, state)
    yield from powers.undeclared(state.ruleset)
    yield from overdue_report(config, session, state, now)
    for entry, claim in Claims.of(state).standing.items():
        words = claim.text or memos.get(session, memos.words_of_claim(entry))
        yield (
            f'Claim of error {entry}, by {state.name(claim.player)}, awaits you: "{words}" '
            f"Answer with `dealer minister accept {entry}` or `dealer minister deny {entry}`."
        )
    yield from _mail_warnings(config, session, now)


def stopping_play(session: Session, state: State, now: datetime) -> dict[str, list[str]]:
    """The warnings of each kind that holds up some play. The Minister is also mailed these."""
    found = {"restore": list(unvouched(session, state)), "clock": [], "salt": [], "mailbox": []}
    if (lost := losses.of(session)).turns:
        found["restore"].append(
            f"The game had reached nweek {lost.nweek} before the restore. It goes back there once "
            "every message that is set aside has been retried or dismissed."
        )
    if seen := stoppages.leapt_from(session, now):
        found["clock"].append(
            f"The host's clock has leapt from {utc(seen)} to {utc(now)}, so every deadline waits. "
            "If the clock is wrong, put it right. If it is right, `dealer nweek resume` goes on."
        )
    if source := waiting.salt_source(state):
        found["salt"] = [f"Deals wait for the salt from {source}: `dealer minister salt VALUE`."]
    if fault := memos.get(session, memos.IMAP_FAULT):
        found["mailbox"] = [f"{fault} No mail is lost, and deadlines wait."]
    return found | {
        "set aside": list(_messages_set_aside(session, state, is_unsure=False)),
        "passed over": list(_messages_set_aside(session, state, is_unsure=True)),
        "dns": list(_dns_faults(session, now)),
        "list": list(list_marks.warnings(session, now)),
    }


def next_advance(config: Config, state: State) -> datetime | None:
    """When the daemon will begin the next nweek. None if it is paused or has no schedule."""
    if not config.schedule or state.clock.paused:
        return None
    return config.schedule.after(state.clock.kept_until)


def unvouched(session: Session, state: State) -> Iterator[str]:
    """A warning, if a restore has left deals and private letters waiting for the Minister."""
    if stoppages.is_unvouched(session):
        running = listed(each.name for each in game.in_play(state)) or "nothing"
        yield (
            "Deals, deadlines and private letters wait, since the restore could not learn what has "
            "happened since the backup. Check the addresses in `dealer player list`, and whether "
            f"any of this has ended since or, if it is a table, has drawn a card: {running}. "
            "Then run `dealer vouch`."
        )


def by_mail(advice: str) -> str:
    """The same advice, with each command as it is written in a mail and not in a shell."""
    advice = advice.replace("`dealer nweek next", "`minister next nweek")
    advice = advice.replace("`dealer nweek resume", "`minister resume")
    advice = advice.replace("`dealer minister ", "`minister ")
    return advice.replace("`dealer mail", "`minister mail")


def overdue_report(config: Config, session: Session, state: State, now: datetime) -> Iterator[str]:
    """A warning, if the schedule is held up or, without one, no report has come for ten days."""
    if not state.term or state.clock.paused or stoppages.leapt_from(session, now):
        return
    last = state.clock.reported_at or memos.moment(session, memos.FOUNDED) or now
    scheduled = next_advance(config, state)
    due = scheduled + _REPORT_GRACE if scheduled else last + _UNSCHEDULED_NWEEK
    if now >= due:
        yield (
            f"The report is overdue: it was due by {utc(scheduled or due)}. "
            "`dealer nweek next` publishes it, and deals."
        )


def letter_fault(letter: Letter) -> str:
    """What went wrong with a letter."""
    return f"Letter L{letter.id} to {letter.recipient} is {letter.status}: {letter.error}"


def _mail_warnings(config: Config, session: Session, now: datetime) -> Iterator[str]:
    """What the Minister should know of the mail, though it holds up no play."""
    if config.imap and (warning := memos.get(session, memos.IMAP_WARNING)):
        yield warning
    for message in inbox.waiting(session, 1):
        if message.arrived < now - _STALLED and not any(_dns_faults(session, now)):
            yield (
                f"Message {message.id} came at {utc(message.arrived)}, and has not been acted on. "
                "The daemon is stopped, stalled or far behind."
            )
    yield from list(sending_delays(config, session, now)) or (
        f"Letter L{letter.id} was due at {utc(letter.due)}, and has not gone. "
        "The daemon is stopped, or the mail server is slow or silent."
        for letter in outbox.due(session, now - _STALLED, 1)
    )
    for recipient, count in list(outbox.delayed_replies(session, now).items())[:_MOST_NAMED]:
        yield (
            f"So much mail has come in the name of {recipient} that limits.replies_per_hour is "
            f"holding back {counted(count, 'letter')}. It may be forged: see `dealer mail list`."
        )
    for letter in [letter for letter in outbox.unsent(session) if letter.error][-_MOST_NAMED:]:
        yield letter_fault(letter)
    if not memos.get(session, memos.IMAP_FAULT):  # The list's copies may lie in the mailbox.
        yield from _posts_not_back(config, session, now)


def sending_delays(config: Config, session: Session, now: datetime) -> Iterator[str]:
    """Why letters are waiting through no fault of their own."""
    fault = memos.get(session, memos.SMTP_FAULT)
    if fault and (queued := outbox.counts(session).get("queued")):
        yield f"{fault} {counted(queued, 'letter')} will be tried again."
    if over := budget.count_waiting(config, session, now):
        yield (
            f"The daily budget of {providers.letters_per_day(config)} letters "
            f"(limits.letters_per_day) is holding back {counted(over, 'letter')}. "
            "Turns, reports and codes go first, and the rest as the last 24 hours make room."
        )


def _messages_set_aside(session: Session, state: State, *, is_unsure: bool) -> Iterator[str]:
    """A warning for each of the first messages that wait for the Minister, of one kind."""
    aside = [it for it in inbox.set_aside(session) if (it.outcomes in inbox.UNSURE) == is_unsure]
    for each in aside[:_MOST_NAMED]:
        sender = stuck_mail.sender(session, state, each) or "an unknown sender"
        advice = f"See `dealer mail show {each.id}`."
        if Outcome.DIGEST not in each.outcomes:
            advice += (
                f" {'It waits' if is_unsure else 'Deadlines wait'} until you run it with `dealer "
                f"mail retry {each.id}`, or give it up with `dealer mail dismiss {each.id}`."
            )
        cause = each.outcome.rstrip(".")
        yield f"Message {each.id} is set aside: {cause}. It is from {sender}. {advice}"
    if aside[1:]:
        yield f"In all, {len(aside)} messages are set aside. `dealer mail retry all` runs them."


def dns_wait(number: int) -> str:
    """What to tell the Minister of a message that waits for DNS."""
    return (
        f"Message {number} is saved, and waits because DNS gives no answer for a DKIM key that it "
        f"needs. It is tried again for up to {stoppages.DNS_WAIT.seconds // 60} minutes. Later "
        "mail and deadlines wait with it."
    )


def _dns_faults(session: Session, now: datetime) -> Iterator[str]:
    for domain, (since, number) in stoppages.dns_waits(session, now).items():
        if abs(now - since) >= stoppages.DNS_WAIT:
            yield (
                f"DNS failed for a DKIM key of {domain} at {utc(since)}. For a day from then, its "
                "players are asked for a code whenever that happens, and nothing waits."
            )
        elif inbox.waiting(session, 1):
            yield dns_wait(number)


def _posts_not_back(config: Config, session: Session, now: datetime) -> Iterator[str]:
    if not config.forum or not config.smtp:
        return
    # Gmail shows the list's copy only if the list changes its Message-ID.
    if providers.hides_own_posts(config) and not outbox.any_came_back(session):
        return
    for post in outbox.posts_not_back(session, config.forum.address, now)[-_MOST_NAMED:]:
        if post.sent_at and post.sent_at <= now - inbox.LIST_DELAY:
            yield (
                f"Letter L{post.id}, posted {utc(post.sent_at)}, has not come back from the list. "
                "It may be held for a moderator, or the Dealer not subscribed to its own posts. "
                f"`dealer mail retry L{post.id}` posts it again; `dealer mail dismiss` ends this."
            )


def owed_draws(state: State) -> Iterator[str]:
    """A sentence for each draw that is owed, with its round."""
    draws = Counter((each.what, each.round, each.due) for each in waiting.draws(state))
    for (what, number, due), count in draws.items():
        times = f" ({count} times)" if count > 1 else ""
        yield (
            f"Owed: {what}{times}, by round {number} of the beacon, "
            f"due at {due:%Y-%m-%d %H:%M:%S} UTC. `dealer serve` fetches it."
        )


def _beacon_warnings(session: Session, state: State) -> Iterator[str]:
    """What is owed, and why its round has not been had."""
    yield from owed_draws(state)
    if waiting.draws(state) and (fault := memos.get(session, memos.BEACON_FAULT)):
        yield f"{fault} No other round is used, and turn clocks wait."


def overdue_rounds(session: Session, state: State, now: datetime) -> list[str]:
    """What waits for the beacon, but only once a round is so late that a human should look."""
    is_late = any(now > each.due + _LONG_OVERDUE for each in waiting.draws(state))
    return list(_beacon_warnings(session, state)) if is_late else []
