"""What is a command, however it is written, and what only looks like one."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealer.commands.catalogue import all_commands
from dealer.reading.parser import parse
from tests.reading.roster import ROB, STATE, read

PAIR = "reveal Red AS, Blue AS"
OFFER = "trade with Bob: give Red AS for Red KD"

UNDERSTOOD = {
    "hand": [
        "HAND.",
        "Please show me my hand.",
        "Could I see my hand, please?",
        "What's in my hand?",
        "What cards do I have?",
        "Dear Dealer, please send me my hand. Thanks!",
    ],
    "points": ["How many points do I have?", "What is my score?"],
    "trades": ["Show me my open trades."],
    "report": ["Please send me the latest report."],
    "help": ["Help!", "help me please"],
    "help attack": ["help with Attack Poker"],
    PAIR: [
        "REVEAL RED AS BLUE AS",
        "I hereby Reveal the Red Ace of Spades and the Blue Ace of Spades.",
        "reveal red A♠, blue A♠\ufe0f",
        "reveal AS (Red), and AS (Blue)",
        "I reveal my Red Ace of Spades and my Blue Ace of Spades for 1 point.",
        "I reveal the following cards: Red AS, Blue AS",
        "On reflection, I reveal Red AS and Blue AS.",
        "After much thought, I hereby reveal Red AS and Blue AS!",
        "I reveal Red AS, Blue AS :)",
        "My move: reveal Red AS, Blue AS",
        "*I reveal Red AS, Blue AS.*",
    ],
    "reveal Red 10H, Blue 10H": ["reveal red ten of hearts, Blue TH"],
    "reveal AS, AH as Pair": ["reveal as, ah as a pair"],
    f"{PAIR} as Pair": [
        "I reveal a Pair: Red AS, Blue AS",
        f"{PAIR} (a pair)",
        f"{PAIR} as a pair of aces",
    ],
    "reveal Red 2H anyway": ["I reveal the Red 2 of Hearts, anyway."],
    "trade with Bob": [
        "I am conducting a Trade with Bob.",
        "I'm trading with bob",
        "I conduct a Trade with Bob, and pay one point to the Dealer.",
    ],
    "I am conducting a Trade": ["I hereby state that I am conducting a Trade."],
    "trade with Orc in a Spacesuit": ["trade with orc", 'Trade with "Orc in a Spacesuit".'],
    "trade with Bob Smith": ["trade with bob smith"],
    "trade with 李明: give Red AS for Red KD": ["trade with 李明：give Red AS for Red KD"],
    "trade with Zoë O'Neil": ["trade with ZOE\u0308 O’NEIL"],
    "trade with <b>": [],
    "trade with =1+1": [],
    "trade with Dr. Who": [],
    OFFER: [
        "I give Bob the Red Ace of Spades in exchange for the Red King of Diamonds.",
        "I trade my Red AS to Bob for his Red KD.",
        "I offer Red AS for Bob's Red KD",
        "trade with Bob, give Red AS, get Red KD",
        "trade with Bob: Red AS for Red KD",
        "I am conducting a Trade with Bob, giving Red AS and receiving Red KD.",
    ],
    "trade with Bob: give Red AS, Blue 7H for Red KD, Fish 2C": [],
    "cancel trade with Bob": ["I withdraw my Trade with Bob."],
    f"preview {PAIR}": ["Preview: I reveal Red AS and Blue AS."],
    f"preview {OFFER}": [],
    "confirm 2ABCDEFGHJ": ["Confirm 2abcdefghj."],
    "confirm": ["Yes", "yes please", "I confirm.", "Yes, thanks. Rob"],
    "minister next nweek": [],
    "minister report": [],
    "attack new with Bob, Carol": ["attack new with Bob and Carol"],
    "attack new short with Bob": ["attack new short game with Bob", "attack new with Bob, short"],
    "attack open short for 3 and always draw": ["attack open for 3 short; attack always draw"],
    "attack always draw": ["Always draw from the pile.", "attack always draw pile"],
    "attack stop drawing": [],
    "attack 2 take 6D and cover 5H": ["attack 2 take 6D; attack 2 cover 5H"],
    "attack 2 join": ["Attack #2 join"],
    "attack draw pile": ["attack draw", "I draw from the pile."],
    "attack draw discard": ["attack draw from the discard pile"],
    "attack discard": ["Discard it."],
    "attack cover 5H": ["cover my 5♥"],
    "attack hit Bob's 7C": ["hit Bob’s seven of clubs"],
    "attack steal Bob's 4C and cover 5H": [],
    "attack steal Orc in a Spacesuit's 4C and discard": [],
    "attack show": [],
    "attack resign": [],
}
FORMS = [(form, short) for short, forms in UNDERSTOOD.items() for form in (short, *forms)]

ONLY_TALK = [
    f"If Bob agrees, I {PAIR}.",
    f"I {PAIR} if Bob agrees.",
    f"I {PAIR}, unless anyone objects.",
    f"I {PAIR}. But only if Bob agrees.",
    f"I {PAIR} tomorrow.",
    f"I {PAIR} and trade with Bob when the nweek ends.",
    f"If it passes, I trade with Bob and I {PAIR}.",
    f"I intend to {PAIR}.",
    f"I will {PAIR}.",
    f"I would like to {PAIR}.",
    f"Should I {PAIR}?",
    f"Do I {PAIR}",
    f"I {PAIR}?",
    f"I {PAIR}, right?",
    f"I do not {PAIR}.",
    f"I don't {PAIR}.",
    f"Please don't {PAIR}.",
    f"Next week, I {PAIR}.",
    f"One day, I {PAIR}.",
    f"At 12:00 UTC, I {PAIR}.",
    f"As long as it is legal, I {PAIR}.",
    f"I {PAIR} so long as it is legal.",
    f"Try this: {PAIR}",
    f"Bob said, I {PAIR}.",
    f"Bob wrote: I {PAIR}.",
    f"Cowards {PAIR}.",
    f"You {PAIR}.",
    f"If Dr. Who agrees, I {PAIR}.",
    f"If example.org is up, I {PAIR}.",
    f"If Bob agrees... I {PAIR}.",
    f"Suppose Bob folds. Then I {PAIR}.",
    f"Try it, e.g. {PAIR}.",
    f'Someone once cried "Aha. I {PAIR}." to me.',
    f"[[I {PAIR}.]]",
    f"[[ outer [[ inner ]] I {PAIR}. ]]",
    f"{{{{ A rule {{{{ nested }}}} I {PAIR}. }}}}",
    f"[[ never closed. I {PAIR}.",
    f"If Bob agrees: {PAIR}",
]


@pytest.mark.parametrize(("form", "short"), FORMS)
def test_a_command_reads_the_same_however_it_is_wrapped(form, short):
    assert read(form) == [short]
    for wrapped in _wrappings(form):
        assert read(wrapped) == [short], wrapped


@pytest.mark.parametrize("talk", ONLY_TALK)
def test_talk_about_a_command_is_skipped_however_it_is_wrapped(talk):
    assert parse(talk, STATE, ROB).skipped
    for wrapped in _wrappings(talk):
        assert read(wrapped) == read(wrapped, forum=True) == [], wrapped


def _wrappings(text):
    for width in range(1, len(text) + 1):
        yield textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    for place in (place for place, letter in enumerate(text) if letter == " "):
        yield f"{text[:place]}\n{text[place + 1 :]}"


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        (f"hand\n{PAIR}\npoints", ["hand", PAIR, "points"]),
        (f"1. hand\n2) {PAIR}\n- points\n• rules", ["hand", PAIR, "points", "rules"]),
        (f"{PAIR}; hand", [PAIR, "hand"]),
        (f"I {PAIR} and then show my hand", [PAIR, "hand"]),
        (f"I {PAIR} and I am conducting a Trade with Bob", [PAIR, "trade with Bob"]),
        ("hand, points and rules", ["hand", "points", "rules"]),
        ("Cold out today\nhand\nthanks", ["hand"]),
        ("I have a good\nhand", []),
        (f"trade with Carol\n\n{PAIR}", ["trade with Carol", PAIR]),
        (f"trade with Carol\n{PAIR}", ["trade with Carol", PAIR]),
        (f"I give Bob 5 points.\n{PAIR}", [PAIR]),
        ("hit Orc in a Spacesuit's 7C", ["attack hit Orc in a Spacesuit's 7C"]),
        (f"preveiw:\n{PAIR}", [f"preview {PAIR}"]),
        (f"Quick preview of it: {PAIR}", []),
        ("help\nhand", ["help", "hand"]),
        (f"help\n{PAIR}", ["help", PAIR]),
        (f"Hi Dealer,\n{PAIR}\nThanks\nRob", [PAIR]),
        (f"Good game everyone\nI {PAIR}\nrob", [PAIR]),
        (f"Oh well. I {PAIR}", []),
        (f"-----\n{PAIR}\n-----", [PAIR]),
        ("I reveal:\n  Red AS\n  Blue AS\n\nBye", [PAIR]),
        ("I reveal:\n\n- Red AS\n\n- Blue AS", [PAIR]),
        ("reveal\n1. Red Ace of Spades\n2. Blue Ace of Spades", [PAIR]),
        ("reveal\n\nRed AS\n\nBlue AS\n\nhand", [PAIR, "hand"]),
        ("trade with Bob:\ngive\n* Red AS\nfor\n* Red KD", [OFFER]),
        ("I trade with Bob. I give Red AS for Red KD.", ["trade with Bob", OFFER]),
        ("I propose:\n{{\nRepeal rule 4.\n}}\nI trade with Bob.", ["trade with Bob"]),
        (f"I do these things:\n- I vote FOR 12\n- {PAIR}", [PAIR]),
        ("attack new with Bob\nRob", ["attack new with Bob"]),
        ("attack draw discard; cover 5H", ["attack draw discard and cover 5H"]),
        (f"reveal Red 1X\n{PAIR}", []),
        ("draw\ndiscard", []),
        (f"If Bob agrees:\n\n- {PAIR}\n\n- trade with Bob", []),
        (f"If Bob agrees:\n\nI {PAIR}.\n\nI trade with Bob.", []),
        (f"If Bob agrees,\n\nI {PAIR}.", []),
        (f"If Bob agrees\n- {PAIR}\n- trade with Bob", []),
        (f"I {PAIR}\n\nif Bob agrees.", []),
        (f"Yes. I got it, but I do not want to {PAIR}.", []),
        ("Yes?", []),
        ("Hey Bob, trade with Carol!", []),
        ("I have a good hand. The rules are odd.", []),
    ],
)
def test_a_message_of_several_lines(text, commands):
    assert read(text) == commands


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("reveal Red AS, Blue", '"Blue"'),
        ("reveal Red AS, Blue AS and", '"and"'),
        ("reveal Red AS, Blue AS, and the other ace", "the other ace"),
        ("reveal Red AS, Blue AS as a pear", "Pooker hand"),
        ("reveal", "a card at the end"),
        ("trade with Bob: give Red AS", '"for"'),
        ("trade with Bob: give Red AS for", "a card at the end"),
        ("trade with Bob: give AS for Red KD", "missing from AS"),
        ("I give Red AS for Red KD", "Name one partner"),
        ("attack steal Bob's 4C", "and cover"),
        ("attack cver 5H", "Did you mean cover?"),
        ("confirm 2ABC", "not a code"),
        ("preview", "a command to preview"),
    ],
)
def test_half_a_command_is_refused_with_its_place_and_a_fix(text, fault):
    [unreadable] = parse(text, STATE, ROB).commands
    assert fault in unreadable.fault


@pytest.mark.parametrize(
    "post",
    [
        "hand",
        "help",
        "attack show",
        "confirm 2ABCDEFGHJ",
        "minister report",
        f"preview {PAIR}",
        f"preview\nI {PAIR}",
        "discard",
        "Preview of coming attractions.",
        "I give Bob 5 points.",
        "I reveal my secret identity.",
        "Trade is a fine mechanic. Trade with me, someone!",
        "I attack the Gremlin.",
        "I withdraw my proposal.",
    ],
)
def test_the_forum_hears_only_its_own_commands(post):
    parsed = parse(post, STATE, ROB, forum=True)
    assert (parsed.commands, parsed.skipped) == ([], [])


def test_what_a_garbled_preview_introduces_is_not_run_on_the_forum():
    assert read(f"Preview of my move:\n\n{PAIR}", forum=True) == []


def test_a_message_of_more_than_a_hundred_commands_has_none():
    assert len(read("hand\n" * 100)) == 100
    parsed = parse("hand\n" * 101, STATE, ROB)
    assert (parsed.too_many, parsed.commands) == (True, [])


def test_commands_that_are_wrapped_without_end_are_given_up_on():
    assert parse("preview please " * 2000, STATE, ROB).too_many


def test_every_form_in_the_help_is_a_command():
    for form in (form for command in all_commands() for form in command.usage):
        [spelled] = read(form.replace("CODE", "2ABCDEFGHJ"))
        assert spelled != "?"


WORDS = sorted(
    {opener.split()[0] for command in all_commands() for opener in command.openers}
    | {"with", "Bob", "'s", "Red", "AS", "10", "of", "♠", "for", "as", "a", "pair", "I", "if", "2"}
    | set('\n,.:;?()-"')
    | {"\n\n", "[[", "]]", "{{", "}}", "and", "new", "anyway"}
)


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join), st.booleans())
def test_no_text_makes_it_raise_and_what_it_reads_it_can_spell(text, forum):
    for spelled in read(text, forum):
        assert spelled == "?" or read(f"{spelled}.") == [spelled]
