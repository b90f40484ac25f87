from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from agl.core.models import Game
from companion.domain.persona import Persona, PersonaError


class Character(models.Model):
    """Someone to talk to. A game's own character hides a shared one with the same slug."""

    game = models.ForeignKey(
        Game, models.CASCADE, null=True, blank=True, help_text="Empty shares her with every game."
    )
    slug = models.SlugField(
        validators=[RegexValidator("[A-Z]", "Use lowercase letters.", inverse_match=True)],
        help_text="What requests send as “character”. Affection is kept under it.",
    )
    name = models.CharField(max_length=100)
    nicknames = models.JSONField(
        default=list, blank=True, help_text='Other names that players use: ["マリ"].'
    )
    persona = models.TextField(
        max_length=8000, help_text="Who she is and how she talks. It opens the model's prompt."
    )
    stage_prompts = models.JSONField(
        default=dict,
        blank=True,
        help_text="How she behaves at each of hostile, distant, cautious, friendly, warm and "
        'close: {"warm": "…"}. A stage left out gets a plain default.',
    )

    speech_patterns = models.JSONField(
        default=list, blank=True, help_text='Words that mark her speech: ["あたし", "hmph"].'
    )
    character_phrases = models.JSONField(
        default=dict,
        blank=True,
        help_text='What she means by a phrase: {"not bad": {"meaning": "High praise.", '
        '"sentiment": 0.5, "trait": "tsundere"}}.',
    )
    tsundere_indicators = models.JSONField(
        default=dict, blank=True, help_text='Phrases that suggest tsundere, 0 to 1: {"hmph": 0.5}.'
    )
    farewell_phrases = models.JSONField(
        default=dict,
        blank=True,
        help_text="Her farewells, each casual, formal, tsundere, genuine or hostile: "
        '{"じゃあな": "tsundere"}.',
    )
    character_traits = models.JSONField(
        default=dict, blank=True, help_text='Traits, 0 to 1: {"tsundere": 0.9}.'
    )

    topics = models.JSONField(
        default=dict,
        blank=True,
        help_text='What she likes to talk about, with the words for it: {"ramen": ["noodles"]}.',
    )
    templates = models.JSONField(
        default=dict,
        blank=True,
        help_text="Her replies without a model, by language, occasion or topic, and stage: "
        '{"en": {"greeting": {"any": ["Hey."], "close": ["There you are."]}}}. '
        "Eleven lines for an occasion rule out a repeat within ten turns.",
    )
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
            raise ValidationError({error.field: str(error)}) from None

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
