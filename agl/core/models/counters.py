from django.db import models

from agl.core.models.games import Feature, Game


class Usage(models.Model):
    """How a day's requests were answered, counted as they are stored so that reports scan nothing.

    A day is spread over a few shards, so that concurrent requests seldom queue for one row.
    Only sums over the shards mean anything.
    """

    game = models.ForeignKey(Game, models.CASCADE, db_index=False)
    feature = models.CharField(max_length=16, choices=Feature)
    date = models.DateField()
    shard = models.PositiveSmallIntegerField()
    rule = models.BigIntegerField(default=0)
    cached = models.BigIntegerField(default=0)
    ml = models.BigIntegerField(default=0)
    latency_us = models.BigIntegerField(default=0)
    saved = models.BigIntegerField(default=0, help_text="Nano-dollars of calls not made again.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game", "feature", "date", "shard"], name="one_usage_row_per_shard"
            )
        ]

    def __str__(self) -> str:
        return f"{self.feature} on {self.date}"


class RateWindow(models.Model):
    """The requests that one caller has made in its current window."""

    key = models.CharField(max_length=64, primary_key=True)
    ends_at = models.FloatField(help_text="Unix time.")
    count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key
