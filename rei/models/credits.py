from django.db import models
from django.db.models import Q
from django.utils import timezone

from agl.core.ids import new_id
from agl.core.models import Game, Player
from rei.domain.online.billing import Item, Prices

ITEM_NAMES = {
    Item.KEY_LINE.value: "Key line",
    Item.CHIP.value: "Chip",
    Item.REPORT.value: "Deep report",
    Item.BRANCH.value: "What-if",
}


class Plan(models.Model):
    """What a subscription gives. The defaults are those of the shipped plan, `standard`."""

    slug = models.SlugField(help_text="The name that the game's server sends.")
    name = models.CharField(max_length=100)
    game = models.ForeignKey(
        Game, models.CASCADE, null=True, blank=True, help_text="Leave empty for every game."
    )
    monthly_credits = models.PositiveIntegerField(
        default=500, help_text="A change applies from each player's next period."
    )
    free_key_lines = models.PositiveIntegerField(
        default=300, help_text="Key lines in each period that cost no credits."
    )
    key_line_price = models.PositiveSmallIntegerField(
        default=1, help_text="Once the free ones are used."
    )
    chip_price = models.PositiveSmallIntegerField(
        default=2, help_text="Why, next, risk or villain."
    )
    report_price = models.PositiveSmallIntegerField("deep report price", default=20)
    branch_price = models.PositiveSmallIntegerField("what-if price", default=6)
    branch_action_price = models.PositiveSmallIntegerField(
        "what-if price per action", default=2, help_text="Added for each action in the branch."
    )
    answers_per_minute = models.PositiveSmallIntegerField(
        default=30, help_text="New Online answers for one player. Repeats and polls are free."
    )
    voice = models.BooleanField(default=True, help_text="The panel may read lines aloud.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "slug"], name="one_plan_per_slug"),
            models.UniqueConstraint(
                fields=["slug"],
                condition=models.Q(game=None),
                name="one_shared_plan_per_slug",
                violation_error_message="A shared plan already has this slug.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def prices(self) -> Prices:
        return Prices(
            self.key_line_price,
            self.chip_price,
            self.report_price,
            self.branch_price,
            self.branch_action_price,
        )


class Account(models.Model):
    """A player's subscription and balances. Changed only under the player's lock."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="rei_account"
    )
    plan = models.ForeignKey(Plan, models.RESTRICT, null=True, blank=True, related_name="accounts")
    billing_anchor = models.DateTimeField(
        "periods run from", null=True, blank=True, help_text="Each lasts a calendar month."
    )
    period_end = models.DateTimeField(null=True, blank=True)
    granted_this_period = models.PositiveIntegerField(default=0)
    free_key_lines_used = models.PositiveIntegerField(default=0)
    monthly = models.PositiveIntegerField("monthly credits", default=0)
    purchased = models.PositiveBigIntegerField("purchased credits", default=0)

    def __str__(self) -> str:
        return f"Account of {self.player}"

    @property
    def balance(self) -> int:
        return self.monthly + self.purchased

    @property
    def free_key_lines(self) -> int:
        return max(self.plan.free_key_lines - self.free_key_lines_used, 0) if self.plan else 0


class CreditReason(models.TextChoices):
    GRANT = "grant"
    EXPIRY = "expiry"
    PURCHASE = "purchase"
    SPEND = "spend"
    ADJUSTMENT = "adjustment"


class CreditEntry(models.Model):
    """One change to a player's credits. Entries are only ever added."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="credit_entries", db_index=False)
    player = models.ForeignKey(
        Player,
        models.CASCADE,
        related_name="credit_entries",
        null=True,  # what an erased player spent stays in the totals
        db_index=False,
    )
    reason = models.CharField(max_length=16, choices=CreditReason)
    item = models.CharField(max_length=16, choices=ITEM_NAMES, blank=True)
    reference = models.CharField(
        max_length=128, blank=True, help_text="The game's order id, or a hash of what was bought."
    )
    note = models.CharField(max_length=400, blank=True)
    monthly = models.IntegerField(default=0)
    purchased = models.IntegerField(default=0)
    monthly_after = models.PositiveIntegerField()
    purchased_after = models.PositiveBigIntegerField()
    date = models.DateField(help_text="In the game's time zone.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = "credit entries"
        constraints = [
            models.UniqueConstraint(
                fields=["player", "reason", "reference"],
                condition=~Q(reference=""),
                name="credits_once_per_reference",
            )
        ]
        indexes = [
            models.Index(fields=["player", "-id"], name="credits_of_player"),
            models.Index(fields=["game", "date"], name="credits_of_game"),
        ]

    def __str__(self) -> str:
        return f"{self.get_reason_display()} {self.amount:+}"

    @property
    def amount(self) -> int:
        return self.monthly + self.purchased

    @property
    def balance(self) -> int:
        return self.monthly_after + self.purchased_after
