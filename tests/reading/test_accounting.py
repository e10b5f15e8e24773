"""A move runs at once only if all of its message is accounted for. The messages are made up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealer.language.clause import sentence_at
from dealer.language.command import Order
from dealer.language.cursor import Cursor
from dealer.language.phrase import Phrase
from dealer.reading.parser import parse
from tests.reading.roster import ROB, STATE, read
from tests.reading.test_parser import FORMS, ONLY_TALK

PAIR = "reveal Red AS, Blue AS"
MOVE = "I reveal Red AS and Blue AS."
OFFER = "trade with Bob: give Red 2C for Blue QD"

PLAIN_ENGLISH = {
    PAIR: [
        "Pursuant to Rule 12, I hereby Reveal Red AS and Blue AS.",
        "The undersigned hereby Reveals Red AS and Blue AS.",
        "Red AS and Blue AS are hereby played.",
        "Rob lays down Red AS and Blue AS.",
        "I choose to cash in the Red and Blue Aces of Spades for a point.",
        "I reveal the Ace of Spades from the Red pack, and its Blue twin.",
        "I reveal A♠ (red back) and A♠ (blue back).",
        "reveal RAS BAS",
        "I vote FOR 1204 and I reveal Red AS, Blue AS.",
        "If I hold them, I reveal Red AS and Blue AS.",
        "I do the following: { I reveal Red AS and Blue AS. }",
        "Actions:\n- vote FOR 220\n- reveal Red AS, Blue AS",
        f"I vote FOR Proposal 12\n{MOVE}",
        f"{MOVE} Sorry for the delay.",
        f"{MOVE}\n\nCheers,\nRob",
        f"12: FOR\nP13 AGAINST\n\n{MOVE}\n\nI pay Bob 3 coins.",
        f'I CFJ: "A Boat is a Vehicle."\n\n{MOVE}',
        f'I submit a proposal, "Tidy up":\n{{{{ Repeal rule 4. }}}}\n\n{MOVE}',
    ],
    "reveal two sevens as Pair": ["I reveal my pair of sevens.", "Please score a pair of 7s"],
    "reveal three kings, two aces as Full House": ["I reveal a full house, kings over aces."],
    "trade with Bob": [
        "Notice is hereby given that I am conducting a Trade with Bob.",
        "Bob and I are conducting a Trade.",
        "I open a Trade with Bob, and pay one point to the Dealer.",
    ],
    OFFER: [
        "I swap my Red 2C for Bob's Blue QD.",
        "I get Blue QD from Bob and give him Red 2C.",
        "Bob gets my Red 2C and I get his Blue QD.",
        "To Bob: Red 2C. From Bob: Blue QD.",
    ],
    "cancel trade with Bob": [
        "I rescind my offer to Bob.",
        "My offer to Bob is hereby withdrawn.",
        "I am no longer trading with Bob.",
    ],
    "accept Bob's trade": ["I accept Bob's offer.", "I take Bob up on his offer."],
}
AFTER = """
    I retract that. | I have changed my mind. | Psych! | No. | Never mind, I need them. | Or not.
    | As of Friday. | The vote must pass first. | Wait for the judgement. | Make that the sevens.
    | Good joke, eh? | ;) | Bob wrote that, not me. | I also keep both aces. | The judge decides.
    | \n\nRob\n\nPS: not until Friday | \n\nThanks,\nRob\n\n(Only if 220 passes.)
    | Actually, show my hand first. | [[just kidding]] | Thanks for the idea, Bob, it is yours!
"""
BEFORE = """
    My cat is typing. | I am Bob. | Here is my plan. | Process this on Friday. | Once 220 passes:
    | Tomorrow: | With 2 support, | Without objection, | On behalf of the Guild, | One day,
    | Bob, 3 March\n | Should CFJ 9 be found FALSE, | I submit a proposal.\n\n
"""
DOUBTFUL = [
    *(f"{MOVE} {words.strip(' ')}" for words in AFTER.strip().split("|")),
    *(f"{words.strip(' ')} {MOVE}" for words in BEFORE.strip().split("|")),
    "I'd like to reveal Red AS and Blue AS.",
    "I reveal Red AS, Blue AS, \ufffc",
    "I reveel Red AS and Bleu AS.",
]
CLEAR_TALK = [
    "I would reveal Red AS and Blue AS if I had them.",
    "Last nweek I revealed Red AS and Blue AS.",
    "I will reveal Red AS and Blue AS next nweek.",
    "Carol is conducting a Trade with Bob.",
    "If I reveal Red AS and Blue AS, do I get one point or two?",
    "Trading with Bob is slow.",
    f"For example:\n\n  {MOVE}\n\nThat is all it takes.",
    f"I call for judgement on the following statement.\n\n{MOVE}",
    f"Nothing in this message is a game action.\n\n{MOVE}",
    "I announce that I possess the Red Eight of Clubs.",
    "Put me down as wanting any King.",
    f"Suppose I have two aces. {MOVE} Then I have none.",
    f"<Bob> {MOVE}",
    f"I create a promise: {{ {MOVE} }}",
    f"This is what Bob posted elsewhere:\n\n{MOVE}",
    f"What I might do in May:\n\n{MOVE}",
    "I want a king.",
    "I accept the nomination.",
    "Yes, Bob.",
    "Yes to Bob's proposal.",
    "Carol: you're on the ballot.",
    '"Yes to Bob."',
    "I agree with Bob that the trade fee is too high.",
]


def asked(text, forum=True):
    """The short forms in each reading that the Dealer would offer."""
    doubt = parse(text, STATE, ROB, forum=forum).doubt
    return [[each.spell(STATE) for each in reading] for reading in doubt.choices] if doubt else []


@pytest.mark.parametrize(
    ("text", "short"), [(text, short) for short, texts in PLAIN_ENGLISH.items() for text in texts]
)
def test_plain_english_runs_at_once(text, short):
    assert (read(text, forum=True), asked(text)) == ([short], [])


@pytest.mark.parametrize("text", DOUBTFUL)
@pytest.mark.parametrize("forum", [False, True])
def test_unexplained_text_turns_a_move_into_a_question(text, forum):
    assert not any(
        isinstance(each, Order) for each in parse(text, STATE, ROB, forum=forum).commands
    )
    assert asked(text, forum) == [[PAIR]]


@pytest.mark.parametrize("text", CLEAR_TALK)
def test_clear_talk_is_neither_run_nor_asked_about(text):
    assert (read(text, forum=True), asked(text)) == ([], [])


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("cancle trade with Bob", [["cancel trade with Bob"]]),
        ("I am conducting a Trade with Carrol.", [["trade with Carol"]]),
        ("trade with Zoe", [["trade with Zoë O'Neil"]]),
    ],
)
def test_the_question_has_the_likely_readings_ready(text, readings):
    assert (read(text), asked(text)) == ([], readings)


@pytest.mark.parametrize(
    "text",
    [
        "I reveal my best cards.",
        "I unleash Red AS and Blue AS.",
        "I reveal those that I mentioned.",
        "This is my Trade statement.",
        "Bob and I have a Trade on, and here I say so.",
        "Consider our swap dead.",
        f"[[ {MOVE} ]]",
        f"Be that as it may:\n\n{MOVE}",
        f"Thanks for the summary\n\n{MOVE} That is how it is done.",
        f"What a story. {MOVE}",
        "Today I\n(i) vote FOR 3, and\n(ii) reveal Red AS and Blue AS.",
        "The tax looks like passing, which is why I reveal Red AS and Blue AS.",
        "reveal redAS blueAS",
        "I am conducting a Trade with you-know-who.",
        "I give Bob one of my kings for his queen.",
        "My Red 2C for your Blue QD, Bob.",
    ],
)
def test_what_looks_like_a_move_is_never_met_with_silence(text):
    assert read(text, forum=True) in (["?"], [PAIR]) or asked(text)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("OK", "confirm"),
        ("yep\n-- Rob", "confirm"),
        ("Yes please.\n\nRob Smith\nWidget Engineer\n555-0100", "confirm"),
        ("CAUTION: This email originated from outside. Do not click links.\n\nyes", "confirm"),
        (
            "yes\n\nThis is confidential. If you are not the intended recipient, delete it.",
            "confirm",
        ),
        ("Sure, I'm in!", "confirm"),
        ("Yep that's right, thanks!", "confirm"),
        ("Yes, that is what I meant. Go ahead.", "confirm"),
        ("yes\n\nRobert Hale\nTest Engineer\nCompany No. 1234", "confirm"),
        ("Yes\n\nRob\n\nOnly if you can do it before the end of Friday.", None),
        ("Yes\n\nRob\nRed KD too", None),
        ("Yes\nNo", None),
        ("Yeah right, as if.", None),
        ("Yeah, right.", None),
        ("Yeah, that's right", "confirm"),
        ("The second one, thanks.", "confirm 2"),
        ("No.", "no"),
        ("No, I meant the other ones", "no"),
        ("Yes, but not yet.", None),
        ("Yes.\n\nOnly if Bob agrees.", None),
        ("Yes. Actually, no.", None),
        ("No problem with the list today", None),
    ],
)
def test_only_a_plain_yes_confirms(text, answer):
    assert read(text) == ([answer] if answer else [])


def test_a_long_text_with_no_move_in_it_is_no_business_of_the_dealers():
    ruleset = (
        "I am told that players may hold these cards, and that a judge may have a say.\n" * 3000
    )
    assert parse(ruleset, STATE, ROB, forum=True).too_many is False


@pytest.mark.parametrize("unit", ["I trade with Bob, ", "Red AS, ", "if Red AS is out ", "!?"])
def test_a_flood_of_near_commands_is_given_up_on(unit):
    assert parse(unit * 100_000, STATE, ROB).too_many


MOVES = [form for form, _ in FORMS if form.endswith(".") and read(form, forum=True)]
SENTENCES = [
    *(words.strip() for words in f"{AFTER}|{BEFORE}".split("|") if words.strip()[-1] in ".!?"),
    *(text for text in (*ONLY_TALK, *CLEAR_TALK, *MOVES) if text.endswith(".")),
    *("Red KD too.", "With Carol.", "And Blue 7H.", "As a Flush.", "For Fish 2C.", "Anyway."),
    *("My partner is Carol.", "Smith.", "Bob Smith.", "To Carol.", "I get Red KC.", "Thanks."),
]


@settings(max_examples=400)
@given(
    st.sampled_from(MOVES),
    st.sampled_from(SENTENCES),
    st.sampled_from([" ", "\n", "\n\n"]),
    st.booleans(),
)
def test_no_added_sentence_changes_a_move_into_another_unasked(move, sentence, gap, comes_first):
    both = read(gap.join([sentence, move] if comes_first else [move, sentence]), forum=True)
    alone = {*read(move, forum=True), *read(sentence, forum=True), "?"}
    assert set(both) <= alone


UNLISTED = st.sampled_from(["perhaps", "zebra", "Friday", "Jest", "not", "mañana", "шутка", "if"])
LISTED = st.sampled_from(
    ["thanks", "I vote FOR 12", "I pay Bob 3 coins", "hi all", "Rob", "12 FOR"]
)
SURE = [*MOVES, *(text for texts in PLAIN_ENGLISH.values() for text in texts if "{" not in text)]


@settings(max_examples=600)
@given(
    st.sampled_from([text for text in SURE if "CFJ" not in text]),
    st.tuples(LISTED, UNLISTED).flatmap(lambda it: st.permutations([*it[0].split(), it[1]])),
    st.sampled_from(["{}.", "{}", "({})", "[[{}]]", "- {}", '"{}"', "P.S. {}", "Rob\n{}"]),
    st.sampled_from([" ", "\n", "\n\n"]),
    st.booleans(),
    st.data(),
)
def test_no_sure_move_runs_once_an_unlisted_word_is_added(move, words, frame, gap, forum, data):
    lines = move.split("\n")
    place = data.draw(st.integers(0, len(lines)))
    text = gap.join(["\n".join(lines[:place]), frame.format(" ".join(words)), *lines[place:]])
    assert not any(isinstance(it, Order) for it in parse(text, STATE, ROB, forum=forum).commands)


@pytest.mark.parametrize(
    "text",
    [
        "I play Red AS on Bob.",
        "I play Red AS and Blue AS on Bob.",
        "I put Red AS and Blue AS up for sale.",
        "I show Red AS and Blue AS.",
        "I discard Red AS and Blue AS.",
        "I play Red AS.",
    ],
)
def test_no_reveal_is_guessed_from_another_verb(text):
    assert (read(text, forum=True), asked(text)) == (["?"], [])


@pytest.mark.parametrize(
    ("text", "has_condition"),
    [
        (f"If 12 passes, {MOVE}", True),
        (f"Lovely day. {MOVE}\n\n(Only if Bob agrees.)", True),
        (f"{MOVE} That took long enough!", False),
        (f"If anyone needs me, use this address.\n\n{MOVE}", False),
    ],
)
def test_a_condition_is_spoken_of_only_if_there_is_one(text, has_condition):
    assert parse(text, STATE, ROB).doubt.has_condition == has_condition


def test_a_plug_ins_phrase_has_a_form_that_takes_only_its_own_words_in_order():
    phrase = Phrase("fold", "hand", "CARDS", read=lambda clause, verb: None)
    fits = {
        "I hereby fold my hand": True,
        "fold Red AS and Blue AS": True,
        "I fold my hand on the following nweek": False,
        "I fold my hand on": False,
    }
    clauses = {text: sentence_at(Cursor(text, STATE, ROB, True), 0) for text in fits}
    assert {text: phrase.accounts_for(clause) for text, clause in clauses.items()} == fits


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("I'd like to cash in Red AS and Blue AS, please.", PAIR),
        ("Lo and behold: Red AS, Blue AS!", PAIR),
        ("May I reveal Red AS and Blue AS? Then I do.", PAIR),
        ("I ought to reveal Red AS and Blue AS, and do so.", PAIR),
        ("I mean to reveal Red AS and Blue AS, and I do so.", PAIR),
        ("I have chosen to reveal Red AS and Blue AS.", PAIR),
        ("Every Friday, I reveal Red AS and Blue AS.", PAIR),
        (f"{MOVE}\n\nRegards, Carol", PAIR),
        ("No deal, Bob.", "cancel trade with Bob"),
        ("Bob's offer suits me.", "accept Bob's trade"),
        ("Yes to Bob.", "accept Bob's trade"),
        ("Carol: you're on!", "accept Carol's trade"),
        ("Hi all,\n\nSold, Bob.\n\nRob", "accept Bob's trade"),
        ("I accept, Carol.", "accept Carol's trade"),
    ],
)
def test_a_move_that_is_only_hinted_at_is_asked_about(text, short):
    assert (read(text, forum=True), asked(text)) == ([], [[short]])


def test_a_question_does_not_swallow_a_move_in_its_sentence():
    text = f"My hand: {MOVE}"
    assert PAIR in read(text, forum=True) or asked(text) == [[PAIR]]


@pytest.mark.parametrize(
    "text",
    [
        "I reveal my best hand tomorrow.",
        "I never reveal my best hand.",
        "I reveal my best hand if it is a Flush.",
        "I reveal my best hand except the King.",
        "I reveal my best hand as a Flush, or not at all.",
        "I play my best hand.",
    ],
)
def test_my_best_hand_runs_only_if_nothing_qualifies_it(text):
    assert read("I reveal my best hand.", forum=True) == ["reveal my best hand"]
    assert read(text, forum=True) in ([], ["?"])
