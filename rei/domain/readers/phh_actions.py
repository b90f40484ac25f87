"""Follows the action list of a PHH hand."""

import re
from decimal import ROUND_HALF_UP, Decimal

from rei.domain.cards import Cards, parse_cards
from rei.domain.hand import BOARD_SIZES, ActionType, HandAction, Post
from rei.domain.money import CENT, MAX_CHIPS, ZERO, Chips

_PHASES = {size: phase for phase, size in BOARD_SIZES.items()}
# Programs that add floats leave noise far below this.
_PRECISION = Decimal("1e-8")


def exact_amount(value: object) -> Decimal:
    """A number of either sign, which PHH allows to hold fractions of a cent."""
    try:
        if abs(amount := Decimal(str(value)).quantize(_PRECISION)) <= MAX_CHIPS:
            return amount
    except ArithmeticError:
        pass
    raise ValueError(f"{str(value)[:30]!r} is not an amount up to {MAX_CHIPS:,}.")


def to_cents(amount: Decimal) -> Chips:
    return amount.quantize(CENT, ROUND_HALF_UP)


class ActionList:
    """PHH writes a check and a call alike, so the bets are tracked."""

    def __init__(self, stacks: list[Chips], posts: tuple[Post, ...]) -> None:
        self.stacks = stacks
        self.behind = list(stacks)
        self.bets = [ZERO] * len(stacks)
        self.holes: dict[int, Cards] = {}
        self.dealt: list[int] = []  # whose cards were known at the deal
        self.mucked: set[int] = set()
        self.boards: list[Cards] = [()]
        self.unknown_board_cards = 0
        self.actions: list[HandAction] = []
        for post in posts:
            paid = min(post.amount, self.behind[post.chair])
            self.behind[post.chair] -= paid
            self.bets[post.chair] += paid if post.type.is_live else ZERO

    def follow(self, words: list[str]) -> None:
        match words:
            case []:
                pass
            case ["d", "dh", player, cards]:
                self._see(self._chair(player), cards)
                self.dealt = [chair for chair in self.holes if self.hole(chair)]
            case [player, "sm", cards]:
                self._see(self._chair(player), cards)
            case [player, "sm"]:
                self.mucked.add(self._chair(player))
            case ["d", "db", cards]:
                self._deal(cards)
            case [player, "f"]:
                self._act(self._chair(player), ActionType.FOLD)
            case [player, "cc"]:
                chair = self._chair(player)
                amount_to = min(max(self.bets), self.bets[chair] + self.behind[chair])
                if amount_to > self.bets[chair]:
                    self._act(chair, ActionType.CALL, amount_to)
                else:
                    self._act(chair, ActionType.CHECK)
            case [player, "cbr", amount]:
                kind = ActionType.RAISE if any(self.bets) else ActionType.BET
                self._act(self._chair(player), kind, exact_amount(amount))
            case _:
                raise ValueError("hold'em has no such action.")

    def hole(self, chair: int) -> Cards:
        """A hand of which only one card was shown counts as not known."""
        cards = self.holes.get(chair, ())
        return () if len(cards) == 1 else cards

    def _chair(self, player: str) -> int:
        chair = int(player[1:]) - 1 if re.fullmatch(r"p[0-9]{1,2}", player) else -1
        if chair not in range(len(self.bets)):
            raise ValueError("there is no such player.")
        return chair

    def _see(self, chair: int, text: str) -> None:
        if text == "-":
            return
        shown = (card for card in re.findall("..?", text) if "?" not in card)
        cards, known = parse_cards("".join(shown)), self.holes.get(chair, ())
        if len(known) < 2:
            self.holes[chair] = tuple(dict.fromkeys(known + cards)) if known else cards
        elif not set(cards) <= set(known):
            raise ValueError("these are not the cards that were dealt.")

    def _deal(self, text: str) -> None:
        self.bets = [ZERO] * len(self.bets)
        if "?" in text or self.unknown_board_cards:
            # A board with a gap says nothing about any hand, so what follows it is dropped too.
            self.unknown_board_cards += len(text) // 2
            return
        if len(self.boards[-1]) == 5:
            # Another run starts from the board as it stood at the last action.
            shared = BOARD_SIZES[self.actions[-1].phase] if self.actions else 0
            self.boards.append(self.boards[0][:shared])
        self.boards[-1] += parse_cards(text)

    def _act(self, chair: int, kind: ActionType, amount_to: Chips | None = None) -> None:
        if (phase := _PHASES.get(len(self.boards[0]) + self.unknown_board_cards)) is None:
            raise ValueError("the board is not a flop, turn or river.")
        if amount_to is None:
            self.actions.append(HandAction(phase, chair, kind))
            return
        # Rounding the hand's running total keeps an all-in equal to the rounded stack.
        earlier = self.stacks[chair] - self.behind[chair] - self.bets[chair]
        rounded = to_cents(earlier + amount_to) - to_cents(earlier)
        self.actions.append(HandAction(phase, chair, kind, rounded))
        self.behind[chair] -= amount_to - self.bets[chair]
        self.bets[chair] = amount_to
