"""Deletes a memory, and keeps what it held from coming back through the history or the summary."""

import re
from collections.abc import Callable

from django.db import transaction
from django.db.models import Q

from agl.core import players
from companion.domain.memory.facts import SINGLE, Attribute
from companion.domain.memory.grammar import fold
from companion.models import Conversation, Memory, Message
from companion.services.memory import summaries
from companion.services.memory.keeping import scrub_lines


@transaction.atomic
def forget(memory: Memory) -> None:
    """The transcript keeps its lines, but those that told or repeated it leave the prompt."""
    if not players.locking().filter(pk=memory.conversation.player_id).first():
        return
    conversation, is_in = memory.conversation, _finder(memory.value or memory.text)
    memories = conversation.memories.without_keys()
    doomed = list(memories.filter(Q(pk=memory.pk) | Q(key=memory.key)))
    if memory.message_id:
        from_the_line = memories.filter(message=memory.message_id)
        if memory.attribute:
            doomed += [each for each in from_the_line.exclude(attribute="") if is_in(each.text)]
            scrub_lines(doomed)
        else:
            doomed += from_the_line
    # A name or a town recurs in other lines.
    if memory.value and memory.attribute in SINGLE - {Attribute.EXISTS}:
        lines = memories.filter(kind=Memory.Kind.LINE, text__icontains=memory.value)
        doomed += [line for line in lines if is_in(line.text)]
    Memory.objects.filter(pk__in=[each.pk for each in doomed]).delete()

    recent = conversation.messages.order_by("-position").values_list("pk", "text")
    repeats = [pk for pk, text in recent[: summaries.MAX_LINES] if is_in(text)]
    _hide(conversation, [*repeats, memory.message_id])


def forget_crisis(message: Message) -> None:
    """Drop all that was made of a line that has turned out to be about self-harm."""
    message.memories.all().delete()
    summarised = Conversation.objects.filter(summarised_until__gte=message.position)
    for conversation in summarised.filter(pk=message.conversation_id):
        summaries.discard(conversation)


def _hide(conversation: Conversation, message_ids: list[object]) -> None:
    lines = Message.objects.filter(Q(pk__in=message_ids) | Q(reply_to__in=message_ids))
    lines.update(memory=Message.MemoryState.FORGOTTEN)
    summaries.discard(conversation)


def _finder(words: str) -> Callable[[str], bool]:
    pattern = re.compile(rf"(?<![a-z\d]){re.escape(fold(words))}(?![a-z\d])", re.IGNORECASE)
    return lambda text: bool(pattern.search(fold(text)))
