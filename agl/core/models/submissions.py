from django.db import models
from django.utils import timezone


class FormSubmission(models.Model):
    """A staff form that has been sent, so that sending it again does nothing."""

    digest = models.CharField(max_length=64, primary_key=True)
    result_path = models.TextField(blank=True, help_text="Empty until the form has been handled.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest
