"""Gives memory to lines that were stored without it, and vectors to memories that have none."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from agl.core import players
from agl.core.models import Game
from agl.text.encoder import get_encoder
from companion.domain.context import AFTERCARE_LINES
from companion.domain.memory.search import SearchKeys
from companion.domain.reading import Speaker
from companion.models import Conversation, Memory, Message
from companion.models.memories import MemoryQuerySet
from companion.services import characters
from companion.services.memory import keeping

# Each batch is one transaction, which holds the player's lock and, on SQLite, all writers.
BATCH_SIZE = 25


def unread_lines(game: Game | None = None) -> QuerySet[Message]:
    lines = Message.objects.filter(memory=None, speaker=Speaker.PLAYER)
    return lines.filter(game=game) if game else lines


def memories_without_vectors(game: Game | None = None) -> MemoryQuerySet:
    memories = Memory.objects.current().filter(signs=b"").exclude(kind=Memory.Kind.SUMMARY)
    return memories.filter(conversation__game=game) if game else memories


def read_lines(game: Game | None = None) -> Iterator[int]:
    """Yields the size of each batch once it is committed. Stopping loses at most one batch."""
    waiting = unread_lines(game).order_by("conversation").values_list("conversation", flat=True)
    for pk in list(waiting.distinct()):
        lines = unread_lines().filter(conversation=pk).order_by("position")
        after = 0
        while batch := list(lines.filter(position__gt=after).select_related("game")[:BATCH_SIZE]):
            _read(batch)
            after = batch[-1].position
            yield len(batch)


def add_vectors(game: Game | None = None) -> Iterator[int]:
    if (encoder := get_encoder()) is None:
        return
    waiting = memories_without_vectors(game).select_related("conversation").without_keys()
    for pk in list(waiting.order_by("conversation", "number").values_list("pk", flat=True)):
        for memory in waiting.filter(pk=pk):
            keys = SearchKeys.of(memory.text, encoder)
            with transaction.atomic():
                if conversation := _locked(memory.conversation.player_id, memory.conversation_id):
                    # A new number, so that processes which hold its old keys read it again.
                    number = keeping.next_number(conversation)
                    Memory.objects.filter(pk=pk).update(number=number, **vars(keys))
                    conversation.save(update_fields=["memory_count"])
        yield 1


def _read(batch: list[Message]) -> None:
    first = batch[0]
    earlier = Message.objects.filter(
        conversation=first.conversation_id, speaker=Speaker.PLAYER, position__lt=first.position
    )
    lately = list(earlier.order_by("-position")[:AFTERCARE_LINES])[::-1]
    persona = characters.find_persona(first.game, first.conversation.character)
    drafts = {}
    for line in batch:
        # Read again, since today's reader catches crises that an older one stored as small talk.
        is_crisis = characters.read_with(persona, line.text, Speaker.PLAYER, None, None).is_crisis
        draft = keeping.MemoryDraft.of(line.text, lately[-1].text if lately else "")
        follows_crisis = any(each.is_crisis for each in lately[-AFTERCARE_LINES:])
        drafts[line.pk] = (keeping.MemoryDraft() if is_crisis else draft, follows_crisis)
        line.is_crisis |= is_crisis
        lately.append(line)
    with transaction.atomic():
        if conversation := _locked(first.player_id, first.conversation_id):
            # Fetched again under the lock: a line may have been pruned or flagged meanwhile.
            unread = unread_lines().filter(pk__in=drafts)
            for line in unread.order_by("position"):
                line.conversation, (draft, follows_crisis) = conversation, drafts[line.pk]
                keeping.keep(line, draft, follows_crisis=follows_crisis)
            unread.update(memory=Message.MemoryState.READ)
            conversation.save(update_fields=["memory_count"])


def _locked(player_pk: int, conversation_pk: int) -> Conversation | None:
    """None if the player has been erased."""
    players.locking().filter(pk=player_pk).first()
    return Conversation.objects.select_related("game").filter(pk=conversation_pk).first()
