"""Daily counts of how requests were answered."""

import random
from dataclasses import dataclass, fields
from datetime import date

from django.db.models import QuerySet, Sum

from agl.core import bulk
from agl.core.models import Feature, Game, Usage
from agl.core.money import NanoDollars

SHARDS = 32


@dataclass
class Tally:
    rule: int = 0
    cached: int = 0
    ml: int = 0
    latency_us: int = 0
    saved: NanoDollars = 0

    @property
    def requests(self) -> int:
        return self.rule + self.cached + self.ml

    @property
    def uncached(self) -> int:
        return self.rule + self.ml


COUNTERS = [field.name for field in fields(Tally)]


def counting(game: Game, feature: Feature, tally: Tally, on: date | None = None) -> bulk.Write:
    """The write that adds to a day, by default today. Run it last: it locks a shared row."""
    key = {
        "game_id": game.pk,
        "feature": feature.value,
        "date": on or game.today(),
        "shard": random.randrange(SHARDS),
    }
    return bulk.upsert(Usage, [key | vars(tally)], unique=list(key), add=COUNTERS)


def count(game: Game, feature: Feature, tally: Tally, on: date | None = None) -> None:
    """Add to a day. A local answer that the model later replaces is `Tally(rule=-1, ml=1)`."""
    bulk.run(counting(game, feature, tally, on))


def total(rows: QuerySet[Usage]) -> Tally:
    sums = rows.aggregate(**{f"total_{name}": Sum(name, default=0) for name in COUNTERS})
    return Tally(*(int(value) for value in sums.values()))


def today(game: Game, feature: Feature) -> Tally:
    shards = Usage.objects.filter(game=game, feature=feature, date=game.today())
    # Added up here, since Django takes longer to write the sums than Python to do them.
    return Tally(*map(sum, zip(*shards.values_list(*COUNTERS), strict=True)))
