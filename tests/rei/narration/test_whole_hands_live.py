"""Whole hands sent event by event, as a client would, and checked against the full table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rei.domain.facts.sheet import analyse
from rei.domain.hand import ActionType, HandError, Phase
from rei.domain.narration.live import narrate_live
from rei.domain.narration.memory import NarratorMemory, Stamp, observe
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.tape import ActionResult, EventType
from rei.schemas.context import ReiContext
from tests.rei.hands.builders import read_one
from tests.rei.hands.cardroom import printed_hand
from tests.rei.narration.builders import ADVICE, EN, ZH, assert_well_formed, context, text_of

FIGURES = ["pot_odds", "to_call", "winnable_pot", "effective_stack", "bet_to_pot", "position"]


def context_at(tape, event, hero, *, with_seats):
    state, own = event.state, event.state.seat(hero)
    last = {"type": event.type}
    if isinstance(event, ActionResult):
        kind = "ALLIN" if event.all_in else event.action_type
        last |= {"actorChair": event.chair, "actionType": kind, "amountTo": event.amount_to}
    action = {"actionChair": state.action_chair, "isHeroTurn": state.action_chair == hero}
    if action["isHeroTurn"]:
        action["legal"] = {"check": state.legal.check, "call": state.legal.call}
    table = {"sb": tape.table.sb, "bb": tape.table.bb, "ante": tape.table.ante}
    seats = [
        {"chair": s.chair, "name": s.name, "stack": s.stack, "bet": s.bet, "folded": s.folded}
        for s in state.seats
    ]
    return {
        "table": table | {"maxPlayers": len(seats)},
        "hero": {"chair": hero, "stack": own.stack, "bet": own.bet, "hasCards": not own.folded},
        "street": state.phase,
        "pot": {"total": state.pot},
        "action": action,
        "lastEvent": last,
        "derived": {"playersActive": sum(not seat.folded for seat in state.seats)},
        "seats": seats if with_seats else [],
    }


def sent_live(tape, hero, *, with_seats, remembered):
    memory = NarratorMemory()
    for event in tape.events:
        spot = ReiContext.model_validate(context_at(tape, event, hero, with_seats=with_seats))
        memory, known = observe(memory if remembered else NarratorMemory(), spot.to_spot(), "h")
        memory, briefing = narrate_live(EN, memory, known, View.KEY, Stamp(event.seq * 2000))
        yield briefing


@pytest.mark.parametrize("remembered", [False, True])
@pytest.mark.parametrize("with_seats", [False, True])
def test_a_live_figure_is_the_true_one_or_is_left_out(with_seats, remembered):
    prices = []
    for seed in range(24):
        tape = read_one(printed_hand(seed).text).tape
        seats = tape.events[0].state.seats
        hero = seats[seed % len(seats)].chair
        truths = Replay.of(tape, hero, public=True).spots
        told = sent_live(tape, hero, with_seats=with_seats, remembered=remembered)
        for briefing, spot in zip(told, truths, strict=True):
            truth = analyse(spot).facts
            for name in () if briefing.facts.pot_odds_assumption else FIGURES:
                assert getattr(briefing.facts, name) in (None, getattr(truth, name)), (seed, name)
            if spot.is_hero_turn and truth.pot_odds:
                prices.append(briefing.facts.pot_odds is not None)
    assert sum(prices) >= (len(prices) if with_seats else 0.6 * len(prices)) > 0


amounts = st.sampled_from([0, 0.01, 1, 2, 18, 200, 202, 12_345.67, 10**12])
chairs = st.integers(-1, 3)
events = st.fixed_dictionaries(
    {"type": st.sampled_from(EventType)},
    optional={"actorChair": chairs, "actionType": st.sampled_from(ActionType), "amountTo": amounts},
)
seats = st.fixed_dictionaries(
    {"chair": st.integers(0, 3)},
    optional={"stack": amounts, "bet": amounts, "folded": st.booleans()},
)
contexts = st.builds(
    context,
    stack=amounts,
    bet=amounts,
    pot=amounts,
    call=st.none() | st.sampled_from([0, 1, 18, 198]),
    street=st.sampled_from(Phase),
    event=events,
    cards=st.sampled_from(["", "Ah Kh", "2s 2d"]),
    board=st.sampled_from(["", "9h 4h 2c", "9h 4h 2c 7d", "9h 8h 7h 6h 5h"]),
    table=st.fixed_dictionaries({"sb": amounts, "bb": amounts}, optional={"dealerChair": chairs}),
    derived=st.fixed_dictionaries({}, optional={"playersActive": st.integers(0, 3)}),
    seats=st.lists(seats, max_size=3, unique_by=lambda seat: seat["chair"]),
    result=st.none() | st.fixed_dictionaries({"net": st.sampled_from([-200, 0, 0.5])}),
)


@settings(max_examples=80)
@given(st.lists(contexts, min_size=1, max_size=4), st.sampled_from([EN, ZH]))
def test_any_run_of_contexts_is_narrated_or_refused(bodies, narrator):
    memory = NarratorMemory()
    for body in bodies:
        try:
            spot = ReiContext.model_validate(body).to_spot()
        except HandError:
            continue
        memory, spot = observe(memory, spot, None)
        for view in View:
            memory, briefing = narrate_live(narrator, memory, spot, view, Stamp(0))
            assert_well_formed(briefing.lite)
            assert not ADVICE.search(text_of(briefing.lite))
            assert 0 < (briefing.facts.pot_odds or 0.5) < 1
