"""The Minister's work, done by mail."""

import pytest

from dealer.ledger import inbox
from dealer.ledger.schema import Outcome
from tests.support.forging import FACE
from tests.support.games import entries


def confirmed(nomic, text, name="Orc"):
    """Send a command that must be confirmed. Returns the question, and the letters after "yes"."""
    before = nomic.state
    asked = nomic.write(name, text).to(name)
    assert nomic.state == before
    return asked.text, nomic.reply(name, asked[0], "yes")


def last_reason(nomic):
    return entries(nomic)[-1].action.reason


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("minister points Rob +5 because Proposal 12 passed", 15),
        ("Minister points rob −3 because Proposal 12 passed", 7),
        ("Hi,\n\nminister points Rob = 2, because Proposal 12 passed\n\nThanks,\nOrc", 2),
        ("Please minister points +5 to Rob reason: Proposal 12 passed\nOrc", 15),
        ("- minister points Bob -1, Rob +1\nbecause Proposal 12 passed", 11),
    ],
)
def test_points_are_entered_at_once_on_proof(nomic, text, points):
    letters = nomic.write("Orc", text)
    assert (nomic.points("Rob"), last_reason(nomic)) == (points, "Proposal 12 passed")
    assert f"Rob has {points} points" in letters.to("Orc").text
    assert "Proposal 12 passed" in letters.to("Rob").text


@pytest.mark.parametrize(
    "reason",
    ['"Zoë\'s {{Big}} [[Idea]]" passed, 3-2', "e did not reveal Red AS, as e should"],
)
def test_a_reason_keeps_its_characters_and_is_never_run(nomic, reason):
    nomic.write("Orc", f"minister points Rob +1 because {reason}")
    assert last_reason(nomic) == reason


def test_a_wrapped_reason_is_whole_and_the_next_command_is_its_own(nomic):
    nomic.write(
        "Orc",
        "minister points Rob +5 because the Proposal called A Modest Reward for\n"
        "Diligence passed\nminister points Bob +1 because Rule 7. minister pause\npoints",
    )
    reasons = [entry.action.reason for entry in entries(nomic)[-3:-1]]
    assert reasons == ["the Proposal called A Modest Reward for Diligence passed", "Rule 7."]
    assert nomic.state.clock.paused


@pytest.mark.parametrize(
    "text",
    [
        "minister points Rob +5 because Rule 7. No wait, I mean Bob.",
        "minister points Rob +5 because Rule 7\n\nActually, hold that until Friday.",
        "For example:\n\nminister points Rob +5 because Rule 7",
        "{{\nminister points Rob +5 because Rule 7\n}}",
        "> minister points Rob +5 because Rule 7",
        "minister points Rob +5",
        "minister points Rob 5 because Rule 7",
        "minister points Rob +5 if e votes because Rule 7",
        "minister points Rob +5, Bob -50 because Rule 7",
        "minister deal Rob 2 Gren",
        "minister pause until Friday",
        "minister players add Erin rob@example.org",
    ],
)
def test_what_is_not_plainly_and_wholly_meant_changes_nothing(nomic, text):
    before = nomic.state
    assert nomic.write("Orc", text).to("Orc")
    assert nomic.state == before


DUTIES = [
    "points Rob +5 because x",
    "deal Rob",
    "grant Bob Red AS because x",
    "take Rob Red AS because x",
    "players",
    "players add Erin erin@example.org",
    "players remove Rob",
    "undo 7 because x",
    "amend because x\ntrading.fee = 3",
    "pause",
    "status",
    "hand Rob",
    "deputy Bob",
    "resign",
]


@pytest.mark.parametrize("duty", DUTIES)
def test_a_duty_needs_the_minister_and_proof_and_privacy(wary, duty):
    wary.grant("Rob", "Red AS")
    before = wary.state
    for text in (f"minister {duty}", f"preview minister {duty}"):
        assert "Only the sitting Dealer" in wary.write("Bob", text).to("Bob").text
    assert "only in private" in wary.post("Orc", f"minister {duty}").to("Orc").text
    unproven = wary.write("Orc", f"minister {duty}")
    assert "confirm" in unproven.text or "is held by Rob" in unproven.text
    assert wary.state == before


def test_cards_are_dealt_granted_and_taken(nomic):
    nomic.write("Orc", "minister grant the Red Ace of Spades and Blue 7H to Rob because Rule 1")
    nomic.write("Orc", "minister take Rob Blue 7H because Rule 2")
    assert nomic.hand("Rob") == {"Red AS"}
    _, letters = confirmed(nomic, "minister deal Bob and Carol 2 cards from Fish, suit hearts")
    assert [(card.back, card.suit) for card in nomic.hand("Bob")] == [("Fish", "H")] * 2
    assert "Carol was dealt 2 cards" in letters.to("Orc").text
    confirmed(nomic, "minister deal all")
    assert [len(nomic.hand(name)) for name in ("Orc", "Rob", "Bob")] == [0, 2, 3]
    assert "Red AS" in nomic.write("Orc", "minister hand Rob").text.replace("\xa0", " ")


def test_the_roster_is_kept(nomic):
    added = "minister players add Zoë van Dam <zovandam@example.org<mailto:zovandam@example.org>>"
    assert "Welcome" in nomic.write("Orc", f"{added} with 4 points").to("Zoë van Dam").text
    nomic.write("Orc", "minister players rename Rob to Robin Hood\nminister player inactive Bob")
    confirmed(nomic, "minister players address Carol c@example.net")
    listed = nomic.write("Orc", "minister players").text
    for line in (
        "Dam: zovandam@example.org; 4 points",
        "Robin Hood: rob@",
        "inactive",
        "c@example",
    ):
        assert line in listed


def test_removing_a_player_is_spelled_out_and_confirmed(nomic):
    nomic.grant("Rob", "Red AS")
    question, _ = confirmed(nomic, "minister players remove Rob")
    assert "Rob will leave the game" in question
    assert (nomic.state.roster, nomic.state.holders) == ([1, 3, 4], {})


@pytest.mark.parametrize(
    "toml",
    [
        '[trading]\nfee = 2\n\n[pooker.hands.Twins]\nscore = 4\ngroups = [{ count = 2, same = ["rank", "suit"] }]',  # noqa: E501
        "\n```toml\ntrading.fee = 2 # cheap\n[pooker.hands.Twins]\nscore = 4\ngroups = [{ count = 2,\nsame = [“rank”, “suit”] }]\n```",  # noqa: E501
    ],
    ids=["bare", "fenced, wrapped and curled"],
)
def test_an_amendment_is_read_from_the_mail_and_spelled_out(nomic, toml):
    question, letters = confirmed(nomic, f"minister amend because Proposal 3\n{toml}\n\nThanks!")
    assert "Twins" in question and "2 points" in question
    assert nomic.state.ruleset["trading"].fee == 2
    assert "Twins" in letters.to("forum").text


@pytest.mark.parametrize(
    ("toml", "because"),
    [("", "no TOML"), ("trading.fees = 2", "Did you mean fee"), ("[a]\n[a]", "not valid TOML")],
)
def test_a_faulty_amendment_names_its_fault(nomic, toml, because):
    [letter] = letters = nomic.write("Orc", f"minister amend because P3\n{toml}")
    assert because in letters.text and "[confirm" not in letter.subject


def test_an_amendment_can_wait_and_be_withdrawn(nomic):
    confirmed(nomic, "minister amend at nweek 5 because P3\ntrading.fee = 2")
    [entry] = nomic.state.pending
    confirmed(nomic, f"minister withdraw {entry} because it failed")
    assert not nomic.state.pending


def test_an_undo_offers_the_nearest_remedy_and_does_no_more_than_it_showed(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    nomic.write("Rob", "reveal Red AS, Blue AS")
    [stale] = nomic.write("Orc", "minister undo 8 because Judgement 1")
    nomic.grant("Bob", "Red AS")
    assert "Send it again" in nomic.reply("Orc", stale, "yes").text
    question, letters = confirmed(nomic, "minister undo entry 8 because Judgement 1")
    assert "Red AS is now with Bob, by entry 9, and stays there" in question
    assert (nomic.hand("Rob"), nomic.points("Rob")) == ({"Blue AS"}, 10)
    assert not FACE.search(letters.to("forum").text)


def test_a_set_aside_message_is_seen_to(nomic):
    with nomic.store.ledger.writing() as session:
        raw = nomic.message("Rob", "hand")
        inbox.receive(
            session,
            raw,
            source="",
            via_our_server=True,
            now=nomic.clock(),
            aside=Outcome.BEFORE_RESTORE,
        )
    assert "minister mail show 1" in nomic.write("Orc", "minister status").text
    assert "> hand" in nomic.write("Orc", "minister mail show 1").text
    assert "and hold" in nomic.write("Orc", "minister mail retry 1").to("Rob").text
    assert "All is well" in nomic.write("Orc", "minister status").text


def test_a_player_whose_hand_is_lost_to_a_vacancy_is_told_why(nomic):
    nomic.grant("Rob", "Red AS")
    _, letters = confirmed(nomic, "minister appoint Bob")
    assert "Orc's term as Dealer has ended" in letters.to("Rob").text
    assert not letters.to("Carol")
    assert nomic.state.dealer == nomic.number("Bob")


@pytest.fixture
def holiday(nomic):
    """Bob is the deputy, and Rob holds a card."""
    nomic.grant("Rob", "Red AS")
    assert "Bob was appointed" in nomic.write("Orc", "minister deputy Bob").to("forum").text
    return nomic


def test_a_deputy_does_the_public_work_and_the_forum_hears_who(holiday):
    letters = holiday.write("Bob", "minister points Rob +2 because Rule 3")
    letters += holiday.write("Bob", "minister players add Erin erin@example.org")
    letters += confirmed(holiday, "minister report", "Bob")[1]
    letters += confirmed(holiday, "minister next nweek except Bob", "Bob")[1]
    for deed in ("changed Rob's points by +2", "admitted Erin", "published the", "ended nweek 1"):
        assert f"Bob, as the Minister's deputy, {deed}" in letters.to("forum").text
    assert len(holiday.hand("Rob")) == 2
    assert not FACE.search(letters.to("Bob").text)
    assert "No faults" in holiday.cli("audit")


@pytest.mark.parametrize(
    "duty", [each for each in DUTIES if not each.endswith(("org", "+5 because x"))]
)
def test_a_deputy_can_do_nothing_else(holiday, duty):
    before = holiday.state
    assert "Only the sitting Dealer" in holiday.write("Bob", f"minister {duty}").text
    assert holiday.state == before


@pytest.mark.parametrize("ending", ["minister deputy none", "minister appoint Carol"])
def test_a_deputys_codes_and_powers_end_with_the_post(holiday, ending):
    [asked] = holiday.write("Bob", "minister next nweek")
    [reply] = holiday.write("Orc", ending).to("Orc")
    holiday.reply("Orc", reply, "yes")
    holiday.reply("Bob", asked, "yes")
    holiday.write("Bob", "minister points Bob +1 because x")
    assert (holiday.state.nweek, holiday.points("Bob")) == (1, 10)


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("minister pionts Rob +5 because x", "Did you mean points?"),
        ("minister points Robb +5 because x", "Did you mean Rob?"),
        ("minister undo 9-7 because x", "from its earliest entry"),
        ("minister undo 1-999999 because x", "at most 100"),
        ("minister amend because x\n" + "a = [\n" * 2000, "at most 1000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_command_names_its_fault(nomic, text, because):
    assert because in nomic.write("Orc", text).text


def test_a_note_under_a_report_goes_with_it(nomic):
    letters = nomic.write_and_confirm(
        "Orc", "minister report\nNote: Hello, all.\n\nOrc\nMinister of Cards"
    )
    assert "Hello, all." in letters.to("forum").text


@pytest.mark.parametrize(
    ("command", "changes", "is_void"),
    [
        ("minister next nweek", {"trading": {"fee": 3}}, False),
        ("minister next nweek", {"dealing": {"per_nweek": 3}}, True),
        ("minister report", {"dealing": {"per_nweek": 3}}, False),
        ("minister players remove Rob", {"hand_limit": 9}, False),
        ("minister amend because P1\n[Trading]\nfee = 2", {"hand_limit": 9}, False),
        ("minister amend because P1\n[Trading]\nfee = 2", {"trading": {"fee": 3}}, True),
    ],
)
def test_an_amendment_voids_only_the_codes_that_it_bears_on(nomic, command, changes, is_void):
    [asked] = nomic.write("Orc", command)
    nomic.amend(**changes)
    before = nomic.state
    letters = nomic.reply("Orc", asked, "yes")
    assert ("That code is void" in letters.text) == is_void == (nomic.state == before)


def test_a_reason_may_not_publish_the_card_that_is_moved(nomic):
    letters = nomic.write("Orc", "minister grant Rob Red 4C because red 4c was mislaid")
    assert "leave Red 4C out" in letters.text and not nomic.hand("Rob")


def test_a_successor_is_told_that_the_office_is_eirs(nomic):
    nomic.grant("Bob", "Red 4C")
    _, letters = confirmed(nomic, "minister appoint Bob")
    [to_bob], [to_forum] = letters.to("Bob"), letters.to("forum")
    assert "You are now the Dealer" in to_bob.subject and "help minister" in to_bob.text
    assert "Bob is the Dealer" in to_forum.subject


def test_a_dealer_appointed_in_the_shell_is_told_how_to_run_the_office_by_mail(nomic):
    nomic.cli("minister appoint Bob --yes")
    [to_bob] = nomic.letters().to("Bob")
    assert "You are now the Dealer" in to_bob.subject and "help minister" in to_bob.text


def test_a_second_copy_of_a_command_leaves_its_code_good(nomic):
    raw = nomic.message("Orc", "minister next nweek")
    [asked] = nomic.deliver(raw)
    assert not nomic.deliver(b"Received: by another.example.org\r\n" + raw)
    nomic.reply("Orc", asked, "yes")
    assert nomic.state.nweek == 2
