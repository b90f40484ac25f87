from django.core.exceptions import ValidationError
from django.core.validators import (
    MaxLengthValidator,
    MaxValueValidator,
    MinValueValidator,
    RegexValidator,
)
from django.db import models

from agl.core.design.sections import ErrorAt
from agl.core.models import Game
from companion.domain.lore import DEFAULT_BUDGET, DEFAULT_DEPTH, MAX_BUDGET, MAX_DEPTH
from companion.domain.persona import (
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    USED_LENGTHS,
    Persona,
    PersonaError,
)


def _text(help_text: str, name: str) -> "models.TextField[str, str]":
    return models.TextField(
        blank=True,
        default="",
        validators=[MaxLengthValidator(MAX_TEXT_LENGTH)],
        help_text=f"{help_text} The first {USED_LENGTHS[name]:,} characters are used.",
    )


class Character(models.Model):
    """Someone to talk to. A game's own character hides a shared one with the same slug."""

    game = models.ForeignKey(
        Game, models.CASCADE, null=True, blank=True, help_text="Empty shares her with every game."
    )
    slug = models.SlugField(
        validators=[RegexValidator("[A-Z]", "Use lowercase letters.", inverse_match=True)],
        help_text="What requests send as “character”. Affection is kept under it.",
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    nicknames = models.JSONField(default=list, blank=True)
    persona = _text("Who they are and how they talk. It opens the model's prompt.", "persona")
    personality = _text("A short summary of it, if you want one.", "personality")
    scenario = _text("Where the talk takes place, and what the player is to them.", "scenario")
    greeting = _text("Their answer to a player's very first hello.", "greeting")
    example_dialogue = _text(
        "Shows the model their voice: “{{user}}: …” and “{{char}}: …” by turns.", "example_dialogue"
    )
    stage_prompts = models.JSONField(default=dict, blank=True)

    speech_patterns = models.JSONField(default=list, blank=True)
    character_phrases = models.JSONField(default=dict, blank=True)
    tsundere_indicators = models.JSONField(default=dict, blank=True)
    farewell_phrases = models.JSONField(default=dict, blank=True)
    character_traits = models.JSONField(default=dict, blank=True)

    topics = models.JSONField(default=dict, blank=True)
    #: By language, then occasion or topic, then stage.
    templates = models.JSONField(default=dict, blank=True)

    lore_budget = models.PositiveSmallIntegerField(
        default=DEFAULT_BUDGET,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_BUDGET)],
        help_text="The most lore in one prompt, in tokens of about four letters.",
    )
    lore_depth = models.PositiveSmallIntegerField(
        default=DEFAULT_DEPTH,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_DEPTH)],
        help_text="How many of the latest lines are searched for keys.",
    )
    lore = models.JSONField(default=list, blank=True)

    reactions = models.JSONField(default=list, blank=True)
    affection_events = models.JSONField(default=list, blank=True)
    daily_event_cap = models.PositiveSmallIntegerField(
        default=10, help_text="The most affection that events can give in a day, or take."
    )

    #: A PNG.
    portrait = models.BinaryField(blank=True, default=bytes)
    #: The card that she was imported from, as JSON, so that an export loses nothing.
    card = models.BinaryField(blank=True, default=bytes)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["slug"]
        constraints = [
            models.UniqueConstraint(fields=["game", "slug"], name="one_character_per_slug"),
            models.UniqueConstraint(
                fields=["slug"],
                condition=models.Q(game=None),
                name="one_shared_character_per_slug",
                violation_error_message="A shared character already has this slug.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            self.to_persona()
        except PersonaError as error:
            raise ValidationError({error.field: ErrorAt(str(error), error.path)}) from None

    def to_persona(self) -> Persona:
        return Persona.from_fields(vars(self))


class CrisisContacts(models.Model):
    """Where a game sends a player who speaks of self-harm, in place of the shipped contacts."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    language = models.CharField(
        max_length=8,
        validators=[RegexValidator(r"^[a-z]{2}\Z", "Use a two-letter code, such as en, ja or es.")],
        help_text="The ISO 639-1 code of the players' language: en, ja, es.",
    )
    text = models.TextField(
        max_length=500, help_text="Shown word for word: each service, its number and its hours."
    )

    class Meta:
        verbose_name = verbose_name_plural = "crisis contacts"
        constraints = [
            models.UniqueConstraint(fields=["game", "language"], name="one_contacts_per_language")
        ]

    def __str__(self) -> str:
        return f"{self.game} ({self.language})"
