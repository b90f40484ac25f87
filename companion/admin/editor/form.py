from copy import copy
from functools import partial
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminFileFieldWidget, UnfoldBooleanWidget

from agl.core.design.sections import ErrorAt
from companion.admin.editor import event_text, plain_text
from companion.admin.editor.fields import (
    Boxes,
    BoxesField,
    GrowingTextarea,
    LinesField,
    PlainTextField,
    ReactionsField,
    StagePromptsField,
    tidy,
)
from companion.cards.files import MAX_FILE_BYTES, MB, BadCard, as_portrait
from companion.domain.persona import USED_LENGTHS
from companion.models import Character

LORE_EXAMPLE = """\
=== The old lighthouse
keys: lighthouse, lamp

It went dark the winter that {{char}}'s brother left."""


def one_a_line(help_text: str) -> PlainTextField:
    return PlainTextField(plain_text.write_list, plain_text.read_list, help_text=help_text)


def pairs(what: str, example: str, read: Any, write: Any = str) -> PlainTextField:
    return PlainTextField(
        partial(plain_text.write_pairs, write_value=write),
        partial(plain_text.read_pairs, read_value=read, example=example),
        help_text=f"{what} One a line, such as “{example}”.",
    )


class CharacterForm(forms.ModelForm[Character]):
    nicknames = one_a_line("Other names that players use, one a line.")
    stage_prompts = StagePromptsField(
        label="At each stage of affection", help_text="An empty box uses the text in grey."
    )
    templates = LinesField(label="Replies without a model")
    topics = PlainTextField(
        plain_text.write_groups,
        plain_text.read_groups,
        help_text="A topic in brackets, such as [ramen], and under it the words that bring it up, "
        "one a line. Once saved, it has a box for its lines.",
    )
    reactions = ReactionsField()
    affection_events = PlainTextField(
        event_text.write_affection,
        event_text.read_affection,
        help_text="Events that move affection, one a line: “player.gift when rarity = epic: +5”.",
    )
    lore = PlainTextField(
        plain_text.write_lore,
        plain_text.read_lore,
        widget=GrowingTextarea({"placeholder": LORE_EXAMPLE}),
        help_text="Each entry starts with “=== its name”. Under that may stand “keys:”, "
        "“also needs:” and “options:” (always, off, exact case, order 5), then its text. It enters "
        "the prompt when a key is said, or when a line is close to it in meaning.",
    )
    speech_patterns = one_a_line("Words that mark the character's speech, one a line.")
    character_phrases = pairs(
        "What a phrase means, its sentiment from -1 to 1, and its trait.",
        "not bad = High praise. | 0.5 | tsundere",
        plain_text.read_meaning,
        plain_text.write_meaning,
    )
    tsundere_indicators = pairs("Phrases that suggest tsundere, from 0 to 1.", "hmph = 0.5", float)
    farewell_phrases = pairs(
        "Each is casual, formal, tsundere, genuine or hostile.", "see you = casual", str.lower
    )
    character_traits = pairs("From 0 to 1.", "tsundere = 0.9", float)

    new_portrait = forms.FileField(
        label="Portrait", required=False, widget=UnfoldAdminFileFieldWidget({"accept": "image/*"})
    )
    remove_portrait = forms.BooleanField(required=False, widget=UnfoldBooleanWidget)
    opened_version = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        widgets = dict.fromkeys(USED_LENGTHS, GrowingTextarea)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.version = self.instance.updated_at.isoformat() if self.instance.pk else ""
        self.initial["opened_version"] = self.version
        for widget in self._boxes.values():
            widget.character = copy(self.instance)  # cleaning may leave the instance unusable

    def clean_new_portrait(self) -> bytes | None:
        upload = self.cleaned_data["new_portrait"]
        try:
            if upload and upload.size > MAX_FILE_BYTES:
                raise BadCard(f"A portrait is at most {MAX_FILE_BYTES // MB} MB.")
            return as_portrait(upload.read()) if upload else None
        except BadCard as error:
            raise forms.ValidationError(str(error)) from None

    def clean_opened_version(self) -> str:
        opened = self.cleaned_data["opened_version"]
        if opened and self.version and opened != self.version:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["opened_version"] = self.version
            self.add_error(
                None,
                "This character was saved by someone else, or in another tab, after you opened it. "
                "Your text is still here. Save again to replace theirs.",
            )
        return self.version

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        for name, field in self.fields.items():
            if name in USED_LENGTHS and name in cleaned:
                cleaned[name] = tidy(cleaned[name])
            # Text cannot show everything, such as a comma in a lore key.
            elif isinstance(field, PlainTextField | BoxesField) and name not in self.changed_data:
                self.errors.pop(name, None)
                cleaned[name] = self.initial.get(name) or getattr(self.instance, name)
        if cleaned.get("new_portrait") or cleaned.get("remove_portrait"):
            self.instance.portrait = cleaned.get("new_portrait") or b""
        return super().clean() or cleaned

    def full_clean(self) -> None:
        super().full_clean()
        for name, widget in self._boxes.items():
            errors = self.errors.as_data().get(name, ())
            widget.faults = [error for error in errors if isinstance(error, ErrorAt)]

    @property
    def _boxes(self) -> dict[str, Boxes]:
        widgets = {name: field.widget for name, field in self.fields.items()}
        return {name: widget for name, widget in widgets.items() if isinstance(widget, Boxes)}
