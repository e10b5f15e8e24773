"""A post that the list has rewritten counts for its own author, and for nobody else."""

from tests.support import signing
from tests.support.samples import FORUM, LIST_ID

PAIR = "reveal Red AS, Blue AS"
REWRITTEN = {"From": f"Rob via Business <{FORUM}>", "public": True, "X_Mailman_Version": "2.1.39"}


def through_the_list(raw, footer):
    tagged = raw.replace(b"Subject: ", b"Subject: [Business] ", 1)
    return f"List-Id: <{LIST_ID}>\r\n".encode() + tagged + footer


def test_the_author_is_found_when_replies_go_to_a_discussion_list(trusting):
    trusting.grant("Rob", "Red AS, Blue AS")
    fields = {"Reply_To": "discussion@lists.example.org", "Cc": "rob@example.org"}
    trusting.write("Rob", PAIR, **REWRITTEN, **fields)
    assert not trusting.hand("Rob")


def test_where_two_players_are_possible_each_is_asked_and_nothing_moves(trusting):
    fields = {"Reply_To": FORUM, "Cc": "rob@example.org, bob@example.org"}
    before = trusting.state
    letters = trusting.write("Rob", "trade with Carol", **REWRITTEN, **fields)
    assert trusting.state == before
    assert len(letters.to("Rob")) == len(letters.to("Bob")) == 1
    assert "with Carol is open" in trusting.reply("Rob", letters.to("Rob")[0], "yes").to("Rob").text


def test_a_signed_post_counts_with_no_code_and_its_footer_is_never_run(signed):
    signed.grant("Rob", "Red 7H, Blue 7H")
    raw = signing.sign(signed.message("Rob", f"{PAIR}\n", To=FORUM))
    letters = signed.deliver(
        through_the_list(raw, b"\r\n" + b"_" * 40 + b"\r\nreveal Red 7H, Blue 7H\r\n")
    )
    assert signed.hand("Rob") == {"Red 7H", "Blue 7H"}
    assert "[confirm" not in "".join(letter.subject for letter in letters)


def test_a_tampered_post_needs_a_code_whose_letter_says_how_to_avoid_it(signed):
    signed.grant("Rob", "Red 7H, Blue 7H")
    raw = signing.sign(signed.message("Rob", f"{PAIR}\n", To=FORUM))
    letters = signed.deliver(through_the_list(raw.replace(b"AS", b"7H"), b""))
    assert len(signed.hand("Rob")) == 4
    assert letters.code and "in the Cc of your post" in letters.text
