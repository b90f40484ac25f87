"""A character as staff wrote her, checked and made ready for use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypeVar

from pydantic import StringConstraints, TypeAdapter, ValidationError

from agl.text.line import Line
from agl.text.phrases import PhraseMatcher
from companion.domain.affection import Stage
from companion.domain.languages import LANGUAGES
from companion.domain.reading import Profile, ProfileError
from companion.domain.templates import ANY_STAGE, BANDS, OCCASIONS, SLOTS, Bank

T = TypeVar("T")

MAX_LINE_LENGTH = 2000
PROFILE_FIELDS = tuple(Profile.__dataclass_fields__)

_Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LINE_LENGTH)
]
_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
_NAMES = TypeAdapter(tuple[_Phrase, ...])
_STAGE_PROMPTS = TypeAdapter(dict[Stage, _Text])
_TOPICS = TypeAdapter(dict[_Phrase, tuple[_Phrase, ...]])
_BANK = TypeAdapter(dict[str, dict[str, dict[str, tuple[_Text, ...]]]])
_SHELF_NAMES = (ANY_STAGE, *dict.fromkeys(BANDS.values()), *Stage)


class PersonaError(ValueError):
    """A character that cannot be used. `field` names the one at fault."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True, eq=False)
class Persona:
    name: str
    names: tuple[str, ...]  # all that players call her
    description: str
    profile: Profile
    stage_prompts: Mapping[Stage, str]
    topics: PhraseMatcher[str]
    templates: Bank

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        try:
            profile = Profile.from_dict({name: fields[name] for name in PROFILE_FIELDS})
        except ProfileError as error:
            raise PersonaError(error.field, str(error)) from None
        topics = _checked(_TOPICS, fields, "topics")
        topic_matcher = _topic_matcher(topics)
        templates = _checked(_BANK, fields, "templates")
        _check_bank(templates, topics)
        return cls(
            name=fields["name"],
            names=(fields["name"], *_checked(_NAMES, fields, "nicknames")),
            description=fields["persona"],
            profile=profile,
            stage_prompts=_checked(_STAGE_PROMPTS, fields, "stage_prompts"),
            topics=topic_matcher,
            templates=templates,
        )

    def topic_of(self, line: Line) -> str | None:
        return next((match.value for match in self.topics.find(line)), None)


def _checked(shape: TypeAdapter[T], fields: Mapping[str, Any], name: str) -> T:
    try:
        return shape.validate_python(fields[name])
    except ValidationError as error:
        first = error.errors()[0]
        path = " > ".join(str(step) for step in (name, *first["loc"]) if step != "[key]")
        raise PersonaError(name, f"{path}: {first['msg']}") from None


def _topic_matcher(topics: Mapping[str, tuple[str, ...]]) -> PhraseMatcher[str]:
    if taken := OCCASIONS.intersection(topics):
        raise PersonaError("topics", f"“{min(taken)}” is a built-in occasion; rename the topic.")
    try:
        return PhraseMatcher((cue, topic) for topic, cues in topics.items() for cue in cues)
    except ValueError as error:
        raise PersonaError("topics", str(error)) from None


def _check_bank(bank: Bank, topics: Mapping[str, object]) -> None:
    for language, occasions in bank.items():
        _check_key(language, LANGUAGES, "templates")
        for occasion, shelves in occasions.items():
            _check_key(occasion, (*sorted(OCCASIONS), *topics), f"templates > {language}")
            path = f"templates > {language} > {occasion}"
            for shelf, lines in shelves.items():
                _check_key(shelf, _SHELF_NAMES, path)
                _check_slots(lines, occasion, path)


def _check_slots(lines: Sequence[str], occasion: str, path: str) -> None:
    own = SLOTS.get(occasion, "")
    needs_its_slot = own not in ("", "{count}")
    # On other occasions, "{name}" may be her own text.
    slots = set(SLOTS.values()) if needs_its_slot else {"{count}"}
    for slot in sorted(slots - {own}):
        if any(slot in line for line in lines):
            raise PersonaError("templates", f"{path}: there is no {slot} to fill in here.")
    if needs_its_slot and not all(own in line for line in lines):
        raise PersonaError("templates", f"{path}: each line needs {own}.")


def _check_key(key: str, allowed: tuple[str, ...], path: str) -> None:
    if key not in allowed:
        raise PersonaError("templates", f"{path}: “{key}” is not one of {', '.join(allowed)}.")
