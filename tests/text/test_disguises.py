import pytest

from agl.text.abuse import read_abuse
from agl.text.disguises import plain_text
from agl.text.line import Line


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("you l0s3r", "you loser"),
        ("so stup!d!", "so stupid!"),
        ("sh*t happens", "shit happens"),
        ("u r a.w.f.u.l", "u r awful"),
        ("go away i d i o t", "go away idiot"),
    ],
)
def test_a_disguised_word_is_written_plainly(typed, plain):
    assert plain_text(typed) == plain


@pytest.mark.parametrize("text", ["1v1 at 10am", "mp3 ps5 h264", "in the 1970s", "1337", "a b c d"])
def test_numbers_and_codes_are_left_alone(text):
    assert plain_text(text) == text


@pytest.mark.usefixtures("either_reader")
def test_a_disguised_insult_is_abuse_and_is_highlighted_as_typed():
    text = "you are a M0R0N"
    abuse = read_abuse(Line.of(text))

    assert [text[slice(*match.span)] for match in abuse.matches] == ["M0R0N"]
