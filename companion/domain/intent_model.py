"""Scores each intent by how like its example lines a line is worded: kernel ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agl.text.classifier import Floats, softmax
from agl.text.features import ngrams
from agl.text.line import Line

PENALTY = 0.3
_SHARPNESSES = np.arange(4.0, 30.0)
_STEP = 1 / 4  # of the stored coefficients
_RISING = ("keys", "starts", "rows")


@dataclass(frozen=True, eq=False)
class IntentModel:
    labels: NDArray[np.str_]
    source: NDArray[np.str_]  # a digest of the examples, to tell when it needs training again
    # Each n-gram's hash and rarity, and the examples that hold it: `rows[starts[i]:starts[i + 1]]`.
    keys: NDArray[np.uint32]
    rarities: Floats
    starts: NDArray[np.int32]
    rows: NDArray[np.uint16]
    lengths: Floats
    # One row for each example and one column for each label, scaled to give logits.
    coefficients: Floats

    def probabilities(self, line: Line) -> dict[str, float]:
        logits = self._likeness(_hashes(line)) @ self.coefficients
        return dict(zip(self.labels.tolist(), softmax(logits).tolist(), strict=True))

    def _likeness(self, hashes: NDArray[np.uint32]) -> Floats:
        """The TF-IDF cosine with each example."""
        places = self.keys.searchsorted(hashes)
        places = places[self.keys.take(places, mode="clip") == hashes]
        holders = [self.rows[self.starts[place] : self.starts[place + 1]] for place in places]
        weights = np.repeat(self.rarities[places] ** 2, [len(each) for each in holders])
        shared = np.bincount(np.concatenate([self.rows[:0], *holders]), weights, len(self.lengths))
        unseen = (len(hashes) - len(places)) * self.rarities.max() ** 2
        length = np.sqrt((self.rarities[places] ** 2).sum() + unseen) or 1
        likeness: Floats = (shared / (self.lengths * length)).astype(np.float32)
        return likeness

    def save(self, path: Path) -> None:
        """With whole coefficients, and gaps in place of rising numbers, which compress better."""
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays["coefficients"] = (self.coefficients / _STEP).round().astype(np.int16)
        for name in _RISING:
            arrays[name] = np.diff(arrays[name], prepend=arrays[name].dtype.type(0))
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        arrays["coefficients"] = arrays["coefficients"].astype(np.float32) * _STEP
        for name in _RISING:
            arrays[name] = arrays[name].cumsum(dtype=arrays[name].dtype)
        return cls(**arrays)


def fit(lines: Sequence[Line], intents: Sequence[str], source: str) -> tuple[IntentModel, float]:
    """The model, and the share of examples that it gets right when each is left out."""
    from scipy.sparse import csc_array  # noqa: PLC0415

    hashes = [_hashes(line) for line in lines]
    keys, columns, counts = np.unique(
        np.concatenate(hashes), return_inverse=True, return_counts=True
    )
    rarities = np.log(1 + len(lines) / counts).astype(np.float32)
    rows = np.repeat(np.arange(len(lines)), [len(each) for each in hashes])
    matrix = csc_array((rarities[columns], (rows, columns)))
    kernel = (matrix @ matrix.T).toarray()
    lengths = np.sqrt(kernel.diagonal())
    kernel /= np.outer(lengths, lengths)
    labels, truth = np.unique(intents, return_inverse=True)
    coefficients, share = _solve(kernel, truth)
    model = IntentModel(
        *(labels, np.array(source), keys, rarities, matrix.indptr.astype(np.int32)),
        *(matrix.indices.astype(np.uint16), lengths, coefficients),
    )
    return model, share


def _solve(kernel: Floats, truth: NDArray[np.intp]) -> tuple[Floats, float]:
    from scipy.linalg import inv  # noqa: PLC0415

    targets = np.eye(truth.max() + 1, dtype=np.float32)[truth]
    kernel[np.diag_indices_from(kernel)] += PENALTY
    inverse = inv(kernel, overwrite_a=True)
    coefficients = inverse @ targets
    left_out = targets - coefficients / inverse.diagonal()[:, None]
    # The scale at which left-out examples are likeliest makes the scores true probabilities.
    sharpness = max(_SHARPNESSES, key=lambda s: np.log(softmax(s * left_out)[targets > 0]).sum())
    return sharpness * coefficients, float((left_out.argmax(axis=1) == truth).mean())


def _hashes(line: Line) -> NDArray[np.uint32]:
    return np.unique(np.array([crc32(name.encode()) for name in ngrams(line)], np.uint32))
