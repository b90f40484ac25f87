import json
from dataclasses import asdict
from typing import Any

from django import template

from agl.core.charts import Chart
from agl.core.money import format_dollars

register = template.Library()
register.filter("dollars", format_dollars)


@register.filter
def share_of(part: int, whole: int) -> str:
    return f"{100 * part / whole:.3g}%" if whole else "0%"


@register.inclusion_tag("agl/chart.html")
def chart(chart: Chart) -> dict[str, Any]:
    return {"chart": chart, "spec": json.dumps(asdict(chart))}
