from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agl.text.abuse import read_abuse
from agl.text.line import Line, once_per_line
from agl.text.sentiment import read_sentiment
from agl.text.tokens import Pos


def lemmas(text):
    return [token.lemma for token in Line.of(text).tokens]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She hated the stories", ["she", "hate", "the", "story"]),
        ("i dont", ["i", "do", "not"]),
        ("I can't", ["i", "can", "not"]),
        ("u r hoping", ["you", "be", "hope"]),
        ("f**k", ["fuck"]),
        ("freind", ["friend"]),
        ("きらいじゃない", ["嫌い", "だ", "ない"]),
        ("このgameはboring", ["此の", "game", "は", "boring"]),
    ],
)
def test_tokens_carry_their_dictionary_word(text, expected):
    assert lemmas(text) == expected


@pytest.mark.parametrize("face", ["😊", ":)", "(^_^)", "(´；ω；`)", "(ToT)", "<3"])
def test_a_face_is_one_token(face):
    assert [token.pos for token in Line.of(f"ok {face}").tokens] == [Pos.WORD, Pos.EMOJI]


def test_lines_that_differ_only_in_typing_share_a_key():
    assert Line.of("B-baka, I DON'T care!!").key == Line.of("baka i dont caaaare").key
    assert Line.of("ok 😊").key != Line.of("ok 😡").key


def test_a_line_past_the_japanese_tokenizer_s_limit_is_read_whole():
    text = "今日は晴れ。" * 3000
    assert "".join(token.surface for token in Line.of(text).tokens) == text


def test_threads_can_read_japanese_at_once():
    texts = [f"今日は{count}杯のラーメンを食べた" for count in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lemmas, texts)) == [lemmas(text) for text in texts]


PIECES = [
    "お前",
    "は",
    "ない",
    "バカ",
    "死ね",
    "、",
    "ー",
    " ",
    "you",
    "not",
    "'s",
    "idiot",
    "(",
    "😡",
]


@settings(deadline=None)
@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_can_be_read(text):
    line = Line.of(text)
    for index, token in enumerate(line.tokens):
        assert line.text[token.start : token.end] == token.surface
        start, end = line.span(index, index + 1)
        assert 0 <= start < end <= len(text)
    sentiment = read_sentiment(line)
    assert -1 <= sentiment.score <= 1
    assert 0 <= sentiment.intensity <= 1
    assert 0 <= read_abuse(line).probability <= 1


def test_a_finding_is_worked_out_once_for_each_line():
    asked = []
    find = once_per_line(lambda line: asked.append(line.text) or len(line.tokens))
    one, other = Line.of("hello there"), Line.of("bye")

    assert [find(one), find(other), find(one)] == [2, 1, 2]
    assert asked == ["hello there", "bye"]
