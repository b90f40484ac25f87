import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ClaudeModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('input_price', models.PositiveBigIntegerField(blank=True, null=True)),
                ('output_price', models.PositiveBigIntegerField(blank=True, null=True)),
                ('disable_thinking', models.BooleanField(default=False, help_text="For models that think by default, which uses up the reply's tokens. Some others reject the request if this is set.")),
                ('failures_in_a_row', models.PositiveIntegerField(default=0, editable=False)),
                ('last_failure', models.CharField(blank=True, editable=False, max_length=200)),
                ('paused_until', models.DateTimeField(editable=False, null=True)),
            ],
            options={
                'verbose_name': 'model price',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='BudgetDay',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(choices=[('emotion', 'Emotion'), ('companion', 'Companion'), ('rei', 'REI')], max_length=16)),
                ('date', models.DateField(db_index=True)),
                ('spent', models.PositiveBigIntegerField(default=0)),
                ('reserved', models.PositiveBigIntegerField(default=0)),
                ('questions', models.PositiveIntegerField(default=0, help_text='Counted where a share applies.')),
                ('smallest_refused', models.PositiveBigIntegerField(default=0, help_text='The cheapest call refused since one was last allowed.')),
                ('warned_at_80', models.BooleanField(default=False)),
                ('warned_at_100', models.BooleanField(default=False)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
        ),
        migrations.CreateModel(
            name='CostEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(choices=[('emotion', 'Emotion'), ('companion', 'Companion'), ('rei', 'REI')], max_length=16)),
                ('date', models.DateField(help_text="The game's day whose budget paid.")),
                ('job_id', models.UUIDField(blank=True, db_index=True, null=True)),
                ('subject', models.CharField(help_text='The event type or the kind of answer.', max_length=100)),
                ('model', models.CharField(max_length=100)),
                ('input_price', models.PositiveBigIntegerField()),
                ('output_price', models.PositiveBigIntegerField()),
                ('input_tokens', models.PositiveIntegerField(default=0)),
                ('output_tokens', models.PositiveIntegerField(default=0)),
                ('cost', models.PositiveBigIntegerField()),
                ('latency_ms', models.PositiveIntegerField(null=True)),
                ('outcome', models.CharField(choices=[('ok', 'OK'), ('invalid_reply', 'Invalid reply'), ('refused', 'Refused'), ('truncated', 'Truncated'), ('error', 'Error'), ('timeout', 'Timed out'), ('lost', 'Lost')], max_length=16)),
                ('detail', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to='core.game')),
                ('player', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='core.player')),
            ],
            options={
                'verbose_name_plural': 'cost ledger',
            },
        ),
        migrations.CreateModel(
            name='PlayerDay',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('committed', models.BigIntegerField(default=0)),
                ('day', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='llm.budgetday')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='Reservation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(choices=[('emotion', 'Emotion'), ('companion', 'Companion'), ('rei', 'REI')], max_length=16)),
                ('date', models.DateField(help_text="The game's day whose budget paid.")),
                ('job_id', models.UUIDField(blank=True, db_index=True, null=True)),
                ('subject', models.CharField(help_text='The event type or the kind of answer.', max_length=100)),
                ('model', models.CharField(max_length=100)),
                ('input_price', models.PositiveBigIntegerField()),
                ('output_price', models.PositiveBigIntegerField()),
                ('amount', models.PositiveBigIntegerField()),
                ('expires_at', models.DateTimeField()),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to='core.game')),
                ('player', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='core.player')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Budget',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(choices=[('emotion', 'Emotion'), ('companion', 'Companion'), ('rei', 'REI')], max_length=16)),
                ('daily_limit', models.PositiveBigIntegerField(default=5000000000)),
                ('player_limit', models.PositiveBigIntegerField(blank=True, null=True)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('game', 'feature'), name='one_budget_per_feature')],
            },
        ),
        migrations.AddConstraint(
            model_name='budgetday',
            constraint=models.UniqueConstraint(fields=('game', 'feature', 'date'), name='one_day_per_budget'),
        ),
        migrations.AddIndex(
            model_name='costentry',
            index=models.Index(fields=['date', 'game'], name='cost_by_date'),
        ),
        migrations.AddConstraint(
            model_name='playerday',
            constraint=models.UniqueConstraint(fields=('day', 'player'), name='one_day_per_player'),
        ),
    ]
