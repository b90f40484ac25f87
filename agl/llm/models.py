from datetime import datetime

from django.db import models
from django.utils import timezone

from agl.core.models import Feature, Game, Player
from agl.core.money import NANOS_PER_DOLLAR, NanoDollars

DEFAULT_DAILY_LIMIT = 5 * NANOS_PER_DOLLAR


class ClaudeModel(models.Model):
    """A model that may be called: its price, and how its recent calls went."""

    name = models.CharField(max_length=100, unique=True)
    input_price = models.PositiveBigIntegerField(null=True, blank=True)
    output_price = models.PositiveBigIntegerField(null=True, blank=True)
    disable_thinking = models.BooleanField(
        default=False,
        help_text="For models that think by default, which uses up the reply's tokens. "
        "Some others reject the request if this is set.",
    )
    failures_in_a_row = models.PositiveIntegerField(default=0, editable=False)
    last_failure = models.CharField(max_length=200, blank=True, editable=False)
    paused_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "model price"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def pause_end(self) -> datetime | None:
        is_paused = self.paused_until and self.paused_until > timezone.now()
        return self.paused_until if is_paused else None


class Budget(models.Model):
    """What one feature of one game may spend in a day, where that is not the default."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    feature = models.CharField(max_length=16, choices=Feature)
    daily_limit = models.PositiveBigIntegerField(default=DEFAULT_DAILY_LIMIT)
    player_limit = models.PositiveBigIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "feature"], name="one_budget_per_feature")
        ]

    def __str__(self) -> str:
        return f"{self.game}: {self.get_feature_display()}"


class BudgetDay(models.Model):
    """The running balance of a budget on one of its game's days."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    feature = models.CharField(max_length=16, choices=Feature)
    date = models.DateField(db_index=True)
    spent = models.PositiveBigIntegerField(default=0)
    reserved = models.PositiveBigIntegerField(default=0)
    questions = models.PositiveIntegerField(default=0, help_text="Counted where a share applies.")
    smallest_refused = models.PositiveBigIntegerField(
        default=0, help_text="The cheapest call refused since one was last allowed."
    )
    warned_at_80 = models.BooleanField(default=False)
    warned_at_100 = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "feature", "date"], name="one_day_per_budget")
        ]

    def __str__(self) -> str:
        return f"{self.game}: {self.get_feature_display()} on {self.date}"


class PlayerDay(models.Model):
    """What one player's calls have spent or reserved of a budget's day."""

    day = models.ForeignKey(BudgetDay, models.CASCADE, db_index=False)
    player = models.ForeignKey(Player, models.CASCADE)
    committed = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "player"], name="one_day_per_player")]

    def __str__(self) -> str:
        return f"{self.player}, {self.day}"


class Call(models.Model):
    """What is known of a call before it is made. Prices are nano-dollars per million tokens."""

    game = models.ForeignKey(Game, models.PROTECT, db_index=False)
    feature = models.CharField(max_length=16, choices=Feature)
    date = models.DateField(help_text="The game's day whose budget paid.")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True)
    job_id = models.UUIDField(null=True, blank=True, db_index=True)
    subject = models.CharField(max_length=100, help_text="The event type or the kind of answer.")
    model = models.CharField(max_length=100)
    input_price = models.PositiveBigIntegerField()
    output_price = models.PositiveBigIntegerField()

    class Meta:
        abstract = True

    def price_of(self, input_tokens: int, output_tokens: int) -> NanoDollars:
        per_million = input_tokens * self.input_price + output_tokens * self.output_price
        return -(-per_million // 1_000_000)


class Reservation(Call):
    """Money set aside for a call in flight. Settling it replaces it with a cost entry."""

    amount = models.PositiveBigIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.model} for {self.subject}"


class Outcome(models.TextChoices):
    OK = "ok", "OK"
    INVALID_REPLY = "invalid_reply", "Invalid reply"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    ERROR = "error"
    # The service may have billed these, so they cost their whole reservation.
    TIMEOUT = "timeout", "Timed out"
    LOST = "lost"


class CostEntry(Call):
    """One call. The ledger only grows."""

    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.PositiveBigIntegerField()
    latency_ms = models.PositiveIntegerField(null=True)
    outcome = models.CharField(max_length=16, choices=Outcome)
    detail = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "cost ledger"
        indexes = [models.Index(fields=["date", "game"], name="cost_by_date")]

    def __str__(self) -> str:
        return f"{self.model} for {self.subject}"
