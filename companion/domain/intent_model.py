"""Scores each intent by how like its example lines a line is: in wording, and in meaning.

This is kernel ridge regression. It has two sets of coefficients, so that it works without the
encoder too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agl.text.classifier import Floats, softmax
from agl.text.encoder import Vectors
from agl.text.features import ngrams
from agl.text.line import Line

PENALTY = 0.3
# The meaning's weight is 1. The wording carries the slang and short lines that the encoder misses.
WORDING_WEIGHT, MEANING_WIDTH = 0.33, 0.35
_SHARPNESSES = np.arange(4.0, 30.0)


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
    vectors: Floats
    # One row for each example and one column for each label, scaled to give logits.
    by_wording: Floats
    by_both: Floats

    def probabilities(self, line: Line, vector: Vectors | None) -> dict[str, float]:
        likeness = self._wording_likeness(_hashes(line))
        if vector is None:
            logits = likeness @ self.by_wording
        else:
            logits = _joint_likeness(likeness, self.vectors @ vector) @ self.by_both
        return dict(zip(self.labels.tolist(), softmax(logits).tolist(), strict=True))

    def _wording_likeness(self, hashes: NDArray[np.uint32]) -> Floats:
        """The TF-IDF cosine with each example."""
        places = self.keys.searchsorted(hashes)
        places = places[self.keys.take(places, mode="clip") == hashes]
        shared = np.zeros(len(self.lengths), np.float32)
        for place in places:
            shared[self.rows[self.starts[place] : self.starts[place + 1]]] += (
                self.rarities[place] ** 2
            )
        unseen = (len(hashes) - len(places)) * self.rarities.max() ** 2
        length = np.sqrt((self.rarities[places] ** 2).sum() + unseen) or 1
        likeness: Floats = (shared / (self.lengths * length)).astype(np.float32)
        return likeness

    def save(self, path: Path) -> None:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        halved = {name: arrays[name].astype(np.float16) for name in ("by_wording", "by_both")}
        scaled = self.vectors * (127 / np.abs(self.vectors).max(axis=1, keepdims=True))
        np.savez_compressed(path, **arrays | halved | {"vectors": scaled.round().astype(np.int8)})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        for name in ("vectors", "by_wording", "by_both"):
            arrays[name] = arrays[name].astype(np.float32)
        arrays["vectors"] /= np.linalg.norm(arrays["vectors"], axis=1, keepdims=True)
        return cls(**arrays)


def fit(
    lines: Sequence[Line], intents: Sequence[str], vectors: Vectors, source: str
) -> tuple[IntentModel, dict[str, float]]:
    """The model, and the share of examples that it gets right when each is left out."""
    from scipy.sparse import csc_array  # noqa: PLC0415

    hashes = [_hashes(line) for line in lines]
    keys, columns, counts = np.unique(
        np.concatenate(hashes), return_inverse=True, return_counts=True
    )
    rarities = np.log(1 + len(lines) / counts).astype(np.float32)
    rows = np.repeat(np.arange(len(lines)), [len(each) for each in hashes])
    matrix = csc_array((rarities[columns], (rows, columns)))
    wording = (matrix @ matrix.T).toarray()
    lengths = np.sqrt(wording.diagonal())
    wording /= np.outer(lengths, lengths)
    labels, truth = np.unique(intents, return_inverse=True)
    by_wording, offline = _solve(wording, truth)
    by_both, online = _solve(_joint_likeness(wording, vectors @ vectors.T), truth)
    model = IntentModel(
        *(labels, np.array(source), keys, rarities, matrix.indptr.astype(np.int32)),
        *(matrix.indices.astype(np.uint16), lengths, vectors, by_wording, by_both),
    )
    return model, {"with the encoder": online, "without it": offline}


def _solve(kernel: Floats, truth: NDArray[np.intp]) -> tuple[Floats, float]:
    targets = np.eye(truth.max() + 1)[truth]
    inverse = np.linalg.inv(kernel + PENALTY * np.eye(len(kernel)))
    coefficients = inverse @ targets
    left_out = targets - coefficients / inverse.diagonal()[:, None]
    # The scale at which left-out examples are likeliest makes the scores true probabilities.
    sharpness = max(_SHARPNESSES, key=lambda s: np.log(softmax(s * left_out)[targets > 0]).sum())
    return sharpness * coefficients, float((left_out.argmax(axis=1) == truth).mean())


def _joint_likeness(wording: Floats, cosines: Floats) -> Floats:
    likeness: Floats = WORDING_WEIGHT * wording + np.exp((cosines - 1) / MEANING_WIDTH)
    return likeness


def _hashes(line: Line) -> NDArray[np.uint32]:
    return np.unique(np.array([crc32(name.encode()) for name in ngrams(line)], np.uint32))
