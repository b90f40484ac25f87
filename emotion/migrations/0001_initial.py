import agl.core.ids
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
import emotion.models.rules
from decimal import Decimal
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('event_id', models.CharField(blank=True, max_length=128, verbose_name="client's event id")),
                ('type', models.CharField(max_length=100)),
                ('data', models.JSONField(default=dict)),
                ('context', models.JSONField(default=dict)),
                ('text', models.TextField(blank=True)),
                ('occurred_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='received at')),
                ('emotion', models.CharField(max_length=50)),
                ('intensity', models.FloatField()),
                ('action', models.CharField(max_length=100)),
                ('confidence', models.FloatField()),
                ('reasoning', models.TextField()),
                ('method', models.CharField(choices=[('rule', 'Rule'), ('cached', 'Cached'), ('ml', 'ML')], max_length=8)),
                ('cost', models.PositiveBigIntegerField(default=0, help_text='Nano-dollars.')),
                ('latency_ms', models.FloatField(default=0)),
                ('warnings', models.JSONField(default=list)),
                ('mood', models.JSONField(blank=True, null=True)),
                ('has_rule', models.BooleanField(default=True)),
                ('job_id', models.UUIDField(blank=True, null=True)),
                ('refinement', models.CharField(blank=True, choices=[('pending', 'Pending'), ('done', 'Done'), ('failed', 'Failed')], max_length=8)),
                ('fallback_reason', models.CharField(blank=True, max_length=16)),
                ('rule_answer', models.JSONField(blank=True, help_text="What the rules said, where the model's answer replaced it.", null=True)),
                ('game', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, to='core.game')),
                ('player', models.ForeignKey(blank=True, db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='PlayerState',
            fields=[
                ('player', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.player')),
                ('personality', models.CharField(blank=True, max_length=50)),
                ('region', models.CharField(blank=True, max_length=50)),
                ('emotion', models.CharField(default='neutral', editable=False, max_length=50)),
                ('intensity', models.FloatField(default=0, editable=False)),
                ('previous_emotion', models.CharField(default='neutral', editable=False, max_length=50)),
                ('felt_at', models.FloatField(default=0, editable=False)),
                ('anchored_at', models.FloatField(default=0, editable=False)),
                ('streaks', models.JSONField(default=dict, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name='Feedback',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='emotion.event')),
                ('correct', models.BooleanField()),
                ('emotion', models.CharField(blank=True, help_text='What it should have been.', max_length=50)),
                ('comment', models.CharField(blank=True, max_length=500)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
            options={
                'verbose_name_plural': 'feedback',
            },
        ),
        migrations.CreateModel(
            name='EventRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('event_type', models.CharField(help_text='Such as game.dragonkill.', max_length=100)),
                ('condition', models.CharField(blank=True, help_text='Such as “killCount >= 2 and rarity = epic or legendary and not inCombat”. Empty always applies.', max_length=300, validators=[emotion.models.rules.validate_condition])),
                ('emotion', models.CharField(max_length=50)),
                ('intensity', models.DecimalField(decimal_places=2, max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('1'))])),
                ('reasoning', models.CharField(blank=True, help_text='May show a tested field: “Multi-kill ({killCount})”.', max_length=200)),
                ('confidence', models.DecimalField(decimal_places=2, default=Decimal('0.85'), help_text='Below 0.8, the model is asked as well.', max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('1'))])),
                ('priority', models.SmallIntegerField(default=0, help_text='Higher is tried first. At a tie, the longer condition is.')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game')),
            ],
            options={
                'ordering': ['game', 'event_type', '-priority', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='GameEmotion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('^[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores.')])),
                ('action', models.CharField(max_length=100, verbose_name='animation')),
                ('valence', models.DecimalField(blank=True, decimal_places=2, help_text='Unpleasant (-1) to pleasant (1), for the mood.', max_digits=4, null=True, validators=[django.core.validators.MinValueValidator(Decimal('-1')), django.core.validators.MaxValueValidator(Decimal('1'))])),
                ('arousal', models.DecimalField(blank=True, decimal_places=2, help_text='Calm (0) to agitated (1).', max_digits=4, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('1'))])),
                ('expression', models.CharField(blank=True, choices=[('happy', 'happy'), ('angry', 'angry'), ('sad', 'sad'), ('relaxed', 'relaxed'), ('surprised', 'surprised')], help_text="The VRM preset that shows it. Empty fields keep a shipped emotion's values.", max_length=16)),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game')),
            ],
            options={
                'verbose_name': 'emotion',
                'ordering': ['game', 'name'],
            },
        ),
        migrations.CreateModel(
            name='GameMultiplier',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('^[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores.')])),
                ('factor', models.DecimalField(decimal_places=2, help_text='Intensity is multiplied by this.', max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('10'))])),
                ('condition', models.CharField(blank=True, help_text='Such as “killCount >= 2 and rarity = epic or legendary and not inCombat”.', max_length=300, validators=[emotion.models.rules.validate_condition])),
                ('emotions', models.CharField(blank=True, help_text='The emotions that it scales, with commas between.', max_length=300)),
                ('note', models.CharField(blank=True, help_text='Added to the reasoning.', max_length=100)),
                ('confidence', models.DecimalField(blank=True, decimal_places=2, help_text='Raises confidence to this.', max_digits=4, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('1'))])),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game')),
            ],
            options={
                'verbose_name': 'multiplier',
                'ordering': ['game', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='GameProfile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('personality', 'Personality'), ('region', 'Region')], max_length=16)),
                ('name', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('^[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores.')])),
                ('positive', models.DecimalField(decimal_places=2, default=Decimal('1'), help_text='Scales pleasant emotions.', max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('10'))])),
                ('negative', models.DecimalField(decimal_places=2, default=Decimal('1'), help_text='Scales unpleasant emotions.', max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0')), django.core.validators.MaxValueValidator(Decimal('10'))])),
                ('fade', models.DecimalField(decimal_places=2, default=Decimal('1'), help_text="Scales the mood's half-life.", max_digits=4, validators=[django.core.validators.MinValueValidator(Decimal('0.01')), django.core.validators.MaxValueValidator(Decimal('99'))])),
                ('swaps', models.JSONField(blank=True, default=dict, help_text='What is felt instead: {"sad": "frustrated"}.')),
                ('actions', models.JSONField(blank=True, default=dict, help_text='Such as {"grateful": "bow"}.', verbose_name='animations')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game')),
            ],
            options={
                'verbose_name': 'profile',
                'ordering': ['game', 'kind', 'name'],
            },
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['game', 'created_at'], name='event_by_game'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(condition=models.Q(('player__isnull', False)), fields=['player', 'id'], name='event_by_player'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(condition=models.Q(('refinement', 'pending')), fields=['job_id'], name='event_awaiting'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(condition=models.Q(('has_rule', False)), fields=['id'], name='event_unknown'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(models.Func(django.db.models.functions.comparison.Cast('game_id', models.TextField()), 'event_id', arg_joiner=" || ':' || ", output_field=models.TextField(), template='(%(expressions)s)'), condition=models.Q(('event_id', ''), _negated=True), name='one_event_per_id'),
        ),
        migrations.AddConstraint(
            model_name='eventrule',
            constraint=models.UniqueConstraint(fields=('game', 'event_type', 'condition'), name='one_rule_per_condition'),
        ),
        migrations.AddConstraint(
            model_name='gameemotion',
            constraint=models.UniqueConstraint(fields=('game', 'name'), name='one_emotion_per_name'),
        ),
        migrations.AddConstraint(
            model_name='gamemultiplier',
            constraint=models.UniqueConstraint(fields=('game', 'name'), name='one_multiplier_per_name'),
        ),
        migrations.AddConstraint(
            model_name='gameprofile',
            constraint=models.UniqueConstraint(fields=('game', 'kind', 'name'), name='one_profile_per_name'),
        ),
    ]
