import json
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from rei.domain.hand import HandError
from rei.domain.readers import ReadHand, read_hands
from rei.domain.readers.spec_json import spec_from_json, spec_to_json
from rei.samples import samples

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
