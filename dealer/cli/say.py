"""`dealer say`: enters commands for a player."""

import sys

import click

from dealer.cli.access import acting, open_store, player_argument
from dealer.cli.terminal import show
from dealer.commands.parser import parse
from dealer.language.command import Channel
from dealer.play.conversation import Conversation
from rules.office import roster


@click.command()
@player_argument
@click.argument("text")
@click.option("--public", is_flag=True, help="E said it on the forum.")
@click.option("--reason", default="", help="Why you are entering it. It is published.")
def say(name: str, text: str, public: bool, reason: str) -> None:
    """Enter commands for a player, and print the reply.

    If they change the game, the player gets the reply too, and the report says that you did this.

    \b
    Examples:
      dealer say Rob "reveal Red AS, Blue AS" --reason "E sent it to my own address"
      dealer say Bob "trade with Rob" --public
    """
    with acting(open_store()) as transaction:
        before = transaction.state
        player = roster.find(before, name)
        channel: Channel = "public" if public else "private"
        conversation = Conversation(transaction, player, channel, True, minister_says=reason)
        conversation.reply_to(parse(text, before, player))
        reply = transaction.letters.reply(player)
        if transaction.state is before:
            transaction.letters.drafts.clear()
    show(reply.content())
    if conversation.refused or set(conversation.outcomes) <= {"skipped"}:
        sys.exit(1)
