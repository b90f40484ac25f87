import json
import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from rei.domain.cards import DECK
from rei.domain.engine import play
from rei.domain.plain import plain
from rei.domain.readers.spec_json import spec_from_json, spec_to_json
from rei.domain.tape import Board, HandEnd, Showdown
from rei.samples import samples
from tests.rei.hands.builders import read_one
from tests.rei.hands.cardroom import printed_hand

histories = st.integers(0, 10**6).map(lambda seed: printed_hand(seed).text)
examples = settings(max_examples=60, deadline=None)


@examples
@given(histories, st.sampled_from([0, 3, 4, 5]), st.booleans())
def test_hidden_and_later_cards_change_nothing_that_a_viewer_has_seen(text, dealt, spectator):
    hand = read_one(text)
    spec = replace(hand.spec, result=None)
    viewer = None if spectator else spec.hero_chair
    kept = [*spec.board[:dealt], *(c for s in spec.seats if s.chair == viewer for c in s.hole)]
    deck = [card for card in DECK if card not in kept]
    random.Random(0).shuffle(deck)
    seats = [
        s if s.chair == viewer else replace(s, hole=(deck.pop(), deck.pop())) for s in spec.seats
    ]
    board = spec.board[:dealt] + tuple(deck.pop() for _ in spec.board[dealt:])
    redealt = play(replace(spec, seats=tuple(seats), board=board))

    for real, other in zip(
        hand.tape.seen_by(viewer).events, redealt.seen_by(viewer).events, strict=True
    ):
        if isinstance(real, Showdown | HandEnd) or len(real.state.board) > dealt:
            assert other.type == real.type
            break
        assert other == real


@examples
@given(histories)
def test_no_chip_is_made_or_lost_at_any_step(text):
    hand = read_one(text)
    brought = sum(seat.stack for seat in hand.spec.seats)
    for event in hand.tape.events:
        rake = event.rake if isinstance(event, HandEnd) else 0
        assert sum(seat.stack for seat in event.state.seats) + event.state.pot + rake == brought


@examples
@given(histories)
def test_a_hand_comes_back_from_json_as_it_went_in(text):
    hand = read_one(text)
    assert spec_from_json(json.loads(json.dumps(spec_to_json(hand.spec)))) == hand.spec


def test_a_mucked_hand_stays_hidden_from_the_other_seats():
    tape = read_one(samples()["river-decision"].text).tape
    assert "Qc" in json.dumps(plain(tape.seen_by(2)))
    assert "Qc" not in json.dumps(plain(tape.seen_by(5)))


def test_a_second_run_is_its_own_event():
    tape = read_one(samples()["run-it-twice"].text).tape
    runs = [(event.run, plain(event.cards)) for event in tape.events if isinstance(event, Board)]
    assert runs[1:] == [(0, ["2d"]), (0, ["4h"]), (1, ["Kh", "3c"])]


def test_every_sample_is_a_finished_hand_with_a_hero_and_both_titles():
    for sample in samples().values():
        tape = read_one(sample.text).tape
        assert tape.end
        assert tape.events[1].state.seat(tape.hero_chair).cards
        assert sample.title.keys() == {"en", "zh"}
