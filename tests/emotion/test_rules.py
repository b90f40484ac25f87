import pytest

from emotion import defaults

BASE_ANSWERS = [
    ("victory", {}, "happy", 0.9, "smile"),
    ("defeat", {}, "sad", 0.7, "comfort"),
    ("kill", {"killCount": 1}, "satisfied", 0.7, "nod"),
    ("kill", {"killCount": 2}, "excited", 0.95, "cheer"),
    ("kill", {"killCount": 2, "isLegendary": True}, "amazed", 1.0, "surprised_jump"),
    ("death", {"deathStreak": 2}, "disappointed", 0.6, "sigh"),
    ("death", {"deathStreak": 3}, "frustrated", 0.8, "encourage"),
    ("assist", {}, "satisfied", 0.6, "nod"),
    ("teamvictory", {}, "happy", 0.85, "smile"),
    ("teamdefeat", {}, "disappointed", 0.6, "sigh"),
    ("achievement", {}, "happy", 0.7, "smile"),
    ("achievement", {"rarity": "common"}, "happy", 0.7, "smile"),
    ("achievement", {"rarity": "epic"}, "excited", 0.9, "cheer"),
    ("achievement", {"rarity": "legendary"}, "amazed", 1.0, "surprised_jump"),
    ("levelup", {"level": 49}, "happy", 0.7, "smile"),
    ("levelup", {"level": 50}, "proud", 0.9, "proud_pose"),
    ("revived", {}, "grateful", 0.75, "thank"),
    ("savedally", {}, "proud", 0.8, "proud_pose"),
    ("betrayed", {}, "angry", 0.8, "calm_down"),
    ("lootlegendary", {}, "excited", 0.95, "cheer"),
    ("lootepic", {}, "happy", 0.8, "smile"),
    ("loot", {}, "satisfied", 0.6, "nod"),
    ("outofresources", {}, "worried", 0.65, "concerned"),
    ("questcomplete", {}, "satisfied", 0.75, "nod"),
    ("questfailed", {}, "disappointed", 0.65, "sigh"),
    ("skillcombo", {"comboLength": 9}, "satisfied", 0.75, "nod"),
    ("skillcombo", {"comboLength": 10}, "excited", 0.95, "cheer"),
    ("sessionstart", {}, "cheerful", 0.7, "wave"),
    ("sessionend", {"duration": 7200}, "neutral", 0.5, "idle"),
    ("sessionend", {"duration": 7200.5}, "tired", 0.6, "rest"),
    ("timeout", {}, "frustrated", 0.7, "encourage"),
]


def test_every_event_type_has_its_emotion(send):
    for event_type, data, *expected in BASE_ANSWERS:
        answer = send(event_type, **data)
        got = [answer[name] for name in ("emotion", "intensity", "action", "confidence")]
        assert got == [*expected, 0.85], (event_type, data)
    assert {row[2] for row in BASE_ANSWERS} == set(defaults.rulebook().emotions)


def test_a_full_request_gives_the_nine_fields_and_is_then_cached(api):
    event = {
        "type": "player.kill",
        "data": {"killCount": 3, "isLegendary": False, "mvp": True, "winStreak": 5},
        "context": {"playerHealth": 85, "playerLevel": 12, "inCombat": True},
    }
    expected = {
        "emotion": "excited",
        "intensity": 1.0,
        "action": "cheer",
        "confidence": 0.95,
        "reasoning": "Multi-kill (3) (win streak: 5) (MVP!) (in combat)",
        "cost": 0.0,
        "warnings": [],
        "refinement": None,
        "fallback_reason": None,
        "mood": None,
    }
    first, second = api.post("/analyze", event), api.post("/analyze", event)
    assert first.items() >= (expected | {"method": "rule", "cache_hit": False}).items()
    assert second.items() >= (expected | {"method": "cached", "cache_hit": True}).items()


@pytest.mark.parametrize(
    ("event_type", "data", "intensity", "confidence", "ending"),
    [
        ("lootepic", {"playerHealth": 19}, 0.64, 0.85, "(but health is critical)"),
        ("lootepic", {"playerHealth": 20}, 0.8, 0.85, "loot"),
        ("death", {"deathStreak": 3, "playerHealth": 15}, 0.96, 0.85, "(health is critical)"),
        ("death", {"playerHealth": 0}, 0.6, 0.85, "Died"),
        ("kill", {"inCombat": True}, 0.77, 0.85, "(in combat)"),
        ("betrayed", {"inCombat": True}, 0.8, 0.85, "(in combat)"),
        ("lootepic", {"winStreak": 5}, 0.96, 0.95, "(win streak: 5)"),
        ("lootepic", {"winStreak": 2}, 0.8, 0.85, "loot"),
        ("revived", {"winStreak": 5, "mvp": True}, 0.75, 0.85, "back"),
        ("defeat", {"lossStreak": 3}, 0.91, 0.95, "(loss streak: 3)"),
        ("questfailed", {"lossStreak": 3}, 0.85, 0.95, "(loss streak: 3)"),
        ("kill", {"difficulty": "hard"}, 0.88, 0.9, "(on hard difficulty)"),
        ("savedally", {"difficulty": "nightmare"}, 1.0, 0.9, "(on nightmare difficulty)"),
        ("kill", {"difficulty": "easy"}, 0.7, 0.85, "kill"),
        ("lootepic", {"isMVP": True}, 1.0, 0.95, "(MVP!)"),
        ("loot", {"difficulty": "hard", "winStreak": 3, "inCombat": 1}, 0.99, 0.95, "(in combat)"),
    ],
)
def test_context_scales_the_emotion(send, event_type, data, intensity, confidence, ending):
    answer = send(event_type, **data)
    assert (answer["intensity"], answer["confidence"]) == (intensity, confidence)
    assert answer["reasoning"].endswith(ending)


@pytest.mark.parametrize(
    ("event_type", "data"),
    [
        ("game.dragonkill", {"winStreak": 9}),
        ("achievement", {"rarity": "mythic", "mvp": True}),
        ("victory", {"difficulty": "brutal", "winStreak": 4}),
        ("victory", {"lossStreak": 3}),
        ("teamvictory", {"lossStreak": 3, "mvp": True}),
        ("defeat", {"mvp": True, "lossStreak": 3}),
        ("kill", {"winStreak": 3, "lossStreak": 3}),
    ],
)
def test_the_unknown_and_the_contradictory_are_unsure(send, event_type, data):
    answer = send(event_type, **data)
    assert answer["confidence"] < 0.8
    assert (answer["fallback_reason"], answer["refinement"]) == ("no_api_key", None)


def test_an_unknown_event_is_neutral(send):
    answer = send("game.ace")
    assert (answer["emotion"], answer["intensity"], answer["action"]) == ("neutral", 0.5, "idle")
