"""Form fields that hold a character's JSON as plain text."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from agl.core.design.sections import ErrorAt
from agl.core.storable import Unstorable, check_storable
from companion import resources
from companion.admin.editor import event_text, plain_text
from companion.admin.editor.plain_text import BadText
from companion.domain.affection import Stage
from companion.domain.faults import located
from companion.domain.languages import LANGUAGES
from companion.domain.templates import ANY_STAGE, SHELF_NAMES
from companion.models import Character
from companion.services import occasions

MIN_ROWS, MAX_ROWS = 3, 24


class Typed(dict[str, str]):
    """What several boxes hold, as opposed to the stored value that they show."""


class GrowingTextarea(forms.Textarea):
    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        look = {"rows": rows_for(value or ""), "class": "companion-text"}
        return super().get_context(name, value, (attrs or {}) | look)


def rows_for(text: str) -> int:
    return max(MIN_ROWS, min(MAX_ROWS, text.count("\n") + len(text) // 120 + 2))


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def read_text(read: Callable[[str], Any], text: str) -> Any:
    try:
        value = read(tidy(text))
        check_storable(value)
    except (BadText, Unstorable) as error:
        raise ValidationError(str(error)) from None
    return value


class PlainTextField(forms.Field):
    widget = GrowingTextarea

    def __init__(
        self, write: Callable[[Any], str], read: Callable[[str], Any], **options: Any
    ) -> None:
        super().__init__(required=False, **options)
        self.write, self.read = write, read

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.write(value) if value else ""

    def to_python(self, value: Any) -> Any:
        return read_text(self.read, value or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return tidy(self.prepare_value(initial)) != tidy(data or "")


class Boxes(forms.Widget):
    """Many text boxes for one field, each named `field.key`."""

    use_fieldset = True

    def __init__(self) -> None:
        super().__init__()
        #: Set by the form: the character as it was opened, and this field's errors.
        self.character = Character()
        self.faults: list[ErrorAt] = []

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Typed:
        keys = (key for key in data if key.startswith(f"{name}."))
        return Typed({key.removeprefix(f"{name}."): tidy(data[key]) for key in keys})

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return not self.value_from_datadict(data, files, name)

    def format_value(self, value: Any) -> Any:
        return value


class BoxesField(forms.Field):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def texts_of(self, stored: Any) -> dict[str, str]:
        raise NotImplementedError

    def prepare_value(self, value: Any) -> Typed:
        return value if isinstance(value, Typed) else Typed(self.texts_of(value or {}))

    def has_changed(self, initial: Any, data: Any) -> bool:
        before, after = (
            {key: tidy(text) for key, text in self.prepare_value(value).items() if text}
            for value in (initial, data)
        )
        return bool(data) and before != after


class StagePromptsWidget(Boxes):
    template_name = "companion/editor/stage_prompts.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        defaults = resources.wording()["stage"]
        stages = [(stage.value, value.get(stage, ""), defaults[stage]) for stage in Stage]
        return {"name": name, "stages": stages}


class StagePromptsField(BoxesField):
    widget = StagePromptsWidget

    def texts_of(self, stored: Any) -> dict[str, str]:
        return dict(stored)

    def to_python(self, value: Any) -> dict[str, str]:
        return {stage: read_text(str, text) for stage, text in value.items() if text}


class LinesWidget(Boxes):
    template_name = "companion/editor/lines.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        typed = [key.partition(".")[2] for key, text in value.items() if text]
        languages = []
        for language in sorted(LANGUAGES):
            boxes = [
                self._box(f"{language}.{occasion.name}", occasion, value)
                for occasion in occasions.briefs(language, [*self.character.topics, *typed])
            ]
            missing = sum(box["is_missing"] for box in boxes)
            languages.append({"code": language, "boxes": boxes, "missing": missing})
        return {"name": name, "languages": languages, "stages": SHELF_NAMES}

    def _box(self, key: str, occasion: occasions.OccasionBrief, texts: Typed) -> dict[str, Any]:
        text = texts.get(key, "")
        lines = [line for line in text.split("\n") if line.strip()]
        count = sum(not plain_text.HEADING.fullmatch(line.strip()) for line in lines)
        return {
            "key": key,
            "occasion": occasion,
            "text": text,
            "rows": rows_for(text),
            "count": count,
            "is_missing": not (count or occasion.is_care),
            "errors": [e.message for e in self.faults if key == ".".join(map(str, e.path[:2]))],
        }


class LinesField(BoxesField):
    widget = LinesWidget

    def texts_of(self, stored: Any) -> dict[str, str]:
        return {
            f"{language}.{occasion}": write_lines(shelves)
            for language, lines in stored.items()
            for occasion, shelves in lines.items()
        }

    def to_python(self, value: Any) -> dict[str, Any]:
        bank: dict[str, Any] = {}
        errors = []
        for key, text in value.items():
            language, _, occasion = key.partition(".")
            try:
                if shelves := read_text(read_lines, text):
                    bank.setdefault(language, {})[occasion] = shelves
            except ValidationError as error:
                path = (language, occasion)
                errors.append(ErrorAt(located(path, error.messages[0]), path))
        if errors:
            raise ValidationError(errors)
        return bank


class ReactionsWidget(Boxes):
    template_name = "companion/editor/reactions.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        boxes, first = [], 0
        for key, text in enumerate([*filter(None, value.values()), ""]):
            title, *rest = text.split("\n")
            places = range(first, first + max(1, text.count(plain_text.BLOCK_MARK)))
            errors = [e.message for e in self.faults if e.path and e.path[0] in places]
            box = {"key": key, "text": text, "rows": max(6, rows_for(text)), "errors": errors}
            when = next((line for line in rest if line.startswith("when:")), "")
            boxes.append(box | {"title": title.strip("= ")[:60], "when": when})
            first = places.stop
        missing = [
            (language, [brief.name.partition(".")[2] for brief in briefs])
            for language in sorted(LANGUAGES)
            if (briefs := occasions.missing_reactions(self.character.reactions, language))
        ]
        return {"name": name, "boxes": boxes, "missing": missing}


class ReactionsField(BoxesField):
    widget = ReactionsWidget

    def texts_of(self, stored: Any) -> dict[str, str]:
        return {str(at): event_text.write_reaction(rule) for at, rule in enumerate(stored)}

    def to_python(self, value: Any) -> list[dict[str, Any]]:
        rules: list[dict[str, Any]] = []
        for text in value.values():
            try:
                rules += read_text(event_text.read_reactions, text)
            except ValidationError as error:
                raise ErrorAt(located((len(rules),), error.messages[0]), (len(rules),)) from None
        return rules


def write_lines(shelves: Mapping[str, Any]) -> str:
    in_order = {name: shelves[name] for name in SHELF_NAMES if name in shelves}
    return plain_text.write_groups(in_order, ANY_STAGE)


def read_lines(text: str) -> dict[str, list[str]]:
    shelves = plain_text.read_groups(text, ANY_STAGE, SHELF_NAMES)
    return {name: lines for name, lines in shelves.items() if lines}
