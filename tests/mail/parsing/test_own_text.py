"""Which lines are the sender's own, in plain text."""

import textwrap

import pytest

from tests.mail.parsing.reading import reading

MINE, THEIRS = "reveal Red AS, Blue AS", "reveal Red KD, Blue KD"
LETTER = f"=== The Ministry of Cards, Email Nomic ===\nTry:\n{THEIRS}\n=== End of letter ==="

ATTRIBUTIONS = [
    "On Fri, 1 May 2026 at 12:00, Bob Orc <bob@example.org> wrote:",
    "On May 1, 2026, at 12:00, Bob wrote:",
    "Le ven. 1 mai 2026 à 12:00, Bob <bob@example.org> a écrit :",
    "Am 01.05.26 um 12:00 schrieb Bob Orc:",
    "Bob Orc <bob@example.org> schrieb am Fr., 1. Mai 2026, 12:00:",
    "Op vr 1 mei 2026 om 12:00 schreef Bob <bob@example.org>:",
    "El vie, 1 may 2026 a las 12:00, Bob (<bob@example.org>) escribió:",
    "пт, 1 мая 2026 г. в 12:00, Bob <bob@example.org>:",
    "2026年5月1日(金) 12:00 Bob <bob@example.org>:",
    "2026년 5월 1일 (금) 오후 12:00, Bob <bob@example.org>님이 작성:",
    "在 2026-05-01 12:00:00，Bob 写道：",
    "Ar 1 Mai 2026 am 12:00, ysgrifennodd Bob <bob@example.org>:",
    "---- On Fri, 01 May 2026 12:00:00 +0000 Bob <bob@example.org> wrote ----",
    "Bob Orc/Cards wrote on 01/05/2026 12:00:00:",
    "Quoting Bob Orc <bob@example.org>:",
    "Bob <bob@example.org> writes:",
    "Bob wrote:",
    "On Friday, Bob said:",
    "Bob wrote on Tuesday",
    '"Bob" <bob@example.org> wrote in message news:1@example.org...',
    ">>> Bob <bob@example.org> 5/1/2026 12:00 PM >>>",
]
UNMARKED_QUOTES = [
    "-----Original Message-----",
    "-------- Weitergeleitete Nachricht --------",
    "------------------ 原始邮件 ------------------",
    "Begin forwarded message:",
    "‐‐‐‐‐‐‐ Original Message ‐‐‐‐‐‐‐",
    "----- Forwarded message from Bob\n<bob@example.org> -----",
    "________________________________\nFrom: Bob\nSent: Friday\nTo: Alice",
    "*De :* Bob\n\n*Envoyé :* vendredi\n\n*Objet :* cartes",
    "From: Bob",
    "Date: Friday\nSubject: cards\nFrom: Bob",
    "发件人： Bob\n发送时间： 2026-05-01",
    "Oddi wrth: Bob <bob@example.org>\nAnfonwyd: Gwener\nAt: Alice\nPwnc: cardiau",
    "To\nAlice\ncc\n\nSubject\ncards",
    "-- ",
    "_" * 47 + "\nBusiness mailing list",
    "-----\nTo unsubscribe, write to the owner",
]


def own(text):
    return reading(text).own_text


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_replies_above_between_and_below_quotes(attribution):
    text = f"{MINE}\n{attribution}\n\n> {THEIRS}\nhand\n>> {THEIRS}\n\npoints\n"
    assert own(text) == f"{MINE}\n\nhand\n\npoints"


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + UNMARKED_QUOTES)
def test_a_quote_with_no_marks_runs_to_the_end(introduction):
    message = reading(f"{MINE}\n{introduction}\n\n{THEIRS}\n")
    assert message.own_text == MINE
    assert THEIRS in message.other_text


@pytest.mark.parametrize("width", range(25, 62, 4))
def test_an_attribution_may_wrap(width):
    assert own(f"{MINE}\n{textwrap.fill(ATTRIBUTIONS[0], width)}\n{THEIRS}") == MINE


@pytest.mark.parametrize(
    "text",
    [
        f"{MINE} {ATTRIBUTIONS[0]}\n> {THEIRS}",
        f"{MINE}\n\n{ATTRIBUTIONS[0]} {THEIRS}\n{THEIRS}",
        f"{MINE}\n\nSent from my phone\n",
        f"{MINE}\n  > {THEIRS}\n| {THEIRS}\nBob> {THEIRS}",
        f"{MINE}\n> {'It is a long line and ' * 3}then I\n{THEIRS}\n> and so on",
        f"{MINE}\n> {LETTER}",
    ],
)
def test_other_things_that_are_not_the_senders(text):
    assert own(text) == MINE


@pytest.mark.parametrize(
    "text",
    [
        "I reveal:\n- Red AS\n- Blue 10H",
        "trade with Bob:\ngive Red AS\nfor Red KD",
        "1. hand\n2. points\n* history",
        "On reflection, I reveal the Red Ace of Spades.",
        "On 1 May 2026 at 12:00 I reveal these:\nRed AS\nBlue AS",
        f"hand\n\n----------\n{MINE}\n__________\npoints",
        f"--- My moves ---\n{MINE}",
        f"{{{{\nA proposal\n----\n{THEIRS}\n}}}}\n{MINE}",
        f"If the cards\nsent from Bob arrive,\nI {MINE}",
        f"As Bob wrote last week, pairs are good.\n{MINE}",
        f"Bob wrote on Tuesday\nthat pairs are good.\n{MINE}",
        f"To: whom it may concern\n{MINE}",
        f"{LETTER}\n{MINE}",
    ],
)
def test_ordinary_command_mail_is_kept_whole(text):
    assert own(text) == text


def test_a_dated_sentence_is_not_part_of_the_attribution_below():
    sentence = f"On 1 May 2026 I {MINE}."
    assert own(f"{sentence}\n{ATTRIBUTIONS[0]}\n> x") == sentence
    assert own(f"{sentence}\n\nBob wrote:\n> x") == sentence


def test_a_comment_keeps_its_opening():
    assert own(f"[[ Bob wrote:\n> x\n{THEIRS} ]]") == f"[[ Bob wrote:\n\n{THEIRS} ]]"
