from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Sum

from agl.core import registry
from agl.core.exports import in_batches
from agl.core.models import Player
from agl.core.money import exact_dollars, to_dollars, to_nanos
from agl.core.shipped import read_toml
from agl.llm import gateway, provider
from agl.llm.design import BudgetSection
from agl.llm.models import BudgetDay, ClaudeModel, CostEntry, Reservation

registry.add_design_sections(BudgetSection())


@registry.seeds.register("llm")
def add_shipped_prices() -> None:
    shipped = read_toml(Path(__file__).with_name("prices.toml"))
    for name, model in shipped.items():
        defaults = {
            "input_price": to_nanos(Decimal(model["input"])),
            "output_price": to_nanos(Decimal(model["output"])),
            "thinking": model.get("thinking", ""),
            "effort": model.get("effort", ""),
        }
        ClaudeModel.objects.get_or_create(name=name, defaults=defaults)


@registry.warm_ups.register("the model client")
def load_sdk() -> None:
    if provider.is_configured() and not settings.REDIS_URL:  # with Redis, only workers call it
        gateway.load_sdk()


@registry.exporters.register("model_calls")
def export_costs(player: Player) -> dict[str, Any]:
    entries = CostEntry.objects.filter(player=player)
    return {
        "total_cost": to_dollars(int(entries.aggregate(total=Sum("cost", default=0))["total"])),
        "entries": (
            {
                "created_at": entry.created_at,
                "feature": entry.feature,
                "model": entry.model,
                "outcome": entry.outcome,
                "cost": to_dollars(entry.cost),
            }
            for entry in in_batches(entries)
        ),
    }


@registry.audits.register("cost")
def audit_budget_days() -> Iterator[str]:
    day_key = ("game", "feature", "date")
    spent = {r[:3]: r[3] for r in CostEntry.objects.values_list(*day_key).annotate(Sum("cost"))}
    held = {r[:3]: r[3] for r in Reservation.objects.values_list(*day_key).annotate(Sum("amount"))}
    for day in BudgetDay.objects.select_related("game"):
        key = (day.game_id, day.feature, day.date)
        for what, balance, entries in [
            ("spent", day.spent, spent.get(key, 0)),
            ("reserved", day.reserved, held.get(key, 0)),
        ]:
            if balance != entries:
                yield (
                    f"{day} has ${exact_dollars(balance)} {what}, "
                    f"but its entries add up to ${exact_dollars(entries)}."
                )
