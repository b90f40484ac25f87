"""The page on which a writer asks for drafted lines, edits them and accepts them."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone

from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page
from agl.core.models import Game
from agl.core.money import NanoDollars
from agl.llm import budgets, provider
from agl.llm.model_tasks import Fallback
from companion.admin.editor.fields import read_lines, read_text, rows_for, write_lines
from companion.domain.languages import LANGUAGES
from companion.models import Character
from companion.services import drafting, occasions

CAUSES = {
    Fallback.NO_API_KEY: "no model is set up",
    Fallback.BUDGET: "today's companion budget has no room",
    Fallback.PROVIDER: "the model service did not answer",
    Fallback.INVALID_REPLY: "the model's reply could not be used",
}


def drafts_page(request: HttpRequest, character: Character, payers: GameFilterForm) -> HttpResponse:
    errors: list[str] = []
    if request.method == "POST":
        try:
            _act(request, character, character.game or payers.chosen_game())
            return redirect(request.path)
        except ValidationError as error:
            errors = error.messages
    waiting = character.drafts.filter(lines__isnull=True)
    failures = set(waiting.exclude(failure="").values_list("failure", flat=True))
    payer: Any = payers.fields["game"]
    payer.label, payer.empty_label = "Paid from the budget of", None
    return render_page(
        request,
        "companion/editor/drafts.html",
        f"{character}: draft lines",
        character=character,
        payers=payers,
        has_model=provider.is_configured(),
        offers=[_offer(character, language) for language in sorted(LANGUAGES)],
        pending=waiting.filter(failure="").count(),
        failures=sorted(CAUSES[Fallback(failure)] for failure in failures),
        drafts=_boxes(request, character),
        errors=errors,
    )


def _act(request: HttpRequest, character: Character, payer: Game | None) -> None:
    ticked = request.POST.getlist("draft")
    drafts = [draft for draft in drafting.ready(character) if str(draft.pk) in ticked]
    if (language := request.POST.get("language", "")) in LANGUAGES:
        if payer is None:
            raise ValidationError("Choose the game whose budget pays.")
        if refusal := drafting.request_drafts(character, language, payer):
            messages.warning(request, f"Some lines were not asked for: {CAUSES[refusal]}.")
    elif "discard" in request.POST:
        character.drafts.filter(pk__in=[draft.pk for draft in drafts]).delete()
    else:
        chosen = {}
        for draft in drafts:
            try:
                text = request.POST.get(f"lines.{draft.pk}", write_lines(draft.lines))
                chosen[draft.pk] = read_text(read_lines, text)
            except ValidationError as error:
                raise ValidationError(f"{draft.occasion}: {error.message}") from None
        if count := drafting.accept(character, chosen):
            messages.success(request, f"Added the lines for {count} occasion{pluralize(count)}.")


def _offer(character: Character, language: str) -> dict[str, Any]:
    wanted = drafting.commissions(character, language)
    most: NanoDollars = 0
    for commission in wanted:
        question = drafting.DRAFT.build(Game(), commission).question
        if model := provider.priced_model(question.model):
            most += budgets.worst_case(question, model, timezone.now()).amount
    return {"language": language, "count": sum(len(each.briefs) for each in wanted), "most": most}


def _boxes(request: HttpRequest, character: Character) -> list[dict[str, Any]]:
    briefs = {
        (language, brief.name): brief
        for language in LANGUAGES
        for brief in (*occasions.briefs(language, character.topics), *occasions.reaction_briefs())
    }
    boxes = []
    for draft in drafting.ready(character):
        was_shown = f"lines.{draft.pk}" in request.POST
        text = request.POST[f"lines.{draft.pk}"] if was_shown else write_lines(draft.lines)
        boxes.append(
            {
                "draft": draft,
                "brief": briefs.get((draft.language, draft.occasion)),
                "text": text,
                "rows": rows_for(text),
                "is_ticked": not was_shown or str(draft.pk) in request.POST.getlist("draft"),
            }
        )
    return boxes
