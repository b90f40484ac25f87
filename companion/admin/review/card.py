"""One item, made ready for the desk."""

from dataclasses import dataclass

from companion.admin.conversations import transcript_link
from companion.admin.review import answers
from companion.admin.review.answers import ReviewAnswer
from companion.admin.review.base import LANGUAGE_NAMES, REASON_NAMES
from companion.admin.transcript import ShownLine
from companion.domain.affection import Stage
from companion.domain.reading import Correction, Reading
from companion.domain.review import ReviewReason
from companion.models import AffectionEntry, Message, ReviewItem, Verdict
from companion.services.review import queue
from companion.services.review.verdicts import ShownItem

LINES_BEFORE, LINES_AFTER = 8, 2
TONES = {ReviewReason.CRISIS: "bad", ReviewReason.REPORT: "warn", ReviewReason.LOOP: "warn"}


@dataclass(frozen=True)
class AnswerButton:
    answer: ReviewAnswer
    is_local: bool
    is_claudes: bool


@dataclass(frozen=True)
class DeskCard:
    item: ReviewItem
    line: ShownLine
    local: Reading
    before: list[Message]
    after: list[Message]
    entries: list[AffectionEntry]
    tally: queue.ReasonCounts
    earlier_verdict: Verdict | None
    index: int  # among the item's lines
    browsable: int

    @classmethod
    def of(cls, item: ReviewItem, index: int) -> "DeskCard | None":
        ids = queue.line_ids(item)
        index %= len(ids) or 1
        shown = Message.objects.filter(pk__in=ids[index : index + 1])
        message = shown.select_related("conversation__player", "loop").first()
        tally = queue.tallies([item]).get(item.pk)
        if message is None or tally is None:
            return None
        around = Message.objects.filter(
            conversation=message.conversation_id,
            position__range=(message.position - LINES_BEFORE, message.position + LINES_AFTER),
        ).order_by("position")
        return cls(
            item=item,
            line=ShownLine.of(message),
            local=Reading.from_dict(message.corrected_reading or message.reading),
            before=[line for line in around if line.position < message.position],
            after=[line for line in around if line.position > message.position],
            entries=list(message.entries.order_by("pk")),
            tally=tally,
            earlier_verdict=item.verdicts.standing().first(),
            index=index,
            browsable=len(ids),
        )

    @property
    def message(self) -> Message:
        return self.line.message

    @property
    def seen(self) -> ShownItem:
        return ShownItem(self.item.pk, self.item.revision, self.message.pk)

    @property
    def language(self) -> str:
        return LANGUAGE_NAMES[self.item.language]

    @property
    def reasons(self) -> list[tuple[str, str, int]]:
        return reason_tags(self.tally)

    @property
    def is_crisis(self) -> bool:
        return ReviewReason.CRISIS in self.tally.reasons

    @property
    def is_near_the_start(self) -> bool:
        return len(self.before) == self.message.position - 1

    @property
    def transcript_link(self) -> str:
        return transcript_link(self.message.conversation, self.message.position)

    @property
    def stage(self) -> Stage:
        return Stage.at(self.message.level)

    @property
    def level_before(self) -> int:
        return self.message.level - self.message.delta

    @property
    def patterns(self) -> list[tuple[str, str]]:
        """Each highlight's kind and name."""
        named = [(span.kind, span.pattern) for span in self.local.spans]
        named += [("tsundere", kind) for kind in self.local.tsundere.detected_patterns]
        return list(dict.fromkeys((kind, name.replace("_", " ")) for kind, name in named))

    @property
    def questions(self) -> dict[str, list[AnswerButton]]:
        local, claudes = (
            Correction.confirming(self.local).to_dict(),
            self.message.model_labels or {},
        )
        return {
            question: [AnswerButton(it, it.is_in(local), it.is_in(claudes)) for it in offered]
            for question, offered in answers.QUESTIONS.items()
        }

    @property
    def local_gist(self) -> str:
        return answers.gist(Correction.confirming(self.local).to_dict())

    @property
    def claudes_gist(self) -> str:
        return answers.gist(self.message.model_labels or {})

    @property
    def claude_disagrees(self) -> bool:
        choices = (choice for offered in self.questions.values() for choice in offered)
        return any(choice.is_claudes and not choice.is_local for choice in choices)


def reason_tags(tally: queue.ReasonCounts) -> list[tuple[str, str, int]]:
    return [(REASON_NAMES[it], TONES.get(it, "muted"), n) for it, n in tally.reasons.items()]
