import django.core.validators
from django.apps.registry import Apps
from django.db import migrations, models


def flag_marked_crises(apps: Apps, schema_editor: object) -> None:
    """A reviewer's "Crisis" used to change the reading and leave the flag."""
    messages = apps.get_model("companion", "Message").objects
    messages.filter(speaker="player", corrected_reading__is_crisis=True).update(is_crisis=True)


class Migration(migrations.Migration):

    dependencies = [
        ('companion', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='reviewflag',
            name='needs_mail',
            field=models.BooleanField(default=False, help_text='A crisis not yet mailed to staff.'),
        ),
        migrations.AddField(
            model_name='verdict',
            name='covers_one_message',
            field=models.BooleanField(default=False, help_text='True of a verdict on a crisis, which alike lines do not follow.'),
        ),
        migrations.AlterField(
            model_name='crisiscontacts',
            name='language',
            field=models.CharField(help_text="The ISO 639-1 code of the players' language: en, ja, es.", max_length=8, validators=[django.core.validators.RegexValidator('^[a-z]{2}\\Z', 'Use a two-letter code, such as en, ja or es.')]),
        ),
        migrations.AlterField(
            model_name='message',
            name='corrected_at_revision',
            field=models.PositiveIntegerField(default=0, help_text='Revision of the verdict that corrected this reading; 0 if none.'),
        ),
        migrations.AlterField(
            model_name='message',
            name='is_crisis',
            field=models.BooleanField(default=False, help_text='By either reading, or by staff.', verbose_name='crisis'),
        ),
        migrations.AddIndex(
            model_name='reviewflag',
            index=models.Index(condition=models.Q(('reason', 'crisis'), ('verdict', None)), fields=['id'], name='flag_crisis'),
        ),
        migrations.AddIndex(
            model_name='reviewflag',
            index=models.Index(condition=models.Q(('needs_mail', True)), fields=['id'], name='flag_to_mail'),
        ),
        migrations.RunPython(flag_marked_crises, migrations.RunPython.noop),
    ]
