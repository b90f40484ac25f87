from django.db import models
from django.utils import timezone

from agl.core.ids import new_id
from agl.core.models.games import Game, Player


class Job(models.Model):
    """Background work. These rows are the queue, and finished ones are the shared cache."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True)
    kind = models.CharField(max_length=64)
    payload = models.JSONField(default=dict)
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    result = models.JSONField(null=True, blank=True)
    failure = models.CharField(max_length=32, blank=True)

    attempts = models.PositiveSmallIntegerField(default=0)
    lease_seconds = models.PositiveIntegerField(default=60)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When it may next be claimed: after a back-off or a lease."
    )
    sent_at = models.DateTimeField(default=timezone.now, help_text="When a worker was last woken.")

    cache_key = models.CharField(max_length=64, blank=True, help_text="Shared by alike requests.")
    cache_seconds = models.PositiveIntegerField(default=0)

    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game", "cache_key"],
                condition=~models.Q(cache_key=""),
                name="one_job_per_cache_key",
            )
        ]
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(status="pending"), name="job_pending"
            ),
            models.Index(
                fields=["game", "player", "due_at"],
                condition=models.Q(status="pending"),
                name="job_pending_by_owner",
            ),
            models.Index(fields=["game", "created_at"], name="job_by_game"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def is_done(self) -> bool:
        return self.status == self.Status.DONE
