"""Players come into being when first named."""

from django.db import transaction
from django.db.models import QuerySet

from agl.core.models import Game, Player, PrivacyRequest


def get_or_create(game: Game, external_id: str) -> Player:
    player, _ = Player.objects.get_or_create(game=game, external_id=external_id)
    return player


def locking() -> QuerySet[Player]:
    """Locks each player that it reads. Unlike `lock`, it cannot bring back an erased one."""
    return Player.objects.select_for_update(no_key=True)


def lock(game: Game, external_id: str) -> Player:
    """Get or create a player, whose other writes then wait for this transaction to end.

    Take this lock before any other.
    """
    player, _ = locking().get_or_create(game=game, external_id=external_id)
    return player


def lock_many(game: Game, external_ids: set[str]) -> dict[str, int]:
    """As `lock`, for a batch. Returns each player's key."""
    if len(external_ids) == 1:  # no order to keep, so no savepoint to pay for
        return {name: lock(game, name).pk for name in external_ids}
    # In one order, so that two batches cannot each hold a player that the other needs.
    locked = locking().filter(game=game, external_id__among=external_ids).order_by("external_id")
    while True:
        before_locking = transaction.savepoint()
        found = dict(locked.values_list("external_id", "pk"))
        if len(found) == len(external_ids):
            return found
        transaction.savepoint_rollback(before_locking)  # or the new ones would be out of order
        new = [Player(game=game, external_id=name) for name in sorted(external_ids - set(found))]
        Player.objects.bulk_create(new, ignore_conflicts=True)


def find(game: Game, external_id: str) -> Player | None:
    return Player.objects.filter(game=game, external_id=external_id).first()


def being_erased() -> QuerySet[Player]:
    """Their rows are partly deleted, so balances and ledgers need not agree."""
    unfinished = PrivacyRequest.objects.filter(resume_at__isnull=False)
    return Player.objects.filter(pk__in=unfinished.values("player_pk"))
