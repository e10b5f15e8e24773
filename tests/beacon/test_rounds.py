"""Which round decides a draw, and which signatures are believed."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from rules.errors import Refusal
from rules.model.beacon import QUICKNET_KEY, Beacon, is_signed
from rules.model.ruleset import Ruleset
from rules.office import amendment, dealing, debts, waiting
from tests.support.pure import Pure
from tests.support.relay import KEY, RULES, sign

REAL_ROUND = 657413
REAL_SIGNATURE = (
    "b713718a38ae728dfd477991af2822e08d2f305e47718cef"
    "9f7848ce4050e7be41076862b98fad56e91a6b85b89cd97b"
)


def ordered(**beacon):
    pure = Pure()
    pure.now = Beacon().time_of(REAL_ROUND - 2)
    pure.do(amendment.Amend(amendment.amended(Ruleset(), {"beacon": beacon}), "Proposal 1"))
    pure.do(dealing.Deal((1,), 5))
    return pure


def test_a_real_round_of_quicknet_decides_a_deal():
    pure = ordered(enabled=True)
    assert not pure.state.holders
    pure.do(debts.Settle(REAL_ROUND, REAL_SIGNATURE, QUICKNET_KEY))
    assert len(pure.state.hand(1)) == 5


@pytest.mark.parametrize(
    "signature",
    [REAL_SIGNATURE.upper(), REAL_SIGNATURE[:-2], "c0" + "00" * 47, "", "zz", sign(REAL_ROUND)],
)
def test_no_other_signature_of_it_is_believed(signature):
    assert not is_signed(QUICKNET_KEY, REAL_ROUND, signature)


def test_only_the_sealed_round_under_the_sealed_key_will_do():
    pure = ordered(**RULES)
    [draw] = waiting.draws(pure.state)
    pure.refuses(debts.Settle(draw.round + 1, sign(draw.round + 1), KEY), "no other will do")
    pure.refuses(debts.Settle(draw.round, sign(draw.round, 7), KEY), "no other will do")
    pure.refuses(debts.Settle(REAL_ROUND, REAL_SIGNATURE, QUICKNET_KEY), "no other will do")


def test_the_cards_follow_from_the_round():
    hands = set()
    for delay in (1, 2):
        pure = ordered(**RULES | {"delay_seconds": delay})
        [draw] = waiting.draws(pure.state)
        pure.do(debts.Settle(draw.round, sign(draw.round), KEY))
        hands.add(pure.state.hand(1))
    assert len(hands) == 2


@pytest.mark.parametrize("tenths", range(0, 60, 7))
def test_the_round_is_the_first_beyond_the_delay(tenths):
    beacon, now = Beacon(), datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=tenths / 10)
    number = beacon.round_after(now)
    assert beacon.time_of(number - 1) <= now + timedelta(seconds=3) < beacon.time_of(number)


@pytest.mark.parametrize("key", ["", "abc", "c0" + "00" * 95, KEY.upper(), sign(1)])
def test_an_amendment_with_a_key_that_is_none_is_refused(key):
    with pytest.raises(Refusal, match=r"beacon\.public_key"):
        amendment.amended(Ruleset(), {"beacon": {"public_key": key}})


def test_a_game_with_no_beacon_never_loads_the_library():
    script = "import sys, dealer.service.daemon; assert 'py_arkworks_bls12381' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
