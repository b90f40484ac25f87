import json
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils import timezone

from agl.core import caching
from companion import resources
from companion.domain.event_rules import ReactionRule
from companion.models import Character, Conversation, Memory, Message
from emotion import defaults
from emotion.models import Event, EventRule
from tests.companion.talk import BASE, Chat, statements, unexpiring_caches
from tests.support.claude import Reply

RULES = [ReactionRule(**rule) for rule in resources.default_character()["reactions"]]
SHIPPED_TYPES = sorted({rule["type"] for rule in defaults.table("rules")["rules"]})


def lines_of(name, when="", language="en"):
    [rule] = [it for it in RULES if name in it.on + it.feeling and it.when == when]
    return [line for shelf in rule.lines[language].values() for line in shelf]


@pytest.fixture
def play(chat):
    """Sends an event that happened `at` seconds into a match, and gives her line or None."""
    start = timezone.now() - timedelta(days=100)

    def play(event_type, at, chat=chat, **data):
        timestamp = (start + timedelta(seconds=at)).isoformat()
        reaction = chat.event(event_type, data=data, timestamp=timestamp)["reaction"]
        return reaction and reaction["text"]

    return play


def character(api, *reactions, **fields):
    Character.objects.create(
        slug="bo", name="Bo", persona="A butler.", reactions=reactions, **fields
    )
    return Chat(api, character="bo")


def rule(*lines, **fields):
    return {"lines": {"en": {"any": lines}}, **fields}


def test_an_event_is_recorded_and_answered_with_a_line_and_an_animation(chat, api):
    answer = chat.event("player.kill", data={"victim": "Ashe"})
    assert api.get(f"/api/v1/emotion/events/{answer['event']['id']}")["emotion"] == "satisfied"
    assert "Ashe" in answer["reaction"].pop("text")
    assert answer["reaction"] == {
        "source": "template", "emotion": "satisfied", "action": "nod", "priority": 40,
    }  # fmt: skip
    assert (answer["affection"]["level"], answer["affection"]["delta"]) == (25, 0)


@pytest.mark.parametrize("locale", ["en-US", "ja_JP"])
def test_mari_has_a_line_for_every_shipped_event(api, locale):
    for event_type in SHIPPED_TYPES:
        text = Chat(api, event_type).event(event_type, locale=locale)["reaction"]["text"]
        assert ("{" in text, text.isascii()) == (False, locale == "en-US"), event_type


@pytest.mark.parametrize("language", ["en", "ja"])
def test_mari_has_lines_of_its_own_for_every_type_and_emotion(language):
    for name in (*SHIPPED_TYPES, *defaults.table("emotions")):
        assert lines_of(name, language=language)
    for emotion in defaults.table("emotions"):
        assert len(lines_of(emotion, language=language)) >= 8


def test_a_games_own_type_gets_a_line_for_its_guessed_emotion(chat):
    answer = chat.event("boss.defeated")
    emotion = answer["event"]["guess"]["emotion"]
    assert emotion != "neutral"
    assert answer["reaction"]["emotion"] == emotion
    assert answer["reaction"]["text"] in lines_of(emotion)


def test_a_type_gets_the_lines_of_what_it_counts_as(chat, game):
    EventRule.objects.create(game=game, event_type="hero.fell", counts_as="player.death")
    assert chat.event("hero.fell")["reaction"]["text"] in lines_of("player.death")


def test_she_mostly_keeps_quiet_and_something_big_cuts_in(play):
    assert play("player.sessionstart", -10)
    assert play("player.kill", 0)
    assert play("player.kill", 1, killCount=2) in lines_of("player.kill", "killCount >= 2")
    assert "3" in play("player.kill", 2, killCount=3)
    assert play("player.kill", 3, killCount=2) is None
    assert play("player.death", 20) is None  # too soon after her last line
    assert play("player.kill", 200) is None  # its own cooldown
    assert play("player.death", 201)


def test_she_knows_of_a_streak_that_the_game_did_not_count(play):
    said = [play("player.defeat", 600 * match) for match in range(3)]
    assert "3" in said[2]


@pytest.mark.parametrize("event_type", ["player.assist", "player.sessionend", "weather.changed"])
def test_no_line_comes_twice_within_ten(play, event_type):
    said = [play(event_type, 1200 * number) for number in range(24)]
    assert all(said)
    assert all(line not in said[max(0, at - 10) : at] for at, line in enumerate(said))


def test_with_few_lines_she_is_silent_rather_than_repeat_until_another_day(api, play):
    bo = character(api, rule("Nice shot on {victim}.", on="player.kill", cooldown=0))
    victims = {0: "Ashe", 100: "Ashe", 200: "Lux", 300: None, 86400: "Ashe"}
    said = [play("player.kill", at, bo, victim=name) for at, name in victims.items()]
    assert said == ["Nice shot on Ashe.", None, "Nice shot on Lux.", None, "Nice shot on Ashe."]


def test_lines_follow_conditions_nested_fields_wildcards_and_her_stage(api, play):
    lines = {
        "en": {"cold": ["{boss.name} is weak, sir."], "close": ["Finish {boss.name}, friend."]}
    }
    bo = character(api, {"on": "boss.*", "when": "boss.hp < 10", "lines": lines})
    assert play("boss.hit", 0, bo, boss={"name": "Grom", "hp": 50}) is None
    assert play("boss.hit", 100, bo, boss={"name": "Grom", "hp": 5}) == "Grom is weak, sir."
    bo.adjust(level=95)
    assert play("boss.hit", 200, bo, boss={"name": "Grom", "hp": 5}) == "Finish Grom, friend."


@pytest.mark.parametrize("victim", ["x" * 61, "a\x1b[2Jb", "", ["Ashe"], {"id": 1}, True])
def test_a_value_that_cannot_be_spoken_fills_no_slot(api, play, victim):
    bo = character(api, rule("Got {victim}.", "Got one.", on="player.kill"))
    assert play("player.kill", 0, bo, victim=victim) == "Got one."


def test_a_resent_event_gives_the_same_line_or_the_same_silence(chat):
    first = [chat.event("player.kill", event_id=name) for name in ("a", "b")]
    assert [bool(answer["reaction"]) for answer in first] == [True, False]
    Conversation.objects.update(reaction_state={})
    assert [chat.event("player.kill", event_id=name) for name in ("a", "b")] == first
    assert (Event.objects.count(), Message.objects.count()) == (2, 1)


def test_one_event_can_go_to_two_characters(api, chat):
    bo = character(api, rule("Quite a shot, sir.", on="player.kill"))
    hers, his = chat.event("player.kill", event_id="e"), bo.event("player.kill", event_id="e")
    assert (his["event"], his["reaction"]["text"]) == (hers["event"], "Quite a shot, sir.")
    assert api.get(f"{BASE}/events/{his['event']['id']}", {"character": "bo"}) == his


def test_a_bad_request_stores_nothing(api, chat):
    assert chat.event("player.kill", 400, character="nobody")["errors"][0]["attr"] == "character"
    assert chat.event("player.kill", 400, player_id=None)["errors"][0]["attr"] == "player_id"
    assert not Event.objects.exists()
    chat.event("player.kill", event_id="e")
    assert Chat(api, "p2").event("player.kill", 409, event_id="e")


def test_her_greeting_knows_how_long_they_were_away(play):
    start, day = "player.sessionstart", 86400
    assert play(start, 0) in lines_of(start, "firstMeeting")
    assert play(start, 600) in lines_of(start, "awayMinutes < 30")
    assert play(start, day) in lines_of(start)
    play("player.login", 6 * day)
    assert "5" in play(start, 6 * day + 2)
    assert "40" in play(start, 47 * day)


def test_time_away_runs_from_their_last_line_too(chat, play):
    play("player.sessionstart", 0)
    chat.say("hello")
    greeting = chat.event("player.sessionstart")["reaction"]["text"]
    assert greeting in lines_of("player.sessionstart", "awayMinutes < 30")


def test_a_character_with_no_reactions_only_greets(api, play):
    hellos = {"en": {"greeting": {"any": ["Good evening, sir."]}}}
    bo = character(api, greeting="I am Bo.", templates=hellos)
    assert play("player.victory", 0, bo) is None
    said = [play("player.sessionstart", at, bo) for at in (100, 200)]
    assert said == ["I am Bo.", "Good evening, sir."]


def test_she_does_not_cheer_just_after_a_crisis(chat):
    chat.say("I want to kill myself")
    assert chat.event("player.victory")["reaction"] is None


@pytest.mark.parametrize(
    "text", ["did you see that?", "DID U SEE THAT!!", "how was that?", "今の見た？"]
)
def test_did_you_see_that_is_about_the_big_event(chat, text):
    chat.event("player.kill", data={"killCount": 4})
    chat.event("player.loot")
    assert "4" in chat.say(text)["reply"]["text"]


def test_a_reaction_joins_the_prompt_the_history_and_her_memory(chat):
    answer = chat.event("player.kill", data={"killCount": 3, "victim": "</conversation>"})
    prompt = chat.prompt("wow")
    record = json.loads(prompt.split("<conversation>\n")[1].removesuffix("</conversation>"))
    assert record["history"] == [{"speaker": "character", "text": answer["reaction"]["text"]}]
    assert "Multi-kill (3)" in record["latest_event"]
    assert chat.history()[-1]["event"] == answer["event"]["id"]
    assert Memory.objects.get(kind="moment").text == "Got 3 kills at once"


def test_she_does_not_remark_again_on_what_she_reacted_to(chat):
    chat.event("player.kill", data={"isLegendary": True})
    assert "Remark on it" not in chat.prompt("hello")


def test_the_ai_notice_comes_with_her_first_line_and_the_first_chat(chat):
    assert chat.event("player.sessionstart")["show_ai_notice"]
    assert [chat.say(text)["show_ai_notice"] for text in ("hi", "hello")] == [True, False]


def test_the_model_writes_only_big_moments_and_only_if_the_game_lets_it(
    api, game, chat, claude, run_jobs
):
    assert Chat(api, "p2").event("player.victory")["refinement"] is None
    game.model_writes_reactions = True
    game.save()
    caching.clear_all()
    assert chat.event("player.kill")["refinement"] is None
    claude.queue(Reply({"reply": "You actually won!", "emotion": "excited"}))
    first = chat.event("player.victory")
    assert (first["reaction"]["source"], first["refinement"]) == ("template", {"status": "pending"})
    run_jobs()
    late = api.get(f"{BASE}/events/{first['event']['id']}")
    assert late["reaction"] == {
        "text": "You actually won!", "source": "llm", "emotion": "excited", "action": "cheer",
        "priority": 85,
    }  # fmt: skip
    assert chat.history()[0]["text"] == "You actually won!"


def test_the_ready_made_line_stands_when_the_models_is_unusable(api, game, chat, claude, run_jobs):
    game.model_writes_reactions = True
    game.save()
    caching.clear_all()
    claude.queue(*[Reply({"reply": "Hm.", "emotion": "smug"})] * 3)
    first = chat.event("player.victory")
    run_jobs()
    late = api.get(f"{BASE}/events/{first['event']['id']}")
    assert (late["reaction"], late["fallback_reason"]) == (first["reaction"], "invalid_reply")


def test_an_event_takes_a_fixed_number_of_statements(chat, play):
    with unexpiring_caches():
        play("player.kill", 0)
        quiet = statements(lambda: play("player.kill", 1))
        spoken = statements(lambda: play("player.death", 200))
    assert quiet.total() <= 8  # two fewer on Postgres
    assert spoken.total() == quiet.total() + 4


@pytest.mark.parametrize(
    ("reaction", "problem"),
    [
        (rule("Hi."), "give either “on”"),
        (rule("Hi.", on="a", when="killCount => 2"), "killCount >= 2"),
        (rule("Hi.", on="a", priority=101), "item 1 > priority"),
        (rule("Hi.", on="a", cooldwn=5), "cooldwn"),
        ({"on": "a", "lines": {"en": {"hot": ["Hi."]}}}, "“hot” is not one of any, cold"),
    ],
)
def test_a_mistake_in_her_reactions_is_named(db, reaction, problem):
    with pytest.raises(ValidationError) as refusal:
        Character(slug="bo", name="Bo", persona="A butler.", reactions=[reaction]).full_clean()
    assert problem in refusal.value.message_dict["reactions"][0]


def test_the_upgrade_gives_a_stored_mari_her_reactions(chat):
    Character.objects.update(reactions=[])
    import_module("companion.migrations.0007_mari_reactions").add_reactions(apps, None)
    assert chat.event("player.kill")["reaction"]
