from contextlib import suppress
from pathlib import Path

import pytest

from rei.domain.hand import HandError
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.readers import ReadHand, read_hands
from rei.samples import samples
from rei.services.hands import read_file
from tests.rei.coaching.sweep import wrong_words
from tests.rei.hands.builders import read_one
from tests.rei.narration.builders import EN, ZH, assert_well_formed, replay_of, text_of
from tests.support.corpora import corpus

OPENED = "0 raise 300, 1 fold, 2 call"
CHECKED = "2 check, 0 check"


def told(replay, step=-1, view=View.KEY, narrator=EN):
    return replay.narrate(narrator, step % len(replay.spots), view)


@pytest.mark.parametrize(
    ("hole", "streets"),
    [
        ("Ah Qh", f"{OPENED} / 2 allin, 0 call"),
        ("6s 5s", f"{OPENED} / 2 bet 500, 0 call / 2 allin, 0 fold"),
        ("As Ks", f"{OPENED} / 2 bet 200, 0 raise 700, 2 call / 2 check, 0 bet 900, 2 fold"),
        ("As Ks", f"{OPENED} / 2 bet 600, 0 call"),
        ("Ad 9c", "0 fold, 1 fold"),
        ("Qs Jd", f"{OPENED} / {CHECKED} / 2 check, 0 bet 300, 2 call / {CHECKED}"),
    ],
)
def test_no_words_are_wrong_for_the_spot(hole, streets):
    replay = replay_of([(10_000, hole), 10_000, (10_000, "Td Tc")], streets, "Kh 9h 7c 2d 3s")
    assert list(wrong_words(replay)) == []


@pytest.mark.slow
def test_no_words_are_wrong_in_hands_full_of_blunders():
    for hand in read_hands((Path(__file__).parent / "blunders.txt").read_text()):
        assert list(wrong_words(Replay.of(hand.tape, hand.spec.hero_chair))) == []


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["phh/pluribus", "phh/wsop-famous", "text"])
def test_no_words_are_wrong_in_the_corpus(folder):
    """From the seat of the last player to act whose cards are known."""
    found = []
    for path in sorted(corpus(f"hands/{folder}").rglob("*.[pt][hx][ht]")):
        with suppress(HandError):
            for hand in read_file(path.read_bytes(), None):
                if isinstance(hand, ReadHand):
                    known = {seat.chair for seat in hand.spec.seats if seat.hole}
                    chairs = [each.chair for each in hand.spec.actions if each.chair in known]
                    found += wrong_words(Replay.of(hand.tape, chairs[-1] if chairs else None))
    assert found == []


@pytest.mark.parametrize(("bet", "risk"), [(600, "low"), (1500, "moderate"), (5000, "high")])
def test_risk_goes_by_the_share_of_the_stack(bet, risk):
    replay = replay_of([(10_000, "As Ks"), 10_000, 10_000], f"{OPENED} / 2 bet {bet}", "Kh 9h 7c")
    assert told(replay, view=View.RISK).lite.key_line.startswith(f"Risk: {risk}")


def test_the_table_cap_limits_the_effective_stack_and_is_not_called_all_in():
    seats, table = [(10_000, "As Ah"), 10_000, 10_000], {"cap": 2000}
    replay = replay_of(seats, f"{OPENED} / 2 bet 1700", "Kh 9h 7c", table=table)
    facing = told(replay)
    assert (facing.facts.stack, facing.facts.effective_stack) == (9700, 1700)
    assert (facing.recommendation.type, [*facing.recommendation.mix]) == ("CALL", ["FOLD", "CALL"])
    texts = [text_of(told(replay, step, view).lite) for step in (-2, -1) for view in View]
    assert not [text for text in texts if "all in" in text.lower() or "your last" in text]


@pytest.mark.parametrize("narrator", [EN, ZH], ids=["en", "zh"])
def test_an_all_in_run_twice_names_its_winners(narrator):
    tape = read_one(samples()["run-it-twice"].text).tape
    step = next(event.seq for event in tape.events if event.type == "showdown")
    lite = told(Replay.of(tape, None), step, narrator=narrator).lite
    winners = [tape.end.state.seat(each.chair).name for each in tape.end.results if each.won]
    assert_well_formed(lite)
    assert winners
    assert all(name in lite.key_line for name in winners)
