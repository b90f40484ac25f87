import re
import tomllib
from decimal import Decimal

from agl.core.files import decode_text
from rei.domain.readers import Rejection, read_hands
from tests.rei.hands.builders import read_one, rejection
from tests.support.corpora import corpus

HANDS = corpus("hands")
REFUSED_FILES = {
    "GGPoker-GameTypeTests-PotLimitOmaha": "unsupported_variant",
    "GGPoker-GeneralHands-MultiplePosts": "pot_mismatch",
    "GameTypeTests-PotLimitOmaha": "unsupported_variant",
    "Limits-AnteTable": "pot_mismatch",
    "PlayerTests-WithSittingOut": "unknown_player",
    "RunItTwiceTests-RunItTwice1": "unsupported_variant",
    "ValidHandTests-CancelledHand": "cancelled_hand",
    "ValidHandTests-InValidHand": "incomplete_hand",
}


def test_the_engine_reaches_every_recorded_finishing_stack_without_being_told():
    paths = [*HANDS.glob("phh/pluribus/*.phh"), *HANDS.glob("phh/wsop-famous/[0-9]*.phh")]
    assert paths
    for path in paths:
        text = path.read_text("utf-8")
        end = read_one(re.sub(r"finishing_stacks.*", "", text)).tape.end
        recorded = tomllib.loads(text, parse_float=Decimal)["finishing_stacks"]
        assert [seat.stack for seat in end.state.seats] == recorded, path.name


def test_other_games_are_refused_by_name():
    refusals = [
        rejection(path.read_text("utf-8")) for path in HANDS.glob("phh/other-variants/*.phh")
    ]
    assert {refusal.code for refusal in refusals} == {"unsupported_variant"}
    assert not any("unknown" in refusal.detail for refusal in refusals)


def test_only_the_edited_cancelled_and_omaha_files_are_refused():
    refused = {
        path.stem: hand.code
        for path in HANDS.glob("text/*/*.txt")
        for hand in read_hands(decode_text(path.read_bytes()))
        if isinstance(hand, Rejection)
    }
    assert refused == REFUSED_FILES


def test_open_hand_histories_from_two_sites_agree_with_their_pots():
    hands = [read_one(path.read_text("utf-8")) for path in sorted(HANDS.glob("ohh/*.ohh"))]
    pots = [(str(hand.tape.total_pot), str(hand.tape.end.rake)) for hand in hands]
    assert pots == [("0.25", "0.01"), ("0.77", "0.03")]
