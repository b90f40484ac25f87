import agl.core.ids
import agl.core.models.games
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(help_text='Names the game in commands.', unique=True)),
                ('name', models.CharField(max_length=100)),
                ('time_zone', models.CharField(default='UTC', help_text='Budgets and daily figures reset at midnight here.', max_length=64, validators=[agl.core.models.games.validate_time_zone])),
                ('language', models.CharField(choices=[('en', 'English'), ('zh', 'Chinese'), ('ja', 'Japanese')], default='en', help_text='The language in which the model explains an emotion.', max_length=8)),
                ('cors_origins', models.TextField(blank=True, help_text='Sites whose pages may call the API for this game, one a line.', validators=[agl.core.models.games.validate_origins], verbose_name='CORS origins')),
                ('mood_half_life_seconds', models.PositiveIntegerField(default=600, help_text="How long a player's mood takes to fade by half.", validators=[django.core.validators.MinValueValidator(1)], verbose_name='mood half-life (seconds)')),
                ('retention_days', models.PositiveSmallIntegerField(blank=True, help_text='Older events, messages, narrations and hands are deleted. Empty keeps all.', null=True, validators=[django.core.validators.MinValueValidator(1)])),
                ('cache_generation', models.PositiveIntegerField(default=0, editable=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'ordering': ['slug'],
            },
        ),
        migrations.CreateModel(
            name='RateWindow',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('ends_at', models.FloatField(help_text='Unix time.')),
                ('count', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='ApiKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, help_text='Where the key is used.', max_length=100)),
                ('prefix', models.CharField(editable=False, max_length=16)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('revoked_at', models.DateTimeField(editable=False, null=True)),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='keys', to='core.game')),
            ],
            options={
                'verbose_name': 'server key',
            },
        ),
        migrations.CreateModel(
            name='Player',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(db_index=True, max_length=128, verbose_name='player id')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='players', to='core.game')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('kind', models.CharField(max_length=64)),
                ('payload', models.JSONField(default=dict)),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('done', 'Done'), ('failed', 'Failed')], default='pending', max_length=8)),
                ('result', models.JSONField(blank=True, null=True)),
                ('failure', models.CharField(blank=True, max_length=32)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('lease_seconds', models.PositiveIntegerField(default=60)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, help_text='When it may next be claimed: after a back-off or a lease.')),
                ('sent_at', models.DateTimeField(default=django.utils.timezone.now, help_text='When a worker was last woken.')),
                ('cache_key', models.CharField(blank=True, help_text='Shared by alike requests.', max_length=64)),
                ('cache_seconds', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
                ('player', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(choices=[('emotion', 'Emotion'), ('companion', 'Companion'), ('rei', 'REI')], max_length=16)),
                ('date', models.DateField()),
                ('shard', models.PositiveSmallIntegerField()),
                ('rule', models.BigIntegerField(default=0)),
                ('cached', models.BigIntegerField(default=0)),
                ('ml', models.BigIntegerField(default=0)),
                ('latency_us', models.BigIntegerField(default=0)),
                ('saved', models.BigIntegerField(default=0, help_text='Nano-dollars of calls not made again.')),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
        ),
        migrations.AddConstraint(
            model_name='player',
            constraint=models.UniqueConstraint(fields=('external_id', 'game'), name='one_player_per_id'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(condition=models.Q(('status', 'pending')), fields=['due_at'], name='job_pending'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['game', 'created_at'], name='job_by_game'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('cache_key', ''), _negated=True), fields=('game', 'cache_key'), name='one_job_per_cache_key'),
        ),
        migrations.AddConstraint(
            model_name='usage',
            constraint=models.UniqueConstraint(fields=('game', 'feature', 'date', 'shard'), name='one_usage_row_per_shard'),
        ),
    ]
