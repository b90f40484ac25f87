"""Fetches the encoder's model and converts it to the files that `runtime` loads."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tqdm import tqdm

from agl.text.encoder import files
from agl.text.encoder.graph import build_graph, quantise
from agl.text.encoder.runtime import MAX_TOKENS
from agl.text.encoder.status import EncoderStatus, record

#: Told the step that is running, and how much of it is done, from 0 to 1.
Report = Callable[[str, float], None]

_ROWS_AT_ONCE = 10_000


class PreparationError(Exception):
    """The encoder could not be fetched or converted. The message says what to do."""


def prepare(source: Path | None = None, report: Report = lambda step, done: None) -> Path:
    """Make the encoder ready, from the hub or from a `source` folder of the hub's files.

    A second caller waits for the first. An interrupted run leaves nothing that looks ready.
    """
    ready = files.prepared()
    if ready.is_dir():
        return ready
    try:
        files.home().mkdir(parents=True, exist_ok=True)
        with FileLock(files.home() / "lock"):
            if not ready.is_dir():
                _prepare(source, report)
    except OSError as error:
        raise PreparationError(
            f"Cannot write the text encoder to {files.home()}: {error.strerror or error}."
        ) from error
    return ready


def _prepare(source: Path | None, report: Report) -> None:
    def report_to_all(step: str, done: float) -> None:
        record(EncoderStatus("preparing", f"{step}: {done:.0%}."))
        report(step, done)

    report_to_all("Starting", 0)
    try:
        fetched = {name: fetch(name, source, report_to_all) for name in files.SHA256}
    except PreparationError as error:
        record(EncoderStatus("failed", str(error)))
        raise
    draft = files.home() / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    shutil.copyfile(fetched[files.VOCABULARY], draft / files.VOCABULARY)
    _convert(fetched[files.WEIGHTS], draft, report_to_all)
    draft.rename(files.prepared())


def fetch(name: str, source: Path | None, report: Report = lambda step, done: None) -> Path:
    """One of the model's files, checked, since the shipped weights fit no other model."""
    path = source / name if source else _download(name, report)
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PreparationError(f"Cannot read {path}: {error.strerror}.") from error
    if digest != files.SHA256[name]:
        raise PreparationError(
            f"{path} is not the {name} of {files.REPOSITORY} at revision {files.REVISION}. "
            "Delete it and download it again."
        )
    return path


def _download(name: str, report: Report) -> Path:
    class Progress(tqdm):  # type: ignore[misc]
        def display(self, *args: Any, **kwargs: Any) -> None:
            if self.total:
                report(f"Downloading {name}", self.n / self.total)

    try:
        return Path(
            hf_hub_download(
                files.REPOSITORY, name, revision=files.REVISION, token=False, tqdm_class=Progress
            )
        )
    except Exception as error:  # the hub's transports share no base class for their errors
        raise PreparationError(
            f"Cannot download {files.REPOSITORY} ({type(error).__name__}). Check the network and "
            "the free disk space, or set AGL_ENCODER_SOURCE to a folder that holds its "
            f"{files.WEIGHTS} and {files.VOCABULARY}."
        ) from error


def _convert(weights: Path, folder: Path, report: Report) -> None:
    with safe_open(weights, "numpy") as model:
        table = model.get_slice("embeddings.word_embeddings.weight")
        rows, parts = table.get_shape()[0], []
        for start in range(0, rows, _ROWS_AT_ONCE):
            report("Converting", start / rows)
            parts.append(quantise(table[start : min(start + _ROWS_AT_ONCE, rows)], 127))
        np.save(folder / files.TOKEN_TABLE, np.concatenate([tokens for tokens, _ in parts]))
        positions = model.get_tensor("embeddings.position_embeddings.weight")[:MAX_TOKENS]
        np.savez(
            folder / files.INPUT_TABLES,
            scales=np.concatenate([scales for _, scales in parts]),
            positions=positions + model.get_tensor("embeddings.token_type_embeddings.weight")[0],
            gain=model.get_tensor("embeddings.LayerNorm.weight"),
            bias=model.get_tensor("embeddings.LayerNorm.bias"),
        )
        (folder / files.LOWER_GRAPH).write_bytes(build_graph(model.get_tensor, files.LOWER_LAYERS))
        (folder / files.UPPER_GRAPH).write_bytes(build_graph(model.get_tensor, files.UPPER_LAYERS))
