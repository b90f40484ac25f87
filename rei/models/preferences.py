from django.db import models
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.models import Language, Player
from rei.domain.narration.bank import Locale
from rei.domain.online.student import MAX_GOALS_LENGTH, Level, Style

LOCALE_NAMES = {locale.value: Language(locale).label for locale in Locale}


class Preferences(models.Model):
    """How a player wants to be coached."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="rei_preferences"
    )
    goals = models.CharField(max_length=MAX_GOALS_LENGTH, blank=True)
    style = models.CharField(max_length=16, choices=choices_of(Style), default=Style.BALANCED.value)
    level = models.CharField(max_length=16, choices=choices_of(Level), default=Level.BEGINNER.value)
    language = models.CharField(
        max_length=8,
        choices=LOCALE_NAMES,
        blank=True,
        help_text="Used when a request gives no locale.",
    )

    class Meta:
        verbose_name_plural = "preferences"

    def __str__(self) -> str:
        return f"Preferences of {self.player}"


class Mistake(models.Model):
    """A questionable decision that REI has shown a player in one of their own hands."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="rei_mistakes", db_index=False)
    deal = models.CharField(max_length=64, help_text="A hash of the hand as it was dealt.")
    step = models.PositiveSmallIntegerField()
    verdict = models.CharField(max_length=24)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "deal", "step"], name="mistake_noted_once")
        ]

    def __str__(self) -> str:
        return self.verdict
