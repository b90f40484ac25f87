"""Charts for staff pages: `{% load agl %}{% chart value %}` draws one, with no CDN."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Chart:
    title: str
    kind: Literal["bar", "line", "doughnut"]
    labels: Sequence[str]
    #: Several series on a bar chart are stacked. None leaves a gap.
    series: Mapping[str, Sequence[float | None]]
    unit: Literal["", "$", "%"] = ""
    maximum: float | None = None

    @property
    def is_empty(self) -> bool:
        values = [value for values in self.series.values() for value in values]
        return all(value is None for value in values) if self.kind == "line" else not any(values)
