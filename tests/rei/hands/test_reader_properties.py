"""What holds of the readers for any hand, any names and any damage."""

import json
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from rei.domain.hand import HandError
from rei.domain.readers import ReadHand, read_hands
from rei.domain.readers.spec_json import spec_from_json, spec_to_json
from rei.samples import samples
from rei.services.hands import read_file
from tests.rei.hands.builders import nets_by_name, read_one
from tests.rei.hands.cardroom import printed_hand

JUNK = [
    "",
    "0",
    "-1",
    "9" * 30,
    "1e999",
    "nan",
    "0.001",
    "[",
    "]",
    '"',
    "\n",
    "\\u0000",
    "null",
    "²",
]


@st.composite
def mangled_files(draw):
    text = draw(st.sampled_from([sample.text for sample in samples().values()]))
    parts = re.findall(draw(st.sampled_from([r"\w+|\W", r".*\n"])), text)
    places = st.integers(0, len(parts) - 1)
    for place in draw(st.lists(places, min_size=1, max_size=3)):
        parts[place] = draw(st.sampled_from(JUNK) | st.sampled_from(parts) | st.text(max_size=5))
    return "".join(parts)


@settings(max_examples=500, deadline=None)
@given(mangled_files())
def test_a_mangled_file_is_refused_or_gives_a_hand_that_adds_up_and_can_be_stored(text):
    hands = []
    with suppress(HandError):
        hands = [hand for hand in read_hands(text) if isinstance(hand, ReadHand)]
    for hand in hands:
        assert spec_from_json(json.loads(json.dumps(spec_to_json(hand.spec)))) == hand.spec
        if end := hand.tape.end:
            assert sum(result.won for result in end.results) + end.rake == end.total_pot


seeds = st.integers(0, 10**9)
# Letters, digits and the punctuation that the sites' own lines are made of.
names = st.text("AaZé玩Ж019 :()[]$.,#*'-_|!", min_size=1, max_size=12).filter(
    lambda name: name == name.strip()
)


@settings(max_examples=100, deadline=None)
@given(
    seeds,
    st.lists(names, min_size=9, max_size=9, unique=True),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_hand_with_any_names_gives_each_players_exact_result(seed, names, encoding, line_end):
    printed = printed_hand(seed, names)
    [hand] = read_file(printed.text.replace("\n", line_end).encode(encoding))
    assert isinstance(hand, ReadHand), hand
    assert (nets_by_name(hand), hand.tape.total_pot) == (printed.nets, printed.total_pot)


@settings(max_examples=100, deadline=None)
@given(seeds, st.data())
def test_a_hand_that_loses_a_line_is_exact_or_refused_and_spares_its_neighbours(seed, data):
    before, damaged, after = (printed_hand(seed + n) for n in range(3))
    lines = damaged.text.split("\n")
    del lines[data.draw(st.integers(0, len(lines) - 1))]
    first, *middle, last = read_hands("\n\n".join([before.text, "\n".join(lines), after.text]))
    assert (nets_by_name(first), nets_by_name(last)) == (before.nets, after.nets)
    [hand] = middle
    if isinstance(hand, ReadHand):  # a player whose only line was a fold may drop out
        assert dict.fromkeys(damaged.nets, 0) | nets_by_name(hand) == damaged.nets


@settings(max_examples=50, deadline=None)
@given(seeds)
def test_a_hand_is_played_the_same_from_its_stored_json(seed):
    hand = read_one(printed_hand(seed).text)
    assert read_one(json.dumps(spec_to_json(hand.spec))).tape == hand.tape
