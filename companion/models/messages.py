from dataclasses import replace
from datetime import date
from typing import Any

from django.db import models
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.ids import new_id
from agl.core.models import Game, Job, Player
from companion.domain.affection import WORN_OUT_AFTER
from companion.domain.intents import Intent
from companion.domain.languages import language_written
from companion.domain.reading import Reading, Speaker
from companion.domain.turns import Turn
from companion.models.conversations import Conversation, SentimentLoop


class MessageQuerySet(models.QuerySet["Message"]):
    def turns(self) -> list[Turn]:
        """Oldest first. Every turn reads thirty, so no model instances are built for them."""
        rows = self.order_by("position").values_list(*_TURN_FIELDS, named=True)
        return [_turn_of(row) for row in rows]


class Message(models.Model):
    """One line of a conversation, from either speaker, with all that was made of it."""

    class Source(models.TextChoices):
        CLIENT = "client"
        LLM = "llm", "Model"
        TEMPLATE = "template"
        SAFETY = "safety"

    class MemoryState(models.IntegerChoices):
        READ = 1
        FORGOTTEN = 2  # in the transcript, but in no prompt

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="messages")
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    position = models.PositiveIntegerField(help_text="Its place in the conversation, from 1.")
    external_id = models.CharField("message id", max_length=128, blank=True)
    speaker = models.CharField(max_length=16, choices=choices_of(Speaker))
    source = models.CharField(max_length=16, choices=Source, default=Source.CLIENT)
    text = models.TextField()
    line_key = models.CharField(max_length=32, help_text="Equal for alike lines.")
    created_at = models.DateTimeField(default=timezone.now)
    opens_chat = models.BooleanField(
        default=False, db_default=False, help_text="Only her lines about game events came before."
    )

    # How it was read
    reading = models.JSONField(help_text="The local reading, as it was at the time.")
    intent = models.CharField(max_length=32, default=Intent.CHAT.value)
    model_labels = models.JSONField(null=True, blank=True)
    corrected_reading = models.JSONField(null=True, blank=True)
    corrected_at_revision = models.PositiveIntegerField(
        default=0, help_text="Revision of the verdict that corrected this reading; 0 if none."
    )
    is_crisis = models.BooleanField(
        "crisis", default=False, help_text="By either reading, or by staff."
    )
    reported_at = models.DateTimeField(null=True, blank=True)
    report_comment = models.TextField(blank=True)

    # What it did
    earned = models.SmallIntegerField(default=0, help_text="By its own words.")
    delta = models.SmallIntegerField(default=0, help_text="With any recovery from a loop.")
    level = models.PositiveSmallIntegerField(help_text="Affection after it.")
    circumstances = models.JSONField(default=dict, blank=True)
    repair = models.JSONField(null=True, blank=True, help_text="What a correction has changed.")
    loop = models.ForeignKey(
        SentimentLoop, models.SET_NULL, null=True, blank=True, related_name="messages"
    )
    loop_report = models.JSONField(default=dict, blank=True)
    began_loop = models.BooleanField(default=False)
    memory = models.PositiveSmallIntegerField(
        choices=MemoryState, null=True, blank=True, help_text="Empty until read for memories."
    )

    # How it was answered
    prompt = models.TextField(blank=True, help_text="Kept only for a game that writes the reply.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    refinement = models.CharField(max_length=8, choices=Job.Status, blank=True)
    fallback_reason = models.CharField(max_length=32, blank=True)
    late_reply = models.TextField(blank=True, help_text="The model's line, if it came too late.")

    # For a reply of ours
    reply_to = models.OneToOneField(
        "self", models.CASCADE, null=True, blank=True, related_name="reply"
    )
    emotion = models.CharField(max_length=64, blank=True)
    action = models.CharField(max_length=64, blank=True)
    is_provisional = models.BooleanField(
        default=False, help_text="Not yet given to the player, so the model's line may replace it."
    )

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "position"], name="one_line_per_place"),
            models.UniqueConstraint(
                fields=["player", "external_id"],
                condition=~models.Q(external_id=""),
                name="one_message_per_id",
            ),
        ]
        indexes = [
            models.Index(fields=["line_key", "conversation"], name="message_by_line"),
            models.Index(fields=["game", "created_at"], name="message_by_game"),
            models.Index(fields=["source", "speaker"], name="message_by_kind"),
            models.Index(fields=["-id"], condition=models.Q(is_crisis=True), name="message_crisis"),
            models.Index(
                fields=["-id"], condition=models.Q(reported_at__isnull=False), name="message_report"
            ),
        ]

    def __str__(self) -> str:
        return f"Line {self.position}"

    @property
    def current_reading(self) -> Reading:
        """Staff's correction, or else the local reading with any crisis that the model saw."""
        return _current_reading(self)

    @property
    def was_flagged_as_crisis(self) -> bool:
        """By the local reading or the model's, whatever staff have said since."""
        readings = (self.reading, self.model_labels or {})
        return self.speaker == Speaker.PLAYER and any(it.get("is_crisis") for it in readings)

    @property
    def language(self) -> str:
        """The ISO 639-1 code that it was written in, or else the conversation's."""
        return language_written(self.text, self.current_reading) or self.conversation.language

    @property
    def day(self) -> date:
        """In the game's time zone."""
        return self.created_at.astimezone(self.game.zone).date()

    @property
    def repaired_by(self) -> int:
        return int(self.repair["level"]) if self.repair else 0

    def times_said_before(self) -> int:
        """In the whole conversation, but counted no further than a line can wear out."""
        alike = Message.objects.filter(
            line_key=self.line_key,
            conversation=self.conversation_id,
            speaker=self.speaker,
            position__lt=self.position,
        )
        return len(alike.values_list("position")[:WORN_OUT_AFTER])

    def to_turn(self) -> Turn:
        return _turn_of(self)


_TURN_FIELDS = (
    *("position", "created_at", "speaker", "source", "text", "intent"),
    *("reading", "corrected_reading", "is_crisis", "earned", "repair", "is_provisional"),
    "memory",
)
_SCRIPTED = (Message.Source.TEMPLATE, Message.Source.SAFETY)


def _turn_of(row: Any) -> Turn:
    """From a message, or from a row of its `_TURN_FIELDS`."""
    return Turn(
        position=row.position,
        at=row.created_at,
        speaker=Speaker(row.speaker),
        text=row.text,
        reading=_current_reading(row),
        intent=Intent(row.intent),
        earned=0 if row.repair else row.earned,  # a repaired loss is no loop's to return
        is_scripted=row.source in _SCRIPTED,
        is_provisional=row.is_provisional,
        is_forgotten=row.memory == Message.MemoryState.FORGOTTEN,
    )


def _current_reading(row: Any) -> Reading:
    if row.corrected_reading:
        return Reading.from_dict(row.corrected_reading)
    reading = Reading.from_dict(row.reading)
    return replace(reading, is_crisis=True) if row.is_crisis else reading
