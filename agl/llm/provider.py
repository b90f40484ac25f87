"""Whether a model can be called now: a service, a price, and no pause after repeated failures."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from agl.llm import gateway
from agl.llm.gateway.results import CallResult
from agl.llm.models import ClaudeModel, Outcome

FAILURES_BEFORE_PAUSE = 5
PAUSE = timedelta(seconds=30)
SERVICE_FAILURES = {Outcome.ERROR, Outcome.TIMEOUT, Outcome.LOST}


def is_configured() -> bool:
    return not all(map(gateway.missing_setting, _in_use()))


def _in_use() -> list[str]:
    return sorted({settings.AGL_FAST_MODEL, settings.AGL_STRONG_MODEL})


def priced_model(name: str) -> ClaudeModel | None:
    """A model without a price is never called, since its calls could not be budgeted."""
    priced = ClaudeModel.objects.filter(input_price__isnull=False, output_price__isnull=False)
    return priced.filter(name=name).first()


def paused_models() -> QuerySet[ClaudeModel]:
    return ClaudeModel.objects.filter(paused_until__gt=timezone.now())


def problems() -> list[str]:
    """Why the models in use cannot be called. `/health` shows these without a key."""
    if not (settings.AGL_ANTHROPIC_API_KEY or settings.AGL_OPENAI_BASE_URL):
        return []
    found = []
    for name in _in_use():
        if setting := gateway.missing_setting(name):
            found.append(f"{name} is never called, since {setting} is not set.")
        elif priced_model(name) is None:
            found.append(f"{name} has no price, so it is never called.")
    return found + [f"Calls to {each} are paused: {each.last_failure}." for each in paused_models()]


def record(model: ClaudeModel, result: CallResult) -> None:
    """After a pause, one more failure pauses again, and one success ends the run."""
    if result.is_bad_request:  # or one player's requests could pause the model for every game
        return
    row = ClaudeModel.objects.filter(pk=model.pk)
    if result.outcome not in SERVICE_FAILURES:
        resume(row.filter(failures_in_a_row__gt=0))
        return
    row.update(failures_in_a_row=F("failures_in_a_row") + 1, last_failure=result.detail)
    row.filter(failures_in_a_row__gte=FAILURES_BEFORE_PAUSE).update(
        paused_until=timezone.now() + PAUSE
    )


def resume(models: QuerySet[ClaudeModel]) -> None:
    models.update(failures_in_a_row=0, paused_until=None)
