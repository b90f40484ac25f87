"""Kept apart from the tuner, so that examples can be made without PyTorch."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TuningExample:
    """A line as the encoder is given it, with a label and a weight for some of the tasks."""

    text: str
    labels: Mapping[str, tuple[str, float]]
