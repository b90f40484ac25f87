from django.db import models
from django.utils import timezone

from agl.core.models.games import Game


class PrivacyRequest(models.Model):
    """Who exported or erased a player, and when. It never holds the player's id."""

    class Action(models.TextChoices):
        EXPORT = "export"
        ERASE = "erase"

    game = models.ForeignKey(Game, models.CASCADE)
    action = models.CharField(max_length=8, choices=Action)
    asked_by = models.CharField(max_length=200)
    player_pk = models.BigIntegerField(
        "player's row", help_text="The number in the address of the player's admin page."
    )
    created_at = models.DateTimeField(default=timezone.now)
    # Both are cleared when an erasure is finished.
    id_digest = models.CharField(max_length=64, blank=True, editable=False)
    resume_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "export or erasure"
        verbose_name_plural = "exports and erasures"
        indexes = [
            models.Index(
                fields=["resume_at"],
                condition=models.Q(resume_at__isnull=False),
                name="erasure_unfinished",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_action_display()} by {self.asked_by}"
