import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import agl.core.ids


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0002_crisis_verdicts"),
        ("core", "0002_player_share"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversation",
            name="memory_count",
            field=models.PositiveIntegerField(default=0, help_text="The last memory's number."),
        ),
        migrations.AddField(
            model_name="conversation",
            name="summarised_until",
            field=models.PositiveIntegerField(
                default=0, help_text="Position of the last line that was sent to be summarised."
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="summary_job",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="core.job",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="memory",
            field=models.PositiveSmallIntegerField(
                blank=True,
                choices=[(1, "Read"), (2, "Forgotten")],
                help_text="Empty until read for memories.",
                null=True,
            ),
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=agl.core.ids.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Rises with each write."),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fact", "Fact"),
                            ("line", "Something said"),
                            ("moment", "Game moment"),
                            ("note", "Added by the game"),
                            ("summary", "Summary"),
                        ],
                        max_length=16,
                    ),
                ),
                ("text", models.TextField()),
                (
                    "key",
                    models.CharField(
                        help_text="A newer memory with this key replaces it.", max_length=200
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("subject", models.CharField(blank=True, max_length=100)),
                ("attribute", models.CharField(blank=True, max_length=16)),
                ("value", models.CharField(blank=True, max_length=100)),
                ("category", models.CharField(blank=True, max_length=100)),
                (
                    "replaced_by",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Position of the line that replaced or denied it.",
                        null=True,
                    ),
                ),
                (
                    "follow_up_at",
                    models.DateTimeField(
                        blank=True, help_text="From when she may ask how a plan went.", null=True
                    ),
                ),
                ("terms", models.BinaryField()),
                ("vectors", models.BinaryField()),
                ("signs", models.BinaryField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="companion.conversation",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="companion.message",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
                "indexes": [
                    models.Index(fields=["conversation", "key"], name="memory_by_key"),
                    models.Index(
                        fields=["conversation", "attribute", "number"], name="memory_by_attribute"
                    ),
                    models.Index(fields=["created_at"], name="memory_by_age"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("conversation", "number"), name="one_memory_per_number"
                    )
                ],
            },
        ),
    ]
