from django.db import models
from django.db.models import Q
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.ids import new_id
from agl.core.models import Game, Job, Player
from rei.domain.online.faults import FaultReason
from rei.models.credits import ITEM_NAMES
from rei.models.narrations import Narration


class OnlineAnswer(models.Model):
    """The model's version of a narration, from the request until it is delivered and paid for."""

    narration = models.OneToOneField(
        Narration, models.CASCADE, primary_key=True, related_name="online_answer"
    )
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="rei_answers", db_index=False)
    item = models.CharField(max_length=16, choices=ITEM_NAMES)
    topic = models.CharField(max_length=64, help_text="A hash of the step and view: paid once.")
    version = models.CharField(max_length=64, help_text="A hash of its language and preferences.")
    price = models.PositiveIntegerField(help_text="In credits, unless it is free or already paid.")
    # A shared job goes when the player who started it is erased.
    job = models.ForeignKey(
        Job, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    started_job = models.BooleanField(default=False)
    lite_response = models.JSONField(help_text="The first response, which a poll repeats.")
    label = models.TextField(blank=True, help_text="Names a what-if, at the start of its key line.")
    reply = models.JSONField(null=True, blank=True, help_text="Set when it is delivered.")
    charged = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["player", "topic"], name="answers_on_topic"),
            models.Index(
                fields=["player", "created_at"],
                condition=Q(reply__isnull=True),
                name="answers_undelivered",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_item_display()} for {self.player}"


class RejectedReply(models.Model):
    """A reply that failed its check, and so was never shown."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="rei_rejected_replies", null=True, blank=True
    )
    job_id = models.UUIDField("job", unique=True)
    item = models.CharField(max_length=16, choices=ITEM_NAMES)
    reason = models.CharField(max_length=24, choices=choices_of(FaultReason))
    words = models.CharField("words at fault", max_length=200, blank=True)
    reply = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = "rejected replies"
        indexes = [models.Index(fields=["game", "created_at"], name="rejected_replies_of_game")]

    def __str__(self) -> str:
        return self.get_reason_display()
