"""REI's jobs: Online narrations, each checked as it comes back, and the analysis of hands."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from django.conf import settings
from pydantic import TypeAdapter

from agl.core import jobs
from agl.core.models import Feature, Game, Job
from agl.core.shipped import read_toml
from agl.llm.lifecycle import register
from agl.llm.model_tasks import Fallback, InvalidReply, ModelRequest, ModelTask, Replacement
from agl.llm.questions import Question, data_turn
from rei.domain.narration.bank import Locale
from rei.domain.online.billing import Item
from rei.domain.online.case import OnlineCase
from rei.domain.online.faults import Fault, FaultReason
from rei.domain.online.reply import Rejected, Terms, checked, reply_schema
from rei.domain.online.student import Student
from rei.models import RejectedReply
from rei.resources import lexicon, narrator_for
from rei.services import analysis

_TERMS = TypeAdapter(Terms)


class PlayerCase(NamedTuple):
    player_pk: int
    case: OnlineCase
    student: Student


class NarrateStep(ModelTask[PlayerCase]):
    """A key line or a chip."""

    name = "rei.narrate"
    feature = Feature.REI
    cache_seconds = 7 * 24 * 60 * 60
    max_tokens = 600

    @property
    def model(self) -> str:
        return str(settings.AGL_FAST_MODEL)

    def build(self, game: Game, asked: PlayerCase) -> ModelRequest:
        text, case, terms = _prompts(), asked.case, _terms(asked.case)
        system = [
            text["voice"],
            text["modes"][case.briefing.spot.mode],
            text["tasks"][case.item if case.item.is_deep else case.briefing.view],
            text["languages"][case.briefing.locale],
        ]
        words = narrator_for(Locale.EN).say.words
        mistakes = [words.get(f"leak.{kind}", kind) for kind in asked.student.mistakes]
        student = asdict(asked.student) | {"mistakes": mistakes}
        question = Question(
            system="\n\n".join(system),
            messages=[data_turn({**case.document, "student": student})],
            reply_schema=reply_schema(terms),
            max_tokens=self.max_tokens,
            model=self.model,
        )
        context = {"terms": _TERMS.dump_python(terms, mode="json")}
        return ModelRequest(question, case.item.value, asked.player_pk, context)

    def check(self, job: Job, document: Any) -> dict[str, Any]:
        terms = _TERMS.validate_python(job.payload["context"]["terms"])
        try:
            return checked(document, terms, lexicon()).model_dump(mode="json", by_alias=True)
        except Rejected as rejected:
            _save_rejection(job, rejected.fault, document)
            raise InvalidReply(rejected.fault.reason.value) from None

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        """The reply stays on the job. `services.delivery` charges and counts it when collected."""
        return []

    def fail(self, job: Job, reason: Fallback) -> None:
        # A refusal, or a reply that was cut off or is not JSON, never reaches `check`.
        if reason is Fallback.INVALID_REPLY:
            _save_rejection(job, Fault(FaultReason.MALFORMED), None)


class ReviewHand(NarrateStep):
    """A report or a what-if branch."""

    name = "rei.review"
    timeout_factor = 6
    max_tokens = 5000  # the strong model may think first

    @property
    def model(self) -> str:
        return str(settings.AGL_STRONG_MODEL)


NARRATE = register(NarrateStep())
REVIEW = register(ReviewHand())
jobs.kinds[analysis.JOB_KIND] = jobs.Kind(analysis.run_job)


def _terms(case: OnlineCase) -> Terms:
    spot = case.briefing.spot
    chairs = {player.chair for player in spot.players} | {move.chair for move in spot.moves}
    highlights = ("pot", "board", *(f"chair:{chair}" for chair in sorted(chairs)))
    return Terms(case.evidence, highlights, case.item.is_deep, case.briefing.locale)


@cache
def _prompts() -> dict[str, Any]:
    return read_toml(files("rei") / "data" / "online" / "prompts.toml")


def _save_rejection(job: Job, fault: Fault, document: Any) -> None:
    rejection = RejectedReply(
        game_id=job.game_id,
        player_id=job.player_id,
        job_id=job.pk,
        item=Item(job.payload["subject"]),
        reason=fault.reason,
        words=fault.words[:200],
        reply=document,
    )
    RejectedReply.objects.bulk_create([rejection], ignore_conflicts=True)  # the first reason stands
