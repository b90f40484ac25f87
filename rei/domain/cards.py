"""Playing cards, written as rank and suit: `As`, `Td`."""

import re
from dataclasses import dataclass
from typing import Self

RANKS = "23456789TJQKA"
SUITS = "cdhs"

_SYMBOLS = "♣♦♥♠"
_SUIT_OF_SYMBOL = str.maketrans(_SYMBOLS, SUITS)
_WRITTEN_CARD = re.compile(r"10[^\s,]?|[^\s,]{1,2}")


@dataclass(frozen=True, slots=True, order=True)
class Card:
    rank: int  # 2 to 14, the ace high
    suit: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `As`, `td`, `10d` or `A♠`."""
        plain = text.strip().translate(_SUIT_OF_SYMBOL).replace("10", "T")
        if len(plain) != 2 or plain[0].upper() not in RANKS or plain[1].lower() not in SUITS:
            raise ValueError(f"{text[:20]!r} is not a card; write rank and suit, as in As or 10d.")
        return cls(RANKS.index(plain[0].upper()) + 2, plain[1].lower())

    @property
    def face(self) -> str:
        """For people to read: `A♠`, `10♦`."""
        return RANKS[self.rank - 2].replace("T", "10") + _SYMBOLS[SUITS.index(self.suit)]

    def __str__(self) -> str:
        return RANKS[self.rank - 2] + self.suit


Cards = tuple[Card, ...]

DECK: Cards = tuple(Card(rank, suit) for rank in range(2, 15) for suit in SUITS)


def parse_cards(text: str) -> Cards:
    """Read a run of cards, with or without spaces: `Ah 7c 2d`, `Ah7c2d`."""
    return tuple(Card.parse(card) for card in _WRITTEN_CARD.findall(text))
