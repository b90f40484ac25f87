"""All that is stored about a player, as JSON that is read and written a part at a time."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from pydantic_core import to_json

from agl.core import registry
from agl.core.locks import SoftLock
from agl.core.models import Player, PrivacyRequest

Row = TypeVar("Row")

BATCH_SIZE = 200
CHUNK_BYTES = 64 * 1024

# Several exports at once are no faster, and would take the GIL and every pooled connection.
_exporting = SoftLock(timeout=5)


def export_player(player: Player, asked_by: str) -> Iterator[bytes]:
    """Record the request now, and return the document's chunks."""
    PrivacyRequest.objects.create(
        game=player.game,
        action=PrivacyRequest.Action.EXPORT,
        asked_by=asked_by,
        player_pk=player.pk,
    )
    pieces = _json_pieces(
        {
            "player_id": player.external_id,
            "game": player.game.slug,
            "created_at": player.created_at,
            **{name: exporter(player) for name, exporter in registry.exporters.items()},
        }
    )
    return iter(lambda: _next_chunk(pieces), b"")


def in_batches(rows: QuerySet[Model, Row], key: str = "pk") -> Iterator[Row]:
    """The rows in the order of a unique column. Unlike `iterator`, it keeps no cursor open."""
    rest = rows = rows.order_by(key)
    while keys := list(rest.values_list(key, flat=True)[:BATCH_SIZE]):
        yield from rest.filter(**{f"{key}__lte": keys[-1]})
        rest = rows.filter(**{f"{key}__gt": keys[-1]})


def _next_chunk(pieces: Iterator[bytes]) -> bytes:
    chunk = BytesIO()
    with _exporting.hold():
        while chunk.tell() < CHUNK_BYTES and (piece := next(pieces, None)):
            chunk.write(piece)
    return chunk.getvalue()


def _json_pieces(value: Any) -> Iterator[bytes]:
    """A queryset or an iterator becomes an array, with an item on each line."""
    if not _is_lazy(value):
        yield to_json(value, by_alias=True)
    elif isinstance(value, Mapping):
        for index, (name, item) in enumerate(value.items()):
            yield (b",\n" if index else b"{") + to_json(name) + b":"
            yield from _json_pieces(item)
        yield b"}"
    else:
        yield b"["
        for index, item in enumerate(in_batches(value) if isinstance(value, QuerySet) else value):
            yield b",\n" if index else b"\n"
            yield from _json_pieces(item)
        yield b"]"


def _is_lazy(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_lazy, value.values()))
    if isinstance(value, list):
        return any(map(_is_lazy, value))
    return isinstance(value, QuerySet | Iterator)
