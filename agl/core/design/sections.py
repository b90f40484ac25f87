"""How one model's rows appear in a game's files. Each app registers its own in `hooks.py`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db import models

from agl.core.models import Game

Row = TypeVar("Row", bound=models.Model)
Field = models.Field[Any, Any]

#: TOML has no null, so this empties a field whose default is not empty.
EMPTY = ""
#: What a file must give for each kind of field, and how to say so.
EXPECTED: list[tuple[type[Field], tuple[type, ...], str]] = [
    (models.BooleanField, (bool,), "true or false, without quotes"),
    (models.IntegerField, (int,), "a whole number, without quotes"),
    (models.DecimalField, (int, float), "a number, without quotes"),
    (models.FloatField, (int, float), "a number, without quotes"),
    (models.JSONField, (dict, list), "a list or a table"),
    (models.BinaryField, (bytes,), "a file of its own"),
    (models.Field, (str,), "text in quotes"),
]


class ErrorAt(ValidationError):
    """For a JSON field, with the place inside it, so that a file's line can be named."""

    def __init__(self, message: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.path = path


@dataclass(frozen=True)
class Codec:
    """For a field that is not written as it is stored."""

    name: str
    dump: Callable[[Any], Any]
    #: Raises ValueError with a message for the designer.
    load: Callable[[Any], Any]


class Section(Generic[Row]):
    """Every editable field of the model is written, so a new field needs nothing here."""

    model: type[Row]
    name: str
    #: The comment that opens its file.
    help: str
    #: The fields that tell one row from another.
    key: tuple[str, ...]
    #: The rows' order means something, and is that of their primary keys.
    is_ordered = False
    #: Each row is a file in a folder, named by its key.
    has_folder = False
    #: Fields that are kept beside that file, and their endings.
    attachments: Mapping[str, str] = {}
    codecs: Mapping[str, Codec] = {}
    #: Fields that are written even where they have their defaults.
    always_written: tuple[str, ...] = ()

    def rows(self, game: Game) -> list[Row]:
        order = ("pk",) if self.is_ordered else ()
        rows = list(self.model._default_manager.filter(game=game).order_by(*order))
        return rows if self.is_ordered else sorted(rows, key=self.key_of)

    def shared_rows(self) -> Iterable[Row]:
        """The rows that every game sees, unless it has its own with the same key."""
        return ()

    def is_as_shipped(self, shared: Row) -> bool:
        """A shared row that staff have not changed is in every installation, so is not written."""
        return False

    def why_needed(self, row: Row) -> str | None:
        """Why the row must not be removed."""
        return None

    def warnings(self, game: Game, changed: list[Row]) -> Iterable[tuple[Row, str]]:
        """What is allowed but probably not meant. Runs once all is saved."""
        return ()

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By their names in a file, the key first."""
        editable = [
            field
            for field in self.model._meta.concrete_fields
            if (field.editable or field.name in self.attachments)
            and not field.primary_key
            and field.name != "game"
        ]
        editable.sort(key=lambda field: field.name not in self.key)
        return {self.name_of(field.name): field for field in editable}

    def name_of(self, field_name: str) -> str:
        return self.codecs[field_name].name if field_name in self.codecs else field_name

    def key_of(self, row: Row) -> tuple[str, ...]:
        return tuple(str(self._dump(name, getattr(row, name))).lower() for name in self.key)

    def label(self, row: Row) -> str:
        return " ".join(filter(None, self.key_of(row)))

    def dump(self, row: Row) -> dict[str, Any]:
        values = {}
        for name, field in self.fields.items():
            value = getattr(row, field.attname)
            if field.name in self.always_written or plain(value) != plain(field.get_default()):
                values[name] = EMPTY if value is None else self._dump(field.name, value)
        return values

    def load(self, field: Field, value: Any) -> Any:
        """The value to store, or ValueError."""
        if field.null and value == EMPTY:
            return None
        if field.name in self.codecs:
            return self.codecs[field.name].load(value)
        return checked(field, value)

    def _dump(self, field_name: str, value: Any) -> Any:
        return plain(self.codecs[field_name].dump(value) if field_name in self.codecs else value)


def checked(field: Field, value: Any) -> Any:
    """Django would turn 1.5 into 1 and a list into text without a word."""
    types, expected = next(rest for kind, *rest in EXPECTED if isinstance(field, kind))
    if type(value) not in types:
        raise ValueError(f"Write {expected}.")
    return Decimal(str(value)) if isinstance(field, models.DecimalField) else value


def plain(value: Any) -> Any:
    """As TOML holds it, and the same from every database: Postgres reorders an object's keys."""
    match value:
        case dict():
            return {key: plain(item) for key, item in sorted(value.items()) if item is not None}
        case list() | tuple():
            return [plain(item) for item in value]
        case str():
            return str(value).replace("\r\n", "\n")  # as browsers send it
        case Decimal():
            return float(value)
        case memoryview():
            return bytes(value)
    return value


class GameSettings(Section[Game]):
    model = Game
    name = "game"
    help = "The game's settings. One that is left out stays as it is."
    key = ()

    def __init__(self) -> None:
        del self.fields["slug"]  # given when the files are applied, so that they fit any game
        self.always_written = tuple(self.fields)

    def rows(self, game: Game) -> list[Game]:
        return [game]

    def label(self, row: Game) -> str:
        return "settings"


SETTINGS = GameSettings()
