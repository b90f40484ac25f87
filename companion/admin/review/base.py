"""What the review pages share: permissions, filters and the frame."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from agl.core.admin.access import visible
from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page
from companion.domain.review import ReviewReason
from companion.models import Character
from companion.services.review import queue

REVIEW, RETRAIN = "companion.review_lines", "companion.retrain_models"

REASON_NAMES: dict[str, str] = {
    ReviewReason.CRISIS: "Crisis",
    ReviewReason.REPORT: "Player's report",
    ReviewReason.SAMPLE: "Random sample",
    ReviewReason.LOOP: "Began a loop",
    ReviewReason.DISAGREEMENT: "Claude disagrees",
    ReviewReason.LOW_CONFIDENCE: "Low confidence",
}
LANGUAGE_NAMES = {"ja": "Japanese", "en": "English", "unsupported": "Other language"}
TABS = [
    ("review", "Desk", REVIEW),
    ("review-queue", "Queue", REVIEW),
    ("review-verdicts", "Verdicts", REVIEW),
    ("review-charts", "Charts", REVIEW),
    ("review-models", "Retraining", RETRAIN),
]


class Filters(GameFilterForm):
    character = forms.ChoiceField(required=False)
    language = forms.ChoiceField(choices={"": "All languages", **LANGUAGE_NAMES}, required=False)
    reason = forms.ChoiceField(choices={"": "All reasons", **REASON_NAMES}, required=False)

    def __init__(self, request: HttpRequest, without: tuple[str, ...] = ()) -> None:
        super().__init__(request.GET, request=request)
        slugs = visible(request, Character.objects.all()).values_list("slug", flat=True).distinct()
        self.fields["character"] = forms.ChoiceField(
            choices=[("", "All characters"), *((slug, slug) for slug in slugs)], required=False
        )
        for name in without:
            del self.fields[name]
        for name, field in self.fields.items():
            field.widget.attrs["aria-label"] = name.capitalize()
        self.full_clean()  # a filter that is not valid is left out, and the page says so
        self.scope = queue.Scope(**self.cleaned_data, among=self.game_limit)

    @property
    def query(self) -> str:
        return urlencode({name: self.data[name] for name, it in self.cleaned_data.items() if it})

    def redirect(self, page: str, **extra: object) -> HttpResponse:
        query = "&".join(filter(None, [self.query, urlencode(extra)]))
        return HttpResponseRedirect(reverse(page) + (f"?{query}" if query else ""))


def render(
    request: HttpRequest, name: str, title: str, filters: Filters, **context: Any
) -> HttpResponse:
    tabs = [(page, label) for page, label, needed in TABS if request.user.has_perm(needed)]
    template = f"companion/review/{name}.html"
    context |= {"tabs": tabs, "filters": filters, "crises": queue.crisis_count(filters.game_limit)}
    return render_page(request, template, title, **context)


def whole_number(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 16 else default
