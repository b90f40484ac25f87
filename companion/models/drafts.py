from django.db import models

from companion.models.characters import Character


class LineDraft(models.Model):
    """What the model wrote for one occasion, until a writer accepts or discards it."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="drafts", db_index=False)
    language = models.CharField(max_length=8)
    occasion = models.CharField(max_length=120)
    job_id = models.UUIDField(db_index=True)
    lines = models.JSONField(null=True, help_text="By stage. Null until the model has answered.")
    failure = models.CharField(max_length=16, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["character", "language", "occasion"], name="one_draft_per_occasion"
            )
        ]

    def __str__(self) -> str:
        return f"{self.language}.{self.occasion}"
