"""One reviewer's recent steps, kept in their session: what they skipped, and what undo undoes."""

import time
from typing import Any

from django.http import HttpRequest

from companion.models import ReviewFlag

SKIPPED_FOR_SECONDS = 3600
MOST_SKIPS = 500
MOST_STEPS = 50


class ReviewSession:
    def __init__(self, request: HttpRequest) -> None:
        self._session = request.session

    @property
    def skipped(self) -> list[int]:
        """A skip ends after an hour, or when a new crisis joins the item."""
        cutoff = time.time() - SKIPPED_FOR_SECONDS
        skips = {item_id: at for item_id, at in self._list("skips") if at > cutoff}
        crises = ReviewFlag.objects.waiting().crises().filter(item__in=skips)
        arrivals = crises.values_list("item", "created_at")
        ended = {item_id for item_id, at in arrivals if at.timestamp() > skips[item_id]}
        return [item_id for item_id in skips if item_id not in ended]

    @property
    def can_undo(self) -> bool:
        return bool(self._list("steps"))

    def skip(self, item_id: int) -> None:
        self._store("skips", [*self._list("skips"), [item_id, time.time()]][-MOST_SKIPS:])
        self._add_step({"skipped": item_id})

    def bring_back_skipped(self) -> None:
        self._store("skips", [])
        self._store("steps", [step for step in self._list("steps") if "skipped" not in step])

    def gave(self, verdict_ids: list[int]) -> None:
        self._add_step({"verdicts": verdict_ids})

    def step_back(self) -> dict[str, Any]:
        """Forget the last step, and return it."""
        *earlier, last = self._list("steps") or [{}]
        self._store("steps", earlier)
        self._store("skips", [it for it in self._list("skips") if it[0] != last.get("skipped")])
        return dict(last)

    def _add_step(self, step: dict[str, Any]) -> None:
        self._store("steps", [*self._list("steps"), step][-MOST_STEPS:])

    def _list(self, name: str) -> list[Any]:
        return list(self._session.get(f"review_{name}", []))

    def _store(self, name: str, values: list[Any]) -> None:
        self._session[f"review_{name}"] = values
