"""Finds a game's characters, and reads lines in the light of their profiles."""

from datetime import datetime
from functools import lru_cache

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from agl.core.api.errors import invalid
from agl.core.caching import ttl_cache
from agl.core.models import Game
from companion import resources
from companion.domain.persona import Persona
from companion.domain.reading import Correction, Reading, Speaker
from companion.models import Character, CrisisContacts
from companion.reader import Adaptation, read
from companion.services.review import corrections


def get_persona(game: Game, slug: str) -> Persona:
    if persona := find_persona(game, slug):
        return persona
    listed = ", ".join(slugs_open_to(game))
    raise invalid("character", f"There is no such character. Try: {listed}.", "unknown_character")


def slugs_open_to(game: Game) -> list[str]:
    known = Character.objects.filter(_open_to(game.pk)).values_list("slug", flat=True)
    return sorted({resources.DEFAULT_CHARACTER, *known})


def versions(game_id: int, slug: str) -> QuerySet[Character]:
    """The game's own first, then the shared one that it hides."""
    own_first = F("game_id").asc(nulls_last=True)
    return Character.objects.filter(_open_to(game_id), slug=slug).order_by(own_first)


def find_persona(game: Game, slug: str) -> Persona | None:
    return _persona((game.pk, slug))


def read_line(game: Game, slug: str, text: str, speaker: Speaker) -> Reading:
    """Read a line with all that staff have taught the game."""
    persona = get_persona(game, slug)
    correction = corrections.correction_for(game, slug, speaker, text)
    return read_with(persona, text, speaker, correction, corrections.adaptation_for(game))


def read_template(game: Game, slug: str, text: str) -> Reading:
    """As `read_line`, for her own ready-made lines, which come round again and again."""
    speaker = Speaker.CHARACTER
    was_judged = corrections.has_judged_her((game.pk, slug))
    correction = corrections.correction_for(game, slug, speaker, text) if was_judged else None
    return _read_once(
        get_persona(game, slug), text, speaker, correction, corrections.adaptation_for(game)
    )


def read_with(
    persona: Persona | None,
    text: str,
    speaker: Speaker,
    correction: Correction | None,
    adaptation: Adaptation | None,
) -> Reading:
    profile, names = (persona.profile, persona.names) if persona else (None, ())
    return read(text, speaker, profile, names=names, correction=correction, adaptation=adaptation)


_read_once = lru_cache(maxsize=4096)(read_with)


def install_default() -> Character:
    """Store Mari for staff to edit, unless she is there already."""
    character, _ = Character.objects.get_or_create(
        game=None, slug=resources.DEFAULT_CHARACTER, defaults=resources.default_character()
    )
    return character


def restore_default(selected: QuerySet[Character]) -> int:
    shipped = vars(Character(**resources.default_character()))
    kept = ("id", "game", "slug", "updated_at")
    values = {
        f.name: shipped[f.name] for f in Character._meta.concrete_fields if f.name not in kept
    }
    copies = selected.filter(slug=resources.DEFAULT_CHARACTER)
    return copies.update(updated_at=timezone.now(), **values)


def crisis_contacts(game: Game, language: str) -> str:
    return resources.care_book().contacts_for(language, _contacts(game.pk))


@ttl_cache
def _contacts(game_id: int) -> dict[str, str]:
    own = CrisisContacts.objects.filter(game=game_id).order_by("language")
    return dict(own.values_list("language", "text"))


@ttl_cache
def _persona(key: tuple[int, str]) -> Persona | None:
    game_id, slug = key
    if version := versions(game_id, slug).values_list("pk", "updated_at").first():
        return _compiled(*version)
    return install_default().to_persona() if slug == resources.DEFAULT_CHARACTER else None


@lru_cache(maxsize=64)
def _compiled(pk: int, updated_at: datetime) -> Persona | None:
    character = Character.objects.defer("portrait", "card").filter(pk=pk).first()
    return character.to_persona() if character else None


def _open_to(game_id: int) -> Q:
    return Q(game=game_id) | Q(game=None)
