"""Runs the prepared encoder."""

import logging
import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from agl.text.encoder import files

logger = logging.getLogger(__name__)

Vectors = NDArray[np.float32]

MAX_TOKENS = 128  # the length that the model was trained with
_MAX_CHARACTERS = 16 * MAX_TOKENS
_START, _END, _UNKNOWN = 0, 2, 3

failed_to_load: set[Path] = set()
_loading = Lock()  # so that the first requests do not each load a copy


class Layers:
    """Some of the encoder's layers. They run on the caller's thread and release the GIL."""

    def __init__(self, graph: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; it would report to its makers
        # Imported late, so that a process that reads no text does not load it.
        import onnxruntime  # noqa: PLC0415

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, states: Vectors) -> Vectors:
        result: Vectors = self._session.run(None, {"states": states})[0]
        return result


class TokenTable:
    """Each token's vector, read when needed. A memory map would make all 96 MB resident."""

    def __init__(self, path: Path) -> None:
        self._path, self._start = path, np.load(path, mmap_mode="r").offset
        self._row = lru_cache(maxsize=16_384)(self._read)

    def rows(self, ids: Sequence[int]) -> NDArray[np.int8]:
        return np.stack([self._row(token) for token in ids])

    def _read(self, token: int) -> NDArray[np.int8]:
        offset = self._start + token * files.WIDTH
        return np.fromfile(self._path, np.int8, files.WIDTH, offset=offset)


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor  # noqa: PLC0415

        vocabulary = (folder / files.VOCABULARY).read_bytes()
        self._pieces = SentencePieceProcessor(model_proto=vocabulary)
        self._tokens = TokenTable(folder / files.TOKEN_TABLE)
        with np.load(folder / files.INPUT_TABLES) as tables:
            self._tables = dict(tables)
        self._lower = Layers(folder / files.LOWER_GRAPH)
        self._upper = Layers(folder / files.UPPER_GRAPH)
        # A turn asks for its line several times: to read it, to recall and to choose a reply.
        self.lower = lru_cache(maxsize=32)(self._run_lower)
        self.vector = lru_cache(maxsize=1024)(self._run_upper)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text, so that a dot product is the cosine of two meanings.

        Texts run one at a time: in an 8-bit batch, a vector would depend on its neighbours.
        """
        vectors = [self.vector(text) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), files.WIDTH)

    def _run_upper(self, text: str) -> Vectors:
        return pool(self._upper(self.lower(text)))

    def _run_lower(self, text: str) -> Vectors:
        """The state of each of the text's first `MAX_TOKENS` tokens after the lower layers."""
        pieces = self._pieces.encode(text[:_MAX_CHARACTERS].encode(errors="ignore"))
        # The model's ids are one above SentencePiece's, whose 0 is the unknown piece.
        inner = [piece + 1 if piece else _UNKNOWN for piece in pieces[: MAX_TOKENS - 2]]
        ids, tables = [_START, *inner, _END], self._tables
        states = self._tokens.rows(ids) * tables["scales"][ids, None]
        states += tables["positions"][: len(ids)]
        states = (states - states.mean(axis=1, keepdims=True)) / states.std(axis=1, keepdims=True)
        return self._lower(states * tables["gain"] + tables["bias"])


def pool(states: Vectors) -> Vectors:
    """The tokens' mean, as a unit vector."""
    mean = states.mean(axis=0)
    unit: Vectors = mean / np.linalg.norm(mean)
    return unit


def get_encoder() -> Encoder | None:
    """The encoder, or None if it is not ready. Ask each time: it may arrive later."""
    folder = files.prepared()
    if not folder.is_dir():
        return None
    with _loading:
        return _load(folder)


@cache
def _load(folder: Path) -> Encoder | None:
    try:
        return Encoder(folder)
    except Exception:  # ONNX Runtime's errors share no base class
        logger.exception("Cannot load the text encoder from %s", folder)
        failed_to_load.add(folder)
        return None
