"""The names that a rule's `when` can test. A signal that is None matches no value."""

from rei.domain.cards import Cards
from rei.domain.facts import betting
from rei.domain.facts.decisions import (
    SHORT_STACK,
    Decision,
    draw_chance,
    ends_the_betting,
    is_overpriced,
)
from rei.domain.facts.holding import Made
from rei.domain.facts.plays import aggressor_before, play_of
from rei.domain.facts.ranking import Category, category_of, leading_rank, rank_of
from rei.domain.facts.reads import Read
from rei.domain.facts.seating import position_of
from rei.domain.facts.sheet import SpotAnalysis
from rei.domain.facts.spot import Mode, Spot, SpotPlayer
from rei.domain.facts.starting import JACK, TEN
from rei.domain.facts.texture import ACE
from rei.domain.hand import ActionType, Phase
from rei.domain.narration.bank import Signals

DEEP_STACK = 150  # big blinds
BIG_RESULT = 25  # big blinds
FAIR_SAMPLE = 12  # actions


def signals_of(analysis: SpotAnalysis, decision: Decision | None) -> Signals:
    return {
        **_table(analysis),
        **_price(analysis),
        **_action(analysis.spot),
        **_board(analysis),
        **_hand(analysis),
        **_ending(analysis.spot),
        **_read(analysis.facts.villain_read),
        **_decision(decision),
    }


def actor_of(spot: Spot) -> int | None:
    if spot.last_move:
        return spot.last_move.chair
    return spot.refund[0] if spot.refund else spot.to_act


def best_shown(spot: Spot) -> SpotPlayer | None:
    """Whoever has shown the best hand on a complete board, leaving the hero aside."""
    shown = [other for other in spot.others or () if other.cards and not other.folded]
    if len(spot.board) < 5 or spot.runs > 1:
        return None
    return min(shown, key=lambda other: rank_of(other.cards + spot.board), default=None)


def _table(analysis: SpotAnalysis) -> Signals:
    spot, facts = analysis.spot, analysis.facts
    behind = facts.stack if facts.effective_stack is None else facts.effective_stack
    can_bet = sum(not (player.folded or player.all_in) for player in spot.players)
    return {
        "replay": spot.mode is Mode.REPLAY,
        "event": spot.event,
        "street": spot.street,
        "postflop": spot.street is not Phase.PREFLOP,
        "over": spot.is_over,
        "seated": spot.hero is not None,
        "playing": spot.contender is not None,
        "turn": spot.is_hero_turn,
        "all_in": bool(spot.hero and spot.hero.all_in),
        "runout": spot.others is not None and can_bet < 2 <= (facts.players_active or 0),
        "rerun": spot.runs > 1,
        "players": facts.players_active,
        "multiway": facts.is_multiway,
        "position": facts.position,
        "in_position": facts.in_position,
        "out_of_position": facts.in_position is False,
        "spr": facts.spr_bucket if behind else None,
        "effective": bool(facts.effective_stack),
        "short": bool(behind and behind <= SHORT_STACK * facts.big_blind),
        "deep": bool(facts.effective_stack and behind and behind >= DEEP_STACK * facts.big_blind),
    }


def _price(analysis: SpotAnalysis) -> Signals:
    facts, chance = analysis.facts, draw_chance(analysis)
    price = facts.pot_odds
    return {
        "owes": bool(facts.to_call),
        "free": facts.to_call == 0,
        "facing": facts.facing_bet,
        "for_stack": bool(facts.to_call) and facts.to_call == facts.stack,
        "small_call": bool(facts.to_call and facts.stack and facts.to_call * 20 <= facts.stack),
        "last_call": ends_the_betting(analysis),
        "capped": facts.winnable_pot is not None and facts.winnable_pot < facts.pot,
        "size": facts.bet_size_bucket,
        "overbet": (facts.bet_to_pot or 0) > 1.05 and facts.street is not Phase.PREFLOP,
        "price": price and ("cheap" if price <= 0.225 else "fair" if price < 0.33 else "steep"),
        "draw_odds": chance and price and ("enough" if chance >= price else "short"),
        "overpriced": is_overpriced(analysis),
    }


def _action(spot: Spot) -> Signals:
    move, moves, actor = spot.last_move, spot.street_moves, actor_of(spot)
    wagers = [each for each in moves if each.is_aggressive]
    entered = [each for each in moves if each.type is not ActionType.FOLD]
    aggressor, hero = aggressor_before(spot), spot.hero.chair if spot.hero else None
    if aggressor is not None:
        leader = spot.player(aggressor)
        checked = any(m.chair == aggressor and m.type is ActionType.CHECK for m in moves)
        aggressor = None if checked or leader.folded or leader.all_in else aggressor
    return {
        "move": move.type if move else None,
        "move_all_in": bool(move and move.all_in),
        "play": play_of(spot, move) if move else None,
        "against": play_of(spot, wagers[-1]) if wagers else None,
        "raises": len(wagers) if spot.saw_every_move else None,
        "unopened": spot.saw_every_move and not entered,
        "first": spot.saw_every_move and not moves,
        "limped": spot.saw_every_move and not spot.board and bool(entered) and not wagers,
        "checked": bool(moves) and all(each.type is ActionType.CHECK for each in moves),
        "aggressor": None if aggressor is None else "hero" if aggressor == hero else "rival",
        "actor": None if actor is None else "hero" if actor == hero else "rival",
        "actor_position": None if actor is None else position_of(spot, actor),
        "actor_aggressor": actor is not None and actor == aggressor,
        "actor_owes": actor is not None and bool(betting.to_call(spot, spot.player(actor))),
        "must_show_down": any(p.all_in and not p.folded and p.chair != actor for p in spot.players),
        "hero_bet": bool(wagers) and wagers[-1].chair == hero,
    }


def _board(analysis: SpotAnalysis) -> Signals:
    texture = analysis.texture
    top = max(analysis.spot.board).rank if texture else 0
    return {
        "texture": texture and texture.wetness,
        "paired": texture and texture.paired,
        "suited": texture and texture.suited,
        "connected": texture and texture.connected,
        "change": texture and texture.change,
        "height": texture and ("ace" if top == ACE else "high" if top >= TEN else "low"),
    }


def _hand(analysis: SpotAnalysis) -> Signals:
    facts, hole, board = analysis.facts, analysis.facts.hero_cards or (), analysis.spot.board
    draws, kicker = facts.draws or (), None
    if facts.made_hand_detail is Made.TOP_PAIR:
        kicker = next(card.rank for card in hole if card.rank != max(board).rank)
    return {
        "cards": bool(hole),
        "start": facts.starting_hand,
        "made": facts.made_hand_detail,
        "strength": facts.hand_strength,
        "nuts": facts.is_nuts and facts.made_hand_detail is not Made.BOARD,
        "weak_kicker": kicker is not None and kicker < JACK,
        "draw": "combo" if len(draws) > 1 else next(iter(draws), None),
        "exposed": bool(analysis.equity and analysis.equity.shown_hands),
    }


def _ending(spot: Spot) -> Signals:
    outcome, hero, rival = spot.outcome, spot.contender, best_shown(spot)
    net = outcome.net if outcome else None
    showdown = same_hand = None
    if hero and hero.cards and rival:
        ours, theirs = hero.cards + spot.board, rival.cards + spot.board
        lead = rank_of(theirs) - rank_of(ours)
        showdown = "ahead" if lead > 0 else "behind" if lead else "level"
        same_hand = _hand_name(ours) == _hand_name(theirs)
    winners = outcome.winners if outcome else ()
    return {
        "result": None if net is None else "won" if net > 0 else "lost" if net else "even",
        "big": net is not None and abs(net) >= BIG_RESULT * spot.table.bb,
        "split": len(winners) > 1,
        "winner": bool(spot.hero and spot.hero.chair in winners),
        "cashed_out": bool(outcome and outcome.cashed_out),
        "showdown": showdown,
        "same_hand": same_hand,
    }


def _hand_name(cards: Cards) -> tuple[Category, int | None]:
    category = category_of(cards)
    named_by_rank = category in (Category.PAIR, Category.HIGH_CARD)
    return category, leading_rank(cards) if named_by_rank else None


def _read(read: Read | None) -> Signals:
    if not (read and read.actions):
        return {"sample": None, "style": None, "one_hand": False}
    counts = {"bets": read.bets, "calls": read.calls, "checks": read.checks, "folds": read.folds}
    habit = max(counts, key=counts.__getitem__)
    return {
        "sample": "fair" if read.actions >= FAIR_SAMPLE and read.hands > 1 else "thin",
        "style": habit if counts[habit] * 2 > read.actions else "mixed",
        "one_hand": read.hands == 1,
    }


def _decision(decision: Decision | None) -> Signals:
    verdict = decision.verdict if decision else None
    return {
        "verdict": verdict,
        "grade": verdict and verdict.grade,
        "choice": decision and decision.move.type,
        "choice_street": decision and decision.move.street,
    }
