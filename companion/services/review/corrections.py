"""What staff have taught a game, looked up whenever a line is read."""

from datetime import datetime
from functools import lru_cache

from django.db.models import QuerySet

from agl.core.caching import ttl_cache
from agl.core.models import Game
from companion.domain.reading import Correction, Speaker
from companion.models import ModelVersion, ReviewItem, Verdict
from companion.reader import Adaptation, line_key

# A turn needs its line's key twice, and her templates' keys for ever.
key_of = lru_cache(maxsize=4096)(line_key)


def correction_for(game: Game, character: str, speaker: Speaker, text: str) -> Correction | None:
    """Never cached, so that the very next line obeys a verdict in every process."""
    item = _judged(game.pk, character, speaker).filter(line_key=key_of(text))
    for item_id in item.values_list("pk", flat=True):
        if verdict := Verdict.objects.filter(item=item_id).shared().corrections().first():
            return verdict.to_correction()
    return None


@ttl_cache
def has_judged_her(key: tuple[int, str]) -> bool:
    """Whether any line of this game's character may have a correction. Most often none has."""
    return _judged(*key, Speaker.CHARACTER).exists()


def adaptation_for(game: Game) -> Adaptation | None:
    live = _live_versions(game.pk)
    return _loaded(*live[0]) if live else None


def _judged(game_id: int, character: str, speaker: Speaker) -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(
        game=game_id, character=character, speaker=speaker, revision__gt=0
    )


@ttl_cache
def _live_versions(game_id: int) -> list[tuple[int, datetime]]:
    """One or none. A list, because an empty one is remembered and a None is not."""
    live = ModelVersion.objects.filter(game=game_id, is_live=True)
    return list(live.values_list("pk", "created_at"))


# A restored database may reuse a key, but not with the same time.
@lru_cache(maxsize=32)
def _loaded(pk: int, created_at: datetime) -> Adaptation:
    weights = ModelVersion.objects.filter(pk=pk).values_list("weights", flat=True).first()
    return Adaptation.from_dict(weights or {})
