"""The chat beside the editor."""

import json
import re
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agl.core.admin.forms import GameFilterForm
from agl.core.choices import choices_of
from agl.core.models import Game
from companion.admin.editor.form import CharacterForm
from companion.domain.affection import Stage
from companion.domain.persona import MAX_LINE_LENGTH
from companion.models import Character
from companion.services import trials

LINES_KEPT = 12
EVENT = re.compile(r"/([^\s{]{1,100})\s*(\{.*)?")
ONLY_FOR_SAVING = ("slug", "new_portrait", "opened_version")


class TrialChatForm(GameFilterForm):
    """Its game is the one whose budget pays for the model. With none, templates answer."""

    prefix = "chat"
    use_required_attribute = False

    text = forms.CharField(
        label="The player says",
        max_length=MAX_LINE_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "A line, or /player.kill"}),
        error_messages={"required": "Type a line for the player."},
    )
    stage = forms.TypedChoiceField(choices=choices_of(Stage), coerce=Stage, initial=Stage.DISTANT)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        game: Any = self.fields["game"]
        game.label, game.empty_label = "Who answers", "Templates, for free"
        game.label_from_instance = lambda game: f"The model, paid by {game}"


def answer(request: HttpRequest, form: CharacterForm, chat: TrialChatForm) -> HttpResponse:
    said = [line[:MAX_LINE_LENGTH] for line in request.POST.getlist("chat-said")[-LINES_KEPT:]]
    for name in ONLY_FOR_SAVING:
        del form.fields[name]
    problems = [
        f"{form[name].label}: {error}" if name in form.fields else error
        for name, errors in form.errors.items()
        for error in errors
    ]
    problems += [error for errors in chat.errors.values() for error in errors]
    context: dict[str, Any] = {"transcript": said, "problems": problems}
    if not problems:
        said, text = said[len(said) % 2 :], chat.cleaned_data["text"]
        try:
            trial = _try(form.instance, said, text, chat.cleaned_data["stage"], chat.chosen_game())
            context |= {"transcript": [*said, text, trial.text], "trial": trial}
        except BadEvent as error:
            problems.append(str(error))
    return render(request, "companion/editor/chat.html", context)


class BadEvent(ValueError):
    pass


def _try(
    character: Character, said: list[str], text: str, stage: Stage, payer: Game | None
) -> trials.Trial:
    persona, game = character.to_persona(), payer or character.game or Game(pk=0)
    if not (event := EVENT.fullmatch(text)):
        return trials.try_line(persona, [*said, text], stage, game, asks_model=payer is not None)
    try:
        return trials.try_event(persona, event[1], json.loads(event[2] or "{}"), said, stage, game)
    except (ValueError, RecursionError) as error:
        raise BadEvent(f"The event's data cannot be read: {error}") from None
