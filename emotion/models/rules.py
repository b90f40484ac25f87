"""What a game adds to the shipped tables, or changes in them."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from agl.core.models import Game
from emotion import defaults
from emotion.domain.avatar import VRM_PRESETS
from emotion.domain.conditions import BadCondition, parse_condition, placeholders

CONDITION_HELP = "Such as “killCount >= 2 and rarity = epic or legendary and not inCombat”."
lower_case_name = RegexValidator(
    r"^[a-z][a-z0-9_]*\Z", "Use lower-case letters, digits and underscores."
)


def between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(Decimal(str(low))), MaxValueValidator(Decimal(str(high)))]


def number(low: float, high: float, **options: Any) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(
        max_digits=4, decimal_places=2, validators=between(low, high), **options
    )


def validate_condition(text: str) -> None:
    try:
        parse_condition(text)
    except BadCondition as error:
        raise ValidationError(str(error)) from None


class GameRow(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    def check_emotions(self, field: str, names: list[str]) -> None:
        own = GameEmotion.objects.filter(game_id=self.game_id).values_list("name", flat=True)
        known = [*defaults.rulebook().emotions, *own]
        if unknown := [name for name in names if name not in known]:
            choices = ", ".join(sorted(set(known)))
            raise ValidationError({field: f"“{unknown[0]}” is not one of: {choices}."})

    def check_placeholders(self, field: str, condition: str) -> None:
        try:
            tested = parse_condition(condition).keys
        except BadCondition:
            return  # reported on its own field
        if placeholders(getattr(self, field)) - tested:
            raise ValidationError({field: "A {field} here must be one that the condition tests."})


class GameEmotion(GameRow):
    """A new emotion, or a new animation for a shipped one."""

    name = models.CharField(max_length=50, validators=[lower_case_name])
    action = models.CharField("animation", max_length=100)
    valence = number(
        -1, 1, null=True, blank=True, help_text="Unpleasant (-1) to pleasant (1), for the mood."
    )
    arousal = number(0, 1, null=True, blank=True, help_text="Calm (0) to agitated (1).")
    expression = models.CharField(
        max_length=16,
        blank=True,
        choices=[(preset, preset) for preset in VRM_PRESETS],
        help_text="The VRM preset that shows it. Empty fields keep a shipped emotion's values.",
    )

    class Meta:
        verbose_name = "emotion"
        ordering = ["game", "name"]
        constraints = [
            models.UniqueConstraint(fields=["game", "name"], name="one_emotion_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class EventRule(GameRow):
    """Tried before the shipped rules for its event type."""

    event_type = models.CharField(max_length=100, help_text="Such as game.dragonkill.")
    condition = models.CharField(
        max_length=300,
        blank=True,
        validators=[validate_condition],
        help_text=f"{CONDITION_HELP} Empty always applies.",
    )
    emotion = models.CharField(max_length=50)
    intensity = number(0, 1)
    reasoning = models.CharField(
        max_length=200, blank=True, help_text="May show a tested field: “Multi-kill ({killCount})”."
    )
    confidence = number(
        0, 1, default=Decimal("0.85"), help_text="Below 0.8, the model is asked as well."
    )
    priority = models.SmallIntegerField(
        default=0, help_text="Higher is tried first. At a tie, the longer condition is."
    )

    class Meta:
        ordering = ["game", "event_type", "-priority", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "event_type", "condition"], name="one_rule_per_condition"
            )
        ]

    def __str__(self) -> str:
        return f"{self.event_type} when {self.condition}" if self.condition else self.event_type

    def clean(self) -> None:
        self.event_type, self.emotion = self.event_type.lower(), self.emotion.lower()
        self.check_emotions("emotion", [self.emotion] if self.emotion else [])
        self.check_placeholders("reasoning", self.condition)


class GameMultiplier(GameRow):
    """A new context multiplier, or changes to the shipped one of the same name."""

    name = models.CharField(max_length=50, validators=[lower_case_name])
    factor = number(0, 10, help_text="Intensity is multiplied by this.")
    condition = models.CharField(
        max_length=300, blank=True, validators=[validate_condition], help_text=CONDITION_HELP
    )
    emotions = models.CharField(
        max_length=300, blank=True, help_text="The emotions that it scales, with commas between."
    )
    note = models.CharField(max_length=100, blank=True, help_text="Added to the reasoning.")
    confidence = number(0, 1, null=True, blank=True, help_text="Raises confidence to this.")

    class Meta:
        verbose_name = "multiplier"
        ordering = ["game", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["game", "name"], name="one_multiplier_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def emotion_names(self) -> list[str]:
        return self.emotions.lower().replace(",", " ").split()

    def clean(self) -> None:
        shipped = {row["name"]: row["when"] for row in defaults.table("rules")["multipliers"]}
        if self.name and self.name not in shipped and not self.condition:
            raise ValidationError(
                f"A new multiplier needs a condition. To change a shipped one, use its name: "
                f"{', '.join(shipped)}."
            )
        self.check_emotions("emotions", self.emotion_names)
        self.check_placeholders("note", self.condition or shipped.get(self.name, ""))


class GameProfile(GameRow):
    """A new personality or region, or one that replaces the shipped one of the same name."""

    class Kind(models.TextChoices):
        PERSONALITY = "personality"
        REGION = "region"

    kind = models.CharField(max_length=16, choices=Kind)
    name = models.CharField(max_length=50, validators=[lower_case_name])
    positive = number(0, 10, default=Decimal(1), help_text="Scales pleasant emotions.")
    negative = number(0, 10, default=Decimal(1), help_text="Scales unpleasant emotions.")
    fade = number(0.01, 99, default=Decimal(1), help_text="Scales the mood's half-life.")
    swaps = models.JSONField(
        default=dict, blank=True, help_text='What is felt instead: {"sad": "frustrated"}.'
    )
    actions = models.JSONField(
        "animations", default=dict, blank=True, help_text='Such as {"grateful": "bow"}.'
    )

    class Meta:
        verbose_name = "profile"
        ordering = ["game", "kind", "name"]
        constraints = [
            models.UniqueConstraint(fields=["game", "kind", "name"], name="one_profile_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.swaps, self.actions = self.swaps or {}, self.actions or {}
        for field, pairs in [("swaps", self.swaps), ("actions", self.actions)]:
            if not isinstance(pairs, dict) or not all(
                isinstance(name, str) and 0 < len(name) <= 100 for name in pairs.values()
            ):
                raise ValidationError({field: 'Write an object of names: {"sad": "…"}.'})
        self.check_emotions("swaps", [*self.swaps, *self.swaps.values()])
        self.check_emotions("actions", list(self.actions))
