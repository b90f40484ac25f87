"""Grades a player's stored hands for their review, a part at a time."""

import logging
import threading
import time
from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from pydantic import TypeAdapter

from agl.core import jobs, players
from agl.core.database import release_connection
from agl.core.models import Job, Player
from rei.domain.coaching.decisions import Grade
from rei.domain.narration.replay import Replay
from rei.domain.review.leaks import Misplay
from rei.models import Hand, HandAnalysis, HandSeat
from rei.resources import policy
from rei.services import seats

logger = logging.getLogger(__name__)

JOB_KIND = "rei.analyse_hands"
#: Raise it when a change to the code, not to the weights, changes grades or costs.
RULES_VERSION = 1
PART_SECONDS = 2
PART_HANDS = 400

MISPLAYS = TypeAdapter(list[Misplay])
# Grading holds the GIL, so several threads at it are no faster and starve the rest.
_grading = threading.Lock()


def version() -> str:
    return f"{RULES_VERSION}:{policy().version}"


def reviewed_hands(player: Player) -> QuerySet[Hand]:
    return player.hands.filter(is_example=False)


def waiting_hands(player: Player) -> QuerySet[Hand]:
    return reviewed_hands(player).exclude(analysis__version=version())


def start(player: Player) -> UUID | None:
    """The job that is analysing the player's hands. None if they have all been analysed."""
    if not waiting_hands(player).exists():
        return None
    with transaction.atomic():
        if not players.locking().filter(pk=player.pk).first():
            return None
        running = Job.objects.filter(player=player, kind=JOB_KIND, status=Job.Status.PENDING)
        new = Job(game_id=player.game_id, player=player, kind=JOB_KIND)
        return (running.first() or jobs.enqueue(new)).pk


def run_job(job: Job) -> None:
    player = Player.objects.filter(pk=job.player_id or 0).first()
    if player is None:
        return
    if not _grading.acquire(blocking=False):
        raise jobs.NotYet
    try:
        analyse_part(player)
    finally:
        _grading.release()
    if waiting_hands(player).exists():
        raise jobs.Unfinished


def analyse_part(player: Player) -> int:
    """Analyses the newest waiting hands for `PART_SECONDS`, and returns how many."""
    hands = list(waiting_hands(player).order_by("-pk")[:PART_HANDS])
    release_connection()
    deadline, done = time.monotonic() + PART_SECONDS, {}
    for hand in hands:
        try:
            done[hand.pk] = _analyse(hand, player)
        except Exception:  # one hand must not keep the rest of the review from the player
            logger.exception("Hand %s could not be analysed", hand.pk)
            done[hand.pk] = HandAnalysis(hand=hand, version=version(), decisions=0), []
        if time.monotonic() > deadline:
            break
    _save(player, done)
    return len(done)


def _analyse(hand: Hand, player: Player) -> tuple[HandAnalysis, list[HandSeat]]:
    """The seats are for hands that were stored before imports wrote them."""
    analysis = HandAnalysis(hand=hand, version=version(), decisions=0)
    if (chair := seats.own_chair(hand, player.external_id)) is None:
        return analysis, []
    tape = hand.to_tape()
    decisions = Replay.of(tape, chair).decisions(policy())
    misplays = [
        Misplay(
            hand_id=hand.pk,
            source_id=hand.source_id,
            hero=chair,
            step=each.step,
            street=each.move.street,
            kind=each.verdict,
            cards=_names(tape.events[each.step].state.seat(chair).cards),
            board=_names(tape.events[each.step].state.board),
            cost_bb=each.cost,
        )
        for each in decisions
        if each.grade is Grade.QUESTIONABLE and each.step is not None
    ]
    analysis.decisions = sum(each.grade is not Grade.UNGRADED for each in decisions)
    analysis.misplays = MISPLAYS.dump_python(misplays, mode="json") or None
    return analysis, seats.rows_for(hand, player.external_id, seats.TableSummary.of(tape))


def _names(cards: Iterable[object]) -> list[str]:
    return [str(card) for card in cards]


@transaction.atomic
def _save(player: Player, done: dict[UUID, tuple[HandAnalysis, list[HandSeat]]]) -> None:
    # Meanwhile the player may have been erased, or some hands pruned.
    if not players.locking().filter(pk=player.pk).first():
        return
    remaining = Hand.objects.select_for_update(no_key=True).filter(pk__in=done)
    kept = [done[pk] for pk in remaining.values_list("pk", flat=True)]
    HandSeat.objects.bulk_create([row for _, rows in kept for row in rows], ignore_conflicts=True)
    HandAnalysis.objects.bulk_create(
        [analysis for analysis, _ in kept],
        update_conflicts=True,
        unique_fields=["hand"],
        update_fields=["version", "decisions", "misplays"],
    )
