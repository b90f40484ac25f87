"""Labelled lines in JSON Lines: the public corpora, and the examples written for this project."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zlib import crc32

from agl.text.resources import DATA

Split = Literal["train", "dev", "test"]

GOEMOTIONS = "en-sentiment-goemotions.jsonl"
NAIST = "ja-sentiment-naist.jsonl"
CONVABUSE = "en-abuse-convabuse.jsonl"
CLINC150 = "en-goodbye-clinc150.jsonl"


class CorpusError(ValueError):
    """A corpus is missing or cannot be read."""


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    label: str


def locate(corpora: Path, name: str) -> Path:
    """A text corpus, given either the corpora folder or its `text` folder."""
    return (corpora / "text" if (corpora / "text").is_dir() else corpora) / name


def examples(name: str, split: Split) -> list[Row]:
    """The project's own model-labelled examples, such as "sentiment-ja"."""
    return read(DATA / "examples" / f"{name}.jsonl", split)


def read(path: Path, split: Split) -> list[Row]:
    """One split of a file. Choices are made on dev; test is only for published figures.

    Test is a tenth of the training rows, and so is dev where the file has none of its own.
    """
    records = _records(path)
    has_dev = any(record.get("split") == "dev" for record in records)
    # A tenth of ConvAbuse would hold too few abusive rows to measure.
    test_tenths = (1, 2) if path.name == CONVABUSE else (1,)

    def split_of(record: dict[str, str]) -> str:
        if has_dev and record.get("split") != "train":
            return record.get("split", "")
        # A dialogue stays whole, or its test lines would echo its training lines.
        number = tenth(record.get("dialogue", record["text"]))
        return "test" if number in test_tenths else "train" if number or has_dev else "dev"

    return [Row(it["text"], str(it["label"])) for it in records if split_of(it) == split]


def label_weights(rows: Sequence[Row], weight: float) -> dict[str, float]:
    """Weights by which each label counts the same in all, so that no corpus passes on its mood."""
    counts = Counter(row.label for row in rows)
    return {label: weight * len(rows) / len(counts) / count for label, count in counts.items()}


def tenth(text: str) -> int:
    """A number from 0 to 9 that is always the same for the same text."""
    return crc32(text.encode()) % 10


def _records(path: Path) -> list[dict[str, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CorpusError(f"Cannot read the corpus {path}: {error}") from error
    records = []
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError as error:
            raise CorpusError(f"{path}, line {number}, is not JSON: {error}") from error
        if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
            raise CorpusError(f'{path}, line {number}, has no "text".')
        if "label" not in record:
            raise CorpusError(f'{path}, line {number}, has no "label".')
        records.append(record)
    return records
