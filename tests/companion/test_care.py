import pytest

from companion import resources
from companion.models import CrisisContacts, Message

MARI = resources.default_character()["templates"]["en"]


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
