"""Puts a case to the model, and checks what comes back."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

from django.conf import settings
from pydantic import TypeAdapter

from agl.core.models import Feature, Job, Player
from agl.core.shipped import read_toml
from agl.llm import asking
from agl.llm.purposes import Fallback, InvalidReply, Purpose, fallback_of
from agl.llm.questions import Question, data_turn
from rei.domain.online.billing import Item
from rei.domain.online.case import Case
from rei.domain.online.faults import Fault, FaultReason
from rei.domain.online.reply import Rejected, Terms, checked, reply_schema
from rei.domain.online.student import Student
from rei.models import RejectedReply
from rei.resources import lexicon

CACHE_SECONDS = 7 * 24 * 60 * 60
LINE_TOKENS = 600
DEEP_TOKENS = 5000  # the strong model may think first

_TERMS = TypeAdapter(Terms)


def ask(player: Player, case: Case, student: Student) -> asking.Ticket:
    terms = _terms(case)
    context = {"terms": _TERMS.dump_python(terms, mode="json")}
    request = asking.Ask(_question(case, student, terms), case.item.value, player.pk, context)
    return asking.ask(REVIEW if case.item.is_deep else NARRATE, player.game, request)


def export(player: Player) -> list[Any]:
    return list(player.rei_rejected_replies.order_by("pk").values("created_at", "reason", "reply"))


def _terms(case: Case) -> Terms:
    spot = case.briefing.spot
    chairs = {player.chair for player in spot.players} | {move.chair for move in spot.moves}
    highlights = ("pot", "board", *(f"chair:{chair}" for chair in sorted(chairs)))
    return Terms(case.evidence, highlights, case.item.is_deep, case.briefing.locale)


@cache
def _prompts() -> dict[str, Any]:
    return read_toml(files("rei") / "data" / "online" / "prompts.toml")


def _question(case: Case, student: Student, terms: Terms) -> Question:
    text, briefing, is_deep = _prompts(), case.briefing, case.item.is_deep
    system = [
        text["voice"],
        text["modes"][briefing.spot.mode],
        text["tasks"][case.item if is_deep else briefing.view],
        text["languages"][briefing.locale],
    ]
    mistakes = [text["mistakes"].get(kind, kind) for kind in student.mistakes]
    about = asdict(student) | {"mistakes": mistakes}
    return Question(
        system="\n\n".join(system),
        messages=[data_turn({**case.document, "student": about})],
        reply_schema=reply_schema(terms),
        max_tokens=DEEP_TOKENS if is_deep else LINE_TOKENS,
        model=settings.AGL_STRONG_MODEL if is_deep else settings.AGL_FAST_MODEL,
    )


def _read(document: Any, job: Job) -> dict[str, Any]:
    terms = _TERMS.validate_python(job.payload["context"]["terms"])
    try:
        return checked(document, terms, lexicon()).model_dump(mode="json", by_alias=True)
    except Rejected as rejected:
        _note_rejection(job, rejected.fault, document)
        raise InvalidReply(rejected.fault.reason.value) from None


def _end(job: Job) -> None:
    """A refusal, or a reply that was cut off or is not JSON, never reaches `_read`."""
    if fallback_of(job) is Fallback.INVALID_REPLY:
        _note_rejection(job, Fault(FaultReason.MALFORMED), None)


def _note_rejection(job: Job, fault: Fault, document: Any) -> None:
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


NARRATE = Purpose("rei.narrate", Feature.REI, _read, _end, CACHE_SECONDS)
REVIEW = Purpose("rei.review", Feature.REI, _read, _end, CACHE_SECONDS, patience=6)
