from typing import Literal

from django.conf import settings
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import disk
from agl.core.api.views import OpenView
from agl.core.jobs import oldest_job_age
from agl.llm import provider
from agl.text.encoder.status import EncoderStatus, encoder_status

STALLED_AFTER_SECONDS = 60


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    problems: list[str]
    ml_enabled: bool
    job_runner: Literal["celery", "in_process"]
    oldest_job_age_seconds: float | None
    text_encoder: EncoderStatus


class HealthView(OpenView):
    @extend_schema(responses=Health, tags=["operations"])
    def get(self, request: Request) -> Response:
        """503 without the database. Else 200, `degraded` if model answers fail or a disk fills."""
        problems = disk.problems() + provider.problems()
        age = oldest_job_age()
        if age and age > STALLED_AFTER_SECONDS:
            problems.append(f"A job has waited {age:.0f} s: check the worker and Redis.")
        return Response(
            Health(
                status="degraded" if problems else "ok",
                problems=problems,
                ml_enabled=provider.is_configured(),
                job_runner="celery" if settings.REDIS_URL else "in_process",
                oldest_job_age_seconds=age,
                text_encoder=encoder_status(),
            )
        )


class Liveness(BaseModel):
    status: Literal["ok"] = "ok"


class LivenessView(OpenView):
    @extend_schema(responses=Liveness, tags=["operations"])
    def get(self, request: Request) -> Response:
        """200 while the process answers at all. A restart would not mend the database."""
        return Response(Liveness())
