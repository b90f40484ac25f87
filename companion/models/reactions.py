from django.db import models
from django.utils import timezone

from agl.core.models import Game, Job
from companion.models.conversations import Conversation
from companion.models.messages import Message


class Reaction(models.Model):
    """What a character made of one game event, kept so that a resent event gets the same."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="reactions", db_index=False
    )
    # No foreign key, which would slow the deletion of events.
    event = models.UUIDField(help_text="Id of the emotion event.")
    message = models.OneToOneField(
        Message, models.CASCADE, null=True, blank=True, help_text="Empty if she kept quiet."
    )
    description = models.TextField(blank=True, help_text="The event, as her prompt is told of it.")
    recaps = models.JSONField(default=dict, help_text="By language, her answer if asked about it.")
    emotion = models.CharField(max_length=64)
    priority = models.PositiveSmallIntegerField(default=0)
    delta = models.SmallIntegerField(
        null=True,
        blank=True,
        help_text="Empty while only a token that cannot move her has sent it.",
    )
    level = models.PositiveSmallIntegerField(help_text="Affection after it.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    refinement = models.CharField(max_length=8, choices=Job.Status, blank=True)
    fallback_reason = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "event"], name="one_reaction_each")
        ]
        indexes = [models.Index(fields=["game", "created_at"], name="reaction_by_game")]

    def __str__(self) -> str:
        return f"Reaction to {self.event}"
