from datetime import date

from django.db import models
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.ids import new_id
from agl.core.models import Game, Job, Player
from companion.domain import affection
from companion.domain.affection import Reason, Stage
from companion.domain.loops import Criterion, Intervention, Loop, LoopOutcome


class Conversation(models.Model):
    """All that has passed between one player and one character."""

    game = models.ForeignKey(Game, models.CASCADE)
    player = models.ForeignKey(Player, models.CASCADE, related_name="conversations", db_index=False)
    # A slug and no key, so that affection carries over when a game makes its own copy of her.
    character = models.SlugField(db_index=False)
    level = models.PositiveSmallIntegerField("affection", default=affection.START)
    gain_date = models.DateField(null=True, blank=True)
    gained = models.PositiveSmallIntegerField(default=0, help_text="Affection gained on that date.")
    line_count = models.PositiveIntegerField("lines", default=0)
    language = models.CharField(max_length=8, default="en", help_text="In which she answers.")
    last_remark = models.JSONField(
        null=True, blank=True, help_text="The game event that she last remarked on."
    )
    reaction_state = models.JSONField(
        default=dict, blank=True, help_text="Her cooldowns and last lines about game events."
    )
    latest_loop = models.OneToOneField(
        "SentimentLoop", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    memory_count = models.PositiveIntegerField(default=0, help_text="The last memory's number.")
    summarised_until = models.PositiveIntegerField(
        default=0, help_text="Position of the last line that was sent to be summarised."
    )
    summary_job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    last_spoke_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "character"], name="one_conversation_each")
        ]

    def __str__(self) -> str:
        return f"{self.character} with {self.player}"

    @property
    def stage(self) -> Stage:
        return Stage.at(self.level)

    def gained_on(self, day: date) -> int:
        return self.gained if day == self.gain_date else 0


class SentimentLoop(models.Model):
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="loops", db_index=False
    )
    first_position = models.PositiveIntegerField()
    last_position = models.PositiveIntegerField()
    criteria = models.JSONField()
    severity = models.FloatField()
    intervention = models.CharField(max_length=32, choices=choices_of(Intervention))
    outcome = models.CharField(max_length=32, choices=choices_of(LoopOutcome))
    cost = models.PositiveIntegerField(help_text="Affection lost in the loop.")
    recovered = models.PositiveIntegerField(help_text="Affection returned since.")
    created_at = models.DateTimeField("detected at", default=timezone.now)

    class Meta:
        verbose_name = "loop"
        indexes = [models.Index(fields=["conversation", "-id"], name="loop_by_conversation")]

    def __str__(self) -> str:
        return f"Lines {self.first_position} to {self.last_position}"

    @property
    def criteria_text(self) -> str:
        return ", ".join(self.criteria).replace("_", " ")

    def to_loop(self) -> Loop:
        return Loop(
            self.first_position,
            self.last_position,
            tuple(map(Criterion, self.criteria)),
            self.severity,
            Intervention(self.intervention),
            LoopOutcome(self.outcome),
            self.cost,
            self.recovered,
        )


class AffectionEntry(models.Model):
    """The ledger. A conversation's level is its starting level plus these, and they only grow."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="entries", db_index=False
    )
    message = models.ForeignKey(
        "companion.Message", models.SET_NULL, null=True, blank=True, related_name="entries"
    )
    delta = models.SmallIntegerField()
    level = models.PositiveSmallIntegerField(help_text="After this entry.")
    reason = models.CharField(max_length=32, choices=choices_of(Reason))
    note = models.CharField(
        max_length=200, blank=True, help_text="The game's or staff's reason, or the event's type."
    )
    reference = models.CharField(max_length=128, blank=True)
    author = models.CharField(max_length=150, blank=True, help_text="For an adjustment by staff.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "affection ledger"
        indexes = [models.Index(fields=["conversation", "-id"], name="entry_by_conversation")]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "reference"],
                condition=~models.Q(reference=""),
                name="one_entry_per_reference",
            )
        ]

    def __str__(self) -> str:
        return f"{self.delta:+} for {self.reason}"
