import pytest

from agl.text.line import Line
from agl.text.sentiment import read_sentiment

pytestmark = pytest.mark.usefixtures("either_reader")


def read(text):
    return read_sentiment(Line.of(text))


def cases(**texts_by_label):
    pairs = [(text, label) for label, texts in texts_by_label.items() for text in texts.split("|")]
    return pytest.mark.parametrize(("text", "label"), pairs)


@cases(
    positive="今日は会えてよかった|そのリボンかわいいじゃん|thanks, that helped|glad you came",
    neutral="マリは普段何してるの？|コンビニ行ってくる|ゲームばかりしてるよ|what's for dinner?",
    negative="バイト先で怒られちゃった|お前ほんとバカだな|I lost my job|you're a pile of junk",
)
def test_everyday_chat_is_read_as_a_person_would(text, label):
    assert read(text).label == label


@cases(
    negative="あんまり楽しくなかった|好きになれない|this ramen isn't good|I don't think I love you"
)
def test_negated_praise_is_negative(text, label):
    assert read(text).label == label


@cases(
    positive="君のことは嫌いじゃないんだ|悪くはない|I really don't hate you|you're not so annoying"
)
def test_litotes_is_positive(text, label):
    assert read(text).label == label


@cases(
    positive="この服、素敵じゃない？|楽しくてたまらない|I can't stop laughing|never felt so happy"
)
def test_a_negative_that_denies_nothing_leaves_the_feeling_alone(text, label):
    assert read(text).label == label


@cases(
    positive="💕|(*^▽^*)|:)|👍🏽|ｽﾃｷ|thanks so much for today|まじでawesome",
    negative="😭|(>_<)|:(|だるーい|ugh",
)
def test_faces_and_very_short_or_mixed_lines_are_read(text, label):
    assert read(text).label == label


@cases(
    negative="Oh great, it's raining again|thanks a lot for nothing|はいはい、偉い偉い|lovely 🙄"
)
def test_marked_sarcasm_is_negative(text, label):
    assert read(text).label == label


@cases(positive="it was scary but I loved it", negative="可愛いけど性格が最悪")
def test_what_follows_a_contrast_decides(text, label):
    assert read(text).label == label


def test_a_threat_is_negative_however_it_is_sweetened():
    assert read("I love you and I will kill you lol").label == "negative"


def test_stronger_words_give_a_stronger_score_and_intensity():
    mild, strong = read("not bad"), read("I absolutely LOVE this, it's amazing!!")
    assert 0 < mild.score < strong.score
    assert read("it is on the table").intensity < mild.intensity < strong.intensity


@pytest.mark.parametrize("text", ["te odio 😡", "我恨你", "", " \n"])
@pytest.mark.parametrize("either_reader", ["without it"], indirect=True)
def test_another_language_or_nothing_is_neutral_and_not_guessed_at(text):
    sentiment = read(text)
    assert (sentiment.label, sentiment.score, sentiment.confidence) == ("neutral", 0, 0)
