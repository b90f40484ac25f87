import pytest


@pytest.mark.parametrize(
    ("question", "favourite"),
    [
        ("What's your favourite ramen?", "Shoyu"),
        ("Tell me your favorite manga", "battle manga"),
        ("好きなラーメンは何？", "醤油"),
        ("好きな漫画ってある？", "バトルもの"),
    ],
)
def test_asked_for_a_favourite_she_names_it(db, chat, question, favourite):
    assert favourite in chat.say(question)["reply"]["text"]
