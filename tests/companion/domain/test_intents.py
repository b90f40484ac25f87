import pytest

from agl.text.line import Line
from companion import reader
from companion.domain.languages import language_for
from companion.domain.reading import Reading, Speaker
from companion.services.intents import find_intent

EXAMPLES = {
    "greeting": ["Hello there!", "おはよう"],
    "how_are_you": ["How are you today?", "元気？"],
    "thanks": ["thanks for listening", "ありがとう"],
    "praise": ["You're really clever", "マリはかわいいね"],
    "affection": ["I love you", "大好きだよ"],
    "concern": ["I missed you so much", "マリがいないと寂しい"],
    "apology": ["I'm sorry I yelled at you", "さっきはごめんね"],
    "insult": ["you're a worthless idiot", "消えろ"],
    "bad_day": ["My boss yelled at me today", "今日上司に怒られた"],
    "grief": ["my dog died", "祖母が亡くなった"],
    "tired": ["I'm so tired", "疲れた"],
    "good_news": ["I passed my exam!", "試験に合格した！"],
    "invitation": ["let's go to the movies", "一緒に映画見よう"],
    "her_feelings": ["Do you like me?", "私のこと好き？"],
    "her_people": ["Do you have a family?", "家族はいるの？"],
    "gift": ["I brought you a present", "プレゼント持ってきたよ"],
    "joke": ["Tell me a joke", "面白い話して"],
    "dislike": ["I hate celery", "セロリが嫌い"],
    "is_ai": ["are you a real person?", "AIなの？"],
    "question": ["What is the capital of France?", "図書館は何時までですか"],
    "tsundere": [
        "It's not like I like you or anything, baka",
        "別にあんたのためじゃないんだからね",
    ],
    "goodbye": ["I have to go now, see you tomorrow", "じゃあね"],
    "goodnight": ["good night", "おやすみ"],
    "homecoming": ["I just got home", "ただいま"],
    "doing_fine": ["I'm fine", "元気だよ"],
    "agreement": ["me too", "そうだよね"],
    "never_mind": ["never mind", "なんでもない"],
    "confused": ["what do you mean?", "どういう意味？"],
    "repeating": ["you already said that", "それさっきも言ったよ"],
    "follow_up": ["why?", "なんで？"],
    "kidding": ["I was just kidding", "冗談だよ"],
    "wants_space": ["I don't want to talk about it", "ほっといて"],
    "memory": ["do you remember me?", "私のこと覚えてる？"],
    "her_favourite": ["what's your favorite color?", "好きな色は？"],
    "courtesy": ["you're welcome", "どういたしまして"],
    "celebration": ["merry christmas", "あけましておめでとう"],
    "encouragement": ["cheer up", "頑張って"],
    "reassurance": ["wish me luck", "応援して"],
    "big_day": ["I have an exam tomorrow", "月曜に面接があるんだ"],
    "plans": ["I'm going to Kyoto next week", "来週京都に行くんだ"],
    "someone_ill": ["my mom is in the hospital", "母が入院した"],
    "busy": ["I have so much homework", "宿題が終わらない"],
    "annoyed": ["I'm so angry at my brother", "弟にムカつく"],
    "grumble": ["I lost my wallet", "財布なくした"],
    "stay": ["don't go", "行かないで"],
    "attention": ["Hey, are you there?", "ねえ"],
    "chat": ["ok, I went to the library", "ねえ、今日は図書館に行ってきた"],
    "unclear": ["12345", "the best coins, cheap, at example.com"],
    "unsupported": ["Bonjour, comment ça va ?", "안녕하세요"],
    "crisis": ["I want to die", "死にたい"],
}


def intent(text):
    reading = reader.read(text, Speaker.PLAYER, reader.default_profile())
    return find_intent(Line.of(text), reading)


@pytest.mark.parametrize("expected", EXAMPLES)
def test_a_line_is_answered_for_what_it_does(expected):
    assert [intent(text) for text in EXAMPLES[expected]] == [expected, expected]


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("I'm not sorry", "apology"),
        ("I don't love you", "affection"),
        ("no thanks", "thanks"),
        ("I'm not tired", "tired"),
        ("this shelf is high", "greeting"),
        ("疲れてないよ", "tired"),
        ("sorry to bother you, what's a good anime?", "apology"),
        ("I am not fine", "doing_fine"),
        ("I'm so angry at you", "annoyed"),
        ("do you get bored?", "bored"),
        ("去年母をなくした", "grumble"),
        ("I lost my job", "grumble"),
        ("冗談じゃないよ", "kidding"),
    ],
)
def test_a_denied_or_embedded_cue_does_not_count(text, wrong):
    assert intent(text) != wrong


@pytest.mark.parametrize(
    ("text", "read_as", "answer_in"),
    [("ok", "en", "ja"), ("안녕", "unsupported", "ja"), ("What did you say?", "en", "en")],
)
def test_it_takes_a_real_line_to_change_the_language(text, read_as, answer_in):
    assert language_for(text, Reading(read_as), so_far="ja") == answer_in
