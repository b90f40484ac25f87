"""The values that a wording's `{slots}` can name. None keeps that wording from being used."""

from dataclasses import replace

from rei.domain.coaching.advice import Recommendation
from rei.domain.coaching.assessment import Assessment
from rei.domain.coaching.decisions import Decision
from rei.domain.facts import betting
from rei.domain.facts.plays import aggressor_before
from rei.domain.facts.reads import Read
from rei.domain.facts.seating import position_of
from rei.domain.facts.sheet import SpotAnalysis
from rei.domain.facts.spot import HandOutcome, Move, Spot, SpotPlayer
from rei.domain.narration.signals import actor_of, best_on_each_run, best_shown
from rei.domain.narration.wording import (
    PlayerName,
    Slots,
    Vocabulary,
    cards,
    chips,
    figure,
    hole_cards,
    percent,
)


def slots_of(analysis: Assessment, decision: Decision | None, say: Vocabulary) -> Slots:
    return {
        **_table(analysis, say),
        **_price(analysis, say),
        **_actor(analysis.spot, say),
        **_hand(analysis, say),
        **_advice(analysis, say),
        **_ending(analysis.spot, say),
        **_villain(analysis, say),
        **(_decision(decision, say) if decision else {}),
    }


def _table(analysis: SpotAnalysis, say: Vocabulary) -> Slots:
    spot, facts, active = analysis.spot, analysis.facts, analysis.facts.players_active
    aggressor = aggressor_before(spot)
    is_rival = aggressor is not None and not (spot.hero and spot.hero.chair == aggressor)
    return {
        "street": say.term("street", spot.street),
        "blinds": f"{chips(spot.table.sb)}/{chips(spot.table.bb)}" if spot.table.bb else None,
        "pot": chips(spot.pot or None),
        "pot_bb": say.in_blinds(spot, spot.pot),
        "players": str(active) if active and active > 1 else None,
        "opponents": say.count("opponents", active - 1 if active and active > 1 else None),
        "seat": say.term("seat", facts.position),
        "stack": chips(facts.stack or None),
        "stack_bb": say.in_blinds(spot, facts.stack),
        "effective": chips(facts.effective_stack or None),
        "effective_bb": say.in_blinds(spot, facts.effective_stack),
        "depth_bb": say.in_blinds(spot, facts.effective_stack or facts.stack),
        "spr": figure(facts.spr or None),
        "board": cards(spot.board) if analysis.texture else None,
        "card": cards(spot.board[3:][-1:]) if analysis.texture else None,
        "aggressor": say.who(spot, aggressor) if is_rival else None,
    }


def _price(analysis: SpotAnalysis, say: Vocabulary) -> Slots:
    spot, facts, call = analysis.spot, analysis.facts, analysis.facts.to_call
    winnable, stack = facts.winnable_pot, facts.stack
    return {
        "call": chips(call or None),
        "price": percent(facts.pot_odds),
        "winnable": chips(winnable),
        "pot_after": chips(winnable + call) if winnable and call else None,
        "stack_after": chips(stack - call or None) if stack and call else None,
        "stack_share": percent(float(call / stack)) if stack and call else None,
        "min_raise": chips(spot.min_raise_to or None) if spot.is_hero_turn else None,
        "bettor": say.who(spot, facts.bettor_chair) if analysis.wager else None,
        "bet": chips(facts.bet_size),
        "bet_bb": say.in_blinds(spot, facts.bet_size),
        "bet_share": percent(facts.bet_to_pot),
    }


def _actor(spot: Spot, say: Vocabulary) -> Slots:
    chair, move = actor_of(spot), spot.last_move
    if chair is None:
        return {}
    actor, hero = spot.player(chair), spot.hero.chair if spot.hero else None
    rivals = spot.rivals_of(chair) if spot.others else ()
    acted = {each.chair for each in spot.street_moves}
    behind = sum(rival.chair not in acted and not rival.all_in for rival in rivals)
    rival = rivals[0] if len(rivals) == 1 else None
    return {
        "actor": say.who(spot, chair),
        "actor_seat": say.term("seat", position_of(spot, chair)),
        "actor_stack": chips(actor.stack or None),
        "actor_call": chips(betting.to_call(spot, actor) or None),
        "actor_price": percent(move.price if move else betting.pot_odds(spot, actor)),
        "behind": say.count("players", behind or None) if spot.saw_every_move else None,
        "rival": say.who(spot, rival.chair) if rival and rival.chair != hero else None,
        "rival_price": percent(betting.pot_odds(spot, rival)) if rival else None,
        "amount": chips(move.amount_to or None) if move else None,
        "added": chips(move.added or None) if move else None,
        "pot_before": chips(move.pot_before or None) if move else None,
        "folds_needed": percent(betting.folds_needed(spot, move)) if move else None,
        "refund": chips(spot.refund[1]) if spot.refund else None,
    }


def _hand(analysis: SpotAnalysis, say: Vocabulary) -> Slots:
    facts, holding, equity = analysis.facts, analysis.holding, analysis.equity
    hole, against = facts.hero_cards or (), None
    if equity and equity.shown_hands:
        against = say.term("against", "mixed" if equity.random_hands else "shown")
    elif equity:
        against = say.count("against", equity.random_hands)
    made = say.made(hole, holding) if holding else None
    return {
        "hole": hole_cards(hole),
        "made": made,
        "hand": made or hole_cards(hole),
        "beats": percent(facts.hands_beaten),
        "draw": say.draw(holding) if holding else None,
        "outs": say.count("outs", facts.outs or None),
        "hit_next": percent(facts.hit_next_card),
        "hit_river": percent(facts.hit_by_river),
        "hit": percent(analysis.draw_chance),
        "equity": percent(facts.equity),
        "against": against,
        "range_equity": percent(facts.range_equity),
    }


def _advice(analysis: Assessment, say: Vocabulary) -> Slots:
    best = analysis.recommendation
    if best is None:
        return {"advice": None, "mix": None}
    options = sorted(best.mix.items(), key=lambda option: -option[1])
    shares = [
        f"{say.term('verb', action)} {percent(share)}" for action, share in options if share >= 0.01
    ]
    return {
        "advice": say.action(_as_move(analysis, best), "verb"),
        "mix": say.words["list.comma"].join(shares) if len(shares) > 1 else None,
    }


def _as_move(analysis: Assessment, best: Recommendation) -> Move:
    hero = analysis.spot.hero or SpotPlayer(0)
    all_in = best.all_in and not hero.beyond_cap
    return Move(
        analysis.spot.street, hero.chair, best.type, best.amount_to, all_in, analysis.facts.to_call
    )


def _ending(spot: Spot, say: Vocabulary) -> Slots:
    outcome, rival, hero = spot.outcome or HandOutcome(), best_shown(spot), spot.contender
    hero_chair = spot.hero.chair if spot.hero else None
    winner = outcome.winners[0] if len(outcome.winners) == 1 else None
    net = abs(outcome.net) if outcome.net else None
    runs = [
        say.words["list.and"].join(say.who(spot, chair) or "" for chair in chairs)
        for chairs in best_on_each_run(spot)
    ]
    return {
        "run_winners": say.words["list.then"].join(runs) if len(set(runs)) > 1 else None,
        "run_sweeper": PlayerName(runs[0]) if len(set(runs)) == 1 else None,
        "net": chips(net),
        "net_bb": say.in_blinds(spot, net),
        "total_pot": chips(outcome.total_pot),
        "winner": say.who(spot, winner) if winner not in (None, hero_chair) else None,
        "hero_shows": say.shown(hero.cards, spot.board) if hero and spot.runs == 1 else None,
        "shower": say.who(spot, rival.chair) if rival else None,
        "shown_cards": hole_cards(rival.cards) if rival else None,
        "shown_hand": say.shown(rival.cards, spot.board) if rival else None,
    }


def _villain(analysis: SpotAnalysis, say: Vocabulary) -> Slots:
    spot, chair = analysis.spot, analysis.facts.villain_chair
    if chair is None:
        return {}
    read = analysis.facts.villain_read or Read()
    counts = {"bets": read.bets, "calls": read.calls, "checks": read.checks, "folds": read.folds}
    tally = [say.count(noun, number) or "" for noun, number in counts.items() if number]
    latest = next((move for move in reversed(spot.moves) if move.chair == chair), None)
    vpip, pfr = read.preflop_shares or (None, None)
    return {
        "vpip": percent(vpip),
        "pfr": percent(pfr),
        "dealt_hands": say.count("hands", read.dealt or None),
        "villain": say.who(spot, chair),
        "villain_seat": say.term("seat", position_of(spot, chair)),
        "villain_stack": chips(spot.player(chair).stack or None),
        "villain_action": say.action(latest, "noun") if latest else None,
        "villain_street": say.term("street", latest.street) if latest else None,
        "sample": say.count("actions", read.actions),
        "sample_hands": say.count("hands", read.hands or None),
        "tally": say.words["list.comma"].join(tally) or None,
    }


def _off_the_cap(decision: Decision) -> Move:
    """A bet that reaches the table's cap is not a shove."""
    hero = decision.before.spot.hero if decision.before else None
    return replace(decision.move, all_in=False) if hero and hero.beyond_cap else decision.move


def _decision(decision: Decision, say: Vocabulary) -> Slots:
    """The hero's choice, and under `then_`, the hand as it stood at the time."""
    move, before = decision.move, decision.before
    slots = {
        "choice": say.action(_off_the_cap(decision), "noun"),
        "choice_street": say.term("street", move.street),
        "choice_when": say.term("when", move.street),
        "then_price": percent(move.price),
        "then_pot": chips(move.pot_before or None),
    }
    if before is None:
        return slots
    then = {f"then_{name}": value for name, value in _hand(before, say).items()}
    return {
        **slots,
        **then,
        **{f"then_{name}": value for name, value in _advice(before, say).items()},
        "cost": say.blinds(decision.cost),
        "then_folds": percent(betting.folds_needed(before.spot, move)),
    }
