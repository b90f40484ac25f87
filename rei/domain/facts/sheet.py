"""Every fact about a spot, gathered into the one value that text is written from."""

from dataclasses import dataclass

from rei.domain.cards import Cards
from rei.domain.facts import betting
from rei.domain.facts.betting import BetSize, Wager
from rei.domain.facts.equity import Equity, equity_of
from rei.domain.facts.holding import Draw, Holding, Made, Strength, holding_of
from rei.domain.facts.ranking import Category
from rei.domain.facts.reads import Read
from rei.domain.facts.seating import Position, acts_last, position_of
from rei.domain.facts.spot import Spot, SpotPlayer
from rei.domain.facts.starting import StartingHand, starting_hand
from rei.domain.facts.texture import BoardChange, Texture, Wetness, texture_of
from rei.domain.hand import BOARD_SIZES, Phase
from rei.domain.money import Chips

# Below the first figure one raise commits a stack; above the second, stacks are deep.
SPR_BOUNDS = (2, 6)


@dataclass(frozen=True, slots=True)
class Facts:
    """Safe to show to the viewer. Shares run from 0 to 1; None is left out of an answer."""

    street: Phase
    pot: Chips
    big_blind: Chips
    is_hero_turn: bool
    players_active: int | None = None
    is_multiway: bool | None = None
    position: Position | None = None
    in_position: bool | None = None

    stack: Chips | None = None
    effective_stack: Chips | None = None
    spr: float | None = None
    spr_bucket: str | None = None
    facing_bet: bool | None = None
    to_call: Chips | None = None
    winnable_pot: Chips | None = None
    pot_odds: float | None = None
    pot_odds_assumption: str | None = None
    bettor_chair: int | None = None
    bet_size: Chips | None = None
    bet_to_pot: float | None = None
    bet_size_bucket: BetSize | None = None

    board: Cards | None = None
    board_texture: Wetness | None = None
    board_paired: bool | None = None
    flush_possible: bool | None = None
    straight_possible: bool | None = None
    board_change: BoardChange | None = None

    hero_cards: Cards | None = None
    starting_hand: StartingHand | None = None
    made_hand: Category | None = None
    made_hand_detail: Made | None = None
    hand_strength: Strength | None = None
    hands_beaten: float | None = None
    is_nuts: bool | None = None
    draws: tuple[Draw, ...] | None = None
    outs: int | None = None
    hit_next_card: float | None = None
    hit_by_river: float | None = None
    equity: float | None = None
    equity_assumption: str | None = None
    range_equity: float | None = None

    net: Chips | None = None
    villain_chair: int | None = None
    villain_read: Read | None = None
    villain_sample: int | None = None
    villain_range: tuple[tuple[float, ...], ...] | None = None
    key_step: int | None = None


@dataclass(frozen=True, slots=True)
class SpotAnalysis:
    """A spot's facts, with the fuller values that they were taken from."""

    spot: Spot
    facts: Facts
    wager: Wager | None
    texture: Texture | None
    holding: Holding | None
    equity: Equity | None

    @property
    def is_last_call(self) -> bool:
        """Whether a call would see every remaining card at no further cost."""
        return bool(self.facts.to_call) and self.facts.to_call == self.facts.effective_stack

    @property
    def draw_chance(self) -> float | None:
        """The chance of hitting that a call buys: one card, or all of them when all in."""
        return self.facts.hit_by_river if self.is_last_call else self.facts.hit_next_card


def analyse(spot: Spot) -> SpotAnalysis:
    hero, active, wager = spot.contender, spot.players_active, betting.standing_wager(spot)
    # A board that lags behind the street would give facts about the wrong cards.
    board_is_current = len(spot.board) == BOARD_SIZES.get(spot.street, len(spot.board))
    texture = texture_of(spot.board) if spot.board and board_is_current else None
    hole = hero.cards if hero and spot.runs == 1 else ()
    exposed = tuple(card for other in spot.others or () for card in other.cards)
    holding = holding_of(hole, spot.board, exposed) if hole and texture else None
    drawing = holding if len(spot.board) < 5 else None
    equity = _equity(spot, hero) if hero and hole and board_is_current else None

    call = betting.to_call(spot, hero) if hero else None
    winnable = betting.winnable_pot(spot, hero) if hero else None
    effective = betting.effective_stack(spot, hero) if hero else None
    behind = effective if effective is not None else hero.stack if hero else None
    spr = float(behind / winnable) if behind is not None and winnable and not spot.is_over else None

    facts = Facts(
        street=spot.street,
        pot=spot.pot,
        big_blind=spot.table.bb,
        is_hero_turn=spot.is_hero_turn,
        players_active=active,
        is_multiway=spot.stated_multiway if active is None else active > 2,
        position=position_of(spot, spot.hero.chair) if spot.hero else None,
        in_position=acts_last(spot, hero.chair) if hero else None,
        stack=spot.hero.whole_stack if spot.hero else None,
        effective_stack=effective,
        spr=spr,
        spr_bucket=None if spr is None else _spr_bucket(spr),
        facing_bet=_is_facing_a_bet(spot, call, wager),
        to_call=call,
        winnable_pot=winnable if call else None,
        pot_odds=betting.pot_odds(spot, hero) if hero else None,
        pot_odds_assumption=betting.price_assumption(spot) if call and winnable else None,
        bettor_chair=wager.chair if wager else None,
        bet_size=wager.amount_to if wager else None,
        bet_to_pot=wager.pot_fraction if wager else None,
        bet_size_bucket=wager.size if wager else None,
        board=spot.board or None,
        board_texture=texture.wetness if texture else None,
        board_paired=texture.paired if texture else None,
        flush_possible=texture.suited >= 3 if texture else None,
        straight_possible=texture.connected >= 3 if texture else None,
        board_change=texture.change if texture else None,
        hero_cards=(spot.hero.cards or None) if spot.hero else None,
        starting_hand=starting_hand(hole) if hole and spot.street is Phase.PREFLOP else None,
        made_hand=holding.category if holding else None,
        made_hand_detail=holding.made if holding else None,
        hand_strength=holding.strength if holding else None,
        hands_beaten=holding.beats if holding else None,
        is_nuts=holding.is_nuts if holding else None,
        draws=drawing.draws if drawing else None,
        outs=drawing.outs if drawing else None,
        hit_next_card=drawing.hit_next if drawing and drawing.outs else None,
        hit_by_river=drawing.hit_by_river if drawing and drawing.outs else None,
        equity=equity.share if equity else None,
        equity_assumption=equity.assumption if equity else None,
        net=spot.outcome.net if spot.outcome else None,
    )
    return SpotAnalysis(spot, facts, wager, texture, holding, equity)


def _is_facing_a_bet(spot: Spot, call: Chips | None, wager: Wager | None) -> bool | None:
    """Owing only the blind is not facing a bet."""
    if call and wager:
        return True
    capped = call and spot.hero and call == spot.hero.stack and not spot.saw_every_move
    return None if call is None or capped else False


def _spr_bucket(spr: float) -> str:
    return "low" if spr < SPR_BOUNDS[0] else "medium" if spr <= SPR_BOUNDS[1] else "high"


def _equity(spot: Spot, hero: SpotPlayer) -> Equity | None:
    active = spot.players_active
    if spot.is_over or (active is not None and active < 2):
        return None
    shown = tuple(rival.cards for rival in spot.rivals_of(hero.chair) if rival.cards)
    unknown = (active or 2) - 1 - len(shown)
    if spot.street is Phase.PREFLOP and not shown:
        unknown = 1  # Most of those still to act will fold.
    return equity_of(hero.cards, spot.board, unknown, shown)
