"""Imports a character from a card, and exports one."""

from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify

from agl.core.design.sections import checked, plain
from agl.core.models import Game
from agl.core.storable import check_storable
from companion import resources
from companion.cards import files, mapping
from companion.cards.values import text_of
from companion.domain.care import Care
from companion.domain.persona import MAX_NAME_LENGTH
from companion.models import Character
from companion.services import characters

FORMATS = {"png": "image/png", "json": "application/json"}
MAX_SLUG_LENGTH = 40
#: All else that a writer sets travels in the card's extension, so a new field needs nothing here.
EXTENSION_FIELDS = {
    field.name: field
    for field in Character._meta.concrete_fields
    if field.editable and field.name not in {"id", "game", "slug", *mapping.MAPPED}
}


def import_card(
    game: Game, raw: bytes, file_stem: str, slug: str = ""
) -> tuple[Character, list[str]]:
    """The new character, and what of the card is not used. Raises BadCard."""
    card = files.read_card(raw)
    mapping.check_is_card(card.document)
    imported = mapping.read_fields(card.document)
    character = Character(game=game, portrait=card.portrait, **imported.values)
    character.name = character.name or text_of(file_stem)[:MAX_NAME_LENGTH] or "Unnamed"
    character.card = files.write_json(card.document)
    unused = [*imported.unused, *card.unused, *_apply_extension(character, imported.extension)]
    with transaction.atomic():
        Game.objects.select_for_update(no_key=True).get(pk=game.pk)  # against a double click
        character.slug = slug or _free_slug(game, character.name, file_stem)
        try:
            character.full_clean()
        except ValidationError as error:
            raise files.BadCard(" ".join(error.messages)) from None
        character.save()
    return character, unused


def export_card(character: Character, file_format: str) -> bytes:
    original = files.parse_json(bytes(character.card) or b"{}")
    imported = mapping.read_fields(original)
    as_imported = Character(**imported.values)
    _apply_extension(as_imported, imported.extension)
    extension = imported.extension | {
        name: plain(getattr(character, name))
        for name in EXTENSION_FIELDS
        if plain(getattr(character, name)) != plain(getattr(as_imported, name))
    }
    values = {name: getattr(character, name) for name in mapping.MAPPED}
    write = files.write_png if file_format == "png" else files.write_json
    return write(mapping.write_card(values, extension, original), bytes(character.portrait))


def _apply_extension(character: Character, extension: dict[str, Any]) -> list[str]:
    """Takes each field that is sound. Returns what was left out."""
    unused = [f"extensions.agl.{name[:40]}" for name in extension if name not in EXTENSION_FIELDS]
    for name, field in EXTENSION_FIELDS.items():
        if name not in extension:
            continue
        before = getattr(character, name)
        try:
            check_storable(extension[name])
            setattr(character, name, field.clean(checked(field, extension[name]), character))
            character.to_persona()
        except (ValueError, ValidationError) as error:
            setattr(character, name, before)
            unused.append(f"extensions.agl.{name}: {error}")
    return [*unused, *_drop_care_lines(character)]


def _drop_care_lines(character: Character) -> list[str]:
    """A stranger's card does not get to word the answer to a death, or to talk of self-harm."""
    shipped, dropped = resources.default_character()["templates"], set[str]()
    templates: dict[str, Any] = {}
    for language, lines in character.templates.items():
        foreign = {n for n in lines if n in list(Care) and lines[n] != shipped[language].get(n)}
        templates[language] = {name: lines[name] for name in lines if name not in foreign}
        dropped |= foreign
    character.templates = templates
    return [f"lines for {', '.join(sorted(dropped))}: care has its own"] if dropped else []


def _free_slug(game: Game, *names: str) -> str:
    """A shared character's slug counts as taken, or the new one would hide it."""
    base = next(filter(None, map(slugify, names)), "character")[:MAX_SLUG_LENGTH].strip("-")
    taken = characters.slugs_open_to(game)
    candidates = chain([base], (f"{base}-{number}" for number in count(2)))
    return next(slug for slug in candidates if slug not in taken)
