from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import time_machine
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from emotion import defaults
from emotion.domain.analysis import Situation, analyse
from emotion.domain.conditions import parse_condition
from emotion.domain.facts import read_facts
from emotion.domain.rulebook import Rule
from emotion.services.rulebooks import RuleEngine

SHIPPED = defaults.rulebook()
OWN_RULE = Rule("game.dragon", parse_condition("stolen"), "amazed", Decimal(1), "Stolen: {stolen}")
BOOK = replace(SHIPPED, rules=(OWN_RULE, *SHIPPED.rules))
counts = st.sampled_from([0, 1, 2, "2", 3, 3.0, 4, 9, 10, 49, 50])
flags = st.sampled_from([True, False, "true", 1, 0])
fields = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["killCount", "deathStreak", "winStreak", "lossStreak"], counts),
        **dict.fromkeys(["level", "comboLength", "playerLevel"], counts),
        **dict.fromkeys(["mvp", "isLegendary", "inCombat", "stolen"], flags),
        "playerHealth": st.sampled_from([0, 19, 19.9, 20, 85]),
        "duration": st.sampled_from([7200, 7201]),
        "rarity": st.sampled_from(["common", "epic", "legendary", "rare", "mythic"]),
        "difficulty": st.sampled_from(["easy", "hard", "nightmare", "brutal"]),
    },
)
profiles = st.sampled_from([(), BOOK.profiles("stoic", ""), BOOK.profiles("hothead", "japan")])


@settings(max_examples=300)
@given(
    st.sampled_from([*BOOK.event_types, "game.ace"]), fields, fields, profiles, st.integers(-1, 1)
)
def test_a_cached_answer_is_what_the_rules_would_say_now(event_type, base, changes, temper, tone):
    """Events that differ in one thing are the ones that a weak key would confuse."""
    engine = RuleEngine(BOOK)
    neighbours = [(base | {name: value}, temper, tone) for name, value in changes.items()]
    for data, who, chat in [
        (base, temper, tone),
        (base, (), tone),
        (base, temper, 0),
        *neighbours,
    ] * 2:
        facts, _ = read_facts(data, {})
        remembered, _ = engine.analyse(Situation.of(BOOK, event_type, facts, who, chat))
        assert remembered == analyse(
            BOOK, Situation(event_type, frozenset(facts.items()), who, chat)
        )


def test_a_repeat_is_cached_for_thirty_minutes(send):
    with time_machine.travel(timezone.now()) as clock:
        assert send("kill", player_id="p1", weapon="axe")["method"] == "rule"
        clock.shift(timedelta(minutes=29))
        assert send("kill", player_id="p2", weapon="bow")["method"] == "cached"
        clock.shift(timedelta(minutes=2))
        assert send("kill")["method"] == "rule"


def test_clearing_the_cache_is_for_one_game(api, other_api):
    for client in (api, other_api):
        assert client.post("/analyze", {"type": "player.kill"})["method"] == "rule"
    assert api.post("/cache/clear") == {"status": "ok"}
    methods = [
        client.post("/analyze", {"type": "player.kill"})["method"] for client in (api, other_api)
    ]
    assert methods == ["rule", "cached"]
