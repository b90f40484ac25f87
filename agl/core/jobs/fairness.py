"""Which job runs next. Games take turns, and so do the players of a game."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

from cachetools import LRUCache
from django.conf import settings
from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.utils import timezone

from agl.core.models import Game, Job

Owner = TypeVar("Owner", bound=Hashable)

#: Of each game's waiting players, only those who have waited longest are compared.
PLAYERS_COMPARED = 200

_turns = count(1)
#: When this process last chose each game, and each pair of game and player.
_last_turn: LRUCache[Hashable, int] = LRUCache(10_000)


def waiting_jobs() -> QuerySet[Job]:
    return Job.objects.filter(status=Job.Status.PENDING, due_at__lte=timezone.now())


def next_job() -> Job | None:
    """The oldest job of the game, and then the player, with the fewest running.

    One player never gets more than half of a process's threads, so that a burst of slow calls
    leaves room for the next job to start at once. The caller holds a lock on choosing.
    """
    waiting = waiting_jobs()
    with_work = Game.objects.filter(Exists(waiting.filter(game=OuterRef("pk"))))
    if not (games := list(with_work.values_list("pk", flat=True))):
        return None
    running = list(_running_jobs().values_list("game", "player"))
    by_game, by_player = Counter(game for game, _ in running), Counter(running)
    most = max(settings.AGL_JOB_THREADS // 2, 1)
    for game in _in_turn(games, by_game):
        queues = waiting.filter(game=game).values_list("player").annotate(since=Min("due_at"))
        owners = [(game, player) for player, _ in queues.order_by("since")[:PLAYERS_COMPARED]]
        for owner in _in_turn(owners, by_player):
            _, player = owner
            if player is not None and by_player[owner] >= most:
                continue
            theirs = waiting.filter(game=game, player=player).select_related("game")
            if job := theirs.order_by("due_at").first():
                _last_turn[game] = _last_turn[owner] = next(_turns)
                return job
    return None


def _running_jobs() -> QuerySet[Job]:
    # A claim moves `due_at` to the lease's end. A back-off moves `sent_at` with it.
    leased = Job.objects.filter(status=Job.Status.PENDING, due_at__gt=timezone.now())
    return leased.filter(sent_at__lt=F("due_at"))


def _in_turn(owners: Iterable[Owner], running: Counter[Owner]) -> list[Owner]:
    return sorted(owners, key=lambda owner: (running[owner], _last_turn.get(owner, 0)))
