"""Finds the first event that a repeated `event_id` stands for.

A game's server has one set of ids, and each player's token has its own, so a token cannot make
another sender's event look like a repeat.
"""

from collections.abc import Sequence

from django.db.models import Q

from agl.core.models import Game
from emotion.models import Event
from emotion.models.events import SCOPED_EVENT_ID
from emotion.services.answers import Row
from emotion.services.states import State
from emotion.services.submissions import Submission

SERVER = 0
ID_TAKEN = "Nothing was stored: this event_id belongs to another player's event, shown here."
# The exclusion repeats the index's condition, without which it cannot be used.
NAMED_EVENTS = Event.objects.exclude(event_id="").alias(scoped_id=SCOPED_EVENT_ID)


class EarlierEvents:
    """The stored events with the same ids as a batch, and then those of the batch itself."""

    def __init__(self, game: Game, events: Sequence[tuple[Submission, State | None]]) -> None:
        self._rows: dict[tuple[int | None, str], Row] = {}
        named = [(sent.event_id, state) for sent, state in events if sent.event_id]
        if not named:
            return
        ids = [f"{game.pk}:{SERVER}:{event_id}" for event_id, _ in named]
        ids += [f"{game.pk}:{state.player_pk}:{event_id}" for event_id, state in named if state]
        stored = NAMED_EVENTS.filter(Q(scoped_id__among=ids))
        if stored.exists():  # seldom, and far cheaper to ask than for every column
            for row in stored.values():
                self.add(dict(row))

    def add(self, row: Row) -> None:
        if row["event_id"]:
            self._rows[row["token_player_pk"], row["event_id"]] = row

    def find(self, sent: Submission, state: State | None) -> Row | None:
        if not sent.event_id:
            return None
        by_server = self._rows.get((SERVER, sent.event_id))
        if state is None:
            return by_server
        by_token = self._rows.get((state.player_pk, sent.event_id))
        if by_token and sent.is_from_token:
            return by_token
        if by_server:
            is_own = by_server["player_id"] == state.player_pk
            return by_server if is_own else by_server | {"warnings": [ID_TAKEN]}
        # A server may pass on the very event that its player has already sent.
        is_same = by_token and (by_token["type"], by_token["data"]) == (sent.type, sent.data)
        return by_token if is_same else None
