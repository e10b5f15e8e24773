"""Three nweeks through the running daemon, with players who write as people do. All is made up."""

from itertools import count

from tests.support.daemons import hand_over, serving, text_of
from tests.support.nomic import address_of
from tests.support.samples import FORUM, free_port

AT_WORK = "\n\n-- \nRobert Hale\nSenior Analyst, Widgets Ltd"
TRUSTED = {"dkim": False, "authserv_id": "mx.game.test", "trust": ["private", "forum"]}
VOUCHED = "mx.game.test; dkim=pass header.d=lists.game.test"


def test_chat_costs_a_yes_and_never_a_card(make_nomic, sink):
    game = make_nomic(auth=TRUSTED, listen={"port": free_port()}, smtp=sink.settings)
    game.amend(dealing={"per_nweek": 0})
    game.grant("Rob", "Red AS, Blue AS, Red 2H, Blue 2H, Red 2S, Red KD")
    game.grant("Bob", "Blue KD, Red 7H, Blue 7H")
    nweeks = count(2)

    def write(name, text, words, public=False, subject="cards"):
        sink.forget(game)
        proof = {"Authentication_Results": VOUCHED} if public else {}
        hand_over(game, game.message(name, text, public=public, Subject=subject, **proof))
        return sink.wait_for(address_of(name), words)

    def answer(name, question, text, words):
        return write(name, text, words, subject=f"Re: {question['subject']}")

    def next_nweek():
        asked = write("Orc", "minister next nweek", "I ask because")
        hand_over(game, game.message("Orc", "Yes please", Subject=f"Re: {asked['subject']}"))
        sink.wait_for(FORUM, f"nweek {next(nweeks) - 1}")

    with serving(game):
        asked = write("Rob", "I reveal Red 2H and Blue 2H. Oh and Red 2S too.", "you also", True)
        assert "Dealer, now:" in text_of(asked)
        answer("Rob", asked, "No, sorry!", "dropped")
        asked = write("Rob", f"I reveal Red 2H, Blue 2H and Red 2S.{AT_WORK}", "Robert Hale", True)
        answer("Rob", asked, f"Yep that's right, thanks!{AT_WORK}", "5 points")
        next_nweek()

        write("Rob", f"trade with Bob: give Red KD for Blue KD{AT_WORK}", "Bob", True)
        asked = write("Rob", "I cancel my trade with Bob. Sorry, I sent that too soon.", "soon")
        write("Bob", "Hi all,\n\nI accept Rob's trade. Thanks, Rob!\n\nBob", "Trade", True)
        assert "Red KD" in game.hand("Rob")
        answer("Rob", asked, "no", "Blue KD")
        next_nweek()

        story = "What a week. If the goat ever comes back I shall never mention it again."
        write("Bob", f"Dealer, now: reveal Red 7H, Blue 7H\n\n{story}", "1 point", True, "Goat!")
        write("Rob", "I reveal Red AS and Blue AS.\n\nIn my dreams.", "In my dreams", True)
        next_nweek()

    assert game.hand("Rob") == {"Red AS", "Blue AS", "Blue KD"} and game.hand("Bob") == {"Red KD"}
    assert (game.points("Rob"), game.points("Bob"), game.state.nweek) == (14, 10, 4)
    game.cli("audit")
