"""All that a reply may state: the cards in view, the hands they make and the true figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from rei.domain.cards import Cards
from rei.domain.coaching.advice import PLAYABLE, Recommendation
from rei.domain.facts import betting
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Mode, Move, Spot
from rei.domain.hand import ActionType, Phase
from rei.domain.money import Chips
from rei.domain.online.hand_names import HandName, HandNames, names_of, names_on, possible_on


class Measure(StrEnum):
    POT = auto()
    CALL = auto()
    WAGER = auto()
    STACK = auto()
    NET = auto()
    BIG_BLINDS = auto()
    PRICE = auto()
    EQUITY = auto()
    RANGE_EQUITY = auto()
    CHANCE = auto()
    FREQUENCY = auto()
    FOLDS_NEEDED = auto()
    POT_SHARE = auto()
    STACK_SHARE = auto()
    MULTIPLE = auto()
    SPR = auto()
    OUTS = auto()
    PLAYERS = auto()
    OPPONENTS = auto()
    TALLY = auto()
    CARDS = auto()
    SEAT = auto()


CHIPS = (Measure.POT, Measure.CALL, Measure.WAGER, Measure.STACK, Measure.NET)

Figure = tuple[Measure, Chips | float | None]


@dataclass(frozen=True, slots=True)
class SpotFacts:
    """The table at one moment that a reply may speak of."""

    spot: Spot
    facts: Facts
    recommendation: Recommendation | None = None


@dataclass(frozen=True, slots=True)
class ReplyEvidence:
    is_live: bool
    hole: Cards
    board: Cards  # with the cards of every run
    shown: tuple[Cards, ...]
    figures: dict[Measure, tuple[float, ...]]
    held: HandNames
    held_earlier: HandNames
    held_throughout: HandNames
    shown_names: HandNames
    board_names: HandNames
    possible: HandNames  # for somebody, on this board
    possible_soon: HandNames  # with the next card
    may_have_won: bool
    may_have_lost: bool
    # Actions that are a mistake, or the recommendation, at every turn in view. BET covers raises.
    unplayable: tuple[ActionType, ...] = ()
    blameless: tuple[ActionType, ...] = ()

    @property
    def cards(self) -> Cards:
        return sum(self.shown, self.hole + self.board)


def evidence_of(
    sightings: Sequence[SpotFacts], more: Iterable[Figure] = (), mistakes: Iterable[Move] = ()
) -> ReplyEvidence:
    """The first sighting is the one being narrated. The others are quoted from."""
    spots = [sighting.spot for sighting in sightings]
    first, boards = spots[0], {spot.board for spot in spots}
    hole = first.hero.cards if first.hero else ()
    shown = {other.cards: None for spot in spots for other in spot.others or () if other.cards}
    earlier = {board[:size] for board in boards for size in (0, 3, 4)}
    if first.is_over:  # a summary may speak of any street
        boards |= earlier - {()}
    held = [names_of(hole, board) if hole else frozenset() for board in boards]
    advice = [sighting.recommendation for sighting in sightings if sighting.recommendation]
    options = [
        (_kind(action), best, share) for best in advice for action, share in best.mix.items()
    ]
    offered = {action for action, _, _ in options}
    playable = {action for action, _, share in options if share >= PLAYABLE}
    doubtful = {action for action, best, _ in options if action is not _kind(best.type)}
    doubtful |= {_kind(move.type) for move in mistakes}
    return ReplyEvidence(
        is_live=first.mode is Mode.LIVE,
        hole=hole,
        board=tuple(dict.fromkeys(card for spot in spots for card in spot.board)),
        shown=tuple(shown),
        figures=_sorted(
            [*more, *(each for sighting in sightings for each in _figures(sighting))], first
        ),
        held=_union(held),
        held_earlier=_union(names_of(hole, board) for board in earlier if hole),
        held_throughout=frozenset.intersection(*held),
        shown_names=_union(names_of(cards, board) for cards in shown for board in boards),
        board_names=_union(map(names_on, boards)),
        possible=_union(map(_possible, spots)),
        possible_soon=_union(_possible(spot, more_cards=1) for spot in spots),
        may_have_won=any(_may_have(spot, won=True) for spot in spots),
        may_have_lost=any(_may_have(spot, won=False) for spot in spots),
        unplayable=tuple(sorted(offered - playable)),
        blameless=tuple(sorted(offered - doubtful)),
    )


def _kind(action: ActionType) -> ActionType:
    return ActionType.BET if action is ActionType.RAISE else action


def _union(groups: Iterable[HandNames]) -> HandNames:
    return frozenset[HandName]().union(*groups)


def _possible(spot: Spot, more_cards: int = 0) -> HandNames:
    board_is_unknown = not spot.board and spot.street is not Phase.PREFLOP
    return possible_on(spot.board, more_cards or board_is_unknown)


def _may_have(spot: Spot, *, won: bool) -> bool:
    hero, outcome = spot.hero, spot.outcome
    if hero is None or hero.folded:
        return hero is not None and not won
    if outcome is None or not (outcome.winners or outcome.net is not None):
        return spot.is_over
    net, is_winner = outcome.net or 0, hero.chair in outcome.winners
    return (is_winner or net > 0) if won else (net < 0 or not (is_winner or net))


def _sorted(figures: list[Figure], spot: Spot) -> dict[Measure, tuple[float, ...]]:
    found: dict[Measure, set[float]] = defaultdict(set)
    for measure, value in figures:
        if value is None:
            continue
        found[measure].add(abs(float(value)))
        if measure in CHIPS and spot.table.bb:
            found[Measure.BIG_BLINDS].add(abs(float(value) / float(spot.table.bb)))
    return {measure: tuple(sorted(values)) for measure, values in found.items()}


def _figures(sighting: SpotFacts) -> Iterator[Figure]:
    yield from _table(sighting.spot, sighting.facts)
    yield from _hero(sighting.spot, sighting.facts)
    for move in sighting.spot.moves:
        yield from _move(sighting.spot, move)
    if best := sighting.recommendation:
        yield Measure.WAGER, best.amount_to
        yield from ((Measure.FREQUENCY, share) for share in best.mix.values())
    if read := sighting.facts.villain_read:
        counts = (read.hands, read.actions, read.bets, read.calls, read.checks, read.folds)
        yield from ((Measure.TALLY, count) for count in counts)
        yield from ((Measure.CHANCE, count / read.actions) for count in counts[2:] if count)
        if read.preflop_shares:
            yield from ((Measure.TALLY, n) for n in (read.dealt, read.entered, read.raised))
            yield from ((Measure.CHANCE, share) for share in read.preflop_shares)


def _table(spot: Spot, facts: Facts) -> Iterator[Figure]:
    table, active = spot.table, facts.players_active
    yield from (
        (Measure.WAGER, blind or None) for blind in (table.sb, table.bb, table.ante, table.cap)
    )
    yield Measure.POT, spot.pot
    yield Measure.POT, spot.outcome.total_pot if spot.outcome else None
    yield Measure.WAGER, spot.refund and spot.refund[1]
    yield Measure.WAGER, spot.min_raise_to
    yield Measure.WAGER, facts.bet_size
    yield Measure.POT_SHARE, facts.bet_to_pot
    yield Measure.POT, facts.bet_size and spot.pot - facts.bet_size
    for player in spot.players:
        yield Measure.SEAT, player.chair
        yield Measure.STACK, player.whole_stack
        yield Measure.STACK, player.reach
        yield Measure.WAGER, player.bet or None
        if spot.hero is None or player.chair in (spot.to_act, *_actor(spot)) or active == 2:
            yield Measure.CALL, betting.to_call(spot, player) or None
            yield Measure.PRICE, betting.pot_odds(spot, player)
    # Any number up to those dealt in can be true of some group: still to act, folded, all in.
    seated = len(spot.players) if spot.others else active or 1
    yield from ((Measure.PLAYERS, count) for count in range(1, seated + 1))
    yield from ((Measure.OPPONENTS, count) for count in range(1, seated + (spot.hero is None)))
    yield from ((Measure.TALLY, count) for count in range(len(spot.moves) + 2))
    yield from ((Measure.CARDS, count) for count in range(1, 8))


def _actor(spot: Spot) -> list[int]:
    return [spot.last_move.chair] if spot.last_move else []


def _hero(spot: Spot, facts: Facts) -> Iterator[Figure]:
    call, stack, winnable = facts.to_call, facts.stack, facts.winnable_pot
    yield Measure.CALL, call
    yield Measure.POT, winnable
    yield Measure.PRICE, facts.pot_odds
    yield Measure.STACK, facts.effective_stack
    yield Measure.SPR, facts.spr
    yield Measure.NET, facts.net
    yield Measure.OUTS, facts.outs
    yield Measure.CARDS, facts.outs
    yield Measure.EQUITY, facts.equity
    yield Measure.RANGE_EQUITY, facts.range_equity
    yield Measure.CHANCE, facts.hands_beaten
    yield Measure.CHANCE, facts.hit_next_card
    yield Measure.CHANCE, facts.hit_by_river
    if call and winnable:
        yield Measure.POT, winnable + call
        yield Measure.POT, spot.pot + call
    if call and stack:
        yield Measure.STACK, stack - call
        yield Measure.STACK_SHARE, call / stack


def _move(spot: Spot, move: Move) -> Iterator[Figure]:
    yield Measure.WAGER, move.amount_to
    yield Measure.WAGER, move.added or None
    is_own = spot.hero is not None and move.chair == spot.hero.chair
    if move is spot.last_move or (is_own and spot.is_over):
        yield Measure.POT, move.pot_before
        yield Measure.PRICE, move.price
        yield Measure.FOLDS_NEEDED, betting.folds_needed(spot, move)
    if move.is_aggressive and move.amount_to and move.faced:
        yield Measure.MULTIPLE, move.amount_to / move.faced
    if move.is_aggressive and move.added and move.pot_before and not move.faced:
        yield Measure.POT_SHARE, move.added / move.pot_before
