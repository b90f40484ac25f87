"""Labelled lines in JSON Lines: the public corpora, and the examples written for this project."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zlib import crc32

from agl.text.resources import DATA

Split = Literal["train", "dev"]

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
    """One split of a file. Where it has no dev rows, a tenth of it is set aside as dev."""
    records = _records(path)
    if any(record.get("split") == "dev" for record in records):
        records = [record for record in records if record.get("split") == split]
    else:
        records = [record for record in records if _assigned_split(record) == split]
    return [Row(record["text"], str(record["label"])) for record in records]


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


def _assigned_split(record: dict[str, str]) -> Split:
    # A dialogue stays whole, or its dev lines would echo its training lines.
    group = record.get("dialogue", record["text"])
    return "dev" if crc32(group.encode()) % 10 == 0 else "train"
