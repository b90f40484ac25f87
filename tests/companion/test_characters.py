import pytest
from django.core.exceptions import ValidationError

from agl.core import caching
from companion import resources
from companion.models import Character
from tests.companion.talk import BASE, Chat


def butler(**fields):
    return Character(
        **{
            "slug": "ashby",
            "name": "Ashby",
            "persona": "A patient butler.",
            "farewell_phrases": {"じゃあな": "genuine"},
            "topics": {"tea": ["tea", "darjeeling"]},
            "templates": {"en": {"tea": {"any": ["Three minutes, no more."]}}},
        }
        | fields
    )


def test_a_second_character_needs_no_code(api, chat, game):
    butler(game=game).save()
    ashby = Chat(api, character="ashby")
    assert ashby.say("Do you have any Darjeeling?")["reply"]["text"] == "Three minutes, no more."
    assert "A patient butler." in ashby.prompt("You're wonderful")
    assert ashby.standing(character="ashby")["level"] > chat.affection == 25


def test_the_profile_changes_the_reading(api):
    butler().save()
    line = {"text": "じゃあな！", "speaker": "character"}
    mari, ashby = (api.post(f"{BASE}/analyze", line | {"character": c}) for c in ("mari", "ashby"))
    assert mari["farewell"]["farewell_type"] == "tsundere"
    assert ashby["farewell"]["farewell_type"] == "genuine"


def test_a_games_character_is_closed_to_other_games(game, other_api):
    butler(game=game).save()
    refusal = Chat(other_api, character="ashby").say("hello", status=400)
    assert refusal["errors"][0]["detail"].endswith("Try: mari.")


def test_a_games_own_mari_hides_the_shared_one_and_keeps_affection(chat, game, other_api):
    level = chat.say("You're wonderful")["affection"]["level"]
    butler(game=game, slug="mari").save()
    caching.clear_all()
    assert "butler" in chat.prompt("hello")
    assert "butler" not in Chat(other_api).prompt("hello")
    assert chat.affection == level


def test_mari_is_valid_as_shipped():
    assert Character(**resources.default_character()).to_persona().name == "Mari"


@pytest.mark.parametrize(
    ("field", "value", "says"),
    [
        ("templates", {"fr": {}}, "“fr” is not one of ja, en"),
        ("templates", {"en": {"greting": {}}}, "“greting” is not one of"),
        (
            "templates",
            {"en": {"greeting": {"worm": ["Hi"]}}},
            "en > greeting > worm: “worm” is not",
        ),
        (
            "templates",
            {"en": {"greeting": {"any": [" "]}}},
            "greeting > any > item 1: This is empty",
        ),
        ("templates", {"en": {"greeting": {"any": ["{count}"]}}}, "no {count}"),
        ("topics", {"goodbye": ["tea"]}, "built-in"),
        ("topics", {"tea": ["*"]}, "without any word"),
        ("stage_prompts", {"besotted": "…"}, "besotted"),
        ("speech_patterns", ["*"], "without any word"),
        ("nicknames", "Ash", "Write a list"),
        ("tsundere_indicators", {"hmph": 7}, "hmph"),
    ],
)
def test_a_fault_in_a_character_is_named(field, value, says):
    with pytest.raises(ValidationError) as raised:
        butler(**{field: value}).clean()
    assert says in raised.value.message_dict[field][0]
