"""The duties that see to the game's mail: listing, showing, retrying and dismissing it."""

from typing import Self

from dealer.duties.duty import Duty, Enquiry
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from dealer.ledger import outbox
from dealer.ledger.schema import InboxRow, Letter
from dealer.letters.pieces import quotable
from dealer.mail.parsing.message import read
from dealer.oversight import stuck_mail
from rules.errors import Refusal

_MOST_LISTED = 20


class ListMail(Enquiry, frozen=True):
    """Lists the latest messages and what came of each, and the letters that have not gone."""

    verbs = ("mail list",)
    usage = {"minister mail list": "the latest messages; or: mail list Rob"}
    short_form = "minister mail list [@PLAYER]"

    player: int | None = None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(None if form.is_done() else form.player())

    def look_up(self, context: CommandContext) -> Answer:
        listed = stuck_mail.listing(context.session, context.state, self.player, _MOST_LISTED)
        rows = (row for rows in listed.values() for row in rows)
        lines = "\n".join("; ".join(str(cell) for cell in row.values() if cell) for row in rows)
        return Answer("minister.mail_list", quotable(lines))


class SeeToMail(Duty, frozen=True):
    """Shows one message or letter, or retries or dismisses those that are stuck."""

    verbs = ("mail show", "mail retry", "mail dismiss")
    usage = {
        "minister mail show 42": "or retry or dismiss, which also take 42-57 or all; a letter is L7"
    }
    short_form = "minister mail VERB NUMBER"

    verb: str
    number: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        number = "".join(form.whole().split()) or ("letters" if "retry" in form.verb else "")
        if not stuck_mail.NUMBERS.fullmatch(number):
            raise Refusal("Give the number of a message, such as 42, or of a letter, such as L7.")
        return cls(form.verb.split()[1], number.lower() if number.isalpha() else number.upper())

    def carry_out(self, context: CommandContext) -> Answer:
        self.check_authority(context)
        if self.verb == "show":
            return _shown(context, stuck_mail.find(context.session, self.number))
        chosen = stuck_mail.chosen(context.session, self.number)
        for item in chosen:
            self._check_in_reach(item, context)
        for item in chosen:
            if self.verb == "dismiss":
                item.status = "dismissed"
            elif isinstance(item, Letter):
                outbox.requeue(item, context.now)
            elif not item.place:  # One that is still in the mailbox must be fetched first.
                item.status = "waiting"
        return Answer("minister.seen_to", {"verb": self.verb, "count": len(chosen)})

    def _check_in_reach(self, item: InboxRow | Letter, context: CommandContext) -> None:
        is_retry = self.verb == "retry"
        if isinstance(item, Letter):
            if is_retry and not item.text:
                raise Refusal(f"Letter L{item.id} has been pruned, so it cannot be sent again.")
        elif item.id == context.transaction.mail:
            raise Refusal(f"Message {item.id} is this one.")
        elif item.place and is_retry and context.channel != "shell":
            raise Refusal(
                f"Message {item.id} is still in the mailbox. The host can fetch it with "
                f"`dealer mail retry {item.id}`, or you can give it up with "
                f'"minister mail dismiss {item.id}".'
            )
        elif item.status not in ("aside", "dismissed") and (is_retry or item.status != "waiting"):
            raise Refusal(f"Message {item.id} is {item.status}, not set aside.")


def _shown(context: CommandContext, item: InboxRow | Letter) -> Answer:
    if isinstance(item, Letter):
        about = f"Letter L{item.id}, to {item.recipient}, is {item.status}. {item.error}"
        text = f"{item.subject}\n{item.text}"
    else:
        message = read(item.raw, context.config)
        about = f"Message {item.id}, from {message.author}, is {item.status}: {item.outcome}."
        about += f" Proof: {item.proof or 'none'}."
        text = f"{message.subject}\n{message.own_text or message.other_text}"
    return Answer("minister.mail", {"about": " ".join(quotable(about)), "lines": quotable(text)})
