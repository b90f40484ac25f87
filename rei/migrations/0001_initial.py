import agl.core.ids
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
            name='LiveSession',
            fields=[
                ('player', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='rei_session', serialize=False, to='core.player')),
                ('memory', models.JSONField()),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Narration',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('step', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('live_hand_id', models.CharField(blank=True, help_text="The client's own id for a live hand.", max_length=128)),
                ('kind', models.CharField(choices=[('live', 'Live'), ('replay', 'Replay'), ('branch', 'Branch'), ('report', 'Report')], max_length=8)),
                ('view', models.CharField(choices=[('key', 'Key'), ('why', 'Why'), ('next', 'Next'), ('risk', 'Risk'), ('villain', 'Villain')], max_length=8)),
                ('locale', models.CharField(choices=[('en', 'English'), ('zh', 'Chinese')], max_length=8)),
                ('tier', models.CharField(choices=[('lite', 'Lite'), ('online', 'Online')], max_length=8)),
                ('moment', models.CharField(max_length=16)),
                ('status_tag', models.CharField(max_length=24)),
                ('key_line', models.TextField()),
                ('details', models.JSONField()),
                ('facts', models.JSONField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='narrations', to='core.game')),
            ],
        ),
        migrations.CreateModel(
            name='Preferences',
            fields=[
                ('player', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='rei_preferences', serialize=False, to='core.player')),
                ('goals', models.CharField(blank=True, max_length=300)),
                ('style', models.CharField(choices=[('balanced', 'Balanced'), ('direct', 'Direct'), ('gentle', 'Gentle'), ('technical', 'Technical')], default='balanced', max_length=16)),
                ('level', models.CharField(choices=[('beginner', 'Beginner'), ('intermediate', 'Intermediate'), ('advanced', 'Advanced')], default='beginner', max_length=16)),
                ('language', models.CharField(blank=True, choices=[('en', 'English'), ('zh', 'Chinese')], help_text='Used when a request gives no locale.', max_length=8)),
            ],
            options={
                'verbose_name_plural': 'preferences',
            },
        ),
        migrations.CreateModel(
            name='Hand',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('fingerprint', models.CharField(help_text='A hash of the source id and spec.', max_length=64)),
                ('source', models.CharField(choices=[('spec', 'HandSpec'), ('phh', 'PHH'), ('pokerstars', 'PokerStars'), ('ggpoker', 'GGPoker')], max_length=16)),
                ('source_id', models.CharField(blank=True, max_length=100)),
                ('spec', models.JSONField()),
                ('hero_chair', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('hero_view_only', models.BooleanField(default=False, help_text="The game's server sent this hand, so its player may not look from other seats.")),
                ('step_count', models.PositiveSmallIntegerField()),
                ('total_pot', models.DecimalField(decimal_places=2, max_digits=16)),
                ('results', models.JSONField(help_text="Each seat's chair, name and net.")),
                ('currency', models.CharField(blank=True, max_length=3)),
                ('played_at', models.DateTimeField(blank=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='imported at')),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='hands', to='core.game')),
                ('player', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='hands', to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='Mistake',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('deal', models.CharField(help_text='A hash of the hand as it was dealt.', max_length=64)),
                ('step', models.PositiveSmallIntegerField()),
                ('verdict', models.CharField(max_length=24)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('player', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rei_mistakes', to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='OnlineAnswer',
            fields=[
                ('narration', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='online_answer', serialize=False, to='rei.narration')),
                ('item', models.CharField(choices=[('key_line', 'Key line'), ('chip', 'Chip'), ('report', 'Deep report'), ('branch', 'What-if')], max_length=16)),
                ('topic', models.CharField(help_text='A hash of the step and view: paid once.', max_length=64)),
                ('version', models.CharField(help_text='A hash of its language and preferences.', max_length=64)),
                ('price', models.PositiveIntegerField(help_text='In credits, unless it is free or already paid.')),
                ('started_job', models.BooleanField(default=False)),
                ('lite_response', models.JSONField(help_text='The first response, which a poll repeats.')),
                ('reply', models.JSONField(blank=True, help_text='Set when it is delivered.', null=True)),
                ('charged', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
        ),
        migrations.AddField(
            model_name='narration',
            name='hand',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='narrations', to='rei.hand'),
        ),
        migrations.AddField(
            model_name='narration',
            name='player',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='narrations', to='core.player'),
        ),
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(help_text="The name that the game's server sends.", unique=True)),
                ('name', models.CharField(max_length=100)),
                ('monthly_credits', models.PositiveIntegerField(default=500, help_text="A change applies from each player's next period.")),
                ('free_key_lines', models.PositiveIntegerField(default=300, help_text='Key lines in each period that cost no credits.')),
                ('key_line_price', models.PositiveSmallIntegerField(default=1, help_text='Once the free ones are used.')),
                ('chip_price', models.PositiveSmallIntegerField(default=2, help_text='Why, next, risk or villain.')),
                ('report_price', models.PositiveSmallIntegerField(default=20, verbose_name='deep report price')),
                ('branch_price', models.PositiveSmallIntegerField(default=6, verbose_name='what-if price')),
                ('branch_action_price', models.PositiveSmallIntegerField(default=2, help_text='Added for each action in the branch.', verbose_name='what-if price per action')),
                ('answers_per_minute', models.PositiveSmallIntegerField(default=30, help_text='New Online answers for one player. Repeats and polls are free.')),
                ('voice', models.BooleanField(default=True, help_text='The panel may read lines aloud.')),
                ('game', models.ForeignKey(blank=True, help_text='Leave empty for every game.', null=True, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
        ),
        migrations.CreateModel(
            name='Account',
            fields=[
                ('player', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='rei_account', serialize=False, to='core.player')),
                ('billing_anchor', models.DateTimeField(blank=True, help_text='Each lasts a calendar month.', null=True, verbose_name='periods run from')),
                ('period_end', models.DateTimeField(blank=True, null=True)),
                ('granted_this_period', models.PositiveIntegerField(default=0)),
                ('free_key_lines_used', models.PositiveIntegerField(default=0)),
                ('monthly', models.PositiveIntegerField(default=0, verbose_name='monthly credits')),
                ('purchased', models.PositiveBigIntegerField(default=0, verbose_name='purchased credits')),
                ('plan', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='accounts', to='rei.plan')),
            ],
        ),
        migrations.CreateModel(
            name='RejectedReply',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('job_id', models.UUIDField(unique=True, verbose_name='job')),
                ('item', models.CharField(choices=[('key_line', 'Key line'), ('chip', 'Chip'), ('report', 'Deep report'), ('branch', 'What-if')], max_length=16)),
                ('reason', models.CharField(choices=[('unsupported_card', 'Unsupported card'), ('unsupported_number', 'Unsupported number'), ('unsupported_hand', 'Unsupported hand'), ('wrong_result', 'Wrong result'), ('guarantee', 'Guarantee'), ('real_money', 'Real money'), ('live_advice', 'Live advice'), ('too_long', 'Too long'), ('wrong_language', 'Wrong language'), ('malformed', 'Malformed')], max_length=24)),
                ('words', models.CharField(blank=True, max_length=200, verbose_name='words at fault')),
                ('reply', models.JSONField(blank=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game')),
                ('player', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='rei_rejected_replies', to='core.player')),
            ],
            options={
                'verbose_name_plural': 'rejected replies',
            },
        ),
        migrations.CreateModel(
            name='CreditEntry',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('reason', models.CharField(choices=[('grant', 'Grant'), ('expiry', 'Expiry'), ('purchase', 'Purchase'), ('spend', 'Spend'), ('adjustment', 'Adjustment')], max_length=16)),
                ('item', models.CharField(blank=True, choices=[('key_line', 'Key line'), ('chip', 'Chip'), ('report', 'Deep report'), ('branch', 'What-if')], max_length=16)),
                ('reference', models.CharField(blank=True, help_text="The game's order id, or a hash of what was bought.", max_length=128)),
                ('note', models.CharField(blank=True, max_length=400)),
                ('monthly', models.IntegerField(default=0)),
                ('purchased', models.IntegerField(default=0)),
                ('monthly_after', models.PositiveIntegerField()),
                ('purchased_after', models.PositiveBigIntegerField()),
                ('date', models.DateField(help_text="In the game's time zone.")),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='credit_entries', to='core.game')),
                ('player', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='credit_entries', to='core.player')),
            ],
            options={
                'verbose_name_plural': 'credit entries',
                'indexes': [models.Index(fields=['player', '-id'], name='credits_of_player'), models.Index(fields=['game', 'date'], name='credits_of_game')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('reference', ''), _negated=True), fields=('player', 'reason', 'reference'), name='credits_once_per_reference')],
            },
        ),
        migrations.AddIndex(
            model_name='hand',
            index=models.Index(fields=['game', '-id'], name='hands_of_game'),
        ),
        migrations.AddIndex(
            model_name='hand',
            index=models.Index(fields=['player', '-id'], name='hands_of_player'),
        ),
        migrations.AddIndex(
            model_name='hand',
            index=models.Index(fields=['game', 'created_at'], name='hands_by_age'),
        ),
        migrations.AddConstraint(
            model_name='hand',
            constraint=models.UniqueConstraint(fields=('player', 'fingerprint'), name='hand_once_per_player'),
        ),
        migrations.AddConstraint(
            model_name='hand',
            constraint=models.UniqueConstraint(condition=models.Q(('player', None)), fields=('game', 'fingerprint'), name='hand_once_per_game'),
        ),
        migrations.AddConstraint(
            model_name='mistake',
            constraint=models.UniqueConstraint(fields=('player', 'deal', 'step'), name='mistake_noted_once'),
        ),
        migrations.AddField(
            model_name='onlineanswer',
            name='game',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.game'),
        ),
        migrations.AddField(
            model_name='onlineanswer',
            name='job',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='core.job'),
        ),
        migrations.AddField(
            model_name='onlineanswer',
            name='player',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rei_answers', to='core.player'),
        ),
        migrations.AddIndex(
            model_name='narration',
            index=models.Index(fields=['game', 'created_at'], name='narrations_of_game'),
        ),
        migrations.AddIndex(
            model_name='narration',
            index=models.Index(fields=['player', '-id'], name='narrations_of_player'),
        ),
        migrations.AddIndex(
            model_name='rejectedreply',
            index=models.Index(fields=['game', 'created_at'], name='rejected_replies_of_game'),
        ),
        migrations.AddIndex(
            model_name='onlineanswer',
            index=models.Index(fields=['player', 'topic'], name='answers_on_topic'),
        ),
        migrations.AddIndex(
            model_name='onlineanswer',
            index=models.Index(condition=models.Q(('reply__isnull', True)), fields=['player', 'created_at'], name='answers_undelivered'),
        ),
    ]
