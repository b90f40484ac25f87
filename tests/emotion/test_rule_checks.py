"""Rules do what their designer meant, or the form says why they would not."""

from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotion.domain.condition_checks import check_condition, implies, quoted
from emotion.domain.conditions import BadCondition, parse_condition
from emotion.models import EventRule, GameEmotion
from tests.emotion.conftest import RULE

RULES = "/admin/emotion/eventrule/"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rarity = epic, legendary", "rarity = epic or legendary"),
        ("rarity in [epic, legendary]", "rarity = epic or legendary"),
        ("rarity = epic or rarity = rare", "rarity = epic or rare"),
        ("a = x || y", "a = x or y"),
        ("a = (x | y)", "a = x or y"),
        ("a = x、y", "a = x or y"),
        ("a = x && b", "a = x and b"),
        ("a = x && !b", "a = x and not b"),
        ("a = x, b > 2", "a = x and b > 2"),
        ("a = fire and", "a = fire"),
        ("a = fire or", "a = fire"),
        ("a = not fire", "a != fire"),
        ("a = “fire”", "a = fire"),
        ("gold >= 1,000", "gold >= 1000"),
        ("data.tier >= 2", "tier >= 2"),
        ("not context.inCombat", "not inCombat"),
    ],
)
def test_a_condition_in_another_syntax_is_refused_with_ours(typed, meant):
    with pytest.raises(BadCondition, match=f"Did you mean “{meant}”"):
        check_condition(typed)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("kilCount >= 5", "Did you mean killCount"),
        ("dificulty = hard", "Did you mean difficulty"),
        ("rarity = epic and rarity = legendary", "No value of rarity"),
        ("killCount > 2 and killCount < 3", "No value of killCount"),
        ("stolen and not stolen", "No value of stolen"),
        ("name = boss*", "straight quotes"),
    ],
)
def test_a_condition_that_would_never_fire_is_refused(typed, complaint):
    with pytest.raises(BadCondition, match=complaint):
        check_condition(typed)


@pytest.mark.parametrize(
    "typed",
    ["skillCount >= 5", "hp < 10", '"kilCount" > 1', 'map = "Salt, Pepper"', "x > 2 and x < 3"],
)
def test_a_games_own_names_and_values_are_allowed(typed):
    assert check_condition(typed).tests


@pytest.mark.parametrize(
    "stored", ["a = x, y or z", "not kilCount and data.tier >= 2", "a = b and"]
)
def test_quoting_keeps_a_stored_conditions_meaning(stored):
    assert check_condition(quoted(stored)) == parse_condition(stored)


tests = st.builds(
    "{} {} {}".format,
    st.sampled_from("ab"),
    st.sampled_from(["=", "!=", "<", ">="]),
    st.integers(0, 3),
) | st.sampled_from(["a", "not a", "b = x or 2", "b != x"])
conditions = st.lists(tests, max_size=3).map(" and ".join).map(parse_condition)


@given(conditions, conditions)
def test_implication_agrees_with_trying_every_event(narrow, wide):
    values = [None, "x", "y", "true", "false", *(n / 2 for n in range(-2, 9))]
    events = [{"a": a, "b": b} for a in values for b in values]
    if passing := [event for event in events if narrow.holds(event)]:
        assert implies(narrow, wide) == all(map(wide.holds, passing))


def test_a_stored_condition_keeps_its_meaning_and_is_marked(game, send, admin_client):
    EventRule.objects.create(game=game, event_type="game.x", condition="map = a, b", **RULE)
    assert [send("game.x", map=name)["emotion"] for name in ("a, b", "a")] == ["proud", "neutral"]
    assert "Did you mean “map = a or b”" in admin_client.get(RULES).text


def test_a_hidden_rule_is_refused_until_its_priority_is_raised(add, send):
    kill = RULE | {"event_type": "game.kill"}
    assert not add("eventrule", **kill, condition="killCount >= 2")
    five = kill | {"condition": "killCount >= 5", "emotion": "amazed"}
    assert "priority above 0" in add("eventrule", **five)
    assert not add("eventrule", **five | {"priority": 1})
    assert send("game.kill", killCount=5)["emotion"] == "amazed"
    assert "would never fire" in add("eventrule", **kill | {"priority": 2})


def test_a_second_spelling_of_a_type_is_refused(add):
    assert not add("eventrule", **RULE, event_type="game.dragon_kill")
    assert "is the same rule" in add("eventrule", **RULE, event_type="Game.DragonKill")
    assert "one type" in add("eventrule", **RULE, event_type="game.a, game.b")


@pytest.mark.parametrize(
    ("rule", "warning"),
    [
        ({"event_type": "game.dragon.kill"}, "Did you mean game.dragonkill?"),
        ({"event_type": "player_kill"}, "Did you mean player.kill?"),
        ({"event_type": "game.dragonkill", "condition": "stollen"}, "Did you mean stolen?"),
        ({"event_type": "game.x", "condition": "rarity = legendry"}, "Did you mean legendary?"),
        ({"event_type": "game.x", "condition": "kills > 2"}, "The shipped one is killCount"),
    ],
)
def test_a_likely_slip_is_saved_with_a_warning(admin_client, game, send, rule, warning):
    send("game.dragonkill", stolen=True)
    page = admin_client.post(f"{RULES}add/", RULE | rule | {"game": game.pk}, follow=True)
    assert warning in page.text
    assert EventRule.objects.exists()


@pytest.mark.parametrize(
    ("override", "emotions"),
    [
        ({}, ["proud", "excited", "amazed"]),
        ({"condition": "kill_count>=2"}, ["satisfied", "proud", "amazed"]),
        ({"priority": 1}, ["proud", "proud", "proud"]),
    ],
)
def test_an_override_replaces_its_own_row(add, send, override, emotions):
    assert not add("eventrule", **RULE | override, event_type="player.kill")
    kills = [{"killCount": 1}, {"killCount": 3}, {"killCount": 3, "isLegendary": True}]
    assert [send("kill", **kill)["emotion"] for kill in kills] == emotions


def test_a_games_rule_is_sure_unless_it_tests_the_unknown_word(add, send, claude):
    add("eventrule", **RULE, event_type="game.drop")
    add("eventrule", **RULE, event_type="game.find", condition="rarity != common")
    answer = send("game.drop", rarity="rare", difficulty="medium")
    assert (answer["confidence"], answer["refinement"]) == (0.85, None)
    assert send("game.find", rarity="rare")["confidence"] == 0.6


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        ("gamemultiplier", {"name": "mvp", "factor": 2, "emotions": "happy, smug"}),
        ("gameprofile", {"swaps": '{"proud": "smug"}'}),
        ("gameprofile", {"actions": '{"smug": "wink"}'}),
    ],
)
def test_an_emotion_in_use_cannot_be_deleted(add, admin_client, model, fields):
    add("gameemotion", name="smug", action="smirk")
    profile = {"kind": "region", "name": "x", "positive": 1, "negative": 1, "fade": 1}
    assert not add(model, **profile | fields)
    pk = GameEmotion.objects.get().pk
    admin_client.post(f"/admin/emotion/gameemotion/{pk}/delete/", {"post": "yes"})
    bulk = {"action": "delete_selected", "_selected_action": pk, "post": "yes"}
    admin_client.post("/admin/emotion/gameemotion/", bulk)
    assert GameEmotion.objects.exists()


def test_the_form_tries_an_event_without_saving(admin_client, game):
    def trial(data):
        form = RULE | {"game": game.pk, "event_type": "player.kill", "condition": "killCount >= 5"}
        return admin_client.post(f"{RULES}try/", form | {"trial-data": data})

    rows = trial('{"killCount": 3}').context["rows"]
    assert [(row["is_mine"], row["wins"]) for row in rows[:3]] == [(1, 0), (0, 0), (0, 1)]
    assert rows[0]["why"] == "killCount is 3"
    assert "proud 0.9" in trial('{"data": {"killCount": 5}}').text
    assert "not JSON" in trial("killCount: 3").text
    assert "whole number" in unescape(trial('{"killCount": "many"}').text)
    assert not EventRule.objects.exists()
