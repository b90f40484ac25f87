"""Plays random legal hands and prints them as PokerStars does, keeping its own books.

It shares no code with the engine, so the two check each other.
"""

import random
from dataclasses import dataclass, field
from decimal import Decimal

from phevaluator import evaluate_cards

NAMES = [
    "Ann", "Ann: folds", "Ann B", "x :D", "[pro]", "a (1500 in chips)", "Seat 1", "calls 20",
    "Zoë", "玩家", "won (5)", "1,000", "Dealt to", "said, hi", "$5 rake", "(button)", "<b>&",
]  # fmt: skip
NOISE = [
    '{} said, "Ann: raises 5 to 10"',
    '{} said, "PokerStars Hand #1: what a cooler"',
    'rail [observer] said, "Ann collected 900 from pot"',
    "{} has timed out",
    "{} has timed out while disconnected",
    "{} is disconnected ",
    "{} is connected ",
    "{} has returned",
    "{} is sitting out",
    "{} re-buys and receives 1500 chips for $1.00",
    "late joins the table at seat #4 ",
    "gone was removed from the table for failing to post",
]


@dataclass(eq=False)
class Player:
    seat: int
    name: str
    stack: int
    hole: list
    bet: int = 0
    paid: int = 0
    dead: int = 0
    won: int = 0
    folded: bool = False
    outcome: str = "folded before Flop"

    @property
    def behind(self):
        return self.stack - self.paid


@dataclass
class PrintedHand:
    text: str
    total_pot: Decimal
    nets: dict = field(default_factory=dict)


def printed_hand(seed, names=NAMES):
    return Cardroom(seed, names).play()


def printed_file(count):
    return "\n\n\n".join(printed_hand(seed).text for seed in range(count))


class Cardroom:
    def __init__(self, seed, names):
        self.seed = seed
        self.rng = rng = random.Random(seed)
        self.is_cash = rng.random() < 0.4
        self.commas = rng.random() < 0.3
        self.bb = rng.choice([10, 50, 400, 3000])
        self.ante = rng.choice([0, 0, self.bb // 10])
        deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
        rng.shuffle(deck)
        seats = sorted(rng.sample(range(1, 10), rng.randint(2, 9)))
        self.empty_seats = [seat for seat in range(1, 10) if seat not in seats]
        self.button = rng.choice(seats if len(seats) == 2 else range(1, 10))
        self.seated = [
            Player(seat, name, self.random_stack(), [deck.pop(), deck.pop()])
            for seat, name in zip(seats, rng.sample(names, len(seats)), strict=True)
        ]
        self.players = sorted(self.seated, key=lambda p: (p.seat <= self.button, p.seat))
        self.board = deck[:5]
        self.lines = []

    def random_stack(self):
        depth = self.rng.choice([0.15, 1.5, 6, 30, 100, 100, 100])
        return self.rng.randint(1, max(int(self.bb * depth), 1))

    def units(self, amount):
        return Decimal(amount) / (100 if self.is_cash else 1)

    def money(self, amount):
        digits = format(self.units(amount), ("," if self.commas else "") + ".2f").removesuffix(
            ".00"
        )
        return f"${digits}" if self.is_cash else digits

    def pay(self, player, verb, amount, *, live=True):
        amount = min(amount, player.behind)
        player.paid += amount
        player.bet += amount if live else 0
        if amount:
            shown = self.money(player.bet if verb.startswith("raises") else amount)
            self.lines.append(
                f"{player.name}: {verb} {shown}{'' if player.behind else ' and is all-in'}"
            )

    @property
    def live(self):
        return [player for player in self.players if not player.folded]

    def play(self):
        self.print_seats()
        self.bet(self.post_blinds(), self.bb)
        for street, size in (("FLOP", 3), ("TURN", 4), ("RIVER", 5)):
            if len(self.live) > 1:
                cards = " ".join(self.board[:size])
                cards = cards if size == 3 else f"{cards[:-3]}] [{cards[-2:]}"
                self.lines.append(f"*** {street} *** [{cards}]")
                self.bet(0, 0)
        total = sum(player.paid for player in self.players)
        rake = self.award()
        self.lines += [
            "*** SUMMARY ***",
            f"Total pot {self.money(total)} | Rake {self.money(rake)} ",
        ]
        self.lines += [f"Seat {p.seat}: {p.name} {p.outcome}" for p in self.seated]
        nets = {p.name: self.units(p.won - p.paid) for p in self.seated}
        return PrintedHand("\n".join(self.lines), self.units(total), nets)

    def print_seats(self):
        title = self.rng.choice(["Hand", "Game", "Zoom Hand", "Home Game Hand"])
        blinds = f"{self.money(self.bb // 2)}/{self.money(self.bb)}"
        game = f"Tournament #77, $4+$4+$1 USD Hold'em No Limit - Level IV ({blinds})"
        game = f" Hold'em No Limit ({blinds} USD)" if self.is_cash else game
        self.lines += [
            f"PokerStars {title} #{9000 + self.seed}: {game} - 2020/05/01 9:03:07 ET",
            f"Table '77 3' 9-max Seat #{self.button} is the button",
        ]
        extra = self.rng.choice([")", ") ", ", $4.50 bounty)", ") is sitting out"])
        self.lines += [
            f"Seat {p.seat}: {p.name} ({self.money(p.stack)} in chips{extra}" for p in self.seated
        ]
        if self.empty_seats and self.rng.random() < 0.2:
            moved = "out of hand (moved from another table into small blind)"
            self.lines.append(f"Seat {self.empty_seats[0]}: mover (900 in chips) {moved}")

    def post_blinds(self):
        """Returns the place of the first to act."""
        players = self.players
        for player in self.seated:
            self.pay(player, "posts the ante", self.ante, live=False)
        small, big = players[::-1] if len(players) == 2 else players[:2]
        if len(players) > 2 and players[0].behind and players[1].behind and self.rng.random() < 0.1:
            big = small
        else:
            self.pay(small, "posts small blind", self.bb // 2)
        self.pay(big, "posts big blind", self.bb)
        returning = players[-2]
        if self.is_cash and big.bet and len(players) > 3 and returning.behind > 2 * self.bb:
            if (choice := self.rng.random()) < 0.1:
                self.pay(returning, "posts big blind", self.bb)
            elif choice < 0.2:
                self.pay(returning, "posts small & big blinds", self.bb + self.bb // 2, live=False)
                returning.bet, returning.dead = self.bb, self.bb // 2
            elif choice < 0.3:
                self.pay(returning, "posts small blind", self.bb // 2, live=False)
                returning.dead = self.bb // 2
        hero = self.rng.choice(players)
        self.lines += ["*** HOLE CARDS ***", f"Dealt to {hero.name} [{' '.join(hero.hole)}]"]
        return players.index(big) + 1

    def bet(self, first, to_match):
        queue = self.players[first:] + self.players[:first]
        step, faced = self.bb, {}
        while queue and len(self.live) > 1:
            player = queue.pop(0)
            if player.folded or not player.behind:
                continue
            rivals = [rival for rival in self.live if rival is not player]
            contested = any(rival.behind for rival in rivals)
            owed = (to_match if contested else max(p.bet for p in self.players)) - player.bet
            if not contested and owed <= 0:
                continue
            if not owed and all(rival.bet + rival.behind <= player.bet for rival in rivals):
                continue
            if self.rng.random() < 0.1:
                self.lines.append(self.rng.choice(NOISE).format(player.name))
            reopened = player not in faced or to_match - faced[player] >= step
            choice = self.rng.random()
            if choice < 0.25 and contested and reopened and player.behind > owed:
                size = min(step * self.rng.choice([1, 1, 2, 5]), player.behind - owed)
                verb = f"raises {self.money(size)} to" if to_match else "bets"
                self.pay(player, verb, owed + size)
                to_match, step = player.bet, max(step, size)
                place = self.players.index(player)
                queue = self.players[place + 1 :] + self.players[:place]
            elif choice > (0.6 if owed else 0.97):
                player.folded = True
                self.lines.append(f"{player.name}: folds ")
            elif owed:
                self.pay(player, "calls", owed)
            else:
                self.lines.append(f"{player.name}: checks ")
            faced[player] = to_match
        second, top = sorted(self.players, key=lambda p: p.paid - p.dead)[-2:]
        if uncalled := top.paid - top.dead - second.paid + second.dead:
            top.paid -= uncalled
            self.lines.append(f"Uncalled bet ({self.money(uncalled)}) returned to {top.name}")
        for player in self.players:
            player.bet = 0

    def award(self):
        """Pays out each pot and returns the rake."""
        ranks = {player: evaluate_cards(*player.hole, *self.board) for player in self.live}
        left = {player: player.paid - player.dead for player in self.players}
        pot, rake, contenders, wins = sum(p.dead for p in self.players), 0, self.live, []
        while contenders:
            level = min(left[player] for player in contenders)
            staying = [player for player in contenders if left[player] > level]
            for player, stake in left.items():
                taken = min(stake, level) if staying else stake
                pot, left[player] = pot + taken, stake - taken
            fee = pot // 20 if self.is_cash else 0
            winners = [p for p in contenders if ranks[p] == min(map(ranks.get, contenders))]
            for place, winner in enumerate(reversed(winners)):
                share = (pot - fee) // len(winners) + (place < (pot - fee) % len(winners))
                winner.won += share
                name = "side pot-1 " if wins else "pot"
                wins.append(f"{winner.name} collected {self.money(share)} from {name}")
            pot, rake, contenders = 0, rake + fee, staying
        if len(self.live) > 1:
            self.show_down()
        self.lines += wins
        bounty = "wins $2 for eliminating Ann and their own bounty increases by $2 to $6"
        self.lines += [f"{self.live[0].name} {bounty}", "Ann finished the tournament in 9th place"]
        return rake

    def show_down(self):
        self.lines.append("*** SHOW DOWN ***")
        for player in self.live:
            cards = " ".join(player.hole)
            if player.won or self.rng.random() < 0.5:
                self.lines.append(f"{player.name}: shows [{cards}] (a hand)")
                result = f"won ({self.money(player.won)})" if player.won else "lost"
                player.outcome = f"showed [{cards}] and {result} with a hand"
            else:
                self.lines.append(f"{player.name}: mucks hand ")
                player.outcome = self.rng.choice(["mucked", f"mucked [{cards}]"])
