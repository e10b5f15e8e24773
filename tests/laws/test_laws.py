"""The product keeps the laws, and the laws catch faults that are planted in it."""

import pytest

from dealer.commands.catalogue import Preview
from dealer.duties.entering import Say
from dealer.games.pooker.commands import Reveal
from dealer.language.command import Answer, Order
from dealer.letters import letter, pieces
from dealer.letters.private import PrivateDrafts
from dealer.letters.render import Writer
from dealer.play.transaction import Transaction
from rules.engine import undo, views
from rules.model.transfers import Moved
from rules.office.report import Note
from tests.laws.play import LAWS, Findings, play

pytestmark = pytest.mark.simulation


@pytest.mark.parametrize("seed", range(10))
def test_a_random_game_breaks_no_law(tmp_path, seed):
    play(tmp_path, seed, findings := Findings())
    assert not findings.faults, str(findings)
    assert findings.checks.keys() == LAWS.keys()


def a_link_names_a_wrong_card(mailto, address, subject, command):
    return mailto(address, subject, command.replace("reveal ", "reveal Corporate 2C, "))


def a_batch_mixes_up_its_messages(turn_to, transaction, *message):
    earlier = transaction.causes
    turn_to(transaction, *message)
    transaction.causes += earlier


def an_undo_repays_nothing(_, remedy, payments):
    pass


def a_preview_allows_anything(_, preview, context):
    return Answer("general.allowed")


def nobody_hears_of_a_move(_, moved):
    return ()


def a_reveal_is_entered_without_its_score(decide, *arguments, **options):
    entry, state = decide(*arguments, **options)
    is_reveal = entry.action.label == "pooker.reveal"
    return entry.but(events=entry.events[:2]) if is_reveal else entry, state


def a_reveal_raises(_, reveal, context):
    raise KeyError(reveal)


def a_refusal_leaves_a_note(_, order, context):
    context.transaction.act(Note(f"Refused after entry {context.state.entry}"))


def a_passage_is_written_twice(add, draft, part):
    add(draft, part._replace(passage=part.passage * 2))


def the_minister_enters_nothing(_, say, command, context):
    context.transaction.write(say.player, Answer("general.allowed"))


def any_passage_gives_a_subject(subject, writer, label, it=None):
    return subject(writer, label, it) or label


def checksum(state, player):
    return sum("".join(state.hand(player)).encode())


def a_letter_shows_anothers_checksum(answer, drafts, state, player, passage):
    draft = answer(drafts, state, player, passage)
    draft.add(pieces.Part("checksum", pieces.parse(f"{checksum(state, 2)}")))
    return draft


def a_letter_is_sent_by_anothers_checksum(finished, drafts, state, player):
    is_dropped = player != 2 and checksum(state, 2) % 2
    return letter.Draft() if is_dropped else finished(drafts, state, player)


def the_public_view_shows_checksums(public, state):
    return public(state).but(points={player: checksum(state, player) for player in state.points})


PLANTED = [
    (1, letter, "mailto", a_link_names_a_wrong_card),
    (2, Transaction, "turn_to", a_batch_mixes_up_its_messages),
    (3, undo._Remedy, "repay", an_undo_repays_nothing),
    (4, Preview, "answer", a_preview_allows_anything),
    (5, Moved, "told", nobody_hears_of_a_move),
    (6, PrivateDrafts, "answer", a_letter_shows_anothers_checksum),
    (6, PrivateDrafts, "finished", a_letter_is_sent_by_anothers_checksum),
    (6, views, "public", the_public_view_shows_checksums),
    (7, Transaction, "_decide", a_reveal_is_entered_without_its_score),
    (7, Reveal, "carry_out", a_reveal_raises),
    (8, Order, "advice", a_refusal_leaves_a_note),
    (9, letter.Draft, "add", a_passage_is_written_twice),
    (10, Say, "_enter", the_minister_enters_nothing),
    (11, Writer, "subject", any_passage_gives_a_subject),
]


@pytest.mark.parametrize(
    ("law", "owner", "name", "fault"), PLANTED, ids=[each[-1].__name__ for each in PLANTED]
)
def test_a_planted_fault_breaks_its_law(tmp_path, monkeypatch, law, owner, name, fault):
    sound, findings = getattr(owner, name), Findings()
    monkeypatch.setattr(owner, name, lambda *given, **named: fault(sound, *given, **named))
    for seed in range(12):
        (folder := tmp_path / str(seed)).mkdir()
        play(folder, seed, findings, steps=24)
        if law in findings.broken:
            break
    assert law in findings.broken
