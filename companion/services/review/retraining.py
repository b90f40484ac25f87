"""Retraining on a game's verdicts, and choosing which version is live."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from django.db import transaction
from django.db.models import Max, Q

from agl.core import caching, jobs
from agl.core.models import Game, Job
from companion.domain.persona import Persona
from companion.domain.reading import Speaker
from companion.domain.review import for_alike_lines
from companion.models import ModelVersion
from companion.reader import Adaptation, learning
from companion.services import characters
from companion.services.review.queue import Scope
from companion.services.review.verdicts import Refused, within

JOB_KIND = "companion.retrain"
LEASE_SECONDS = 600
MOST_VERDICTS = 10_000

Status = ModelVersion.Status


@transaction.atomic
def start(game: Game, started_by: str) -> ModelVersion:
    _lock(game)
    versions = ModelVersion.objects.filter(game=game)
    if versions.filter(status=Status.TRAINING, job__status=Job.Status.PENDING).exists():
        raise Refused(f"{game} is being retrained already.")
    return versions.create(
        game=game,
        number=versions.aggregate(last=Max("number", default=0))["last"] + 1,
        started_by=started_by,
        job=jobs.enqueue(Job(game=game, kind=JOB_KIND, lease_seconds=LEASE_SECONDS)),
    )


@transaction.atomic
def make_live(game: Game, number: int) -> None:
    """Go back or forward to a version that passed its tests, or with 0 to the shipped models."""
    _lock(game)
    versions = ModelVersion.objects.filter(game=game)
    versions.filter(is_live=True).update(is_live=False)
    if number and not versions.filter(number=number, status=Status.PASSED).update(is_live=True):
        raise Refused(f"{game} has no version {number} that passed its tests.")
    transaction.on_commit(caching.clear_all)


def _lock(game: Game) -> None:
    Game.objects.select_for_update(no_key=True).get(pk=game.pk)


def _live(game: Game) -> ModelVersion | None:
    return ModelVersion.objects.filter(game=game, is_live=True).first()


def _lessons(game: Game) -> Iterator[learning.LineVerdict]:
    @cache
    def persona_of(slug: str) -> Persona | None:
        return characters.find_persona(game, slug)

    # A cleared crisis line teaches nothing: its other labels hold only if it is a joke.
    cleared = Q(covers_one_message=True, labels__is_crisis=False)
    latest = within(Scope(game)).standing().exclude(cleared)[:MOST_VERDICTS]
    for verdict in reversed(list(latest)):
        if (text := vars(verdict)["text"]) and (persona := persona_of(verdict.item.character)):
            speaker = Speaker(verdict.item.speaker)
            labels = replace(for_alike_lines(verdict.to_correction()), target=None)  # not learned
            yield learning.LineVerdict(text, labels, speaker, persona.profile, persona.names)


def run_job(job: Job) -> None:
    version, live = ModelVersion.objects.filter(job=job), _live(job.game)
    try:
        result = learning.retrain(
            _lessons(job.game), Adaptation.from_dict(live.weights or {}) if live else None
        )
    except learning.TooFewVerdictsError as error:
        version.update(failure=str(error))
        raise jobs.Failed("too_few_verdicts") from None
    version.filter(status=Status.TRAINING).update(
        weights=result.adaptation.to_dict(),
        report={**result.report(), "compared_with": live.number if live else 0},
    )


def end_job(job: Job) -> None:
    _lock(job.game)
    version, live = ModelVersion.objects.defer("weights").get(job=job), _live(job.game)
    if not job.is_done:
        version.status = Status.FAILED
        version.failure = version.failure or f"The job ended with “{job.failure}”."
    else:
        version.status = Status.PASSED if version.report["is_no_worse"] else Status.WORSE
    version.save(update_fields=["status", "failure"])
    # Staff who rolled back while it trained chose a version that this one was not tested against.
    is_same_rival = version.report.get("compared_with") == (live.number if live else 0)
    if version.status == Status.PASSED and is_same_rival:
        make_live(job.game, version.number)
