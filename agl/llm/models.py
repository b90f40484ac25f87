import math
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from django.db import models
from django.utils import timezone

from agl.core.models import Feature, Game, Player
from agl.core.money import NANOS_PER_DOLLAR, NanoDollars

DEFAULT_DAILY_LIMIT = 5 * NANOS_PER_DOLLAR
MAX_MESSAGE_LENGTH = 500
#: Prompt caching, as multiples of the input price.
CACHE_WRITE_RATE, CACHE_READ_RATE = Fraction(5, 4), Fraction(1, 10)


class Tokens(NamedTuple):
    """What the service bills a call for. `input_tokens` leaves out both kinds of cached token."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0


class Thinking(models.TextChoices):
    DEFAULT = "", "The model's default"
    DISABLED = "disabled"
    ADAPTIVE = "adaptive"
    BETWEEN_TOOLS = "between_tools", "Between tools"


class Effort(models.TextChoices):
    DEFAULT = "", "The model's default"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    EXTRA_HIGH = "xhigh", "Extra high"
    MAX = "max"


class ClaudeModel(models.Model):
    """A model that may be called: its price, and how its recent calls went."""

    name = models.CharField(max_length=100, unique=True)
    input_price = models.PositiveBigIntegerField(null=True, blank=True)
    output_price = models.PositiveBigIntegerField(null=True, blank=True)
    cache_read_price = models.PositiveBigIntegerField(null=True, blank=True)
    thinking = models.CharField(
        max_length=16,
        choices=Thinking,
        blank=True,
        help_text="Thinking uses up the reply's tokens, so disable it where the model allows.",
    )
    effort = models.CharField(
        max_length=8,
        choices=Effort,
        blank=True,
        help_text="Lower it for a model that must think. After a change to either setting, "
        "run `agl llm check --model NAME`: a model rejects those that it lacks.",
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

    def player_cap(self, amount: NanoDollars) -> NanoDollars | None:
        """One player's daily cap. A call of `amount` may start until the game's share is spent."""
        if self.player_limit is not None or self.game.player_share is None:
            return self.player_limit
        return self.daily_limit * self.game.player_share // 100 + amount


class BudgetDay(models.Model):
    """The running balance of a budget on one of its game's days."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    feature = models.CharField(max_length=16, choices=Feature)
    date = models.DateField(db_index=True)
    ends_at = models.DateTimeField(
        null=True, help_text="Midnight in the time zone that the game had when the day began."
    )
    spent = models.PositiveBigIntegerField(default=0)
    reserved = models.PositiveBigIntegerField(default=0)
    questions = models.PositiveIntegerField(default=0, help_text="Counted where a share applies.")
    smallest_refused = models.PositiveBigIntegerField(
        default=0, help_text="The cheapest call refused since one was last allowed."
    )
    calls = models.PositiveIntegerField(default=0)
    ever_reserved = models.PositiveBigIntegerField(default=0, help_text="Summed over the calls.")

    # Requests that wanted the model and started no job, by cause.
    over_budget = models.PositiveIntegerField(default=0)
    over_player_cap = models.PositiveIntegerField(default=0)
    over_ml_rate = models.PositiveIntegerField(default=0)
    model_unavailable = models.PositiveIntegerField(default=0)

    warned_at_80 = models.BooleanField(default=False)
    warned_at_100 = models.BooleanField(default=False)
    warned_limit = models.PositiveBigIntegerField(
        null=True, help_text="The daily limit when the last warning was sent."
    )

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
    cache_read_price = models.PositiveBigIntegerField(null=True, blank=True)

    class Meta:
        abstract = True

    def price_of(self, tokens: Tokens) -> NanoDollars:
        read_price = self.cache_read_price
        per_million = (
            tokens.input_tokens * self.input_price
            + tokens.output_tokens * self.output_price
            + tokens.cache_write_tokens * self.input_price * CACHE_WRITE_RATE
            + tokens.cache_read_tokens
            * (self.input_price * CACHE_READ_RATE if read_price is None else read_price)
        )
        return math.ceil(per_million / 1_000_000)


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
    TIMEOUT = "timeout", "Timed out"
    LOST = "lost"


class CostEntry(Call):
    """One call. The ledger only grows."""

    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    cost = models.PositiveBigIntegerField()
    latency_ms = models.PositiveIntegerField(null=True)
    outcome = models.CharField(max_length=16, choices=Outcome)
    detail = models.CharField(max_length=200, blank=True)
    service_message = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True)
    request_id = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "cost ledger"
        indexes = [models.Index(fields=["date", "game"], name="cost_by_date")]

    def __str__(self) -> str:
        return f"{self.model} for {self.subject}"
