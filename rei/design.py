"""Plans in a game's files."""

from collections.abc import Iterable

from agl.core.design.sections import Section
from rei.models import Plan
from rei.services.subscriptions import STANDARD, STANDARD_NAME


class PlanSection(Section[Plan]):
    model = Plan
    name = "plans"
    help = "[[plans]]: what a subscription to REI gives."
    key = ("slug",)

    def shared_rows(self) -> Iterable[Plan]:
        return Plan.objects.filter(game=None)

    def is_as_shipped(self, shared: Plan) -> bool:
        return self.dump(shared) == {"slug": STANDARD, "name": STANDARD_NAME}

    def why_needed(self, row: Plan) -> str | None:
        return "players subscribe to it" if row.accounts.exists() else None
