"""Multinomial logistic regression over named features, kept as plain arrays.

Features are stored by their CRC-32, so a weights file holds numbers and label names only.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import BadZipFile
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agl.text.features import Features

Floats = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class Example:
    """`prior` is how likely each label seemed before, when what is wanted is an adjustment."""

    features: Features
    label: str
    weight: float = 1.0
    prior: Mapping[str, float] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class LinearClassifier:
    labels: tuple[str, ...]
    keys: NDArray[np.uint32]  # sorted
    weights: Floats  # one row for each key, one column for each label
    bias: Floats

    def logits(self, features: Features) -> Floats:
        rows, values = _look_up(self.keys, features)
        logits: Floats = values @ self.weights.take(rows, axis=0) + self.bias
        return logits

    def probabilities(
        self, features: Features, prior: Mapping[str, float] | None = None
    ) -> dict[str, float]:
        """Each label's probability. An adjustment is given the `prior` that it adjusts."""
        logits = self.logits(features) + _log_prior(self.labels, prior)
        return dict(zip(self.labels, softmax(logits).tolist(), strict=True))

    def to_bytes(self) -> bytes:
        """The model as an .npz file."""
        file = BytesIO()
        weights = self.weights.astype(np.float16)
        np.savez_compressed(
            file, labels=self.labels, keys=self.keys, weights=weights, bias=self.bias
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        try:
            with np.load(BytesIO(content), allow_pickle=False) as arrays:
                labels, weights = arrays["labels"].tolist(), arrays["weights"].astype(np.float32)
                return cls(tuple(labels), arrays["keys"], weights, arrays["bias"])
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise ValueError(f"These are not a classifier's weights: {error}") from error

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.from_bytes(path.read_bytes())


def train(
    examples: Sequence[Example], *, penalty: float = 0.25, min_count: int = 1
) -> LinearClassifier:
    """Fit a model; the same examples always give the same one.

    `penalty` pulls weights towards zero, and `min_count` drops rarer features.

    With a prior on every example, the result is a small adjustment to whatever gave those priors.
    It has no bias, so a line that shares nothing with the examples is read as before, and the
    examples may all have one label.
    """
    # SciPy takes most of a second to import, and reading a line never needs it.
    from scipy.optimize import minimize  # noqa: PLC0415
    from scipy.sparse import csr_array  # noqa: PLC0415

    if not examples:
        raise ValueError("There are no examples to train on.")
    seen = {example.label for example in examples}
    adjusting = examples[0].prior
    labels = tuple(adjusting or sorted(seen))
    if unknown := seen - set(labels):
        raise ValueError(f"The model has the labels {labels}, and not {sorted(unknown)}.")

    hashed = np.concatenate([_hashes(example.features) for example in examples])
    keys, counts = np.unique(hashed, return_counts=True)
    keys = keys[counts >= min_count]
    columns, values = zip(*(_look_up(keys, example.features) for example in examples), strict=True)
    matrix = csr_array(
        (np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])),
        shape=(len(examples), len(keys)),
    )
    truth = np.array([[example.label == label for label in labels] for example in examples])
    importance = np.array([[example.weight] for example in examples], dtype=float)
    offsets = np.array([_log_prior(labels, example.prior) for example in examples])

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        bias, weights = flat[: len(labels)], flat[len(labels) :].reshape(-1, len(labels))
        predicted = softmax(matrix @ weights + bias + offsets)
        errors = (predicted - truth) * importance
        loss = -(np.log(predicted[truth] + 1e-12) * importance[:, 0]).sum()
        bias_gradient = np.zeros_like(bias) if adjusting else errors.sum(axis=0)
        gradient = np.append(bias_gradient, matrix.T @ errors + penalty * weights)
        return loss + penalty / 2 * (weights**2).sum(), gradient

    start = np.zeros((len(keys) + 1) * len(labels))
    options = {"maxiter": 300, "ftol": 1e-6}
    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    fitted = fitted.reshape(-1, len(labels))
    # Rounded as the file will round them, so a model reads the same before and after saving.
    weights = fitted[1:].astype(np.float16).astype(np.float32)
    return LinearClassifier(labels, keys, weights, fitted[0])


def with_prior(
    probabilities: Mapping[str, float], prior: Mapping[str, float] | None
) -> Mapping[str, float]:
    """Probabilities that were found with every label equally likely, given that they are not."""
    if prior is None:
        return probabilities
    weighed = {label: value * prior[label] for label, value in probabilities.items()}
    return {label: value / sum(weighed.values()) for label, value in weighed.items()}


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def _log_prior(labels: tuple[str, ...], prior: Mapping[str, float] | None) -> Floats:
    return np.log([max(prior[label], 1e-9) if prior else 1.0 for label in labels])


def _hashes(features: Features) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, map(str.encode, features)), np.uint32, len(features))


def _look_up(keys: NDArray[np.uint32], features: Features) -> tuple[NDArray[np.intp], Floats]:
    """The rows of the features that are among `keys`, and those features' values."""
    hashes = _hashes(features)
    rows = keys.searchsorted(hashes)
    known = keys.take(rows, mode="clip") == hashes if keys.size else np.zeros(rows.size, bool)
    return rows[known], np.fromiter(features.values(), float, len(features))[known]
