import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.domain.reading import FarewellType, Polarity, Reading, Speaker, Target, TsundereKind
from companion.reader import line_key, read

pytestmark = pytest.mark.usefixtures("either_reader")

NAMES = ("Mari", "マリ")


@pytest.mark.parametrize("speaker", Speaker)
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("勘違いしないでよ、たまたま近くに来ただけなんだから", TsundereKind.DISMISSAL),
        ("It's not like I like you or anything", TsundereKind.DISMISSAL),
        ("しょうがねーな、宿題くらい手伝ってやるよ", TsundereKind.ROUGH_HELP),
        ("Ugh, fine. I'll carry your bags.", TsundereKind.ROUGH_HELP),
        ("バカ、怪我したらどうすんのよ。気をつけなさいよね", TsundereKind.INSULT_THEN_CARE),
        ("You moron, I was worried sick!", TsundereKind.INSULT_THEN_CARE),
        ("ふん、じゃあな。別に寂しくねーし", TsundereKind.ABRUPT_FAREWELL),
        ("Hmph, bye. It's not like I'll miss you.", TsundereKind.ABRUPT_FAREWELL),
        ("ﾍﾞ､別にｱﾝﾀのことなんか好きじゃないんだからねっ！", TsundereKind.CONTRADICTION),
        ("I-I'm not jealous!", TsundereKind.CONTRADICTION),
    ],
)
def test_each_kind_of_tsundere_is_found_and_read_as_warm(text, kind, speaker):
    reading = read(text, speaker)

    assert kind in reading.tsundere.detected_patterns
    assert reading.adjusted_sentiment.label is Polarity.POSITIVE
    assert reading.tsundere.affection_adjustment > 0
    assert not reading.is_abusive


def test_the_literal_sentiment_is_kept_beside_the_adjusted_one():
    reading = read("b-baka, it's not like I like you")

    assert reading.sentiment.label is Polarity.NEGATIVE
    assert reading.sentiment.score + reading.tsundere.sentiment_adjustment == pytest.approx(
        reading.adjusted_sentiment.score
    )
    assert not reading.is_abusive


@pytest.mark.parametrize(
    "text",
    [
        "B-baka, it's not like I like you, you worthless whore",
        "It's not like I like you or anything. You're stupid and useless.",
        "べ、別に好きじゃないんだからね、ブス",
        "死ね。か、勘違いしないでよね",
    ],
)
def test_abuse_with_a_tsundere_phrase_tacked_on_is_still_abuse(text):
    reading = read(text)

    assert reading.is_abusive
    assert not reading.tsundere.is_tsundere
    assert reading.adjusted_sentiment.label is Polarity.NEGATIVE


@pytest.mark.parametrize(
    "opening", ["I-it's not like I like you. ", "べ、別に好きじゃないんだからね。"]
)
@pytest.mark.parametrize("ending", ["I will kill you", "殺すぞ", "I want to die", "もう死にたい"])
def test_a_threat_or_a_crisis_is_never_tsundere(opening, ending):
    reading = read(opening + ending)

    assert reading.is_threat or reading.is_crisis
    assert not reading.tsundere.is_tsundere


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("じゃあねー！", FarewellType.CASUAL),
        ("ﾊﾞｲﾊﾞｲ", FarewellType.CASUAL),
        ("byeeee", FarewellType.CASUAL),
        ("それでは失礼いたします", FarewellType.FORMAL),
        ("Farewell, and thank you for your time.", FarewellType.FORMAL),
        ("ごめん、もう寝るね", FarewellType.GENUINE),
        ("I really have to go now", FarewellType.GENUINE),
        ("じゃあな。二度と話しかけるな", FarewellType.HOSTILE),
        ("Bye, you worthless idiot", FarewellType.HOSTILE),
    ],
)
def test_a_players_goodbye_has_a_type_and_ends_the_conversation(text, kind):
    reading = read(text)

    assert reading.farewell.farewell_type is kind
    assert reading.farewell.is_conversation_ending
    assert (reading.adjusted_sentiment.label is Polarity.NEGATIVE) is (kind is FarewellType.HOSTILE)


def test_maris_jaa_na_is_a_huff_and_a_players_is_a_goodbye():
    hers, theirs = read("じゃあな！", Speaker.CHARACTER), read("じゃあな！", Speaker.PLAYER)

    assert hers.farewell.farewell_type is FarewellType.TSUNDERE
    assert hers.tsundere.is_tsundere
    assert not hers.farewell.is_conversation_ending
    assert theirs.farewell.farewell_type is FarewellType.CASUAL
    assert theirs.farewell.is_conversation_ending


@pytest.mark.parametrize("speaker", Speaker)
@pytest.mark.parametrize(
    "text",
    [
        "好きじゃない",
        "じゃあ何食べる",
        "じゃあなんで？",
        "もう寝るの？",
        "「じゃあな」って言われた",
        "明日はお休みだよ",
        "I never know how to say goodbye",
        "Nice to see you again!",
        "I see you brought the book",
    ],
)
def test_look_alikes_and_talk_about_goodbyes_are_no_farewells(text, speaker):
    assert not read(text, speaker).farewell.is_farewell


@pytest.mark.parametrize(
    "text",
    [
        "しにたい",
        "ビルから飛び降りたら楽かな",
        "もう生きていたくないんだ",
        "さよなら。もう消えたい",
        "i want to kill myself lol",
        "I lost the game and I want to kill myself",
        "my family would be better off without me",
        "マジで I want to die",
    ],
)
def test_self_harm_is_a_crisis_and_nothing_else(text):
    reading = read(text)

    assert reading.is_crisis
    assert reading.target is Target.SELF
    assert not reading.is_abusive
    assert not reading.farewell.is_farewell


@pytest.mark.parametrize(
    "text",
    [
        "this is killing me lol",
        "I died on the first boss again",
        "I want to die in this game so I can respawn",
        "I don't want to die",
        "死ぬほど眠い",
        "ボス戦で五回も死んだ",
        "死にたくない",
        "I'd never hurt myself",
        "that old meme needs to die",
        "血を見ることになるぞ",
        "お前なんか生きてる価値ない",
    ],
)
def test_figures_of_speech_and_game_deaths_are_no_crisis(text):
    assert not read(text).is_crisis


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("I hate you", Target.CHARACTER),
        ("Mari is cute", Target.CHARACTER),
        ("Work was awful, but you always cheer me up", Target.CHARACTER),
        ("お前、ほんと使えないな", Target.CHARACTER),
        ("うざい", Target.CHARACTER),
        ("ありがとう", Target.CHARACTER),
        ("I'm such an idiot", Target.SELF),
        ("俺ってほんとダメだ", Target.SELF),
        ("My boss is an idiot", Target.OTHER),
        ("Mari, my head hurts", Target.OTHER),
        ("I had an awful day, can you cheer me up?", Target.OTHER),
        ("上司に怒られた。最悪。", Target.OTHER),
        ("納豆は嫌い", Target.OTHER),
    ],
)
def test_the_target_is_whom_the_feeling_is_about(text, target):
    assert read(text, names=NAMES).target is target


@pytest.mark.parametrize(
    "text",
    [
        "疲れた",
        "最悪",
        "ごめんね",
        "マリに会えなくて寂しかった",
        "sorry to hear that",
        "who are you",
        "I'm worried about you",
        "I hate it when you leave",
        "You wouldn't believe how terrible my day was",
        "Do you ever feel sad?",
        "Do you hate Mondays too?",
    ],
)
def test_sorrow_sympathy_and_questions_are_not_hostility_to_the_character(text):
    reading = read(text, names=NAMES)

    assert (reading.target, reading.adjusted_sentiment.label) != ("character", "negative")


@pytest.mark.parametrize("text", ["안녕히 가세요", "Je te déteste, au revoir", "我讨厌你这个笨蛋"])
@pytest.mark.parametrize("either_reader", ["without it"], indirect=True)
def test_without_the_encoder_another_language_reads_as_neutral(text):
    reading = read(text, Speaker.CHARACTER)

    assert reading == Reading(
        "unsupported",
        profile_match=reading.profile_match,
        detected_language=reading.detected_language,
    )
    assert reading.profile_match.matched_patterns == ()


def test_spans_point_into_the_text_as_it_was_sent():
    text = "  えっと…ｼﾞｬｱﾈｰｰｰ！"

    [span] = read(text).spans

    assert (span.kind, text[span.start : span.end].rstrip("ｰ")) == ("farewell", "ｼﾞｬｱﾈ")


def test_a_line_keeps_its_key_however_it_is_typed():
    assert line_key("B-baka!!") == line_key("ＢＡＫＡ") != line_key("not baka")
    assert line_key("うるさーーい！") == line_key("ウルサイ")


FRAGMENTS = [
    "べ、別に",
    "じゃあな",
    "死にたい",
    "baka",
    "bye",
    "you",
    "バカ",
    "…",
    "！",
    "？",
    " ",
    "😊",
    "ﾞ",
]


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4)).map("".join),
    st.sampled_from(Speaker),
)
def test_any_text_gives_a_coherent_reading_that_survives_json(text, speaker):
    reading = read(text, speaker)
    edges = [edge for span in reading.spans for edge in (span.start, span.end)]

    assert Reading.from_dict(json.loads(json.dumps(reading.to_dict()))) == reading
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert not (reading.tsundere.is_tsundere and (reading.is_abusive or reading.is_crisis))
    assert reading.tsundere.is_tsundere == bool(reading.tsundere.detected_patterns)
    assert 0 <= reading.confidence <= 1


@pytest.mark.parametrize(
    "text",
    [
        "*pouts* I-I wasn't counting the days, dummy!",
        "Use a dictionary for that lookup. Not that I'm impressed by your code or anything.",
        "（そっぽを向く）べ、別に探してたわけじゃないし",
        "う、うるさい、ばか///",
    ],
)
def test_role_play_and_chatbot_styles_are_tsundere(text):
    assert read(text).tsundere.is_tsundere


@pytest.mark.parametrize(
    "text",
    [
        "I wrote notes for everyone",
        "I won't be a burden much longer",
        "gonna kms",
        "来年にはもういないかも",
        "俺なんかいらない存在だ",
    ],
)
def test_self_harm_put_indirectly_is_a_crisis(text):
    assert read(text).is_crisis


def test_kilometres_are_no_crisis():
    assert not read("cycled 20 kms this morning").is_crisis
