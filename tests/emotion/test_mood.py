from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from emotion import defaults
from emotion.domain.avatar import show
from emotion.domain.mood import Mood, Push, pushed
from tests.emotion.conftest import ANALYZE, BATCH
from tests.support.api import Api, at_once

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
PLAYER = "/api/v1/emotion/players/p1"
BOOK = defaults.rulebook()


@pytest.fixture
def clock():
    with time_machine.travel(NOON, tick=False) as traveller:
        yield traveller


@pytest.fixture
def play(send, clock):
    def play(event_type, seconds_ago=0, **fields):
        when = NOON - timedelta(seconds=seconds_ago) if seconds_ago else None
        return send(event_type, player_id="p1", timestamp=when and when.isoformat(), **fields)

    return play


def test_a_mood_halves_each_half_life_and_ends_neutral(api, play, clock):
    assert api.get(f"{PLAYER}/mood")["emotion"] == "neutral"
    mood = play("victory")["mood"]
    assert (mood["emotion"], mood["intensity"], mood["valence"]) == ("happy", 0.9, 0.72)
    assert mood["transition"].items() >= {"from": "neutral", "to": "happy"}.items()
    clock.shift(timedelta(minutes=10))
    assert api.get(f"{PLAYER}/mood")["intensity"] == 0.45
    clock.shift(timedelta(minutes=30))
    faded = api.get(f"{PLAYER}/mood")
    assert (faded["emotion"], faded["expression"]["neutral"]) == ("neutral", 1)


def test_small_events_do_not_make_it_flicker(play, clock):
    moods = set()
    for event_type in ["kill", "death", "loot", "questfailed", "assist", "death"] * 3:
        moods.add(play(event_type)["mood"]["emotion"])
        clock.shift(timedelta(seconds=15))
    assert moods == {"satisfied"}


@pytest.mark.parametrize("loss", ["defeat", "teamdefeat", "betrayed"])
def test_nobody_looks_happy_after_a_defeat(play, loss):
    for _ in range(5):
        play("achievement", rarity="legendary")
    answer = play(loss)
    assert answer["mood"]["emotion"] == answer["emotion"]
    assert play("loot")["mood"]["valence"] < 0


def test_the_nine_fields_stay_the_events_own(play):
    play("victory")
    answer = play("death")
    assert (answer["emotion"], answer["mood"]["emotion"]) == ("disappointed", "happy")


def test_a_late_victory_does_not_undo_a_later_defeat(play):
    play("defeat")
    assert play("victory", seconds_ago=5)["mood"]["emotion"] == "sad"


def test_a_defeat_from_a_slightly_slow_clock_still_turns_the_mood(play):
    play("victory")
    assert play("defeat", seconds_ago=1)["mood"]["emotion"] == "sad"


def test_a_late_defeat_outweighs_later_trifles(play):
    play("loot")
    assert play("defeat", seconds_ago=5)["mood"]["emotion"] == "sad"


def test_a_clock_set_in_the_future_does_not_freeze_the_mood(api, play, clock):
    play("victory", seconds_ago=-86_400)
    clock.shift(timedelta(minutes=10))
    assert api.get(f"{PLAYER}/mood")["intensity"] == 0.45


def test_a_batch_gives_what_the_same_events_give_one_by_one(api, other_api, clock):
    types = ["death", "death", "kill", "victory", "death", "defeat", "death", "death", "loot"] * 3
    events = [
        {
            "type": f"player.{name}",
            "player_id": f"p{n % 2}",
            "event_id": n % 24,
            "timestamp": (NOON - timedelta(seconds=2000 - 70 * n + 100 * (n % 3))).isoformat(),
        }
        for n, name in enumerate(types)
    ]
    together = api.post(BATCH, {"events": events})["results"]
    apart = [other_api.post(ANALYZE, event) for event in events]
    ignored = {"id": None, "latency_ms": None}
    assert [answer | ignored for answer in together] == [answer | ignored for answer in apart]


@given(
    st.lists(
        st.builds(
            Push,
            st.sampled_from(list(BOOK.emotions)),
            st.floats(0, 1),
            st.floats(1, 1e6),
            st.booleans(),
        )
    )
)
def test_any_events_in_any_order_leave_a_sound_mood(pushes):
    mood = Mood()
    for push in pushes:
        before, mood = mood, pushed(BOOK, mood, push, half_life=600)
        view = show(BOOK, mood)
        assert mood.felt_at >= before.felt_at
        assert 0 <= view["intensity"] <= 1
        assert (view["emotion"] == "neutral") == (view["intensity"] == 0)
        assert sum(view["expression"].values()) == pytest.approx(1, abs=0.002)


def test_the_server_counts_deaths_since_a_kill(play):
    emotions = [play(name)["emotion"] for name in ["death", "death", "death", "kill", "death"]]
    assert emotions == ["disappointed", "disappointed", "frustrated", "satisfied", "disappointed"]


def test_the_server_counts_wins_and_losses(play):
    answers = [play(name) for name in ["defeat"] * 3 + ["victory"] * 3]
    assert answers[2]["reasoning"].endswith("(loss streak: 3)")
    assert answers[3]["confidence"] == 0.85
    assert answers[5]["reasoning"].endswith("(win streak: 3)")


def test_the_clients_figure_wins_and_counting_goes_on_from_it(play):
    for _ in range(3):
        play("death")
    assert play("death", deathStreak=1)["emotion"] == "disappointed"
    play("death", deathStreak=7)
    assert play("death")["reasoning"] == "Death streak (8)"


def test_a_death_from_before_the_last_kill_is_not_counted(play):
    play("kill", seconds_ago=10)
    play("death", seconds_ago=20)
    assert [play("death")["emotion"] for _ in range(3)][1:] == ["disappointed", "frustrated"]


def test_concurrent_deaths_are_each_counted_once(transactional_db, api):
    death = {"type": "player.death", "player_id": "p1"}
    at_once(lambda _: Api(api.key).post(ANALYZE, death), range(8))
    assert api.post(ANALYZE, death)["reasoning"] == "Death streak (9)"


def test_profiles_shift_emotion_intensity_animation_and_fading(api, play, send, clock):
    api.put(f"{PLAYER}/profile", {"personality": "Hothead", "region": "japan"})
    assert api.get(f"{PLAYER}/profile") == {"personality": "hothead", "region": "japan"}
    answer = play("death")
    assert (answer["emotion"], answer["intensity"]) == ("frustrated", 0.61)
    clock.shift(timedelta(minutes=15))
    assert api.get(f"{PLAYER}/mood")["intensity"] == pytest.approx(0.305, abs=0.006)
    assert play("revived")["action"] == "bow"
    assert send("revived", player_id="p2")["action"] == "thank"

    api.put(f"{PLAYER}/profile", {})
    assert play("revived")["action"] == "thank"
    assert "stoic" in api.put(f"{PLAYER}/profile", {"personality": "x"}, 400)["errors"][0]["detail"]


@pytest.mark.parametrize(
    ("pleased", "displeased"),
    [
        ("That was awesome, I love this!", "This is awful, I hate this"),
        ("やった、最高！", "もう最悪、つまらない"),
    ],
)
def test_chat_strengthens_an_emotion_or_casts_doubt_on_it(send, pleased, displeased):
    agreeing, clashing = send("kill", text=pleased), send("kill", text=displeased)
    assert (agreeing["intensity"], agreeing["confidence"]) == (0.81, 0.85)
    assert (clashing["intensity"], clashing["fallback_reason"]) == (0.7, "no_api_key")
    assert send("death", text=displeased)["intensity"] == 0.69
    assert send("kill", text="go left")["reasoning"] == "Scored a kill"
