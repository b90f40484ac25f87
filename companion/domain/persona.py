"""A character as staff wrote her, checked and made ready for use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from agl.text.line import Line
from agl.text.phrases import PhraseMatcher
from companion.domain import lore, macros
from companion.domain.affection import Stage
from companion.domain.event_rules import AffectionRule, EventRules, ReactionRule
from companion.domain.faults import Path, first_fault, located
from companion.domain.languages import LANGUAGES
from companion.domain.lore import Lorebook, LoreEntry
from companion.domain.reading import Profile, ProfileError
from companion.domain.templates import OCCASIONS, SHELF_NAMES, SLOTS, Bank

T = TypeVar("T")

MAX_NAME_LENGTH = 100
MAX_LINE_LENGTH = 2000
MAX_TEXT_LENGTH = 50_000
#: How much of each text is used. The rest is only kept.
USED_LENGTHS = {
    "persona": 16_000,
    "personality": 4000,
    "scenario": 4000,
    "greeting": 4000,
    "example_dialogue": 4000,
}
PROFILE_FIELDS = tuple(Profile.__dataclass_fields__)

_Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LINE_LENGTH)
]
_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
_NAMES = TypeAdapter(tuple[_Phrase, ...])
_STAGE_PROMPTS = TypeAdapter(dict[Stage, _Text])
_TOPICS = TypeAdapter(dict[_Phrase, tuple[_Phrase, ...]])
_BANK = TypeAdapter(dict[str, dict[str, dict[str, tuple[_Text, ...]]]])
_LORE = TypeAdapter(Annotated[tuple[LoreEntry, ...], Field(max_length=lore.MAX_ENTRIES)])
_REACTIONS = TypeAdapter(tuple[ReactionRule, ...])
_AFFECTION_EVENTS = TypeAdapter(tuple[AffectionRule, ...])


class PersonaError(ValueError):
    """A character that cannot be used. `field` is the one at fault, `path` the place in it."""

    def __init__(self, field: str, message: str, path: Path = ()) -> None:
        super().__init__(located(path, message))
        self.field, self.path = field, path


@dataclass(frozen=True, eq=False)
class Persona:
    name: str
    names: tuple[str, ...]  # all that players call her
    description: str
    personality: str
    scenario: str
    example_dialogue: str
    greeting: str  # what she says on first meeting a player
    lore: Lorebook
    profile: Profile
    stage_prompts: Mapping[Stage, str]
    topics: PhraseMatcher[str]
    templates: Bank
    event_rules: EventRules

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        try:
            profile = Profile.from_dict({name: fields[name] for name in PROFILE_FIELDS})
        except ProfileError as error:
            raise PersonaError(error.field, error.message, error.path) from None
        topics = _checked(_TOPICS, fields, "topics")
        topic_matcher = _topic_matcher(topics)
        templates = _checked(_BANK, fields, "templates")
        _check_bank(templates, topics)
        texts = {key: fields[key][:length] for key, length in USED_LENGTHS.items()}
        greeting = macros.for_speech(texts.pop("greeting"), fields["name"])
        texts = {key: macros.for_prompt(text, fields["name"]) for key, text in texts.items()}
        return cls(
            name=fields["name"],
            names=(fields["name"], *_checked(_NAMES, fields, "nicknames")),
            description=texts.pop("persona"),
            **texts,
            greeting=greeting,
            lore=_lorebook(fields),
            profile=profile,
            stage_prompts=_checked(_STAGE_PROMPTS, fields, "stage_prompts"),
            topics=topic_matcher,
            templates=templates,
            event_rules=EventRules(
                _checked(_REACTIONS, fields, "reactions"),
                _checked(_AFFECTION_EVENTS, fields, "affection_events"),
                fields["daily_event_cap"] or 0,  # a form may have left it out
            ),
        )

    def topic_of(self, line: Line) -> str | None:
        return next((match.value for match in self.topics.find(line)), None)


def _checked(shape: TypeAdapter[T], fields: Mapping[str, Any], name: str) -> T:
    try:
        return shape.validate_python(fields[name])
    except ValidationError as error:
        path, fix = first_fault(error)
        raise PersonaError(name, fix, path) from None


def _lorebook(fields: Mapping[str, Any]) -> Lorebook:
    entries, name = _checked(_LORE, fields, "lore"), fields["name"]
    if sum(len(entry.content) for entry in entries) > lore.MAX_TOTAL_LENGTH:
        raise PersonaError("lore", f"Shorten it to {lore.MAX_TOTAL_LENGTH:,} characters in all.")
    filled = []
    for at, entry in enumerate(entries):
        if max(len(entry.keys), len(entry.secondary_keys)) > lore.MAX_KEYS:
            raise PersonaError("lore", f"Keep at most {lore.MAX_KEYS} keys.", (at,))
        if entry.enabled and (content := macros.for_prompt(entry.content, name)):
            keys = tuple(macros.with_name(key, name) for key in entry.keys)
            filled.append(replace(entry, content=content, keys=tuple(filter(None, keys))))
    return Lorebook(tuple(filled), fields["lore_budget"], fields["lore_depth"])


def _topic_matcher(topics: Mapping[str, tuple[str, ...]]) -> PhraseMatcher[str]:
    if taken := OCCASIONS.intersection(topics):
        raise PersonaError("topics", f"“{min(taken)}” is a built-in occasion; rename the topic.")
    try:
        return PhraseMatcher((cue, topic) for topic, cues in topics.items() for cue in cues)
    except ValueError as error:
        raise PersonaError("topics", str(error)) from None


def _check_bank(bank: Bank, topics: Mapping[str, object]) -> None:
    for language, occasions in bank.items():
        _check_key((language,), LANGUAGES)
        for occasion, shelves in occasions.items():
            if occasion not in OCCASIONS and occasion not in topics:
                close = get_close_matches(occasion, [*OCCASIONS, *topics], 1, 0.75)
                fix = f"Did you mean {close[0]}?" if close else "Add the topic, or empty its lines."
                message = f"“{occasion}” is not one of the occasions or topics. {fix}"
                raise PersonaError("templates", message, (language, occasion))
            for shelf, lines in shelves.items():
                _check_key((language, occasion, shelf), SHELF_NAMES)
                _check_slots(lines, occasion, (language, occasion, shelf))


def _check_slots(lines: Sequence[str], occasion: str, path: Path) -> None:
    own = SLOTS.get(occasion, "")
    needs_its_slot = own not in ("", "{count}")
    # On other occasions, "{name}" may be her own text.
    slots = set(SLOTS.values()) if needs_its_slot else {"{count}"}
    for slot in sorted(slots - {own}):
        if any(slot in line for line in lines):
            raise PersonaError("templates", f"There is no {slot} to fill in here. Remove it.", path)
    if needs_its_slot and not all(own in line for line in lines):
        raise PersonaError("templates", f"Each line needs {own}.", path)


def _check_key(path: Path, allowed: tuple[str, ...]) -> None:
    if path[-1] not in allowed:
        raise PersonaError("templates", f"“{path[-1]}” is not one of {', '.join(allowed)}.", path)
