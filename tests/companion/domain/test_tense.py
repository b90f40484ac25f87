import pytest

from agl.text.line import Line
from companion.domain.tense import is_about_the_past


@pytest.mark.parametrize(
    "text", ["I made a curry", "I was out", "we moved house", "今日カレー作ったんだ", "本を読んだ"]
)
def test_what_has_happened_is_past(text):
    assert is_about_the_past(Line.of(text))


@pytest.mark.parametrize(
    "text",
    [
        *("I have an exam on Friday", "I've got a date", "I booked it for next week", "she sings"),
        *("お風呂入ってくる", "明日面接になった", "作った料理を食べる", "!"),
    ],
)
def test_what_is_still_to_come_is_not(text):
    assert not is_about_the_past(Line.of(text))
