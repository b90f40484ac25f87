"""Stores hands, once each, and decides from which seat a caller may watch one."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sized
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import transaction
from rest_framework.exceptions import PermissionDenied

from agl.core import players
from agl.core.api.errors import invalid
from agl.core.database import release_connection
from agl.core.exports import in_batches
from agl.core.files import NotText, decode_text
from agl.core.keys import Caller
from agl.core.locks import SoftLock
from agl.core.models import Game, Player
from rei.domain.hand import HandError
from rei.domain.plain import plain
from rei.domain.readers import ReadHand, Rejection, read_hands
from rei.domain.readers.spec_json import spec_to_json
from rei.models import Hand, HandSeat
from rei.services import seats

MAX_UPLOAD_BYTES = 10 * 1024 * 1024
MAX_HANDS = 20_000
#: Small, since on SQLite every other writer waits while a batch is stored.
BATCH_SIZE = 50

# Importing is mostly pure Python. Several threads at it are no faster, and leave other requests
# short of the GIL and of database connections.
_importing = SoftLock(timeout=60)


@dataclass
class ImportResult:
    hands: list[Hand] = field(default_factory=list)  # in the order read, without their specs
    rejected: list[Rejection] = field(default_factory=list)


class NewHand(NamedTuple):
    row: Hand
    summary: seats.TableSummary


def read_file(content: bytes, encoding: str | None = None) -> Iterator[ReadHand | Rejection]:
    """Raises `HandError` if the file is no hand history at all."""
    try:
        return read_hands(decode_text(content, encoding))
    except NotText as error:
        hint = "" if encoding else " Unpack it first if it is an archive."
        raise HandError("unknown_format", f"{error}{hint}") from error


def with_hero(read: Iterable[ReadHand | Rejection], name: str) -> Iterator[ReadHand | Rejection]:
    """Makes the seat of that name the hero of each hand that has none."""
    for hand in read:
        if isinstance(hand, ReadHand) and hand.spec.hero_chair is None:
            named = [s.chair for s in hand.spec.seats if s.name.casefold() == name.casefold()]
            marked = tuple(replace(s, is_hero=s.chair in named[:1]) for s in hand.spec.seats)
            spec = replace(hand.spec, seats=marked)
            yield replace(hand, spec=spec, tape=replace(hand.tape, hero_chair=spec.hero_chair))
        else:
            yield hand


def store(
    game: Game,
    player_id: str | None,
    read: Iterable[ReadHand | Rejection],
    *,
    hero_view_only: bool = False,
    is_example: bool = False,
) -> ImportResult:
    """Each batch commits by itself: an import that is cut short is finished by repeating it."""
    done = ImportResult()
    unread = iter(read)
    # Each tape is dropped as soon as its row is made, which keeps memory flat.
    items = (
        NewHand(_row(hand, is_example), seats.TableSummary.of(hand.tape))
        if isinstance(hand, ReadHand)
        else hand
        for hand in islice(unread, MAX_HANDS)
    )
    # One hand that is already read, as from a game's server, need not wait behind uploads.
    take_turn = nullcontext if isinstance(read, Sized) else _importing.hold
    has_more = True
    while has_more:
        release_connection()
        with take_turn():
            batch = list(islice(items, BATCH_SIZE))
            if new := [item for item in batch if isinstance(item, NewHand)]:
                done.hands += _save(game, player_id, new, hero_view_only)
        done.rejected += [item for item in batch if isinstance(item, Rejection)]
        has_more = len(batch) == BATCH_SIZE
    if beyond := next(unread, None):
        detail = f"Reading stopped here, after {MAX_HANDS:,} hands. Send the rest separately."
        done.rejected.append(Rejection(beyond.source_id, "too_many_hands", detail))
    return done


def get_hand(caller: Caller, hand_id: UUID) -> Hand:
    return caller.get(Hand.objects.all(), hand_id)


def viewing_chair(caller: Caller, hand: Hand, asked: int | Literal["none"] | None) -> int | None:
    """The seat to watch from: the hand's own hero unless another, or "none", is asked for."""
    if asked is None:
        return hand.hero_chair
    if asked == "none":
        return None
    chairs = [seat["chair"] for seat in hand.results]
    if asked not in chairs:
        detail = f"Nobody sits in chair {asked}. Choose from {', '.join(map(str, chairs))}."
        raise invalid("hero", detail, "invalid_chair")
    if hand.hero_view_only and not caller.is_server and asked != hand.hero_chair:
        raise PermissionDenied("This hand can be watched only from your own seat.", "wrong_seat")
    return asked


def export(player: Player) -> Iterator[dict[str, Any]]:
    return (
        {
            "id": hand.id,
            "source": hand.source,
            "source_id": hand.source_id,
            "currency": hand.currency,
            "played_at": hand.played_at,
            "created_at": hand.created_at,
            "is_example": hand.is_example,
            "results": hand.results,
            "spec": _own_spec(hand),
        }
        for hand in in_batches(player.hands.all())
    )


def _own_spec(hand: Hand) -> Any:
    """A player can export with their own token, which must not show them opponents' cards."""
    if not hand.hero_view_only:
        return hand.spec
    return spec_to_json(hand.to_spec().known_to(hand.hero_chair))


@transaction.atomic
def _save(
    game: Game, player_id: str | None, new: list[NewHand], hero_view_only: bool
) -> list[Hand]:
    rows = [each.row for each in new]
    player = None if player_id is None else players.lock(game, player_id)
    for row in rows:
        row.game, row.player = game, player
        row.hero_view_only = hero_view_only and player is not None and row.hero_chair is not None
    # One order for all, so that two imports of the same hands cannot deadlock.
    Hand.objects.bulk_create(sorted(rows, key=lambda row: row.fingerprint), ignore_conflicts=True)
    fingerprints = [row.fingerprint for row in rows]
    stored = Hand.objects.filter(game=game, player=player, fingerprint__in=fingerprints)
    by_fingerprint = {hand.fingerprint: hand for hand in stored.defer("spec")}
    saved = [by_fingerprint[fingerprint] for fingerprint in fingerprints]
    if player:
        _add_to_review(player, new, saved)
    return saved


def _add_to_review(player: Player, new: list[NewHand], saved: list[Hand]) -> None:
    rows = []
    for (row, summary), hand in zip(new, saved, strict=True):
        if hand.is_example and not row.is_example:
            hand.is_example = False
            hand.save(update_fields=["is_example"])
        rows += seats.rows_for(hand, player.external_id, summary)
    HandSeat.objects.bulk_create(rows, ignore_conflicts=True)


def _fingerprint(source_id: str, spec: dict[str, Any]) -> str:
    # Release 0.1 did not read these two, and a hand that it stored must still match.
    table = {
        key: part for key, part in spec["table"].items() if key not in ("min_bet", "tournament")
    }
    content = json.dumps([source_id, spec | {"table": table}], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def _row(read: ReadHand, is_example: bool) -> Hand:
    spec, tape = spec_to_json(read.spec), read.tape
    nets = {result.chair: result.net for result in tape.end.results} if tape.end else {}
    return Hand(
        fingerprint=_fingerprint(read.source_id, spec),
        source=read.source,
        source_id=read.source_id,
        spec=spec,
        hero_chair=tape.hero_chair,
        is_example=is_example,
        step_count=len(tape.events),
        total_pot=tape.total_pot,
        results=[
            {"chair": seat.chair, "name": seat.name, "net": plain(nets.get(seat.chair))}
            for seat in tape.events[0].state.seats
        ],
        currency=read.currency,
        played_at=read.played_at,
    )
