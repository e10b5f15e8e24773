"""Made-up games and messages for the mail tests."""

import socket

from dealer.config import Config

ALICE = "alice@example.org"
DEALER = "dealer@game.test"
FORUM = "business@lists.game.test"
LIST_ID = "business.lists.game.test"
# A post that the Dealer gets twice: straight from its writer, and through the list.
BOTH_WAYS = {"To": FORUM, "Cc": DEALER, "Message_ID": "<both@example.org>"}


def configured(**sections):
    game = {"name": "B Nomic", "address": DEALER} | sections.pop("game", {})
    forum = {"address": FORUM, "list_id": LIST_ID}
    return Config.model_validate({"game": game, "forum": forum} | sections)


CONFIG = configured()


def mail(body="hand\n", *, top="", **fields):
    """A message from Alice to the Dealer. `Reply_To=` sets a field, and None removes it."""
    usual = {"From": f"Alice <{ALICE}>", "To": DEALER, "Subject": "cards", "Message_ID": "<1@a>"}
    head = "".join(
        f"{name.replace('_', '-')}: {value}\n"
        for name, value in (usual | fields).items()
        if value is not None
    )
    body = body if isinstance(body, bytes) else body.encode()
    return (f"{top}{head}\n".encode() + body).replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def post(body="hand\n", **fields):
    """The same, as the list passes it on."""
    return mail(
        body, **{"To": FORUM, "List_Id": f"Business <{LIST_ID}>", "Precedence": "list"} | fields
    )


def part(kind, text, *fields):
    return "\n".join([f"Content-Type: {kind}", *fields, "", text])


def multipart(subtype, *parts, boundary="b"):
    """Arguments for `mail` or `post`."""
    body = "".join(f"--{boundary}\n{text}\n" for text in parts) + f"--{boundary}--\n"
    return {"body": body, "Content_Type": f'multipart/{subtype}; boundary="{boundary}"'}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
