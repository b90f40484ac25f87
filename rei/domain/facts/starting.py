"""Two hole cards before the flop, sorted into the families that players speak of."""

from enum import StrEnum

from rei.domain.cards import Cards
from rei.domain.facts.texture import ACE

TEN, JACK, QUEEN, KING = range(10, 14)


class StartingHand(StrEnum):
    PREMIUM = "premium"
    STRONG = "strong"
    PAIR = "pair"
    BROADWAY = "broadway"
    SUITED_ACE = "suited_ace"
    SUITED_CONNECTOR = "suited_connector"
    WEAK_ACE = "weak_ace"
    MARGINAL = "marginal"
    JUNK = "junk"


def starting_hand(hole: Cards) -> StartingHand:
    low, high = sorted(card.rank for card in hole)
    suited, paired, gap = hole[0].suit == hole[1].suit, low == high, high - low
    families = {
        StartingHand.PREMIUM: low >= KING or (paired and low == QUEEN),
        StartingHand.STRONG: (paired and low >= TEN)
        or (high == ACE and low == QUEEN)
        or (suited and (high, low) in ((ACE, JACK), (KING, QUEEN))),
        StartingHand.PAIR: paired,
        StartingHand.BROADWAY: low >= TEN,
        StartingHand.SUITED_ACE: suited and high == ACE,
        StartingHand.SUITED_CONNECTOR: suited and gap <= 2 and low >= 4,
        StartingHand.WEAK_ACE: high == ACE,
        StartingHand.MARGINAL: (suited and (high >= JACK or gap <= 3))
        or low >= 8
        or (gap == 1 and low >= 5),
    }
    return next((family for family, fits in families.items() if fits), StartingHand.JUNK)
