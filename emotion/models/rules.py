"""What a game adds to the shipped tables, or changes in them."""

import re
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from agl.core.models import Game
from agl.core.names import normalize_key
from emotion import defaults
from emotion.domain.avatar import VRM_PRESETS
from emotion.domain.condition_checks import check_condition
from emotion.domain.conditions import BadCondition, parse_condition, placeholders
from emotion.domain.rulebook import Rule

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
        check_condition(text)
    except BadCondition as error:
        raise ValidationError(str(error)) from None


def shipped_types() -> list[tuple[str, str]]:
    return [(name, name) for name in defaults.rulebook().event_types]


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

    def used_by(self) -> list["EventRule | GameMultiplier | GameProfile"]:
        """The rows that would name a missing emotion if this one were deleted."""
        if self.name in defaults.rulebook().emotions:
            return []
        multipliers = GameMultiplier.objects.filter(game=self.game_id)
        profiles = GameProfile.objects.filter(game=self.game_id)
        return [
            *EventRule.objects.filter(game=self.game_id, emotion=self.name),
            *(row for row in multipliers if self.name in row.emotion_names),
            *(row for row in profiles if self.name in row.emotion_names),
        ]


class EventRule(GameRow):
    """Covers a new event type, or changes what a shipped one gives."""

    event_type = models.CharField(
        max_length=100, help_text="Such as game.dragonkill, or boss.* for a family of types."
    )
    condition = models.CharField(
        max_length=300,
        blank=True,
        validators=[validate_condition],
        help_text=f"{CONDITION_HELP} Empty always applies.",
    )
    counts_as = models.CharField(
        max_length=100,
        blank=True,
        db_default="",
        default="",
        choices=shipped_types,
        help_text="The shipped type that streaks, mood and reactions take this event for.",
    )
    emotion = models.CharField(
        max_length=50, blank=True, help_text="Empty gives the answer of the type that it counts as."
    )
    intensity = number(0, 1, null=True, blank=True)
    reasoning = models.CharField(
        max_length=200, blank=True, help_text="May show a tested field: “Multi-kill ({killCount})”."
    )
    confidence = number(
        0, 1, default=Decimal("0.85"), help_text="Below 0.8, the model is asked as well."
    )
    priority = models.SmallIntegerField(
        default=0,
        help_text="Higher is tried first. At a tie, the longer condition is. Up to 0, a rule with "
        "a shipped rule's type and condition replaces that rule alone.",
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
        if not (self.emotion or self.counts_as):
            raise ValidationError({"emotion": "Give an emotion, or a type that it counts as."})
        if self.emotion and self.intensity is None:
            raise ValidationError({"intensity": "Give the emotion an intensity, from 0 to 1."})
        if not self.emotion and (self.intensity is not None or self.reasoning):
            raise ValidationError(
                {"emotion": "Give an emotion, or leave the intensity and the reasoning empty too."}
            )
        if self.counts_as == normalize_key(self.event_type):
            raise ValidationError({"counts_as": "A type counts as itself already. Leave it empty."})
        if re.search(r"[,;|]|\s(or|and)\s", self.event_type):
            raise ValidationError(
                {"event_type": "A rule has one type. Make one for each, or use * as in boss.*."}
            )

    def as_rule(self) -> Rule:
        return Rule(
            self.event_type,
            parse_condition(self.condition),
            self.emotion,
            self.intensity or Decimal(0),
            self.reasoning or f"The game's rule for {self.event_type}",
            float(self.confidence),
            self.counts_as,
            self.priority,
            is_own=True,
            label=str(self),
        )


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

    @property
    def emotion_names(self) -> list[str]:
        return [*self.swaps, *self.swaps.values(), *self.actions]

    def clean(self) -> None:
        self.swaps, self.actions = self.swaps or {}, self.actions or {}
        for field, pairs in [("swaps", self.swaps), ("actions", self.actions)]:
            if not isinstance(pairs, dict) or not all(
                isinstance(name, str) and 0 < len(name) <= 100 for name in pairs.values()
            ):
                raise ValidationError({field: 'Write an object of names: {"sad": "…"}.'})
        self.check_emotions("swaps", [*self.swaps, *self.swaps.values()])
        self.check_emotions("actions", list(self.actions))
