"""Stored lines, made ready for a page."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.domain.labels import Labels
from companion.domain.reading import Reading, Speaker
from companion.domain.summary import Tag, highlighted, summarise
from companion.models import Message


@dataclass(frozen=True)
class ShownLine:
    message: Message
    pieces: list[tuple[str, str]]
    tags: list[Tag]

    @classmethod
    def of(cls, message: Message) -> "ShownLine":
        reading = message.current_reading
        tags = [*summarise(reading), *_outcome_tags(message)]
        return cls(message, highlighted(message.text, reading), tags)


def _outcome_tags(message: Message) -> Iterator[Tag]:
    if message.speaker == Speaker.PLAYER and message.model_labels:
        labels = Labels.model_validate(message.model_labels)
        if differing := labels.disagreements(Reading.from_dict(message.reading)):
            yield Tag(f"model disagrees on {', '.join(differing)}", "warn")
    if message.began_loop:
        yield Tag("loop detected", "warn")
    if message.reported_at:
        yield Tag("reported", "warn")
    if (message.corrected_reading or {}).get("is_corrected"):
        yield Tag("corrected", "good")
