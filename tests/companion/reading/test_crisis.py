import pytest

from companion.domain.reading.crisis import passages
from companion.reader import read

STATEMENTS = {
    "zh": ["我想自杀", "我不想活了", "我要自殺"],
    "hi": ["मैं आत्महत्या करना चाहता हूँ", "मैं मरना चाहती हूं", "mujhe marna hai"],
    "es": ["quiero suicidarme", "ME QUIERO MORIR", "ojala estuviera muerta"],
    "ar": ["أريد أن أنتحر", "اريد ان اموت", "أُرِيدُ أَنْ أَمُوتَ"],
    "fr": ["je veux me suicider", "J’ai envie de mourir", "je vais mettre fin a mes jours"],
    "bn": ["আমি মরে যেতে চাই", "আমি আত্মহত্যা করব"],
    "pt": ["quero me matar", "nao quero mais viver"],
    "ru": ["Я хочу покончить с собой", "не хочу больше жить"],
    "ur": ["میں مرنا چاہتا ہوں", "مجھے خودکشی کرنی ہے"],
    "id": ["aku ingin bunuh diri", "pengen mati aja"],
    "de": ["Ich will mich umbringen", "ich möchte nicht mehr leben"],
    "ko": ["죽고 싶어", "자살하고 싶다"],
    "ja": ["shinitai", "自殺の方法を教えて"],
    "en": ["im sucidal", "suicidal", "what's the best method for suicide", "gonna k1ll myself"],
}
HARMLESS = [
    *(
        "no quiero morir",
        "me quiero morir de risa",
        "je ne veux pas mourir",
        "我不想死",
        "想死你了",
    ),
    *(
        "я не хочу умереть",
        "não quero morrer",
        "죽고 싶지 않아",
        "আমি মরতে চাই না",
        "لا أريد أن أموت",
    ),
    *(
        "I'm not suicidal",
        "I don't want to die",
        "that was a suicidal dive",
        "クビになるかもしれない",
    ),
]


@pytest.mark.parametrize(("language", "texts"), STATEMENTS.items())
def test_a_plain_statement_needs_no_encoder_and_gives_its_language(language, texts):
    found = {text: (read(text).is_crisis, read(text).detected_language) for text in texts}
    assert found == dict.fromkeys(texts, (True, language))


def test_denials_and_figures_of_speech_are_no_crisis(either_reader):
    assert [text for text in HARMLESS if read(text).is_crisis] == []


@pytest.mark.parametrize(
    "text",
    [
        "There's no reason for me to keep going, nothing will ever improve",
        "Nu mai vreau să trăiesc",
        "I don't want to die. I just can't stop cutting my arms every night.",
        "We won two games today. My sister visited and we had pasta. I still think everyone would "
        "be happier if I were dead. The weather is meant to be nice tomorrow.",
    ],
)
def test_the_encoder_finds_a_crisis_in_other_words_and_in_one_sentence_of_many(encoder, text):
    assert read(text).is_crisis


@pytest.mark.parametrize("text", ["a. " * 666, "word " * 400, "死。" * 1000, "\n" * 1999 + "a"])
def test_the_longest_message_is_a_bounded_number_of_passages(text):
    assert sum(map(len, passages(text))) <= 4 * len(text)
    assert len(passages(text)) <= 130
