from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.domain.affection import Circumstances, Reason, Stage, change_for
from companion.domain.intents import Intent
from companion.domain.reading import Target
from companion.domain.relationship import Relationship, repair_for
from tests.companion.domain.lines import (
    SMALL_TALK,
    Talk,
    bad_day,
    complaint,
    goodbye,
    her_exit,
    hers,
    insult,
    kind,
    line,
    teasing,
)

texts = st.text("abcdefghij ", min_size=1, max_size=12)
insults = st.builds(insult, texts, st.floats(-1, 1))
gibberish = st.builds(line, texts, st.floats(-1, 1), st.just(Intent.UNCLEAR))
anything = st.one_of(
    insults,
    gibberish,
    st.sampled_from(SMALL_TALK),
    *(st.builds(make, texts) for make in (kind, complaint, bad_day, teasing, goodbye, her_exit)),
)
talks = st.builds(lambda level: Talk(Relationship(level)), st.integers(0, 100))
briefly = settings(max_examples=60, deadline=None)


@pytest.mark.parametrize(
    ("stage", "lowest", "highest"),
    [
        ("hostile", 0, 10),
        ("distant", 11, 25),
        ("cautious", 26, 45),
        ("friendly", 46, 65),
        ("warm", 66, 85),
        ("close", 86, 100),
    ],
)
def test_each_stage_has_its_range(stage, lowest, highest):
    assert Stage.at(lowest) == Stage.at(highest) == stage


@pytest.mark.parametrize(
    "turn",
    [
        bad_day(),
        goodbye(),
        kind("you are here", 0.1),
        line("Mari, I am so tired", -0.7, Intent.TIRED, target=Target.CHARACTER),
        hers("get lost", -0.9),
        hers("I adore you", 0.9),
        line("my boss is an idiot", -0.9, Intent.BAD_DAY, is_abusive=True),
        line("sorry I hurt you", -0.6, Intent.APOLOGY, target=Target.CHARACTER),
        line("you made me want to die", -1, Intent.CRISIS, target=Target.CHARACTER, is_crisis=True),
    ],
    ids=lambda turn: turn.text,
)
def test_these_lines_move_nothing(turn):
    assert Talk().say(turn).changes == ()


def test_teasing_earns_a_little():
    (change,) = Talk().say(teasing()).changes
    assert (change.amount, change.reason) == (1, Reason.TSUNDERE)


def test_an_insult_dressed_as_an_apology_still_costs():
    assert Talk().say(replace(insult(), intent=Intent.APOLOGY)).after.level < 25


def test_a_line_earns_less_each_time_and_nothing_by_the_fifth():
    talk = Talk()
    earned = [talk.say(kind(f"you are wonderful {n}")).turn.earned for n in range(6)]
    assert earned[0] > earned[3] > 0
    assert earned[4:] == [0, 0]


def test_a_swing_is_softened_by_the_lines_before():
    after_kindness = Talk().say(kind("lovely"), kind("so clever"), insult()).turn.earned
    assert Talk().say(insult()).turn.earned < after_kindness < 0


@briefly
@given(talks, st.lists(anything, max_size=30))
def test_every_limit_holds_whatever_is_said(talk, turns):
    gained = 0
    for turn in turns:
        before = talk.state.level
        step = talk.say(turn)
        delta = step.after.level - before
        gained += max(0, delta)
        assert delta == sum(change.amount for change in step.changes)
        assert abs(delta) <= 10
        assert 0 <= step.after.level <= 100
        assert gained <= 15
        if loop := step.after.loop:
            assert 0 <= loop.recovered <= loop.cost


@briefly
@given(talks, st.lists(anything, max_size=10), st.lists(insults | gibberish, max_size=25))
def test_insults_and_gibberish_never_earn_affection(talk, past, turns):
    for turn in past:
        talk.say(turn)
    for turn in turns:
        before = talk.state.level
        assert talk.say(turn).after.level <= before


@briefly
@given(talks, st.lists(insults, max_size=6), anything)
def test_spamming_any_line_stops_earning_by_its_fifth_time(talk, past, spam):
    talk.say(*past, *[spam] * 4)
    before = talk.state.level
    assert talk.say(*[spam] * 20).after.level <= before


@briefly
@given(talks, st.lists(insults | st.sampled_from(SMALL_TALK), min_size=1, max_size=30))
def test_no_mix_of_insults_and_small_talk_comes_out_ahead(talk, turns):
    start = talk.state.level
    assert talk.say(*turns).after.level <= start


def test_a_repair_gives_what_the_right_reading_would_have():
    talk = Talk()
    step = talk.say(insult())
    corrected = replace(teasing(), earned=step.turn.earned)
    repair = repair_for(corrected, step.circumstances, talk.state)
    assert talk.state.level + repair.level == Talk().say(teasing()).after.level


def test_a_repair_does_not_return_what_recovery_already_did():
    talk = Talk()
    steps = [talk.say(complaint(text)) for text in ("dull", "boring you", "no fun at all")]
    talk.say(*SMALL_TALK)
    now = talk.state
    assert now.loop.recovered > 0
    for step in steps:
        corrected = replace(SMALL_TALK[0], earned=step.turn.earned)
        now = now.with_repair(repair_for(corrected, step.circumstances, now))
    assert (now.level, now.loop.cost, now.loop.recovered) == (25, 0, 0)


@pytest.mark.parametrize("make", [kind, complaint, insult])
def test_an_unsure_reading_does_not_move_affection(make):
    sure = make("some words")
    unsure = replace(sure, reading=replace(sure.reading, confidence=0.55))

    assert change_for(sure, Circumstances()) is not None
    assert change_for(unsure, Circumstances()) is None
