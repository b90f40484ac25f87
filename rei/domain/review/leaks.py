"""A leak is one kind of questionable decision on one street, summed over a player's hands."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from rei.domain.coaching.decisions import DecisionKind
from rei.domain.hand import Phase

MAX_LEAKS = 5
MAX_HANDS_PER_LEAK = 50


@dataclass(frozen=True, slots=True)
class Misplay:
    hand_id: UUID
    source_id: str
    hero: int
    step: int
    street: Phase
    kind: DecisionKind
    cards: list[str]
    board: list[str]
    cost_bb: float | None


@dataclass(frozen=True, slots=True)
class Leak:
    kind: DecisionKind
    street: Phase
    count: int
    priced: int  # how many of them have a cost
    cost_bb: float
    hands: list[Misplay]  # the dearest first


def dearest_leaks(misplays: Iterable[Misplay]) -> list[Leak]:
    groups: dict[tuple[DecisionKind, Phase], list[Misplay]] = defaultdict(list)
    for misplay in misplays:
        groups[misplay.kind, misplay.street].append(misplay)
    leaks = (_leak(kind, street, group) for (kind, street), group in groups.items())
    return sorted(leaks, key=lambda leak: (-leak.cost_bb, -leak.count))[:MAX_LEAKS]


def _leak(kind: DecisionKind, street: Phase, misplays: list[Misplay]) -> Leak:
    costs = [misplay.cost_bb for misplay in misplays if misplay.cost_bb is not None]
    dearest = sorted(misplays, key=lambda misplay: -(misplay.cost_bb or 0))[:MAX_HANDS_PER_LEAK]
    return Leak(kind, street, len(misplays), len(costs), round(sum(costs), 1), dearest)
