from django.db import models
from django.db.models.functions import Cast
from django.utils import timezone

from agl.core.ids import new_id
from agl.core.models import Game, Job, Player
from emotion.domain.rulebook import NEUTRAL

#: "<game>:<token_player_pk>:<event_id>". One value and not three columns, because only then does
#: Postgres know, before it has statistics, that a batch's ids match few rows, and use the index.
SCOPED_EVENT_ID = models.Func(
    Cast("game_id", models.TextField()),
    Cast("token_player_pk", models.TextField()),
    "event_id",
    arg_joiner=" || ':' || ",
    output_field=models.TextField(),
    template="(%(expressions)s)",
)


class Method(models.TextChoices):
    RULE = "rule"
    CACHED = "cached"
    ML = "ml", "ML"


class Event(models.Model):
    """What a game sent, and the answer as it stands."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    # No constraints, which would lock two more rows for each insert. Games are never deleted,
    # and a player's events are written and erased only under that player's lock.
    game = models.ForeignKey(Game, models.PROTECT, db_index=False, db_constraint=False)
    player = models.ForeignKey(
        Player, models.CASCADE, null=True, blank=True, db_index=False, db_constraint=False
    )
    event_id = models.CharField("client's event id", max_length=128, blank=True)
    # Each player's token has event ids of its own, so that it cannot take one from anyone else.
    token_player_pk = models.BigIntegerField(
        default=0, editable=False, help_text="The player whose token sent it; 0 if none did."
    )
    type = models.CharField(max_length=100)
    data = models.JSONField(default=dict)
    context = models.JSONField(default=dict)
    text = models.TextField(blank=True)
    voice_arousal = models.FloatField(null=True, blank=True)
    occurred_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField("received at", default=timezone.now)

    emotion = models.CharField(max_length=50)
    intensity = models.FloatField()
    action = models.CharField(max_length=100)
    confidence = models.FloatField()
    reasoning = models.TextField()
    method = models.CharField(max_length=8, choices=Method)
    cost = models.PositiveBigIntegerField(default=0, help_text="Nano-dollars.")
    latency_ms = models.FloatField(default=0)
    warnings = models.JSONField(default=list)
    mood = models.JSONField(null=True, blank=True)
    has_rule = models.BooleanField(default=True)
    counts_as = models.CharField(max_length=100, blank=True, db_default="", default="")
    guess = models.JSONField(null=True, blank=True)

    job_id = models.UUIDField(null=True, blank=True)
    refinement = models.CharField(max_length=8, choices=Job.Status, blank=True)
    fallback_reason = models.CharField(max_length=16, blank=True)
    rule_answer = models.JSONField(
        null=True,
        blank=True,
        help_text="What the rules said, where the model's answer replaced it.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                SCOPED_EVENT_ID,
                condition=~models.Q(event_id=""),
                name="one_event_per_id",
            )
        ]
        # Partial where they can be, since every index slows every insert.
        indexes = [
            models.Index(fields=["game", "created_at"], name="event_by_game"),
            models.Index(
                fields=["player", "id"],
                condition=models.Q(player__isnull=False),
                name="event_by_player",
            ),
            models.Index(
                fields=["job_id"], condition=models.Q(refinement="pending"), name="event_awaiting"
            ),
            models.Index(fields=["id"], condition=models.Q(has_rule=False), name="event_unknown"),
        ]

    def __str__(self) -> str:
        return f"{self.type}: {self.emotion}"

    @property
    def effective_type(self) -> str:
        return self.counts_as or self.type


class Feedback(models.Model):
    """A client's word on an event's emotion."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True)
    correct = models.BooleanField()
    emotion = models.CharField(max_length=50, blank=True, help_text="What it should have been.")
    comment = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "feedback"

    def __str__(self) -> str:
        return "right" if self.correct else f"should be {self.emotion or 'something else'}"


class PlayerState(models.Model):
    """What carries over from one of a player's events to the next. Written under their lock."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    personality = models.CharField(max_length=50, blank=True)
    region = models.CharField(max_length=50, blank=True)
    # The fields of `domain.mood.Mood`.
    emotion = models.CharField(max_length=50, default=NEUTRAL, editable=False)
    intensity = models.FloatField(default=0, editable=False)
    previous_emotion = models.CharField(max_length=50, default=NEUTRAL, editable=False)
    felt_at = models.FloatField(default=0, editable=False)
    anchored_at = models.FloatField(default=0, editable=False)
    streaks = models.JSONField(default=dict, editable=False)

    def __str__(self) -> str:
        return str(self.player)


class VoiceProfile(models.Model):
    """What a player's usual voice is worked out from. Written under their lock."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    clips = models.JSONField(default=list, help_text="Each one's pitch and brightness, in order.")

    def __str__(self) -> str:
        return str(self.player)
