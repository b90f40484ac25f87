from uuid import UUID

from django.db import models
from django.utils import timezone

from agl.core.ids import new_id
from companion.domain.memory.facts import MAX_VALUE_LENGTH, Attribute, Fact
from companion.models.conversations import Conversation
from companion.models.messages import Message

MAX_KEY_LENGTH = 200


class MemoryQuerySet(models.QuerySet["Memory"]):
    def current(self) -> "MemoryQuerySet":
        return self.filter(replaced_by=None)

    def without_keys(self) -> "MemoryQuerySet":
        return self.defer("terms", "vectors", "signs")


class Memory(models.Model):
    """One thing that a character remembers of a player."""

    class Kind(models.TextChoices):
        FACT = "fact"
        LINE = "line", "Something said"
        MOMENT = "moment", "Game moment"
        NOTE = "note", "Added by the game"
        SUMMARY = "summary"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="memories", db_index=False
    )
    # A process that holds the search index fetches only the numbers that it has not seen.
    number = models.PositiveIntegerField(help_text="Rises with each write.")
    kind = models.CharField(max_length=16, choices=Kind)
    text = models.TextField()
    message = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="memories"
    )
    key = models.CharField(
        max_length=MAX_KEY_LENGTH, help_text="A newer memory with this key replaces it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    # For a fact
    subject = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    attribute = models.CharField(max_length=16, blank=True)
    value = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    category = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    # A replaced fact is kept, unused, in case the line that replaced it turns out to be a joke.
    replaced_by = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="Position of the line that replaced or denied it.",
    )
    follow_up_at = models.DateTimeField(
        null=True, blank=True, help_text="From when she may ask how a plan went."
    )

    # For search
    terms = models.BinaryField()
    vectors = models.BinaryField()
    signs = models.BinaryField()

    objects = MemoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "memories"
        constraints = [
            models.UniqueConstraint(fields=["conversation", "number"], name="one_memory_per_number")
        ]
        indexes = [
            models.Index(fields=["conversation", "key"], name="memory_by_key"),
            models.Index(
                fields=["conversation", "attribute", "number"], name="memory_by_attribute"
            ),
            models.Index(fields=["created_at"], name="memory_by_age"),
        ]

    def __str__(self) -> str:
        # Not its text: the admin's log keeps this after the memory is deleted.
        return f"{self.get_kind_display()} {self.number}"

    @property
    def message_ids(self) -> list[UUID]:
        return [self.message_id] if self.message_id else []

    def to_fact(self) -> Fact:
        return Fact(self.subject, Attribute(self.attribute), self.value, self.text, self.category)
