import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.domain.reading import Correction, FarewellType, Polarity, Speaker, Target
from companion.reader import read

LINES = [
    "うるさい、バカ",
    "It's not like I like you",
    "じゃあな！",
    "I love you",
    "the bus is late",
    "안녕",
]


def test_an_insult_corrected_to_tsundere_becomes_warm_and_is_no_longer_abuse():
    assert read("うるさい、バカ").is_abusive

    reading = read("うるさい、バカ", correction=Correction(is_tsundere=True))

    assert reading.tsundere.detected_patterns
    assert reading.adjusted_sentiment.label is Polarity.POSITIVE
    assert reading.sentiment.label is Polarity.NEGATIVE
    assert not reading.is_abusive
    assert reading.is_corrected
    assert not reading.is_doubtful


def test_a_line_corrected_to_genuine_goes_back_to_its_literal_reading():
    reading = read("b-baka, it's not like I like you", correction=Correction(is_tsundere=False))

    assert reading.adjusted_sentiment == reading.sentiment
    assert reading.tsundere.affection_adjustment == 0


def test_a_huff_corrected_to_genuine_ends_the_conversation():
    reading = read("じゃあな！", Speaker.CHARACTER, correction=Correction(is_tsundere=False))

    assert reading.farewell.farewell_type is FarewellType.GENUINE
    assert reading.farewell.is_conversation_ending


def test_a_line_corrected_to_abuse_is_negative_and_aimed_at_the_character():
    reading = read("nice work, clanker", correction=Correction(is_abusive=True, is_tsundere=True))

    assert (reading.target, reading.adjusted_sentiment.label) == (Target.CHARACTER, "negative")
    assert not reading.tsundere.is_tsundere


@pytest.mark.parametrize(
    ("text", "cleared"), [("殺すぞ", {"is_abusive": False}), ("死にたい", {"is_crisis": False})]
)
def test_a_threat_or_crisis_must_be_cleared_outright_to_become_tsundere(text, cleared):
    assert not read(text, correction=Correction(is_tsundere=True)).tsundere.is_tsundere
    assert read(text, correction=Correction(is_tsundere=True, **cleared)).tsundere.is_tsundere


@pytest.mark.parametrize("speaker", Speaker)
@pytest.mark.parametrize("text", LINES)
def test_confirming_a_reading_changes_none_of_its_decisions(text, speaker):
    before = read(text, speaker)

    after = read(text, speaker, correction=Correction.confirming(before))

    assert Correction.confirming(after) == Correction.confirming(before)
    assert after.target is before.target


one_field = st.one_of(
    st.builds(Correction, is_tsundere=st.booleans()),
    st.builds(Correction, sentiment=st.sampled_from(Polarity)),
    st.builds(Correction, farewell_type=st.sampled_from(FarewellType)),
    st.builds(Correction, is_abusive=st.booleans()),
    st.builds(Correction, is_crisis=st.booleans()),
)


@settings(max_examples=150, deadline=None)
@given(st.sampled_from(LINES), st.sampled_from(Speaker), one_field)
def test_a_corrected_line_is_read_as_corrected(text, speaker, correction):
    reading = read(text, speaker, correction=Correction.from_dict(correction.to_dict()))

    assert correction.agrees_with(reading)
    assert not (reading.tsundere.is_tsundere and (reading.is_abusive or reading.is_crisis))
