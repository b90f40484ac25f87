"""What a player's review is summed from. Both tables can be made again from the hands."""

from django.db import models
from django.db.models import Q

from agl.core.models import Player
from rei.domain.readers.records import MAX_NAME_LENGTH
from rei.models.hands import Hand


class HandSeat(models.Model):
    """How one seat played a hand that the player was in. Written with the hand."""

    hand = models.ForeignKey(Hand, models.CASCADE, related_name="seat_rows", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="hand_seats", db_index=False)
    played_at = models.DateTimeField(help_text="Or the time of import, for a hand with no date.")
    chair = models.PositiveSmallIntegerField()
    is_own = models.BooleanField(help_text="The player's own seat.")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    position = models.CharField(max_length=3, blank=True)
    tournament = models.BooleanField()
    net = models.DecimalField(max_digits=16, decimal_places=2, null=True)
    net_bb = models.FloatField(null=True)

    # One for each `Statistic`. Null where the seat had no chance to do it.
    vpip = models.BooleanField(null=True)
    pfr = models.BooleanField(null=True)
    three_bet = models.BooleanField(null=True)
    fold_to_three_bet = models.BooleanField(null=True)
    continuation_bet = models.BooleanField(null=True)
    fold_to_continuation_bet = models.BooleanField(null=True)
    went_to_showdown = models.BooleanField(null=True)
    won_at_showdown = models.BooleanField(null=True)

    bets = models.PositiveSmallIntegerField(help_text="With raises.")
    calls = models.PositiveSmallIntegerField()
    checks = models.PositiveSmallIntegerField()
    folds = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hand", "chair"], name="seat_once_per_hand")]
        indexes = [
            models.Index(fields=["player", "name", "played_at"], name="seats_by_name"),
            models.Index(
                fields=["player", "played_at"], condition=Q(is_own=True), name="own_seats"
            ),
        ]

    def __str__(self) -> str:
        return f"Chair {self.chair} of hand {self.hand_id}"


class HandAnalysis(models.Model):
    """The grades of the player's decisions in one hand. Written by a job."""

    hand = models.OneToOneField(Hand, models.CASCADE, primary_key=True, related_name="analysis")
    version = models.CharField(max_length=80, help_text="Of the grading rules and the policy.")
    decisions = models.PositiveSmallIntegerField(help_text="How many could be graded.")
    misplays = models.JSONField(null=True, help_text="The questionable ones. Null if none.")

    class Meta:
        verbose_name_plural = "hand analyses"

    def __str__(self) -> str:
        return f"Analysis of hand {self.hand_id}"
