"""The review queue. These rows point at messages and hold none of a player's words."""

from django.db import models
from django.utils import timezone

from agl.core.choices import choices_of
from agl.core.models import Game, Job
from companion.domain.reading import Correction, Speaker
from companion.domain.review import ReviewReason, for_alike_lines
from companion.models.messages import Message


class ReviewItem(models.Model):
    """One line and all that are alike, from one speaker, for one game and character."""

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    character = models.SlugField(db_index=False)
    speaker = models.CharField(max_length=16, choices=choices_of(Speaker))
    line_key = models.CharField(max_length=32)
    language = models.CharField(max_length=16)
    revision = models.PositiveIntegerField(
        default=0, help_text="Rises with each verdict and undo, so that a stale page is refused."
    )

    # Its place in the queue, while it has one
    rank = models.PositiveSmallIntegerField(null=True, help_text="Of its most urgent reason.")
    waiting_since = models.DateTimeField(null=True)
    shown_to = models.CharField(max_length=150, blank=True)
    shown_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        permissions = [("review_lines", "Can review how lines were read")]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "character", "speaker", "line_key"], name="one_review_item_per_line"
            )
        ]
        indexes = [
            models.Index(
                fields=["rank", "waiting_since", "id"],
                condition=models.Q(rank__isnull=False),
                name="review_queue",
            )
        ]

    def __str__(self) -> str:
        return f"Review item {self.pk}"

    def alike_messages(self) -> models.QuerySet[Message]:
        """All that are stored, whether or not they entered the queue."""
        return Message.objects.filter(
            line_key=self.line_key,
            game=self.game_id,
            speaker=self.speaker,
            conversation__character=self.character,
        )


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def standing(self) -> "VerdictQuerySet":
        """Those not undone, the latest first."""
        return self.filter(undone_at=None).order_by("-pk")

    def shared(self) -> "VerdictQuerySet":
        """Those that cover every alike line."""
        return self.filter(covers_one_message=False)

    def only_for(self, message: Message) -> "VerdictQuerySet":
        return self.filter(covers_one_message=True, message=message)

    def corrections(self) -> "VerdictQuerySet":
        """The first is the one in force."""
        return self.standing().filter(outcome=Verdict.Outcome.CORRECTED)


class Verdict(models.Model):
    class Outcome(models.TextChoices):
        CONFIRMED = "confirmed"
        CORRECTED = "corrected"

    item = models.ForeignKey(ReviewItem, models.CASCADE, related_name="verdicts")
    revision = models.PositiveIntegerField(help_text="The item's, once this was given.")
    message = models.ForeignKey(
        Message, models.SET_NULL, null=True, related_name="+", help_text="The one on screen."
    )
    covers_one_message = models.BooleanField(
        default=False, help_text="True of a verdict on a crisis, which alike lines do not follow."
    )
    outcome = models.CharField(max_length=16, choices=Outcome)
    read_as = models.JSONField(help_text="The local reading's labels.")
    labels = models.JSONField(help_text="The reviewer's. One left out keeps the local reading.")
    reasons = models.JSONField()
    line_count = models.PositiveIntegerField()
    waiting_since = models.DateTimeField()

    # Names and no keys, so that the record outlives a staff account.
    reviewer = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    undone_by = models.CharField(max_length=150, blank=True)
    undone_at = models.DateTimeField(null=True)

    objects = VerdictQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.outcome} by {self.reviewer}"

    @property
    def is_correction(self) -> bool:
        return self.outcome == self.Outcome.CORRECTED

    def to_correction(self) -> Correction:
        labels = Correction.from_dict(self.labels)
        return labels if self.covers_one_message else for_alike_lines(labels)


class ReviewFlagQuerySet(models.QuerySet["ReviewFlag"]):
    def waiting(self) -> "ReviewFlagQuerySet":
        return self.filter(verdict=None)

    def crises(self) -> "ReviewFlagQuerySet":
        return self.filter(reason=ReviewReason.CRISIS)


class ReviewFlag(models.Model):
    """One reason for which one message joined an item. It is deleted with the message."""

    item = models.ForeignKey(ReviewItem, models.CASCADE, related_name="flags")
    message = models.ForeignKey(Message, models.CASCADE, related_name="flags", db_index=False)
    reason = models.CharField(max_length=16, choices=choices_of(ReviewReason))
    verdict = models.ForeignKey(Verdict, models.CASCADE, null=True, related_name="flags")
    needs_mail = models.BooleanField(default=False, help_text="A crisis not yet mailed to staff.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = ReviewFlagQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["message", "reason"], name="one_flag_per_reason")
        ]
        indexes = [
            models.Index(
                fields=["item", "reason", "message"],
                condition=models.Q(verdict=None),
                name="flag_waiting",
            ),
            models.Index(fields=["reason", "created_at"], name="flag_by_reason"),
            models.Index(
                fields=["id"], condition=models.Q(verdict=None, reason="crisis"), name="flag_crisis"
            ),
            models.Index(fields=["id"], condition=models.Q(needs_mail=True), name="flag_to_mail"),
        ]

    def __str__(self) -> str:
        return self.reason


class ModelVersion(models.Model):
    """One retraining: what a game's verdicts add to the shipped models, and how well it did."""

    class Status(models.TextChoices):
        TRAINING = "training"
        PASSED = "passed", "No worse"
        WORSE = "worse"
        FAILED = "failed"

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=Status, default=Status.TRAINING)
    is_live = models.BooleanField(default=False)
    weights = models.JSONField(null=True, help_text="By hashed feature, so they hold no text.")
    report = models.JSONField(default=dict)
    failure = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    started_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        permissions = [("retrain_models", "Can retrain and roll back a game's reading models")]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_version_per_number"),
            models.UniqueConstraint(
                fields=["game"], condition=models.Q(is_live=True), name="one_live_version"
            ),
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"
