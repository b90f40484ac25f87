"""The running summary of a conversation, which the model rewrites every so often."""

from typing import Any

from django.db.models import Min, QuerySet

from agl.core.models import Job
from companion.domain.memory.search import SearchKeys
from companion.models import Conversation, Memory, Message
from companion.services.memory.keeping import next_number

EVERY_LINES = 40
MAX_LINES = 60
LINE_LENGTH = 300
KEY = "summary"


def is_due(conversation: Conversation) -> bool:
    return conversation.line_count - conversation.summarised_until >= EVERY_LINES


def material(conversation: Conversation) -> dict[str, Any]:
    """The summary so far, and the lines since it."""
    lines = _unsummarised(conversation).order_by("position").values_list("speaker", "text")
    return {
        "summary": current(conversation).values_list("text", flat=True).first() or "",
        "lines": [{"speaker": speaker, "text": text[:LINE_LENGTH]} for speaker, text in lines],
    }


def current(conversation: Conversation) -> QuerySet[Memory]:
    return conversation.memories.filter(key=KEY)


def begin(conversation: Conversation, job: Job) -> None:
    conversation.summary_job, conversation.summarised_until = job, conversation.line_count
    conversation.save(update_fields=["summary_job", "summarised_until"])


def store(conversation: Conversation, text: str, first_position: int) -> None:
    # It is dated by the oldest line that it covers, so that retention removes it with that line.
    lines = conversation.messages.filter(position__gt=first_position)
    dates = [rows.aggregate(at=Min("created_at"))["at"] for rows in (current(conversation), lines)]
    current(conversation).delete()
    if any(dates):
        conversation.memories.create(
            number=next_number(conversation),
            kind=Memory.Kind.SUMMARY,
            key=KEY,
            text=text,
            created_at=min(filter(None, dates)),
            **vars(SearchKeys(b"", b"", b"")),  # every prompt has it, so it is never searched for
        )
    conversation.save(update_fields=["memory_count"])


def discard(conversation: Conversation) -> None:
    """Drop the summary and any that is being written. The next starts from the recent lines."""
    current(conversation).delete()
    conversation.summary_job, conversation.summarised_until = None, 0
    conversation.save(update_fields=["summary_job", "summarised_until"])


def first_position(conversation: Conversation) -> int:
    """The next summary covers the lines after this one."""
    return max(conversation.summarised_until, conversation.line_count - MAX_LINES)


def _unsummarised(conversation: Conversation) -> QuerySet[Message]:
    lines = conversation.messages.filter(
        position__gt=first_position(conversation), is_crisis=False, is_provisional=False
    )
    lines = lines.exclude(source=Message.Source.SAFETY).exclude(reply_to__is_crisis=True)
    return lines.exclude(memory=Message.MemoryState.FORGOTTEN)
