"""Characters and crisis contacts in a game's files."""

from collections.abc import Iterable
from typing import Any

from agl.core.design.sections import Field, Section
from companion import resources
from companion.cards.files import check_portrait, parse_json
from companion.models import Character, Conversation, CrisisContacts


class CharacterSection(Section[Character]):
    model = Character
    name = "characters"
    help = "A character. The file's name is the slug that requests send."
    key = ("slug",)
    has_folder = True
    attachments = {"portrait": ".png", "card": ".card.json"}

    def shared_rows(self) -> Iterable[Character]:
        return Character.objects.filter(game=None)

    def load(self, field: Field, value: Any) -> Any:
        value = super().load(field, value)
        if field.name == "portrait":
            check_portrait(value)
        elif field.name == "card":
            parse_json(value)
        return value

    def is_as_shipped(self, shared: Character) -> bool:
        shipped = Character(slug=resources.DEFAULT_CHARACTER, **resources.default_character())
        return self.dump(shared) == self.dump(shipped)

    def why_needed(self, row: Character) -> str | None:
        talks = Conversation.objects.filter(game=row.game_id, character=row.slug)
        return "players have talked to this character" if talks.exists() else None


class CrisisContactsSection(Section[CrisisContacts]):
    model = CrisisContacts
    name = "crisis_contacts"
    help = "[[crisis_contacts]]: where to send a player who speaks of self-harm, by language."
    key = ("language",)


SECTIONS: list[Section[Any]] = [CharacterSection(), CrisisContactsSection()]
