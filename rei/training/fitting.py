"""Fits one network by minibatch gradient descent (AdamW, with dropout)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rei.domain.facts.combos import Floats
from rei.domain.policy.line import Choice
from rei.domain.policy.network import Network, softmax

BATCH = 256


@dataclass(frozen=True, slots=True)
class Recipe:
    hidden: tuple[int, int]
    epochs: int
    dropout: float
    decay: float
    solver_weight: float  # a played decision counts 1
    rate: float = 0.004


def fit(
    inputs: Floats, penalties: Floats, targets: Floats, weights: Floats, recipe: Recipe
) -> Network:
    """`targets` marks the choices that count as right in each row."""
    random = np.random.default_rng(0)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[spread < 1e-6] = 1
    scaled = (inputs - mean) / spread
    layers = [
        np.vstack([random.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)]).astype("f4")
        for rows, columns in pairwise((inputs.shape[1], *recipe.hidden, len(Choice)))
    ]
    momenta, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = recipe.epochs * len(inputs) // BATCH
    batches = random.choice(len(inputs), (steps, BATCH), p=weights / weights.sum())
    for step, rows in enumerate(batches, 1):
        rate = recipe.rate * min(step / 100, 1 - step / steps)
        slopes = _slopes(layers, scaled[rows], penalties[rows], targets[rows], recipe, random)
        for layer, slope, momentum, variance in zip(
            layers, slopes, momenta, variances, strict=True
        ):
            momentum += 0.1 * (slope - momentum)
            variance += 0.01 * (slope**2 - variance)
            layer[:-1] *= 1 - rate * recipe.decay
            layer -= rate * momentum / (np.sqrt(variance) + 1e-7)

    # The first layer takes the scaling in, so that the network reads plain inputs.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Network(inputs.min(axis=0), inputs.max(axis=0), *layers)


def _slopes(
    layers: list[Floats],
    inputs: Floats,
    penalties: Floats,
    targets: Floats,
    recipe: Recipe,
    random: np.random.Generator,
) -> list[Floats]:
    """Of the cross-entropy, for each layer."""
    values, kept = [inputs], np.float32(1 - recipe.dropout)
    for layer in layers[:-1]:
        hidden = np.maximum(values[-1] @ layer[:-1] + layer[-1], 0)
        values.append(hidden * (random.random(hidden.shape, np.float32) < kept) / kept)
    chances = softmax(values[-1] @ layers[-1][:-1] + layers[-1][-1] + penalties)
    right = (chances + 1e-9) * targets
    error = (chances - right / right.sum(axis=1, keepdims=True)) / len(inputs)
    slopes = []
    for layer, value in zip(reversed(layers), reversed(values), strict=True):
        slopes.append(np.vstack([value.T @ error, error.sum(axis=0)]))
        error = error @ layer[:-1].T * (value > 0) / kept
    return slopes[::-1]
