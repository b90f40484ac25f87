"""Erases a player in short transactions, so that nobody else waits, and finishes after a crash.

The first transaction replaces the player's id with one that no request can send. From then on
the id names a new player, and the old rows only dwindle.
"""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, connection, transaction
from django.db.models import CASCADE, SET_NULL, Model, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agl.core import jobs, players, registry
from agl.core.locks import SoftLock
from agl.core.models import Game, Job, Player, PrivacyRequest
from agl.core.relations import keys_to, path_to

#: Runs in a transaction of its own, and again for as long as it returns true.
Step = Callable[[], object]

BATCH_SIZE = 500
#: An erasure that has taken no step for this long has lost its process.
RESUME_AFTER = timedelta(seconds=10)
MAX_TRIES = 3

_erasing = SoftLock(timeout=5)


def erase_player(game: Game, external_id: str, asked_by: str) -> None:
    """Delete all that is the player's. Their cost entries stay, with no name on them."""
    digest = salted_hmac("agl.erasure", external_id, algorithm="sha256").hexdigest()
    with transaction.atomic():
        # The lock waits for the player's writes in flight.
        for player in Player.objects.select_for_update().filter(game=game, external_id=external_id):
            _remove_from_admin_log(external_id)
            player.external_id = f"\x7ferased {player.pk}"
            player.save(update_fields=["external_id"])
            PrivacyRequest.objects.create(
                game=game,
                action=PrivacyRequest.Action.ERASE,
                asked_by=asked_by,
                player_pk=player.pk,
                id_digest=digest,
                resume_at=timezone.now() + RESUME_AFTER,
            )
    # With any earlier request's, so that a repeat returns only when the rows are gone.
    for request in _unfinished().filter(game=game, id_digest=digest):
        _finish(request)


def resume_interrupted() -> None:
    for request in _unfinished().filter(resume_at__lte=timezone.now()):
        _finish(request)


def _unfinished() -> QuerySet[PrivacyRequest]:
    return PrivacyRequest.objects.filter(resume_at__isnull=False)


def _finish(request: PrivacyRequest) -> None:
    progress = _unfinished().filter(pk=request.pk)
    for player in Player.objects.filter(pk=request.player_pk):
        # Other players' alike requests may be waiting on these, and must hear how they ended.
        for job in Job.objects.filter(player=player, status=Job.Status.PENDING).only("pk"):
            jobs.cancel(job)
        for step in _steps(player):
            while _take(step, player, progress):
                pass
    progress.update(resume_at=None, id_digest="")


def _steps(player: Player) -> Iterator[Step]:
    for eraser in registry.erasers.values():
        yield partial(eraser, player)
    yield from _steps_to_detach(Player, [player.pk])
    yield partial(_delete_player, player)


def _steps_to_detach(model: type[Model], ids: list[Any]) -> Iterator[Step]:
    """What deleting these rows would do to others, a batch at a time and from the leaves up."""
    for key in keys_to(model):
        on_delete, rows = key.remote_field.on_delete, key.model._base_manager.order_by()
        if on_delete not in (CASCADE, SET_NULL):
            continue
        attached = rows.filter(**{f"{key.name}__in": ids}).values_list("pk", flat=True)
        while batch_ids := list(attached[:BATCH_SIZE]):
            batch = rows.filter(pk__in=batch_ids)
            if on_delete is SET_NULL:
                yield partial(_set_null, batch, key.name)
            else:
                yield from _steps_to_detach(key.model, batch_ids)
                yield partial(_delete, batch)


def _set_null(rows: QuerySet[Any], field: str) -> None:
    rows.update(**{field: None})


def _delete(rows: QuerySet[Any]) -> None:
    rows.only("pk").delete()


def _delete_player(player: Player) -> None:
    """With the few rows that requests in flight have added since the first step."""
    for locked in Player.objects.select_for_update().filter(pk=player.pk):
        for eraser in registry.erasers.values():
            while eraser(locked):
                pass
        locked.delete()


def _take(step: Step, player: Player, progress: QuerySet[PrivacyRequest], tries: int = 1) -> object:
    try:
        with _erasing.hold():
            with transaction.atomic():
                started = time.monotonic()
                players.locking().filter(pk=player.pk).first()
                progress.update(resume_at=timezone.now() + RESUME_AFTER)
                has_more = step()
            if connection.vendor == "sqlite":  # its writers poll for the lock, so they need gaps
                time.sleep(time.monotonic() - started)
            return has_more
    except IntegrityError:  # a request in flight attached a row to one that this step deleted
        if tries == MAX_TRIES:
            raise
        return _take(step, player, progress, tries + 1)


def _remove_from_admin_log(external_id: str) -> None:
    """Django's log of staff edits names each row as it prints, which is often by its player."""
    theirs = [model for model in apps.get_models() if path_to(model, Player)]
    types = ContentType.objects.get_for_models(*theirs).values()
    entries = LogEntry.objects.filter(content_type__in=types, object_repr__contains=external_id)
    entries.update(object_repr="(name removed)")
