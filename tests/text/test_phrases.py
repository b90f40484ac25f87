import pytest

from agl.text.line import Line
from agl.text.phrases import PhraseMatcher


def found(phrase, text):
    return [text[slice(*match.span)] for match in PhraseMatcher({phrase: 1}).find(Line.of(text))]


@pytest.mark.parametrize(
    ("phrase", "text", "highlighted"),
    [
        ("バカ", "この ﾊﾞｶ！", "ﾊﾞｶ"),
        ("バカ", "ばーか", "ばーか"),
        ("嫌い", "きらいだ", "きらい"),
        ("勉強する", "勉強した", "勉強し"),
        ("hate you", "I HATED u.", "HATED u"),
        ("i don't care", "well i dont care", "i dont care"),
        ("see you (later|soon|)", "see you", "see you"),
        ("別に*じゃない", "べ、別に好きじゃないし", "別に好きじゃない"),
        ("thanks mari", "Thanks, Mari", "Thanks, Mari"),
        ("^じゃあな$", "もういい、じゃあなよ！", "じゃあな"),
    ],
)
def test_a_phrase_is_found_as_it_was_typed(phrase, text, highlighted):
    assert found(phrase, text) == [highlighted]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("ばか", "ゲームばかり"),
        ("butt", "Buttercup"),
        ("じゃな", "好きじゃない"),
        ("a part", "apart"),
        ("^しね$", "楽しいしね"),
        ("bye $", "bye is a word"),
        ("not * like", "I am not. You like it"),
        ("not * like", "not a b c d e f g like"),
    ],
)
def test_a_phrase_is_not_found_inside_words_or_past_its_limits(phrase, text):
    assert found(phrase, text) == []


def test_the_longest_of_overlapping_matches_wins():
    matcher = PhraseMatcher({"good": "praise", "good night": "farewell", "night": "time"})
    line = Line.of("good night")
    assert [match.value for match in matcher.find(line)] == ["farewell", "praise", "time"]
    assert [match.value for match in matcher.longest(line)] == ["farewell"]


def test_a_phrase_without_words_is_refused():
    with pytest.raises(ValueError, match="without any word"):
        PhraseMatcher({"^ (hi|) $": 1})
