"""The chat beside the editor."""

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
from companion.services import trials

LINES_KEPT = 12
ONLY_FOR_SAVING = ("slug", "new_portrait", "opened_version")


class TrialChatForm(GameFilterForm):
    """Its game is the one whose budget pays for the model. With none, templates answer."""

    prefix = "chat"
    use_required_attribute = False

    text = forms.CharField(
        label="The player says",
        max_length=MAX_LINE_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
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
        said, payer = [*said[len(said) % 2 :], chat.cleaned_data["text"]], chat.chosen_game()
        game = payer or form.instance.game or Game(pk=0)
        persona, stage = form.instance.to_persona(), chat.cleaned_data["stage"]
        trial = trials.try_line(persona, said, stage, game, asks_model=payer is not None)
        context |= {"transcript": [*said, trial.text], "trial": trial}
    return render(request, "companion/editor/chat.html", context)
