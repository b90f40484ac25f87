from typing import Any

from django.db import migrations

from companion import resources

NEW_OCCASIONS = """
about_self answer consent either_or flirting her_age her_body her_doings her_dreams her_experience
her_fears her_home her_opinion her_past her_people hungry known_from_game known_name known_words
making_up named_choice new_name offer open_question past_event reassurance refusal remark request
resolve stepping_away teasing that_event their_likes their_people their_work topic_change unhappy
""".split()  # noqa: SIM905


def add_lines(apps: Any, schema_editor: Any) -> None:
    """No line is replaced, and a Mari whom staff have rewritten gets none in the old voice."""
    shipped = resources.default_character()
    for mari in apps.get_model("companion", "Character").objects.filter(slug="mari"):
        if mari.persona.split() != shipped["persona"].split():
            continue
        for language in mari.templates.keys() & shipped["templates"].keys():
            lines = shipped["templates"][language]
            new = {name: lines[name] for name in NEW_OCCASIONS if name in lines}
            mari.templates[language] = new | mari.templates[language]
        mari.save()


class Migration(migrations.Migration):
    dependencies = [("companion", "0003_memory")]

    operations = [migrations.RunPython(add_lines, migrations.RunPython.noop)]
