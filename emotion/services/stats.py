"""Today's figures for one game, and clearing its caches."""

from django.db.models import F
from pydantic import BaseModel

from agl.core import caching, usage
from agl.core.models import Feature, Game
from agl.core.money import to_dollars
from agl.llm import budgets, provider
from agl.llm.submit import clear_cache
from emotion.tasks import CLASSIFY, TARGET_SHARE


class CostStats(BaseModel):
    """Money is in dollars. Rates are percentages; `ml_rate` is of the uncached requests."""

    total_cost: float
    budget_remaining: float
    total_requests: int
    rule_requests: int
    ml_requests: int
    cached_requests: int
    ml_rate: float
    target_ml_rate: float
    average_cost: float
    average_latency_ms: float


class CacheStats(BaseModel):
    hits: int
    misses: int
    hit_rate: float


class Stats(BaseModel):
    cost: CostStats
    cache: CacheStats
    ml_enabled: bool


def stats_for_today(game: Game) -> Stats:
    tally = usage.today(game, Feature.EMOTION)
    budget = budgets.status_today(game, Feature.EMOTION)
    spent, requests = to_dollars(budget.day.spent), max(tally.requests, 1)
    return Stats(
        cost=CostStats(
            total_cost=spent,
            budget_remaining=to_dollars(budget.remaining),
            total_requests=tally.requests,
            rule_requests=tally.rule,
            ml_requests=tally.ml,
            cached_requests=tally.cached,
            ml_rate=round(100 * tally.ml / max(tally.uncached, 1), 2),
            target_ml_rate=100 * TARGET_SHARE,
            average_cost=spent / requests,
            average_latency_ms=round(tally.latency_us / 1000 / requests, 3),
        ),
        cache=CacheStats(
            hits=tally.cached,
            misses=tally.uncached,
            hit_rate=round(100 * tally.cached / requests, 2),
        ),
        ml_enabled=provider.is_configured(),
    )


def clear_caches(game: Game) -> None:
    """Model answers go at once. Other processes drop their rule answers within a second."""
    clear_cache(CLASSIFY, game)
    Game.objects.filter(pk=game.pk).update(cache_generation=F("cache_generation") + 1)
    caching.clear_all()
