"""The names that a rule's `when` can test. A signal that is None matches no value."""

from rei.domain.cards import Cards
from rei.domain.coaching.advice import BIG_HAND, SHORT_STACK
from rei.domain.coaching.assessment import Assessment
from rei.domain.coaching.decisions import VALUE, Decision, DecisionKind, is_for_value
from rei.domain.facts import betting
from rei.domain.facts.holding import Made, Strength
from rei.domain.facts.plays import aggressor_before, play_of
from rei.domain.facts.ranking import Category, category_of, leading_rank, rank_of
from rei.domain.facts.reads import Read
from rei.domain.facts.seating import position_of
from rei.domain.facts.sheet import Facts, SpotAnalysis
from rei.domain.facts.spot import Mode, Spot, SpotPlayer
from rei.domain.facts.starting import JACK, TEN
from rei.domain.facts.texture import ACE
from rei.domain.hand import ActionType, Phase
from rei.domain.money import Chips
from rei.domain.narration.bank import Signals

DEEP_STACK = 150  # big blinds
BIG_RESULT = 25  # big blinds
FAIR_SAMPLE = 12  # actions
TIGHT_VPIP, LOOSE_VPIP = 0.15, 0.4
NEAR_THE_PRICE = 0.05  # of equity
# Up to the first share of a stack little is at risk, and from the second, much.
STAKES = (0.1, 0.3)


def signals_of(analysis: Assessment, decision: Decision | None) -> Signals:
    best = analysis.recommendation or (decision and decision.recommendation)
    return {
        "caveat": best and best.caveat,
        "own_value": _is_own_value_bet(analysis, decision),
        **_table(analysis),
        **_price(analysis),
        **_action(analysis.spot),
        **_board(analysis),
        **_hand(analysis),
        **_advice(analysis),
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


def best_on_each_run(spot: Spot) -> list[tuple[int, ...]]:
    """The chairs with the best hand shown on each board of an all-in run more than once."""
    live = [player for player in spot.players if player.cards and not player.folded]
    if not (spot.reruns and spot.is_over and len(live) > 1):
        return []
    boards = (spot.board, *spot.reruns)
    runs = [{player.chair: rank_of(player.cards + board) for player in live} for board in boards]
    return [tuple(c for c, rank in ranks.items() if rank == min(ranks.values())) for ranks in runs]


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
        "at_cap": bool(spot.hero and spot.hero.all_in and spot.hero.beyond_cap),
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
    facts, chance = analysis.facts, analysis.draw_chance
    price = facts.pot_odds
    return {
        "owes": bool(facts.to_call),
        "free": facts.to_call == 0,
        "facing": facts.facing_bet,
        "for_stack": bool(facts.to_call) and facts.to_call == facts.stack,
        "stake": _stake(facts.to_call, facts),
        "exposure": _stake(
            facts.stack if facts.effective_stack is None else facts.effective_stack, facts
        ),
        "to_the_cap": analysis.is_last_call
        and any(
            p.beyond_cap and (p.all_in or p.stack == facts.to_call)
            for p in analysis.spot.players
            if not p.folded
        ),
        "last_call": analysis.is_last_call,
        "capped": facts.winnable_pot is not None and facts.winnable_pot < facts.pot,
        "size": facts.bet_size_bucket,
        "overbet": (facts.bet_to_pot or 0) > 1.05 and facts.street is not Phase.PREFLOP,
        "price": price and ("cheap" if price <= 0.225 else "fair" if price < 0.33 else "steep"),
        "draw_odds": chance and price and ("enough" if chance >= price else "short"),
        "edge": _edge(facts),
    }


def _is_own_value_bet(analysis: Assessment, decision: Decision | None) -> bool:
    spot, facts = analysis.spot, analysis.facts
    if not (spot.hero and spot.last_move and spot.last_move.chair == spot.hero.chair):
        return False
    named = decision and decision.verdict in (DecisionKind.VALUE_BET, DecisionKind.THIN_BET)
    strong = facts.hand_strength in (Strength.STRONG, Strength.MONSTER)
    return bool(named or strong or is_for_value(facts))


def _stake(amount: Chips | None, facts: Facts) -> str | None:
    if not (amount and facts.stack):
        return None
    share = amount / facts.stack
    return "small" if share <= STAKES[0] else "medium" if share < STAKES[1] else "large"


def _edge(facts: Facts) -> str | None:
    if facts.range_equity is None or facts.pot_odds is None:
        return None
    edge = facts.range_equity - facts.pot_odds
    return "close" if abs(edge) < NEAR_THE_PRICE else "ahead" if edge > 0 else "short"


def _advice(analysis: Assessment) -> Signals:
    best, facts = analysis.recommendation, analysis.facts
    return {
        "ranged": analysis.is_against_ranges,
        "for_value": is_for_value(facts),
        "big_hand": (facts.range_equity or 0) >= BIG_HAND,
        "underdog": facts.range_equity is not None and facts.range_equity < 1 - VALUE,
        "advice": best and best.type,
        "closes": best and best.closes_betting,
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
        "move_to_cap": bool(move and move.all_in and spot.player(move.chair).beyond_cap),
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
        "board_nuts": facts.is_nuts and facts.made_hand_detail is Made.BOARD,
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
        return {"sample": None, "style": None, "one_hand": False, "entry": None}
    counts = {"bets": read.bets, "calls": read.calls, "checks": read.checks, "folds": read.folds}
    habit = max(counts, key=counts.__getitem__)
    return {
        "sample": "fair" if read.actions >= FAIR_SAMPLE and read.hands > 1 else "thin",
        "style": habit if counts[habit] * 2 > read.actions else "mixed",
        "one_hand": read.hands == 1,
        "entry": _entry(*read.preflop_shares) if read.preflop_shares else None,
    }


def _entry(vpip: float, pfr: float) -> str:
    """How an opponent comes into pots."""
    if vpip <= TIGHT_VPIP:
        return "tight"
    if pfr < vpip / 2:
        return "passive"
    return "loose" if vpip >= LOOSE_VPIP else "usual"


def _decision(decision: Decision | None) -> Signals:
    before = decision.before if decision else None
    best = decision.recommendation if decision else None
    return {
        "verdict": decision and decision.verdict,
        "grade": decision and decision.grade,
        "better": best and best.type,
        "then_ranged": before and before.is_against_ranges,
        "then_facing": before and before.facts.facing_bet,
        "then_closes": best and best.closes_betting,
        "then_nuts": before and before.facts.is_nuts,
        "then_edge": before and _edge(before.facts),
        "choice": decision and decision.move.type,
        "choice_street": decision and decision.move.street,
    }
