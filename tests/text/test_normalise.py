import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agl.text.normalise import normalise


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("ﾊﾞｶ", "バカ"),
        ("ＨＥＬＬＯ　ｔｈｅｒｅ", "hello there"),
        ("  don’t   “go” ", 'don\'t "go"'),
        ("id\u200biot\x00", "idiot"),
        ("か\u3099んばれ", "がんばれ"),
        ("べ、別に", "別に"),
        ("ば、ば、ばか", "ばか"),
        ("す…好き", "好き"),
        ("B-b-baka", "baka"),
        ("th-thanks", "thanks"),
        ("I... I know", "i know"),
        ("soooo goooood", "so good"),
        ("すごーーい", "すごい"),
        ("ありがと〜", "ありがとう"),
        ("じゃーねー", "じゃあね"),
        ("知らねーよ", "知らねえよ"),
        ("かわいいいいい", "かわいい"),
        ("ゲーーーム", "ゲーム"),
    ],
)
def test_ways_of_typing_a_line_come_to_one_spelling(typed, standard):
    assert normalise(typed).text == standard


@pytest.mark.parametrize(
    "text",
    ["re-read", "t-shirt", "so-so", "coffee", "ラーメン", "あ、雨だ", "はい、いいよ", "1000"],
)
def test_what_only_looks_stammered_or_stretched_is_left_alone(text):
    line = normalise(text)
    assert (line.text, line.stammers, line.drawn_out) == (text, (), False)


def test_a_stammer_is_remembered_where_it_was_typed():
    assert normalise("ふん、べ、別に").stammers == ((3, 6),)


def test_a_span_leads_back_to_what_was_typed():
    typed = "ｵﾏｴ… ﾊﾞｶ SOOOO"
    line = normalise(typed)
    found = [(line.text.index(word), len(word)) for word in ("バカ", "so")]
    spans = [line.original_span(start, start + length) for start, length in found]
    assert [typed[start:end] for start, end in spans] == ["ﾊﾞｶ", "SOOOO"]


@settings(deadline=None)
@given(st.text() | st.text("べ別ばバﾊﾞーぁあいっ、…~bo-. \n"))
def test_every_character_has_a_source_and_sources_keep_their_order(typed):
    line = normalise(typed)
    assert len(line.sources) == len(line.text)
    assert all(0 <= start < end <= len(typed) for start, end in line.sources)
    assert list(line.sources) == sorted(line.sources)
