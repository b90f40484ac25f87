"""A game's own rules, made in the admin as staff make them."""

import pytest

from emotion.models import EventRule, GameEmotion
from tests.emotion.conftest import ANALYZE, RULE
from tests.support.servers import eventually

PROFILE = {"kind": "personality", "positive": 1, "negative": 1, "fade": 1}


def test_a_rule_can_read_the_games_own_fields(add, send, other_api):
    dragon = {**RULE, "event_type": "Game.DragonKill"}
    assert not add("eventrule", **dragon)
    stolen = {
        "condition": "stolen and dragon_type = fire or air",
        "reasoning": "Stole {dragonType}",
    }
    assert not add("eventrule", **dragon | stolen | {"emotion": "amazed"})

    assert send("game.dragonkill", dragonType="Air", stolen="True")["reasoning"] == "Stole air"
    answer = send("game.dragonkill", dragonType="Air", stolen="False")
    assert (answer["emotion"], answer["confidence"]) == ("proud", 0.85)
    assert other_api.post(ANALYZE, {"type": "game.dragonkill"})["emotion"] == "neutral"


def test_an_override_beats_the_shipped_rule_and_the_cache(add, send):
    send("kill", killCount=5)
    add("eventrule", **RULE, event_type="player.kill", condition="killCount >= 5")
    assert [send("kill", killCount=n)["emotion"] for n in (5, 4)] == ["proud", "excited"]


def test_another_process_sees_an_edit_without_being_told(game, send):
    send("victory")
    GameEmotion.objects.create(game=game, name="happy", action="grin")
    eventually(lambda: send("victory")["action"] == "grin", seconds=30)


def test_a_word_in_a_games_condition_is_no_longer_unknown(add, send):
    assert send("achievement", rarity="mythic")["confidence"] < 0.8
    add("eventrule", **RULE, event_type="player.achievement", condition="rarity = mythic")
    assert send("achievement", rarity="mythic")["confidence"] == 0.85


def test_multipliers_can_be_changed_and_added(add, send):
    assert not add("gamemultiplier", name="low_health_positive", factor="0.6")
    assert not add("gamemultiplier", name="ranked", factor="1.5", condition="mode = ranked")
    assert send("lootepic", playerHealth=5)["intensity"] == 0.48
    answer = send("loot", mode="Ranked", inCombat=True)
    assert answer["intensity"] == 0.99
    assert answer["reasoning"] == "Picked up loot (ranked) (in combat)"


def test_a_new_emotion_has_its_animation_and_cannot_be_deleted_in_use(add, send, admin_client):
    assert not add("gameemotion", name="smug", action="smirk", valence="0.5", expression="relaxed")
    assert not add("eventrule", **RULE | {"emotion": "smug"}, event_type="game.ace")
    answer = send("game.ace", player_id="p1")
    assert (answer["action"], answer["mood"]["expression"]["relaxed"]) == ("smirk", 0.9)

    smug = GameEmotion.objects.get()
    admin_client.post(f"/admin/emotion/gameemotion/{smug.pk}/delete/", {"post": "yes"})
    assert GameEmotion.objects.exists()


def test_a_games_own_profile_can_be_assigned(add, api, send):
    assert not add("gameprofile", **PROFILE, name="diva", swaps='{"sad": "angry"}', actions="{}")
    api.put("/api/v1/emotion/players/p1/profile", {"personality": "diva"})
    assert send("defeat", player_id="p1")["emotion"] == "angry"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"emotion": "smug"}, "is not one of"),
        ({"intensity": "1.5"}, "less than or equal to 1"),
        ({"intensity": "NaN"}, "Enter a number"),
        ({"condition": "killCount >>= 2"}, "cannot be read"),
        ({"condition": "killCount = lots"}, "whole number"),
        ({"condition": "speed > fast"}, "one number"),
        ({"condition": "rarity > 2"}, "no order"),
        ({"condition": "stolen or mvp"}, "cannot be read"),
        ({"condition": "rarity"}, "never"),
        ({"reasoning": "{killCount.__class__}"}, "condition tests"),
    ],
)
def test_a_bad_rule_is_refused_with_the_reason(add, change, complaint):
    assert complaint in add("eventrule", **RULE | change, event_type="player.kill")
    assert not EventRule.objects.exists()


def test_bad_multipliers_and_profiles_are_refused(add):
    assert "needs a condition" in add("gamemultiplier", name="mpv", factor=2)
    assert "is not one of" in add("gamemultiplier", name="mvp", factor=2, emotions="happy, glad")
    assert "is not one of" in add("gameprofile", **PROFILE, name="x", swaps='{"sad": "blue"}')
    assert "object of names" in add("gameprofile", **PROFILE, name="x", swaps="[1]")
