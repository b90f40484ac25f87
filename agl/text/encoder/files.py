"""Which model the encoder is, and where its files are kept."""

import os
from pathlib import Path

from platformdirs import user_data_dir

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WIDTH, HEADS = 384, 12
# Run in two parts, because the readers have their own fine-tuned copy of the upper one.
LOWER_LAYERS, UPPER_LAYERS = range(4), range(4, 12)

WEIGHTS, VOCABULARY = "model.safetensors", "sentencepiece.bpe.model"
SHA256 = {
    VOCABULARY: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}

TOKEN_TABLE, INPUT_TABLES = "tokens.npy", "inputs.npz"
LOWER_GRAPH, UPPER_GRAPH = "lower.onnx", "upper.onnx"
STATUS = "status.json"
# Raise this when the prepared files change, so that installations prepare them again.
_FORMAT = 2


def home() -> Path:
    """Read from the environment and not from settings, since this package needs no Django."""
    data = os.environ.get("AGL_DATA_DIR") or user_data_dir("agl")
    return Path(os.environ.get("AGL_ENCODER_DIR") or Path(data, "encoder")).expanduser()


def prepared() -> Path:
    """This folder is renamed into place when complete, so it is ready if it exists."""
    return home() / f"{REVISION[:12]}-{_FORMAT}"
