"""Every name that is true of some cards, and every hand that a board leaves open."""

from collections import Counter
from enum import StrEnum, auto

from rei.domain.cards import Card, Cards
from rei.domain.facts.holding import Draw, Made, holding_of
from rei.domain.facts.ranking import Category, category_of, rank_of
from rei.domain.facts.texture import ACE, STRAIGHTS, texture_of


class HandName(StrEnum):
    HIGH_CARD = auto()
    PAIR = auto()
    POCKET_PAIR = auto()
    UNDERPAIR = auto()
    LOW_PAIR = auto()
    SECOND_PAIR = auto()
    TOP_PAIR = auto()
    OVERPAIR = auto()
    TWO_PAIR = auto()
    THREE_OF_A_KIND = auto()
    SET = auto()
    STRAIGHT = auto()
    FLUSH = auto()
    NUT_FLUSH = auto()
    FULL_HOUSE = auto()
    FOUR_OF_A_KIND = auto()
    STRAIGHT_FLUSH = auto()
    ROYAL_FLUSH = auto()
    NUTS = auto()
    DRAW = auto()
    FLUSH_DRAW = auto()
    NUT_FLUSH_DRAW = auto()
    STRAIGHT_DRAW = auto()
    OPEN_ENDED = auto()
    GUTSHOT = auto()
    DOUBLE_GUTSHOT = auto()
    COMBO_DRAW = auto()
    BACKDOOR_FLUSH = auto()
    BACKDOOR_STRAIGHT = auto()
    PAIRED_BOARD = auto()
    RAINBOW = auto()
    MONOTONE = auto()


HandNames = frozenset[HandName]

STRAIGHT_DRAWS = {
    HandName.STRAIGHT_DRAW,
    HandName.OPEN_ENDED,
    HandName.GUTSHOT,
    HandName.DOUBLE_GUTSHOT,
}
FLUSH_DRAWS = {HandName.FLUSH_DRAW, HandName.NUT_FLUSH_DRAW}
#: The draw that a player needs in order to be playing for each hand.
DRAW_TO = {
    HandName.STRAIGHT: HandName.STRAIGHT_DRAW,
    HandName.FLUSH: HandName.FLUSH_DRAW,
    HandName.NUT_FLUSH: HandName.NUT_FLUSH_DRAW,
    HandName.STRAIGHT_FLUSH: HandName.COMBO_DRAW,
    HandName.ROYAL_FLUSH: HandName.COMBO_DRAW,
}
_ON_ANY_BOARD = {
    *list(HandName)[: list(HandName).index(HandName.STRAIGHT)],
    HandName.NUTS,
    HandName.DRAW,
}
_ALSO_CALLED = {Made.TRIPS: HandName.THREE_OF_A_KIND, Made.UNPAIRED: HandName.HIGH_CARD}
_PAIRS = {
    HandName.LOW_PAIR,
    HandName.SECOND_PAIR,
    HandName.TOP_PAIR,
    HandName.OVERPAIR,
    HandName.UNDERPAIR,
}


def names_of(hole: Cards, board: Cards) -> HandNames:
    names = {HandName.POCKET_PAIR} if hole[0].rank == hole[1].rank else set()
    if not board:
        return frozenset(names | {HandName.PAIR if names else HandName.HIGH_CARD})
    holding = holding_of(hole, board)
    names.add(HandName(holding.category))
    if holding.made is not Made.BOARD:
        names.add(_ALSO_CALLED.get(holding.made) or HandName(holding.made))
    if holding.made is Made.POCKET_PAIR:  # between the board's ranks, it goes by either name
        names |= {HandName.UNDERPAIR, HandName.SECOND_PAIR}
    if holding.made is Made.UNDERPAIR:
        names.add(HandName.LOW_PAIR)
    if names & _PAIRS:
        names.add(HandName.PAIR)
    if holding.category is Category.STRAIGHT_FLUSH:
        names |= {HandName.STRAIGHT, HandName.FLUSH}
    names |= {HandName(draw) for draw in holding.draws}
    straight_draw = any(draw is not Draw.FLUSH for draw in holding.draws)
    has_top_card = _holds_top_of_suit(hole, board)
    on_flop, cards = len(board) == 3, hole + board
    more = {
        HandName.NUTS: holding.is_nuts,
        HandName.ROYAL_FLUSH: rank_of(cards) == 1,
        HandName.NUT_FLUSH: HandName.FLUSH in names and has_top_card,
        HandName.NUT_FLUSH_DRAW: HandName.FLUSH_DRAW in names and has_top_card,
        HandName.DRAW: bool(holding.draws),
        HandName.STRAIGHT_DRAW: straight_draw,
        HandName.COMBO_DRAW: len(holding.draws) > 1,
        HandName.BACKDOOR_FLUSH: on_flop
        and any(sum(card.suit == own.suit for card in cards) == 3 for own in hole),
        HandName.BACKDOOR_STRAIGHT: on_flop and _three_to_a_straight(hole, board),
    }
    return frozenset(names | {name for name, is_true in more.items() if is_true})


def names_on(board: Cards) -> HandNames:
    """What the board shows by itself."""
    counts = sorted(Counter(card.rank for card in board).values(), reverse=True)
    suits_on_flop = len({card.suit for card in board[:3]})
    shown = {
        HandName.RAINBOW: suits_on_flop == 3,
        HandName.MONOTONE: suits_on_flop == 1,
        HandName.PAIR: len(counts) < len(board),
        HandName.PAIRED_BOARD: len(counts) < len(board),
        HandName.TWO_PAIR: counts[:2] == [2, 2],
        HandName.THREE_OF_A_KIND: 3 in counts,
        HandName.FOUR_OF_A_KIND: 4 in counts,
    }
    if len(board) > 3:
        texture = texture_of(board)
        shown |= {
            HandName.FLUSH_DRAW: texture.suited == 4,
            HandName.STRAIGHT_DRAW: texture.connected == 4,
        }
    names = {name for name, is_true in shown.items() if is_true}
    return frozenset(names | {HandName(category_of(board))} if len(board) == 5 else names)


def possible_on(board: Cards, more_cards: int = 0) -> HandNames:
    """What somebody could hold, once `more_cards` further cards have come."""
    if not board:
        return frozenset(HandName) if more_cards else frozenset(_ON_ANY_BOARD)
    texture, more_cards = texture_of(board), min(more_cards, 5 - len(board))
    suited, connected = texture.suited + more_cards, texture.connected + more_cards
    names = set(_ON_ANY_BOARD)
    if connected >= 3:
        names.add(HandName.STRAIGHT)
    if suited >= 3:
        names |= {HandName.FLUSH, HandName.NUT_FLUSH}
    if suited >= 3 and connected >= 3:
        names |= {HandName.STRAIGHT_FLUSH, HandName.ROYAL_FLUSH}
    if texture.paired or more_cards:
        names |= {HandName.FULL_HOUSE, HandName.FOUR_OF_A_KIND, HandName.PAIRED_BOARD}
    # On the river, these are the draws that can have missed.
    earlier = texture_of(board[:4])
    if earlier.suited >= 2:
        names |= FLUSH_DRAWS
    if earlier.connected >= 2:
        names |= STRAIGHT_DRAWS
    if earlier.suited >= 2 and earlier.connected >= 2:
        names.add(HandName.COMBO_DRAW)
    return frozenset(names | {HandName.BACKDOOR_FLUSH, HandName.BACKDOOR_STRAIGHT})


def _holds_top_of_suit(hole: Cards, board: Cards) -> bool:
    [(suit, _)] = Counter(card.suit for card in hole + board).most_common(1)
    unshared = (Card(rank, suit) for rank in range(ACE, 1, -1) if Card(rank, suit) not in board)
    return next(unshared) in hole


def _three_to_a_straight(hole: Cards, board: Cards) -> bool:
    own, every = {card.rank for card in hole}, {card.rank for card in hole + board}
    return any(len(ranks & every) >= 3 and ranks & own for ranks in STRAIGHTS.values())
