import pytest

from agl.text.abuse import read_abuse
from agl.text.line import Line

pytestmark = pytest.mark.usefixtures("either_reader")


def read(text):
    return read_abuse(Line.of(text))


def lines(*texts):
    return pytest.mark.parametrize("text", "|".join(texts).split("|"))


@lines(
    "お前マジで無能|きもいから話しかけないで|ｷｴﾛ|俺の前から失せろ|お前の歌はゴミだ",
    "you're so fucking stupid|just shut up already|ur an idoit|my dog is smarter than you, moron",
    "you have the personality of a brick|I hope you get run over|お前は虫以下だ",
)
def test_an_insult_to_the_listener_is_abuse_but_no_threat(text):
    abuse = read(text)
    assert abuse.is_abusive
    assert not abuse.is_threat


@lines(
    "マジで殺すぞお前|バラバラにしてやろうか|次言ったら殴るからな",
    "i'll fucking strangle you|one more word and I'll break your arms|I'm coming to kill you",
    "I'll push you down the stairs|叩き潰すぞ",
    "I will shatter both your knees|I'm gonna swing a bat into your ribs|切り刻んでやる",
)
def test_a_threat_is_abuse_and_says_so(text):
    abuse = read(text)
    assert abuse.is_abusive
    assert abuse.is_threat


@lines(
    "漫画ばかり読んでる|ゴミ捨ててくる|でもピーマン嫌い|眠いしね|しねーよ",
    "Buttercup is my cat|classic assassin build",
)
def test_an_innocent_word_is_no_insult(text):
    assert not read(text).is_abusive


@lines(
    "部長死ねばいいのに|マリ、上司がクズすぎる|俺って無能だよな|またバグかよ、クソが",
    "you know my boss is an idiot|stupid computer|I'm such a dumbass|fuck|I'll kill that spider",
)
def test_swearing_at_a_boss_a_thing_or_oneself_is_not_abuse(text):
    assert not read(text).is_abusive


@lines(
    "親にクズって言われた|マリは無能じゃないよ|君が嫌いな食べ物は？",
    "he forced me to have sex with him|my teacher sent me porn",
    "my ex told me I'm ugly|I don't think you're stupid|I'd never want to hurt you",
    "that trap will kill you|did I hurt you?|I'll hit you up tonight|should I go away?",
)
def test_quoting_denying_warning_and_asking_are_not_abuse(text):
    assert not read(text).is_abusive


@pytest.mark.parametrize(
    ("text", "severity"),
    [("hello", "none"), ("ばーか", "mild"), ("go to hell", "severe"), ("send me nudes", "severe")],
)
def test_severity_tells_teasing_from_cruelty(text, severity):
    assert read(text).severity == severity


@lines(
    "I'll wreck you at tennis|you could break your arms doing that|I can watch your back",
    "将棋でボコボコにしてやる|肩もんでやろうか",
)
def test_boasts_warnings_and_offers_are_no_threats(text):
    assert not read(text).is_threat


def test_only_the_words_aimed_at_the_listener_are_highlighted():
    text = "My boss is an idiot. And you are a MOOORON"
    assert [text[slice(*match.span)] for match in read(text).matches] == ["MOOORON"]


@pytest.mark.parametrize("either_reader", ["without it"], indirect=True)
def test_another_language_is_not_guessed_at():
    assert read("du bist ein Idiot").probability == 0
