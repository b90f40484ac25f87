import agl.core.ids
import django.core.validators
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
            name='Conversation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('character', models.SlugField(db_index=False)),
                ('level', models.PositiveSmallIntegerField(default=25, verbose_name='affection')),
                ('gain_date', models.DateField(blank=True, null=True)),
                ('gained', models.PositiveSmallIntegerField(default=0, help_text='Affection gained on that date.')),
                ('line_count', models.PositiveIntegerField(default=0, verbose_name='lines')),
                ('language', models.CharField(default='en', help_text='In which she answers.', max_length=8)),
                ('last_remark', models.JSONField(blank=True, help_text='The game event that she last remarked on.', null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_spoke_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='core.game')),
                ('player', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='conversations', to='core.player')),
            ],
        ),
        migrations.CreateModel(
            name='ReviewItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('character', models.SlugField(db_index=False)),
                ('speaker', models.CharField(choices=[('player', 'Player'), ('character', 'Character')], max_length=16)),
                ('line_key', models.CharField(max_length=32)),
                ('language', models.CharField(max_length=16)),
                ('revision', models.PositiveIntegerField(default=0, help_text='Rises with each verdict and undo, so that a stale page is refused.')),
                ('rank', models.PositiveSmallIntegerField(help_text='Of its most urgent reason.', null=True)),
                ('waiting_since', models.DateTimeField(null=True)),
                ('shown_to', models.CharField(blank=True, max_length=150)),
                ('shown_at', models.DateTimeField(null=True)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
            options={
                'permissions': [('review_lines', 'Can review how lines were read')],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='SentimentLoop',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first_position', models.PositiveIntegerField()),
                ('last_position', models.PositiveIntegerField()),
                ('criteria', models.JSONField()),
                ('severity', models.FloatField()),
                ('intervention', models.CharField(choices=[('stay_in_conversation', 'Stay in conversation'), ('set_boundary', 'Set boundary'), ('soften_tone', 'Soften tone'), ('offer_support', 'Offer support'), ('change_topic', 'Change topic')], max_length=32)),
                ('outcome', models.CharField(choices=[('ongoing', 'Ongoing'), ('topic_change', 'Topic change'), ('apology', 'Apology'), ('calmed', 'Calmed'), ('player_left', 'Player left')], max_length=32)),
                ('cost', models.PositiveIntegerField(help_text='Affection lost in the loop.')),
                ('recovered', models.PositiveIntegerField(help_text='Affection returned since.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='detected at')),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='loops', to='companion.conversation')),
            ],
            options={
                'verbose_name': 'loop',
            },
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(help_text='Its place in the conversation, from 1.')),
                ('external_id', models.CharField(blank=True, max_length=128, verbose_name='message id')),
                ('speaker', models.CharField(choices=[('player', 'Player'), ('character', 'Character')], max_length=16)),
                ('source', models.CharField(choices=[('client', 'Client'), ('llm', 'Model'), ('template', 'Template'), ('safety', 'Safety')], default='client', max_length=16)),
                ('text', models.TextField()),
                ('line_key', models.CharField(help_text='Equal for alike lines.', max_length=32)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('reading', models.JSONField(help_text='The local reading, as it was at the time.')),
                ('intent', models.CharField(default='chat', max_length=32)),
                ('model_labels', models.JSONField(blank=True, null=True)),
                ('corrected_reading', models.JSONField(blank=True, null=True)),
                ('corrected_at_revision', models.PositiveIntegerField(default=0, help_text='That of the verdict behind the corrected reading, or 0.')),
                ('is_crisis', models.BooleanField(default=False, help_text='By either reading.', verbose_name='crisis')),
                ('reported_at', models.DateTimeField(blank=True, null=True)),
                ('report_comment', models.TextField(blank=True)),
                ('earned', models.SmallIntegerField(default=0, help_text='By its own words.')),
                ('delta', models.SmallIntegerField(default=0, help_text='With any recovery from a loop.')),
                ('level', models.PositiveSmallIntegerField(help_text='Affection after it.')),
                ('circumstances', models.JSONField(blank=True, default=dict)),
                ('repair', models.JSONField(blank=True, help_text='What a correction has changed.', null=True)),
                ('loop_report', models.JSONField(blank=True, default=dict)),
                ('began_loop', models.BooleanField(default=False)),
                ('prompt', models.TextField(blank=True, help_text='Kept only for a game that writes the reply.')),
                ('refinement', models.CharField(blank=True, choices=[('pending', 'Pending'), ('done', 'Done'), ('failed', 'Failed')], max_length=8)),
                ('fallback_reason', models.CharField(blank=True, max_length=32)),
                ('late_reply', models.TextField(blank=True, help_text="The model's line, if it came too late.")),
                ('emotion', models.CharField(blank=True, max_length=64)),
                ('action', models.CharField(blank=True, max_length=64)),
                ('is_provisional', models.BooleanField(default=False, help_text="Not yet given to the player, so the model's line may replace it.")),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='companion.conversation')),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='core.job')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='core.player')),
                ('reply_to', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='reply', to='companion.message')),
                ('loop', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='messages', to='companion.sentimentloop')),
            ],
        ),
        migrations.AddField(
            model_name='conversation',
            name='latest_loop',
            field=models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='companion.sentimentloop'),
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField(help_text="The item's, once this was given.")),
                ('outcome', models.CharField(choices=[('confirmed', 'Confirmed'), ('corrected', 'Corrected')], max_length=16)),
                ('read_as', models.JSONField(help_text="The local reading's labels.")),
                ('labels', models.JSONField(help_text="The reviewer's. One left out keeps the local reading.")),
                ('reasons', models.JSONField()),
                ('line_count', models.PositiveIntegerField()),
                ('waiting_since', models.DateTimeField()),
                ('reviewer', models.CharField(max_length=150)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('undone_by', models.CharField(blank=True, max_length=150)),
                ('undone_at', models.DateTimeField(null=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='companion.reviewitem')),
                ('message', models.ForeignKey(help_text='The one on screen.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='companion.message')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='ReviewFlag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(choices=[('crisis', 'Crisis'), ('report', 'Report'), ('sample', 'Sample'), ('loop', 'Loop'), ('disagreement', 'Disagreement'), ('low_confidence', 'Low confidence')], max_length=16)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('message', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='companion.message')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='companion.reviewitem')),
                ('verdict', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='companion.verdict')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(help_text='What requests send as “character”. Affection is kept under it.', validators=[django.core.validators.RegexValidator('[A-Z]', 'Use lowercase letters.', inverse_match=True)])),
                ('name', models.CharField(max_length=100)),
                ('nicknames', models.JSONField(blank=True, default=list, help_text='Other names that players use: ["マリ"].')),
                ('persona', models.TextField(help_text="Who she is and how she talks. It opens the model's prompt.", max_length=8000)),
                ('stage_prompts', models.JSONField(blank=True, default=dict, help_text='How she behaves at each of hostile, distant, cautious, friendly, warm and close: {"warm": "…"}. A stage left out gets a plain default.')),
                ('speech_patterns', models.JSONField(blank=True, default=list, help_text='Words that mark her speech: ["あたし", "hmph"].')),
                ('character_phrases', models.JSONField(blank=True, default=dict, help_text='What she means by a phrase: {"not bad": {"meaning": "High praise.", "sentiment": 0.5, "trait": "tsundere"}}.')),
                ('tsundere_indicators', models.JSONField(blank=True, default=dict, help_text='Phrases that suggest tsundere, 0 to 1: {"hmph": 0.5}.')),
                ('farewell_phrases', models.JSONField(blank=True, default=dict, help_text='Her farewells, each casual, formal, tsundere, genuine or hostile: {"じゃあな": "tsundere"}.')),
                ('character_traits', models.JSONField(blank=True, default=dict, help_text='Traits, 0 to 1: {"tsundere": 0.9}.')),
                ('topics', models.JSONField(blank=True, default=dict, help_text='What she likes to talk about, with the words for it: {"ramen": ["noodles"]}.')),
                ('templates', models.JSONField(blank=True, default=dict, help_text='Her replies without a model, by language, occasion or topic, and stage: {"en": {"greeting": {"any": ["Hey."], "close": ["There you are."]}}}. Eleven lines for an occasion rule out a repeat within ten turns.')),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('game', models.ForeignKey(blank=True, help_text='Empty shares her with every game.', null=True, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
            options={
                'ordering': ['slug'],
                'constraints': [models.UniqueConstraint(fields=('game', 'slug'), name='one_character_per_slug'), models.UniqueConstraint(condition=models.Q(('game', None)), fields=('slug',), name='one_shared_character_per_slug', violation_error_message='A shared character already has this slug.')],
            },
        ),
        migrations.CreateModel(
            name='CrisisContacts',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(choices=[('ja', 'Japanese'), ('en', 'English')], max_length=8)),
                ('text', models.TextField(help_text='Shown word for word: each service, its number and its hours.', max_length=500)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
            ],
            options={
                'verbose_name': 'crisis contacts',
                'verbose_name_plural': 'crisis contacts',
                'constraints': [models.UniqueConstraint(fields=('game', 'language'), name='one_contacts_per_language')],
            },
        ),
        migrations.CreateModel(
            name='AffectionEntry',
            fields=[
                ('id', models.UUIDField(default=agl.core.ids.new_id, editable=False, primary_key=True, serialize=False)),
                ('delta', models.SmallIntegerField()),
                ('level', models.PositiveSmallIntegerField(help_text='After this entry.')),
                ('reason', models.CharField(choices=[('kind_words', 'Kind words'), ('shared_joy', 'Shared joy'), ('tsundere', 'Tsundere'), ('harsh_words', 'Harsh words'), ('abuse', 'Abuse'), ('threat', 'Threat'), ('loop_recovery', 'Loop recovery'), ('crisis_refund', 'Crisis refund'), ('correction', 'Correction'), ('correction_undone', 'Correction undone')], max_length=32)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='companion.conversation')),
                ('message', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entries', to='companion.message')),
            ],
            options={
                'verbose_name_plural': 'affection ledger',
                'indexes': [models.Index(fields=['conversation', '-id'], name='entry_by_conversation')],
            },
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('training', 'Training'), ('passed', 'No worse'), ('worse', 'Worse'), ('failed', 'Failed')], default='training', max_length=16)),
                ('is_live', models.BooleanField(default=False)),
                ('weights', models.JSONField(help_text='By hashed feature, so they hold no text.', null=True)),
                ('report', models.JSONField(default=dict)),
                ('failure', models.TextField(blank=True)),
                ('started_by', models.CharField(max_length=150)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.game')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='core.job')),
            ],
            options={
                'permissions': [('retrain_models', "Can retrain and roll back a game's reading models")],
                'default_permissions': (),
                'constraints': [models.UniqueConstraint(fields=('game', 'number'), name='one_version_per_number'), models.UniqueConstraint(condition=models.Q(('is_live', True)), fields=('game',), name='one_live_version')],
            },
        ),
        migrations.AddIndex(
            model_name='reviewitem',
            index=models.Index(condition=models.Q(('rank__isnull', False)), fields=['rank', 'waiting_since', 'id'], name='review_queue'),
        ),
        migrations.AddConstraint(
            model_name='reviewitem',
            constraint=models.UniqueConstraint(fields=('game', 'character', 'speaker', 'line_key'), name='one_review_item_per_line'),
        ),
        migrations.AddIndex(
            model_name='sentimentloop',
            index=models.Index(fields=['conversation', '-id'], name='loop_by_conversation'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(fields=['line_key', 'conversation'], name='message_by_line'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(fields=['game', 'created_at'], name='message_by_game'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(fields=['source', 'speaker'], name='message_by_kind'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(condition=models.Q(('is_crisis', True)), fields=['-id'], name='message_crisis'),
        ),
        migrations.AddIndex(
            model_name='message',
            index=models.Index(condition=models.Q(('reported_at__isnull', False)), fields=['-id'], name='message_report'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(fields=('conversation', 'position'), name='one_line_per_place'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(condition=models.Q(('external_id', ''), _negated=True), fields=('player', 'external_id'), name='one_message_per_id'),
        ),
        migrations.AddConstraint(
            model_name='conversation',
            constraint=models.UniqueConstraint(fields=('player', 'character'), name='one_conversation_each'),
        ),
        migrations.AddIndex(
            model_name='reviewflag',
            index=models.Index(condition=models.Q(('verdict', None)), fields=['item', 'reason', 'message'], name='flag_waiting'),
        ),
        migrations.AddIndex(
            model_name='reviewflag',
            index=models.Index(fields=['reason', 'created_at'], name='flag_by_reason'),
        ),
        migrations.AddConstraint(
            model_name='reviewflag',
            constraint=models.UniqueConstraint(fields=('message', 'reason'), name='one_flag_per_reason'),
        ),
    ]
