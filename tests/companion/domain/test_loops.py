from dataclasses import replace
from datetime import timedelta

from companion.domain.affection import Reason
from companion.domain.intents import Intent
from companion.domain.loops import Criterion, Intervention, LoopOutcome
from companion.domain.relationship import Relationship
from tests.companion.domain.lines import (
    SMALL_TALK,
    Talk,
    bad_day,
    complaint,
    goodbye,
    her_exit,
    hers,
    insult,
    line,
)

A, B, C, D = SMALL_TALK[:4]
TIRADE = [insult("you are garbage"), insult("shut it, junk"), insult("what a moron")]


def test_she_keeps_leaving_while_the_player_keeps_talking():
    talk = Talk()
    assert not talk.say(A, her_exit(), B).report.loop_detected
    step = talk.say(her_exit())
    assert step.began_loop
    assert step.report.repeated_patterns == (Criterion.REPEATED_FAREWELL,)
    assert step.report.suggested_intervention == Intervention.STAY_IN_CONVERSATION
    later = talk.say(C, her_exit(), D).report
    assert later.loop_severity > step.report.loop_severity
    assert later.loop_duration == 6
    assert talk.state.level == 25


def test_her_loop_ends_when_she_stops_leaving():
    step = Talk().say(her_exit(), A, her_exit(), B, hers("Fine, go on."))
    assert (step.report.loop_detected, step.report.outcome) == (False, LoopOutcome.CALMED)


def test_an_ordinary_parting_is_no_loop():
    talk = Talk()
    talk.say(A, goodbye(), her_exit(), line("oh, one more thing"), hers("What?"))
    talk.say(goodbye("see you"), her_exit())
    assert talk.state.loop is None


def test_a_goodbye_each_evening_is_no_loop():
    talk = Talk()
    for turn in SMALL_TALK:
        talk.say(turn, her_exit())
        talk.now += timedelta(days=1)
    assert talk.state.loop is None


def test_a_player_who_keeps_not_leaving_is_in_a_loop():
    report = Talk().say(goodbye("bye"), A, goodbye("I'm off"), B).report
    assert report.repeated_patterns == (Criterion.REPEATED_FAREWELL,)


def test_a_negative_phrase_said_three_times_is_a_loop_even_with_lines_between():
    report = Talk().say(bad_day(), A, bad_day("Work was AWFUL!"), B, bad_day()).report
    assert report.repeated_patterns == (Criterion.REPEATED_PHRASE,)


def test_a_run_of_low_lines_asks_for_support_and_costs_nothing():
    step = Talk().say(bad_day("work was awful"), bad_day("I lost my keys"), bad_day("it hurts"))
    assert step.report.repeated_patterns == (Criterion.SUSTAINED_NEGATIVITY,)
    assert step.report.suggested_intervention == Intervention.OFFER_SUPPORT
    assert step.after.level == 25


def test_her_own_negativity_counts_unless_it_is_a_template():
    gloom = [hers("Awful.", -0.7), hers("I hate it here.", -0.7), hers("So dull.", -0.7)]
    assert Talk().say(*gloom).report.suggested_intervention == Intervention.SOFTEN_TONE
    assert not Talk().say(*(replace(t, is_scripted=True) for t in gloom)).report.loop_detected


def test_affection_falling_over_several_turns_is_a_loop():
    report = Talk().say(complaint("dull"), A, complaint("boring you"), B, complaint()).report
    assert report.repeated_patterns == (Criterion.FALLING_AFFECTION,)


def test_losses_are_damped_inside_a_loop():
    talk = Talk(Relationship(level=80))
    before = talk.say(*TIRADE)
    assert before.report.suggested_intervention == Intervention.SET_BOUNDARY
    assert before.turn.earned < talk.say(insult("useless tin can")).turn.earned < 0


def test_a_change_of_topic_ends_the_loop_and_recovery_is_gradual_and_partial():
    talk = Talk(Relationship(level=80))
    lowest = talk.say(*TIRADE).after.level
    steps = [talk.say(turn) for turn in SMALL_TALK]
    assert steps[0].report.outcome is LoopOutcome.TOPIC_CHANGE
    assert [sum(change.amount for change in step.changes) for step in steps[:4]] == [0, 0, 2, 2]
    assert {change.reason for step in steps for change in step.changes} == {Reason.LOOP_RECOVERY}
    assert lowest < talk.state.level < 80


def test_nothing_is_recovered_while_abuse_goes_on():
    talk = Talk(Relationship(level=80))
    talk.say(*TIRADE)
    for turn in SMALL_TALK:
        assert talk.say(turn).changes == ()
        talk.say(insult())


def test_an_apology_or_a_long_silence_ends_a_loop():
    apology = line("I am sorry", intent=Intent.APOLOGY)
    assert Talk().say(*TIRADE, apology).report.outcome is LoopOutcome.APOLOGY
    talk = Talk()
    talk.say(*TIRADE)
    talk.now += timedelta(hours=2)
    assert talk.say(insult()).report.outcome is LoopOutcome.PLAYER_LEFT
