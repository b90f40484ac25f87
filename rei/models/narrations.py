from django.db import models
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.ids import new_id
from agl.core.models import Game, Player
from rei.domain.narration.moments import View
from rei.domain.narration.narrator import Tier
from rei.models.hands import Hand
from rei.models.preferences import LOCALE_NAMES


class NarrationKind(models.TextChoices):
    LIVE = "live"
    REPLAY = "replay"
    BRANCH = "branch"
    REPORT = "report"


class Narration(models.Model):
    """A line that REI has spoken, with the facts that it was written from."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="narrations", db_index=False)
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="narrations", null=True, blank=True, db_index=False
    )
    hand = models.ForeignKey(Hand, models.CASCADE, related_name="narrations", null=True, blank=True)
    step = models.PositiveSmallIntegerField(null=True, blank=True)
    live_hand_id = models.CharField(
        max_length=128, blank=True, help_text="The client's own id for a live hand."
    )
    kind = models.CharField(max_length=8, choices=NarrationKind)
    view = models.CharField(max_length=8, choices=choices_of(View))
    locale = models.CharField(max_length=8, choices=LOCALE_NAMES)
    tier = models.CharField(max_length=8, choices=choices_of(Tier))
    moment = models.CharField(max_length=16)
    status_tag = models.CharField(max_length=24)
    key_line = models.TextField()
    details = models.JSONField()
    facts = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["game", "created_at"], name="narrations_of_game"),
            models.Index(fields=["player", "-id"], name="narrations_of_player"),
        ]

    def __str__(self) -> str:
        return self.key_line


class LiveSession(models.Model):
    """A player's throttle, hands in play and reads. Changed only under the player's lock."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="rei_session"
    )
    memory = models.JSONField()
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Live session of {self.player}"
