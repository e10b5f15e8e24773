"""A made-up game's pages and letters, as files that a browser can open."""

HAND = "Red AS, Blue AS, Red KH, Blue KD, Red KC, Red 10D, Fish 7H, Corporate 2C, Blue 4S, Red 4H"


def exhibit(nomic):
    """Returns the folder. Only a wary game writes the confirmation among its `letter-*.html`."""
    folder, name = nomic.folder / "site", nomic.state.name
    nomic.cli(f"site '{folder}'")
    nomic.grant(name(2), HAND)
    asked = {
        "hand": (2, "hand"),
        "turn": (nomic.table(2).mover, "attack show"),
        "confirmation": (2, "reveal Red AS, Blue AS"),
        "help": (2, "help"),
        "report": (2, "report"),
        "rules": (2, "rules"),
    }
    for kind, (player, command) in asked.items():
        [letter] = nomic.write(name(player), command)
        (folder / f"letter-{kind}.html").write_text(letter.html, "utf-8")
    return folder
