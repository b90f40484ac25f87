import pytest

from agl.text.identification import language_code
from agl.text.line import Line

JAPANESE = (
    "最悪|了解|準備完了|是非|草|ｱﾘｶﾞﾄ|www|。。。|このgame最高|thanks、助かった|你好って言われた"
    "|我慢|作業終了|大好物|好調|怪我|放心状態"
)
ENGLISH = (
    "k|no|die|u there|gg ez|helo thre|i lvoe u|b-baka|café|ur sus af|hola my friend how are you"
    "|I flew to Los Angeles|what does 好き mean in English?|😊|(´・ω・`)|¯\\_(ツ)_/¯|42|"
)
OTHER = (
    "你好|謝謝|我喜歡你|他在学校|今天天气很好|안녕|네|привет|да|สวัสดี|مرحبا|hola|te amo|no me gusta"
    "|¿Cómo estás?|je t'aime|merci beaucoup|Ich liebe dich|was ist das|die Katze schläft"
    "|eu te odeio|ciao come stai|selamat pagi"
    "|下雪了|好熱|我餓|等一下|tengo sueño|keine Ahnung|desculpa|mi manchi|aku capek"
    "|slaap lekker|hyvää yötä|dobranoc|iyi geceler|magandang gabi"
)


@pytest.mark.parametrize("text", JAPANESE.split("|"))
def test_japanese_is_known_without_kana_and_when_mixed(text):
    assert Line.of(text).language == "ja"


@pytest.mark.parametrize("text", ENGLISH.split("|"))
def test_short_slangy_mistyped_and_wordless_lines_are_english(text):
    assert Line.of(text).language == "en"


@pytest.mark.parametrize("text", OTHER.split("|"))
def test_any_other_language_is_unsupported(text):
    assert Line.of(text).language == "unsupported"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("good morning", "en"),
        ("おはよう", "ja"),
        ("今天天气很好", "zh"),
        ("hola", "es"),
        ("je t'aime", "fr"),
        ("eu te odeio", "pt"),
        ("привет", "ru"),
        ("안녕", "ko"),
        ("مرحبا", "ar"),
        ("मुझे चाय पसंद है", "hi"),
        ("😊 123", None),
    ],
)
def test_a_language_is_named_when_the_line_shows_it(text, code):
    assert language_code(Line.of(text)) == code
