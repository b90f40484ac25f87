import re
from datetime import date
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?")


class Feature(models.TextChoices):
    EMOTION = "emotion"
    COMPANION = "companion"
    REI = "rei", "REI"


class Language(models.TextChoices):
    ENGLISH = "en"
    CHINESE = "zh"
    JAPANESE = "ja"


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(f"“{name}” is not a time zone. Use a name such as Asia/Tokyo.")


def split_origins(text: str) -> list[str]:
    return [origin.rstrip("/") for origin in text.lower().replace(",", " ").split()]


def validate_origins(text: str) -> None:
    for origin in split_origins(text):
        if not ORIGIN.fullmatch(origin):
            raise ValidationError(
                f"“{origin}” is not an origin. Give a scheme and a host with no path, "
                "such as https://play.example.com."
            )


class Game(models.Model):
    """The tenant: every key, player, rule and budget belongs to one."""

    slug = models.SlugField(unique=True, help_text="Names the game in commands.")
    name = models.CharField(max_length=100)
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Budgets and daily figures reset at midnight here. After a change, "
        "today's budgets still run until the old midnight.",
    )
    language = models.CharField(
        max_length=8,
        choices=Language,
        default=Language.ENGLISH,
        help_text="The language in which the model explains an emotion.",
    )
    cors_origins = models.TextField(
        "CORS origins",
        blank=True,
        validators=[validate_origins],
        help_text="Sites whose pages may call the API for this game, one a line.",
    )
    mood_half_life_seconds = models.PositiveIntegerField(
        "mood half-life (seconds)",
        default=600,
        validators=[MinValueValidator(1)],
        help_text="How long a player's mood takes to fade by half.",
    )
    answer_with_guess = models.BooleanField(
        "answer with the guess",
        default=False,
        db_default=False,
        help_text="An event with no rule gets the emotion guessed from its name, not neutral.",
    )
    tokens_move_affection = models.BooleanField(
        "players' own events move affection",
        default=False,
        db_default=False,
        help_text="Events sent with a player's token count too. A player can forge those.",
    )
    model_writes_reactions = models.BooleanField(
        "the model reacts to big moments",
        default=False,
        db_default=False,
        help_text="It writes a character's line for an event of priority 70 or more, from the "
        "companion budget.",
    )
    retention_days = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Older events, messages, narrations and hands are deleted. Empty keeps all.",
    )
    player_share = models.PositiveSmallIntegerField(
        "one player's share (%)",
        null=True,
        blank=True,
        default=25,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="How much of each daily budget one player may spend, unless the budget has "
        "its own cap for players. Empty sets no cap.",
    )
    #: A user who is listed by any game sees only the games that list them.
    staff = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="games", editable=False)
    cache_generation = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    @property
    def origins(self) -> list[str]:
        return split_origins(self.cors_origins)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def today(self) -> date:
        return timezone.now().astimezone(self.zone).date()


class ApiKey(models.Model):
    """A server key. Only its hash is kept."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=100, blank=True, help_text="Where the key is used.")
    prefix = models.CharField(max_length=16, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "server key"

    def __str__(self) -> str:
        return f"{self.prefix}…"


class Player(models.Model):
    """One person in one game. All that is theirs hangs from this row, and is erased with it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="players", db_index=False)
    external_id = models.CharField("player id", max_length=128, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            # The id first, so that no plan can find a batch's players by walking their game's.
            models.UniqueConstraint(fields=["external_id", "game"], name="one_player_per_id")
        ]

    def __str__(self) -> str:
        return self.external_id
