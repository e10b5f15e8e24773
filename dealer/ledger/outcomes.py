"""What can become of a command in a message."""

from enum import StrEnum


class Outcome(StrEnum):
    """What became of one command. A message's record lists these, in order."""

    ANSWERED = "answered"
    PASSED_OVER = "passed over"  # a question that was repeated, or came when the reply was full
    DONE = "done"
    NOTHING_TO_DO = "nothing to do"
    AWAITS_A_CODE = "awaits a code"
    AWAITS_A_CHOICE = "awaits a choice"
    CONFIRMED = "confirmed"
    DECLINED = "declined"
    ASKED_AGAIN = "asked again"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    NOT_RUN = "not run"
    SKIPPED = "skipped"
    PAST_A_LIMIT = "past a limit"
    PASSED_ON = "passed to the Minister"
    NOBODY_TO_PASS_TO = "not passed on: there is no Minister"
    TOO_MANY_PASSED_ON = "not passed on: past the limit"
