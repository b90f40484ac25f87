from dataclasses import fields, replace
from pathlib import Path

import pytest
from pydantic.alias_generators import to_camel

from rei.domain.coaching.advice import PLAYABLE
from rei.domain.coaching.decisions import DecisionKind
from rei.domain.coaching.ranges import range_grid
from rei.domain.engine import play
from rei.domain.facts.sheet import Facts
from rei.domain.hand import HandAction
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.narration.report import report_on
from rei.domain.readers import read_hands
from rei.domain.tape import ActionPrompt
from rei.schemas.facts import KnownFacts
from tests.rei.hands.builders import read_one
from tests.rei.hands.cardroom import printed_hand
from tests.rei.narration.builders import EN, NARRATE, ZH, context, replay_of, text_of

POLICY = EN.policy
OPENED = "0 raise 300, 1 fold, 2 call"
TO_THE_RIVER = f"{OPENED} / 2 check, 0 check / 2 check, 0 check"
BLUNDERS = {
    hand.source_id: Replay.of(hand.tape, hand.spec.hero_chair)
    for hand in read_hands((Path(__file__).parent / "blunders.txt").read_text())
}


def button(hole, streets="", board="", stack=10_000, **more):
    return replay_of([(stack, hole), stack, stack], streets, board, **more)


def at_the_end(replay, view=View.KEY):
    return replay.narrate(EN, len(replay.spots) - 1, view)


@pytest.mark.parametrize(
    ("verdict", "hands"),
    [
        ("tight_fold", "9001 9002 9004 9005 9011 9012 9013 9014 9015"),
        ("overpriced_call", "9003 9006 9009 9017 9023"),
        ("missed_raise", "9020"),
        ("loose_raise", "9021 9022"),
    ],
)
def test_a_blunder_is_the_key_decision_and_has_a_cost(verdict, hands):
    for number in hands.split():
        report = report_on(EN, BLUNDERS[number])
        key = report.briefing.decision
        assert (key.verdict, key.grade) == (verdict, "questionable"), number
        assert key is report.reviews[-1].decision
        assert key.cost > 0
        assert "The mistake cost about" in text_of(report.briefing.lite)


@pytest.mark.parametrize("number", ["9008", "9024"])
def test_a_good_fold_is_no_mistake(number):
    assert BLUNDERS[number].decisions(POLICY)[-1].grade in ("routine", "sound")


def test_a_call_that_closes_the_betting_costs_its_shortfall_in_equity():
    call = button("Kd 2c", f"{OPENED} / 2 allin, 0 call", "Ks Qd 9c").decisions(POLICY)[-1]
    assert (call.grade, call.recommendation.basis) == ("questionable", "price")
    assert call.cost == pytest.approx(97 - call.before.facts.range_equity * 200.5, abs=0.06)


@pytest.mark.parametrize(
    ("hole", "board"),
    [("Ks Qd", "As Ah Ad Ac 7d"), ("3s 2d", "As Kh Qd Jc Td"), ("Ah 2h", "Kh 9h 4c 3h 8s")],
)
@pytest.mark.parametrize("bet", ["bet 100", "bet 650", "allin"])
def test_the_nuts_are_never_folded(hole, board, bet):
    best = at_the_end(button(hole, f"{TO_THE_RIVER} / 2 {bet}", board)).recommendation
    assert (best.mix["FOLD"], best.basis, best.caveat) == (0, "nuts", None)


@pytest.mark.parametrize(
    ("hole", "stack", "grade"),
    [("As Ah", 10_000, "questionable"), ("As Ah", 1000, "sound"), ("As 8d", 800, "sound")],
)
def test_an_open_shove_suits_only_a_short_stack(hole, stack, grade):
    assert button(hole, "0 allin", stack=stack).decisions(POLICY)[0].grade == grade


@pytest.mark.parametrize("seed", range(24))
def test_advice_is_legal_is_never_graded_a_mistake_and_follows_a_closing_price(seed):
    spec = read_one(printed_hand(seed).text).spec
    if seed % 3 == 0:
        spec = replace(spec, table=replace(spec.table, cap=spec.table.bb * 2000))
    spec = spec.with_actions(spec.actions)
    tape = play(spec)
    for prompt in (event for event in tape.events if isinstance(event, ActionPrompt)):
        told = Replay.of(tape, prompt.chair).narrate(EN, prompt.seq)
        if (best := told.recommendation) is None:
            assert told.facts.hero_cards is None
            continue
        assert sum(best.mix.values()) == pytest.approx(1)
        if best.closes_betting and best.type in ("CALL", "FOLD") and not told.facts.is_nuts:
            assert (best.type == "CALL") == (told.facts.range_equity > told.facts.pot_odds)
        action = HandAction(prompt.state.phase, prompt.chair, best.type, best.amount_to)
        followed = play(spec.with_actions([*spec.actions[: prompt.action_index], action]))
        decision = Replay.of(followed, prompt.chair).decision_at(POLICY, prompt.seq + 1)
        assert decision.grade in ("routine", "sound")
        real = Replay.of(tape, prompt.chair).decision_at(POLICY, prompt.seq + 1)
        assert real.grade == "questionable" or best.mix.get(real.move.type, 1) >= PLAYABLE


@pytest.mark.parametrize("cap", [150, 450, 1000, 3000])
def test_advice_stays_within_a_cap(cap):
    best = at_the_end(button("As Ah", table={"cap": cap})).recommendation
    assert best.type == "RAISE"
    assert best.amount_to <= cap
    assert button("As Ah", f"0 raise {best.amount_to}", table={"cap": cap}).decisions(POLICY)


@pytest.mark.parametrize(
    ("caveat", "replay"),
    [
        (None, button("As Qd")),
        ("short_stack", button("As Qd", stack=1200)),
        ("deep_stack", button("As Qd", stack=50_000)),
        ("tournament", button("As Qd", table={"tournament": True})),
        ("forced_bets", button("As Qd", table={"ante": 10})),
        ("table_size", replay_of([(10_000, "As Qd"), 10_000])),
    ],
)
def test_outside_what_it_learned_it_says_that_it_is_less_sure(caveat, replay):
    told = at_the_end(replay)
    assert told.recommendation.caveat == caveat
    assert ("less sure" in told.reason) == ("less sure" in text_of(told.lite)) == bool(caveat)


@pytest.mark.parametrize(
    ("hole", "best"), [("As Jd", "RAISE"), ("8s 8d", "RAISE"), ("7s 2d", "FOLD")]
)
def test_limpers_do_not_make_a_good_hand_a_fold(hole, best):
    replay = replay_of([(10_000, hole), *[10_000] * 5], "3 call, 4 call, 5 call")
    advice = at_the_end(replay).recommendation
    assert (advice.type, advice.caveat) == (best, "limped_pot")


def test_each_action_narrows_a_range():
    replay = button("Ts Td", "0 raise 250, 1 raise 1100, 2 fold, 0 raise 2400, 1 allin")
    spots = [spot for spot in replay.spots if spot.is_hero_turn]
    dealt, reraised, shoved = (range_grid(POLICY, spot, 1) for spot in spots)
    assert {cell for row in dealt for cell in row} == {1}
    assert reraised[0][1] > 0.5 > 0.05 > reraised[12][7]  # ace-king suited; seven-two offsuit
    assert sum(map(sum, shoved)) < sum(map(sum, reraised)) / 2
    equities = [EN.assess(spot).facts.range_equity for spot in spots]
    assert equities == sorted(equities, reverse=True)
    assert at_the_end(replay, View.VILLAIN).facts.villain_range == shoved


def test_an_endless_raising_war_is_graded_only_at_its_start():
    war = ", ".join(f"{turn % 2} raise {200 + 100 * turn}" for turn in range(90))
    replay = replay_of([(100_000, "As Ah"), 100_000], war)
    assert at_the_end(replay).recommendation is None
    assert replay.decision_at(POLICY, 3).grade != "ungraded"


@pytest.mark.django_db
def test_live_play_gets_range_equity_and_no_recommendation(api):
    spot = {"cards": "Kd 2c", "board": ["Ks", "Qd", "9c"]}
    for view in View:
        live = api.post(NARRATE, context(**spot, view=view))
        assert live["recommendation"] is None
        assert live["facts"]["rangeEquity"] < live["facts"]["equity"]
    advice = api.post(NARRATE, context(**spot, mode="replay"))["recommendation"]
    assert (advice["confidence"], advice["caveat"]) == ("low", "unseen_actions")
    public = api.post(NARRATE, context(**spot, mode="replay", public=True))
    assert public["recommendation"] is None
    assert "rangeEquity" not in public["facts"]


def test_the_schema_names_every_fact():
    assert set(KnownFacts.__annotations__) == {to_camel(field.name) for field in fields(Facts)}


def test_every_kind_of_mistake_has_a_name():
    kinds = list(DecisionKind)
    for kind in kinds[kinds.index(DecisionKind.FREE_FOLD) :]:
        assert EN.say.term("leak", kind) != ZH.say.term("leak", kind)
