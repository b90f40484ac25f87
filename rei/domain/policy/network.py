"""A small neural network from a hand and a spot to the chance of each `Choice`."""

from dataclasses import dataclass

import numpy as np

from rei.domain.facts.combos import Floats
from rei.domain.policy.line import RAISES, Choice, TurnFeatures

RULED_OUT = -1e4


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """Inputs are the hand's, then the spot's. Each is held to the span that training saw."""

    lowest: Floats
    highest: Floats
    first: Floats  # a layer's last row is its bias
    second: Floats
    last: Floats

    def chances(self, hands: Floats, spot: Floats, features: TurnFeatures) -> Floats:
        """A row for each hand."""
        split = hands.shape[1]
        hands = hands.clip(self.lowest[:split], self.highest[:split])
        spot = spot.clip(self.lowest[split:], self.highest[split:])
        hidden = hands @ self.first[:split] + (spot @ self.first[split:-1] + self.first[-1])
        hidden = np.maximum(hidden, 0) @ self.second[:-1] + self.second[-1]
        scores = np.maximum(hidden, 0) @ self.last[:-1] + self.last[-1]
        return softmax(scores + penalties(features))


def penalties(features: TurnFeatures) -> Floats:
    """Added to the scores, these rule out a raise that nobody can call, and a free fold."""
    added = np.zeros(len(Choice), dtype=np.float32)
    added[Choice.FOLD] = 0 if features.owes else RULED_OUT
    added[list(RAISES)] = 0 if features.can_raise else RULED_OUT
    return added


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
