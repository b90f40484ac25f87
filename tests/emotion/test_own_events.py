"""Types of a game's own: guesses, "counts as", patterns and nested fields."""

import tomllib
from pathlib import Path

import pytest

from agl.core import caching
from emotion import defaults
from emotion.models import EventRule
from emotion.services import guesses, submissions
from tests.emotion.conftest import BATCH, RULE

UNKNOWN = "/admin/emotion/unknown/"
COUNTS_AS = {"confidence": "0.85", "priority": 0}


def sides(name):
    """The guessed sign of each name in a list, by its true sign."""
    names = tomllib.loads((Path(__file__).parent / "event_names" / f"{name}.toml").read_text())
    emotions = defaults.rulebook().emotions
    return {
        sign: [emotions[guesses.guess_for(n.lower()).emotion].valence for n in names[side].split()]
        for side, sign in guesses.SIDES.items()
    }


def test_the_side_is_right_for_names_that_shaped_nothing(either_reader):
    found = sides("kept_back")
    signed = [sign * valence for sign in (1, -1) for valence in found[sign]]
    right, wrong = sum(v > 0 for v in signed), sum(v < 0 for v in signed)
    neutral = found[0].count(0)
    print(f"{right} right and {wrong} wrong of {len(signed)}; {neutral} of {len(found[0])} neutral")
    assert right / len(signed) >= (0.85 if either_reader else 0.7)
    assert wrong / len(signed) <= 0.06
    assert neutral / len(found[0]) >= 0.9


def test_the_names_that_the_lexicon_was_tuned_on_stay_right():
    found = sides("development")
    signed = [sign * valence for sign in (1, -1) for valence in found[sign]]
    assert sum(v > 0 for v in signed) / len(signed) >= 0.85


@pytest.mark.parametrize(
    ("event_type", "emotion", "counts_as"),
    [
        ("match.won", "happy", "player.victory"),
        ("BossDefeated", "satisfied", "player.kill"),
        ("ship_sunk", "disappointed", None),
        ("enemy.ship.sunk", "satisfied", None),
        ("player.died", "disappointed", "player.death"),
        ("killed_by_boss", "disappointed", "player.death"),
        ("pet_died", "disappointed", None),
        ("menu_opened", "neutral", None),
        ("xq7.zzv", "neutral", None),
        ("...", "neutral", None),
    ],
)
def test_a_type_with_no_rule_gets_a_guess_and_nothing_else_changes(
    api, either_reader, event_type, emotion, counts_as
):
    answer = api.post("/api/v1/emotion/analyze", {"type": event_type, "player_id": "p1"})
    assert (answer["guess"]["emotion"], answer["guess"]["counts_as"]) == (emotion, counts_as)
    assert (answer["emotion"], answer["confidence"], answer["counts_as"]) == ("neutral", 0.5, None)
    assert answer["mood"]["emotion"] == "neutral"
    assert api.get(f"/api/v1/emotion/events/{answer['id']}")["guess"] == answer["guess"]


def test_the_encoder_reads_other_languages(encoder):
    emotions = [guesses.guess_for(name).emotion for name in ("試合に勝利", "partida_perdida")]
    assert emotions == ["satisfied", "disappointed"]


def test_an_event_with_a_rule_is_not_guessed_at(add, send, monkeypatch):
    add("eventrule", **RULE, event_type="boss.*", condition="phase > 1")
    monkeypatch.setattr(submissions, "quick_guess", pytest.fail)
    assert send("kill")["guess"] is None
    assert send("boss.enraged", phase=2)["guess"] is None


def test_a_flood_of_new_names_is_not_all_put_to_the_encoder(api, encoder, monkeypatch):
    asked = []
    monkeypatch.setattr(guesses, "_judge", lambda encoder, words: asked.append(words) or 0)
    monkeypatch.setattr(guesses.time, "monotonic", lambda: 12345.0)
    events = [{"type": f"qqq{number}"} for number in range(200)]
    assert all(result["guess"] for result in api.post(BATCH, {"events": events})["results"])
    assert len(asked) == guesses.NEW_NAMES_PER_SECOND


def test_a_game_can_answer_with_the_guess(game, send):
    game.answer_with_guess = True
    game.save()
    caching.clear_all()
    answer = send("match.won", player_id="p1")
    assert (answer["emotion"], answer["action"], answer["intensity"]) == ("happy", "smile", 0.9)
    assert (answer["mood"]["emotion"], answer["counts_as"]) == ("happy", "player.victory")
    assert send("menu.opened")["reasoning"] == "No rule covers this event"


def test_a_type_that_counts_as_a_shipped_one_feeds_its_streak(add, send):
    assert not add("eventrule", **COUNTS_AS, event_type="player.died", counts_as="player.death")
    answers = [send("died", player_id="p1", rarity="rare") for _ in range(3)]
    assert [answer["reasoning"] for answer in answers] == ["Died", "Died", "Death streak (3)"]
    assert (answers[2]["counts_as"], answers[2]["confidence"]) == ("player.death", 0.85)
    assert send("death", player_id="p1")["reasoning"] == "Death streak (4)"


def test_what_a_type_counts_as_can_depend_on_its_fields(add, send):
    ended = RULE | {"event_type": "match.ended"}
    add("eventrule", **ended, condition="result = win", counts_as="player.victory")
    add("eventrule", **ended | {"emotion": "angry"}, counts_as="player.defeat")
    for _ in range(3):
        send("match.ended", player_id="p1", result="win")
    assert "win streak: 4" in send("victory", player_id="p1")["reasoning"]
    lost = send("match.ended", player_id="p1", result="loss")
    assert (lost["mood"]["emotion"], lost["counts_as"]) == ("angry", "player.defeat")


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "or a type that it counts as"),
        ({"emotion": "sad"}, "an intensity"),
        ({"counts_as": "player.dead"}, "valid choice"),
        ({"counts_as": "player.kill"}, "counts as itself"),
    ],
)
def test_a_rule_must_give_an_answer(add, fields, complaint):
    assert complaint in add("eventrule", **COUNTS_AS | fields, event_type="player.kill")


def test_a_pattern_covers_what_no_narrower_rule_does(add, send):
    for event_type, emotion in [("*", "tired"), ("boss.*", "worried"), ("boss.slain", "proud")]:
        assert not add("eventrule", **RULE | {"emotion": emotion}, event_type=event_type)
    types = ["boss.slain", "Boss.Phase.Two", "bosses.x", "player.kill"]
    assert [send(name)["emotion"] for name in types] == ["proud", "worried", "tired", "satisfied"]


def test_a_rule_can_test_and_show_nested_fields(add, send):
    rule = {"condition": "boss.hp < 10 and boss.state.isAngry", "reasoning": "{boss.hp} left"}
    assert not add("eventrule", **RULE | rule, event_type="boss.hit")
    state = {"is_angry": True}
    assert send("boss.hit", boss={"HP": "7", "state": state})["reasoning"] == "7 left"
    for boss in [{"hp": 70, "state": state}, {"hp": 7, "state": [1]}, "hydra", None]:
        assert send("boss.hit", boss=boss)["emotion"] == "neutral"


def test_many_guesses_are_accepted_at_once_and_only_once(admin_client, send):
    for name in ["match.won", "ship.sunk", "menu.opened", "x.*", "a.b, c"]:
        send(name)
    assert "counts as player.victory" in admin_client.get(UNKNOWN).text
    ticked = {"type": ["arena match.won", "arena ship.sunk", "arena x.*", "arena a.b, c", "no x"]}
    for made in ("Made 2 rules", "Made 0 rules"):
        page = admin_client.post(f"{UNKNOWN}accept/", ticked, follow=True)
        assert made in page.text
    assert {item.name for item in page.context["types"]} == {"menu.opened", "x.*", "a.b, c"}
    assert EventRule.objects.count() == 2
    caching.clear_all()
    answer = send("match.won")
    assert (answer["emotion"], answer["confidence"], answer["guess"]) == ("happy", 0.85, None)
