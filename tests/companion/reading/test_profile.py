import pytest

from companion.domain.reading import FarewellType, Polarity, Profile, ProfileError, Speaker
from companion.reader import default_profile, read

BUTLER = Profile.from_dict(
    {
        "speech_patterns": ["indeed"],
        "character_phrases": {
            "how tiresome": {"meaning": "He is delighted.", "sentiment": 0.6, "trait": "dry"}
        },
        "tsundere_indicators": {"as you wish": 1.0},
        "farewell_phrases": {"じゃあな": "genuine", "the silver awaits": "formal"},
        "character_traits": {"dry": 0.8, "tsundere": 0.9},
    }
)


def said_by(profile, text):
    return read(text, Speaker.CHARACTER, profile)


def test_an_indicator_makes_the_characters_line_tsundere_and_not_the_players():
    text = "Hmm. As you wish, I suppose."

    assert said_by(BUTLER, text).tsundere.is_tsundere
    assert not said_by(default_profile(), text).tsundere.is_tsundere
    assert not read(text, Speaker.PLAYER, BUTLER).tsundere.is_tsundere


def test_a_character_phrase_means_what_the_profile_says():
    reading = said_by(BUTLER, "How tiresome indeed.")

    assert reading.adjusted_sentiment.label is Polarity.POSITIVE
    assert reading.profile_match.suggested_interpretation == "He is delighted."
    assert reading.profile_match.personality_trait_relevance == {"dry": 0.8}
    assert set(reading.profile_match.matched_patterns) == {"how tiresome", "indeed"}
    assert said_by(Profile(), "How tiresome indeed.").profile_match.character_consistency == 0


def test_the_profile_decides_what_a_characters_goodbye_is():
    assert said_by(BUTLER, "じゃあな").farewell.farewell_type is FarewellType.GENUINE
    assert said_by(BUTLER, "The silver awaits.").farewell.farewell_type is FarewellType.FORMAL
    assert not said_by(default_profile(), "The silver awaits.").farewell.is_farewell


def test_maris_rough_talk_is_not_abuse_but_cruelty_is():
    assert not said_by(default_profile(), "うるせーな").is_abusive
    assert said_by(BUTLER, "うるせーな").is_abusive
    assert said_by(default_profile(), "うるせー、死ね").is_abusive


def test_a_name_with_marks_in_it_is_only_a_name():
    assert read("Unit 7 is great", names=("*", "Unit (7)")).target == "character"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("speech_patterns", "not a list"),
        ("speech_patterns", [""]),
        ("speech_patterns", ["*"]),
        ("speech_patterns", ["(a|b)" * 19]),
        ("tsundere_indicators", {"hmph": 3}),
        ("farewell_phrases", {"bye": "sulky"}),
        ("character_phrases", {"meh": {"sentiment": -2}}),
        ("character_phrases", {"meh": {"meening": "a typo"}}),
        ("catchphrases", []),
    ],
)
def test_a_bad_profile_is_refused_by_field(field, value):
    with pytest.raises(ProfileError, match=field) as refusal:
        Profile.from_dict({field: value})

    assert refusal.value.field == field
