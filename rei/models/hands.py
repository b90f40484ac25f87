from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from agl.core.ids import new_id
from agl.core.models import Game, Player
from rei.domain.engine import play
from rei.domain.hand import HandSpec
from rei.domain.readers.records import MAX_NAME_LENGTH, Source
from rei.domain.readers.spec_json import spec_from_json
from rei.domain.tape import Tape

SOURCE_NAMES = {
    Source.SPEC.value: "HandSpec",
    Source.PHH.value: "PHH",
    Source.OHH.value: "Open Hand History",
    Source.POKERSTARS.value: "PokerStars",
    Source.GGPOKER.value: "GGPoker",
}


class Hand(models.Model):
    """A hand that the engine has played. Its tape is made again from `spec` when it is wanted."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="hands", db_index=False)
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="hands", null=True, blank=True, db_index=False
    )
    fingerprint = models.CharField(max_length=64, help_text="A hash of the source id and spec.")
    source = models.CharField(max_length=16, choices=SOURCE_NAMES)
    source_id = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    spec = models.JSONField()
    hero_chair = models.PositiveSmallIntegerField(null=True, blank=True)
    hero_view_only = models.BooleanField(
        default=False,
        help_text="The game's server sent this hand, so its player may not look from other seats.",
    )
    is_example = models.BooleanField(
        default=False,
        db_default=False,
        help_text="The player only studies this hand, so their review leaves it out.",
    )
    step_count = models.PositiveSmallIntegerField()
    total_pot = models.DecimalField(max_digits=16, decimal_places=2)
    results = models.JSONField(help_text="Each seat's chair, name and net.")
    currency = models.CharField(max_length=3, blank=True)
    played_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField("imported at", default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "fingerprint"], name="hand_once_per_player"),
            models.UniqueConstraint(
                fields=["game", "fingerprint"], condition=Q(player=None), name="hand_once_per_game"
            ),
        ]
        indexes = [
            models.Index(fields=["game", "-id"], name="hands_of_game"),
            models.Index(fields=["player", "-id"], name="hands_of_player"),
            models.Index(fields=["game", "created_at"], name="hands_by_age"),
        ]

    def __str__(self) -> str:
        return f"{SOURCE_NAMES[self.source]} hand {self.source_id or self.fingerprint[:8]}"

    @property
    def time(self) -> datetime:
        """A hand with no date counts as played when it was imported."""
        return self.played_at or self.created_at

    def to_spec(self) -> HandSpec:
        return spec_from_json(self.spec)

    def to_tape(self) -> Tape:
        """With every known card on it: pass it through `seen_by` before anyone sees it."""
        return play(self.to_spec())
