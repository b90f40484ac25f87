from collections import deque
from dataclasses import replace

import pytest

from rei.domain.narration.bank import Locale
from rei.domain.narration.replay import Replay
from rei.domain.narration.signals import signals_of
from rei.domain.narration.slots import slots_of
from rei.resources import line_bank
from tests.rei.hands.builders import read_one
from tests.rei.narration.builders import (
    ADVICE,
    EN,
    FORBIDDEN,
    ZH,
    assert_well_formed,
    replay_of,
)
from tests.support.corpora import corpus

BANK = line_bank()
RULES = [(topic, rule) for topic, rules in BANK.topics.items() for rule in rules]
REVIEW_TOPICS = ("branch", "report", "takeaway")
# Signals that hold only in a replay, where a decision can be judged.
REPLAY_ONLY = {"replay", "verdict", "advice", "better"}


def wordings(rule):
    return [template for locale in Locale for template in rule.wordings[locale]]


def test_every_scene_names_topics_that_exist_and_every_topic_is_used():
    used = {name for s in BANK.scenes.values() for name in (s.lead, *s.points, *s.notes)}
    assert used == set(BANK.topics)
    assert all(rule.covers <= used for _, rule in RULES)


def test_every_rule_speaks_both_languages_from_the_same_facts():
    for topic, rule in RULES:
        english, chinese = (
            {
                slot.replace("_when", "_street")
                for each in rule.wordings[locale]
                for slot in each.slots
            }
            for locale in Locale
        )
        assert all(rule.wordings.values()), topic
        assert english == chinese, wordings(rule)


def test_rules_name_only_signals_and_slots_that_exist():
    replay = replay_of([(5000, "As Kd"), 5000], "0 raise 300")
    decision, analysis = replay.decision_at(EN.policy, 3), EN.assess(replay.spots[3])
    signals = {*signals_of(analysis, decision), "moment", "temper"}
    with_villain = replace(analysis, facts=replace(analysis.facts, villain_chair=1))
    slots = set(slots_of(with_villain, decision, EN.say))
    for topic, rule in RULES:
        if not topic.startswith(REVIEW_TOPICS):
            assert {condition.signal for condition in rule.conditions} <= signals, topic
            assert all(template.slots <= slots for template in wordings(rule)), wordings(rule)


def test_no_line_promises_a_win_or_speaks_of_money():
    texts = [template.text for _, rule in RULES for template in wordings(rule)]
    assert [text for text in texts if FORBIDDEN.search(text)] == []


def test_no_line_that_can_be_said_live_recommends_an_action():
    live = [
        template.text
        for _, rule in RULES
        if not any(c.signal in REPLAY_ONLY and not c.negated for c in rule.conditions)
        for template in wordings(rule)
    ]
    assert [text for text in live if ADVICE.search(text)] == []


@pytest.mark.parametrize("narrator", [EN, ZH], ids=["en", "zh"])
def test_key_lines_seldom_repeat_over_real_hands(narrator):
    """A tenth of the hands; `benchmarks/rei_lines.py` measures them all."""
    recent, repeats = deque(maxlen=10), []
    for path in sorted(corpus("hands/phh/pluribus").glob("*.phh"))[:45]:
        hand = read_one(path.read_text())
        hero = next(seat.chair for seat in hand.spec.seats if seat.name == "Pluribus")
        replay = Replay.of(hand.tape, hero)
        for step in range(len(replay.spots)):
            lite = replay.narrate(narrator, step).lite
            assert_well_formed(lite)
            repeats.append(lite.key_line in recent)
            recent.append(lite.key_line)
    assert sum(repeats) < 0.05 * len(repeats)
