"""What staff have taught a game, looked up whenever a line is read."""

from datetime import datetime
from functools import lru_cache

from agl.core.fresh import Fresh
from agl.core.models import Game
from companion.domain.reading import Correction, Speaker
from companion.models import ModelVersion, Verdict
from companion.reader import Adaptation, line_key


def correction_for(game: Game, character: str, speaker: Speaker, text: str) -> Correction | None:
    """Never cached, so that the very next line obeys a verdict in every process."""
    on_this_line = Verdict.objects.filter(
        item__game=game,
        item__character=character,
        item__speaker=speaker,
        item__line_key=line_key(text),
    )
    labels = on_this_line.corrections().values_list("labels", flat=True).first()
    return Correction.from_dict(labels) if labels else None


def adaptation_for(game: Game) -> Adaptation | None:
    live = _live_versions(game.pk)
    return _loaded(*live[0]) if live else None


@Fresh
def _live_versions(game_id: int) -> list[tuple[int, datetime]]:
    """One or none. A list, because an empty one is remembered and a None is not."""
    live = ModelVersion.objects.filter(game=game_id, is_live=True)
    return list(live.values_list("pk", "created_at"))


# A restored database may reuse a key, but not with the same time.
@lru_cache(maxsize=32)
def _loaded(pk: int, created_at: datetime) -> Adaptation:
    weights = ModelVersion.objects.filter(pk=pk).values_list("weights", flat=True).first()
    return Adaptation.from_dict(weights or {})
