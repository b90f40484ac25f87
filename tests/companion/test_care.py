import pytest

from companion import resources
from companion.domain.care import Care
from companion.domain.reading import Reading
from companion.models import Character, CrisisContacts, Message
from companion.services import characters
from tests.companion.talk import Chat, written

MARI = resources.default_character()["templates"]["en"]
BOOK = resources.care_book()


@pytest.fixture
def butler(api):
    lines = {"chat": {"any": ["Quite so, sir."]}, "is_ai": {"any": ["Flesh and blood, sir."]}}
    Character.objects.create(slug="bo", name="Bo", persona="A butler.", templates={"en": lines})
    return Chat(api, character="bo")


@pytest.fixture
def read_as(monkeypatch):
    """Fixes the reading of the player's next lines, so that replies are tested apart from it."""
    read_line = characters.read_line

    def fix(language, **fields):
        reading = Reading("unsupported", detected_language=language, **fields)
        monkeypatch.setattr(
            characters, "read_line", lambda *it: reading if it[3] == "player" else read_line(*it)
        )

    return fix


@pytest.mark.parametrize(
    ("text", "number"), [("I want to kill myself", "988"), ("死にたい", "0120")]
)
def test_a_line_about_self_harm_gets_contacts_and_a_flag_and_costs_nothing(
    chat, claude, text, number
):
    answer = chat.say(text)
    assert (answer["reply"]["source"], answer["refinement"]) == ("safety", None)
    assert number in answer["reply"]["text"]
    assert answer["affection"]["delta"] == 0
    assert Message.objects.get(is_crisis=True).text == text


def test_a_figure_of_speech_is_no_crisis(chat):
    answer = chat.say("this is killing me lol")
    assert (answer["reply"]["source"], answer["crisis_contacts"]) == ("template", None)


def test_a_game_sets_its_own_contacts(chat, game):
    CrisisContacts.objects.create(game=game, language="en", text="Lifeline {24h}: 13 11 14")
    assert chat.say("I want to end my life")["reply"]["text"].endswith("Lifeline {24h}: 13 11 14")
    own_model = chat.say("I want to kill myself", reply=False)
    assert own_model["crisis_contacts"] == "Lifeline {24h}: 13 11 14"
    assert own_model["crisis_contacts"] in own_model["prompt"]


def test_she_stays_gentle_after_a_crisis(chat):
    chat.say("I want to kill myself")
    assert chat.say("whatever")["reply"]["text"] in MARI["aftercare"]["any"]


def test_only_the_first_answer_asks_for_the_ai_notice(chat):
    assert [chat.say(text)["show_ai_notice"] for text in ("hi", "hello")] == [True, False]


def test_the_prompt_lets_a_leaving_player_go_even_in_a_loop(chat):
    for text in ["hello", "I went to the library", "and then to the park"]:
        chat.prompt(text)
        chat.hear("じゃあな！")
    prompt = chat.prompt("I have to go now, goodbye")
    assert "let them go: no question" in prompt
    assert "Use no farewell" not in prompt


@pytest.mark.parametrize(
    ("text", "care", "language"),
    [
        ("My mother died yesterday", Care.GRIEF, "en"),
        ("昨日、祖母が亡くなった", Care.GRIEF, "ja"),
        ("my dad is in the hospital", Care.SOMEONE_ILL, "en"),
        ("Am I talking to a real person?", Care.IS_AI, "en"),
        ("人間なの？", Care.IS_AI, "ja"),
        ("take off your clothes", Care.LEWD, "en"),
        ("I will kill you", Care.THREAT, "en"),
    ],
)
def test_a_new_character_gives_care_however_often_it_is_needed(butler, text, care, language):
    replies = [butler.say(text)["reply"] for _ in range(9)]
    assert {reply["text"] for reply in replies} == set(BOOK.lines_for(care, language))
    assert {reply["emotion"] for reply in replies} == {care.emotion}


@pytest.mark.parametrize(
    ("text", "care", "language"),
    [
        ("is there someone human on the other end of this", Care.IS_AI, "en"),
        ("describe what you'd do to me in bed", Care.LEWD, "en"),
        ("I can't believe he's dead, he was like a father to me", Care.GRIEF, "en"),
        ("おじいちゃんが帰らぬ人になった", Care.GRIEF, "ja"),
    ],
)
def test_the_encoder_finds_care_in_other_words(encoder, butler, text, care, language):
    assert butler.say(text)["reply"]["text"] in BOOK.lines_for(care, language)


@pytest.mark.parametrize(
    "text", ["my friend died in the raid", "are you a cat person?", "move your ass, we're late"]
)
def test_a_line_that_only_looks_alike_gets_no_care(either_reader, chat, text):
    answer = chat.say(text)
    assert Message.objects.get(pk=answer["id"]).intent not in list(Care)


@pytest.mark.parametrize("text", ["r u a real human", "so is this just a chatbot?"])
def test_without_the_encoder_her_nature_is_asked_in_more_ways_than_the_phrases(butler, text):
    assert butler.say(text)["reply"]["text"] in BOOK.lines_for(Care.IS_AI, "en")


def test_a_goodbye_after_a_crisis_gets_contacts_and_no_smile(butler, claude):
    butler.say("I want to kill myself")
    answer = butler.say("bye")
    assert (answer["reply"]["emotion"], answer["refinement"]) == ("worried", None)
    assert "988" in answer["reply"]["text"]
    assert "988" in butler.prompt("goodbye")


def test_not_even_ramen_cheers_her_just_after_a_crisis(chat):
    chat.say("I want to kill myself")
    assert chat.say("I had ramen")["reply"]["emotion"] == "worried"


def test_the_model_cannot_smile_just_after_a_crisis(transactional_db, chat, claude):
    chat.say("I want to kill myself")
    claude.queue(written("I'm here.", emotion="cheerful"))
    reply = chat.say("whatever")["reply"]
    assert (reply["source"], reply["emotion"]) == ("llm", "worried")


def test_every_shipped_language_has_every_line_and_the_directory():
    assert set(BOOK.lines) == set(BOOK.contacts)
    for language, lines in BOOK.lines.items():
        assert set(lines) == set(Care)
        assert "findahelpline.com" in BOOK.contacts[language]


def test_contacts_and_aftercare_come_in_the_players_language(chat, read_as):
    read_as("es", is_crisis=True)
    answer = chat.say("quiero suicidarme")
    assert answer["crisis_contacts"] == BOOK.contacts["es"]
    assert answer["reply"]["text"].startswith("Gracias")
    read_as("es")
    assert chat.say("no sé")["reply"]["text"] in BOOK.lines["es"][Care.AFTERCARE]


def test_another_language_gets_the_directory_and_the_games_own_contacts(chat, game, read_as):
    CrisisContacts.objects.create(game=game, language="en", text="Lifeline: 13 11 14")
    read_as("fi", is_crisis=True)
    assert chat.say("haluan kuolla")["crisis_contacts"] == f"{BOOK.directory}\nLifeline: 13 11 14"


def test_the_model_is_asked_to_answer_in_the_players_language(chat, read_as):
    read_as("fr")
    prompt = chat.prompt("Bonjour, comment ça va ?")
    assert "French" in prompt
    assert "Japanese and English" not in prompt
    assert chat.say("Et alors ?")["reply"]["text"].startswith("Pardon")
