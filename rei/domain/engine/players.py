"""Each player's chips while a hand is played, starting with antes and blinds."""

from dataclasses import dataclass, replace

from rei.domain.hand import HandSpec, Post, PostType, Seat
from rei.domain.money import ZERO, Chips
from rei.domain.tape import SeatState


@dataclass(slots=True, eq=False)
class SeatedPlayer:
    seat: Seat
    limit: Chips  # the starting stack, or the table's cap
    bet: Chips = ZERO
    committed: Chips = ZERO
    dead: Chips = ZERO  # the part of `committed` that nobody has to match
    folded: bool = False
    shown: bool = False

    @property
    def chair(self) -> int:
        return self.seat.chair

    @property
    def behind(self) -> Chips:
        return self.limit - self.committed

    @property
    def all_in_to(self) -> Chips:
        return self.bet + self.behind

    @property
    def stake(self) -> Chips:
        """What the player can win from each opponent."""
        return self.committed - self.dead

    def bet_to(self, amount: Chips) -> None:
        self.committed += amount - self.bet
        self.bet = amount

    def state(self) -> SeatState:
        seat = self.seat
        return SeatState(
            chair=seat.chair,
            name=seat.name,
            stack=seat.stack - self.committed,
            bet=self.bet,
            committed=self.committed,
            folded=self.folded,
            all_in=not self.behind,
            cards=seat.hole,
            shown=self.shown,
        )


def seat_players(spec: HandSpec) -> tuple[list[SeatedPlayer], tuple[Post, ...]]:
    """The players from the button's left with their forced bets in, and what each could post."""
    cap = spec.table.cap
    players = {s.chair: SeatedPlayer(s, min(s.stack, cap or s.stack)) for s in spec.seats_in_order}
    paid = []
    antes = dict.fromkeys(players, ZERO)
    for post in _table_posts(spec) if spec.posts is None else spec.posts:
        player = players[post.chair]
        amount = min(post.amount, player.behind)
        player.committed += amount
        if post.type.is_live:
            player.bet += amount
        elif post.type is PostType.DEAD:
            player.dead += amount
        else:
            antes[post.chair] += amount
        # A big blind whose ante took everything still marks where the action starts.
        if amount or post.type is PostType.BIG_BLIND:
            paid.append(replace(post, amount=amount))

    # An ante that some players were never asked for is dead money.
    full_ante = max(antes.values())
    if any(player.behind and antes[chair] < full_ante for chair, player in players.items()):
        for chair, player in players.items():
            player.dead += antes[chair]
    return list(players.values()), tuple(paid)


def _table_posts(spec: HandSpec) -> list[Post]:
    table = spec.table
    chairs = [seat.chair for seat in spec.seats_in_order]
    # Heads-up, the button posts the small blind.
    small, big = reversed(chairs) if len(chairs) == 2 else chairs[:2]
    return [
        *(Post(chair, PostType.ANTE, table.ante) for chair in chairs),
        Post(small, PostType.SMALL_BLIND, table.sb),
        Post(big, PostType.BIG_BLIND, table.bb),
        Post(big, PostType.DEAD, table.bb_ante),
        *spec.straddles,
    ]
