from django.apps.registry import Apps
from django.db import migrations

from companion import resources


def add_reactions(apps: Apps, schema_editor: object) -> None:
    """A Mari whom staff have rewritten gets no lines in the old voice."""
    shipped = resources.default_character()
    for mari in apps.get_model("companion", "Character").objects.filter(slug="mari"):
        if mari.persona.split() == shipped["persona"].split():
            mari.reactions = shipped["reactions"]
            mari.affection_events = shipped["affection_events"]
            mari.save()


class Migration(migrations.Migration):
    dependencies = [("companion", "0006_reactions")]

    operations = [migrations.RunPython(add_reactions, migrations.RunPython.noop)]
