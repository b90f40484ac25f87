from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from agl.core.admin.base import BaseAdmin
from agl.core.admin.pages import render_page, staff_page
from emotion import defaults
from emotion.admin.rule_trial import TrialForm, run_trial
from emotion.models import EventRule, GameEmotion, GameMultiplier, GameProfile
from emotion.services import rule_checks
from emotion.services.rulebooks import rulebook_with


class GameRowAdmin(BaseAdmin):
    list_filter = ["game"]
    list_select_related = ["game"]
    list_before_template = change_form_before_template = "emotion/overrides_note.html"


class EventRuleForm(forms.ModelForm[EventRule]):
    def _post_clean(self) -> None:
        """Only here does the instance hold the cleaned values."""
        super()._post_clean()  # type: ignore[misc]
        if self.errors:
            return
        mine = self.instance.as_rule()
        for hidden in rule_checks.hidden_rules(rulebook_with(self.instance)):
            if mine in (hidden.rule, hidden.by):
                self.add_error(None, str(hidden))


@admin.register(EventRule)
class EventRuleAdmin(GameRowAdmin):
    icon = "rule"
    form = EventRuleForm
    list_display = [
        *("event_type", "condition", "emotion", "intensity", "counts_as", "priority"),
        *("game", "problem"),
    ]
    search_fields = ["event_type", "emotion"]
    change_form_after_template = "emotion/trial.html"

    @admin.display(description="")
    def problem(self, rule: EventRule) -> str:
        """For rules that were saved before the form checked for it."""
        return rule_checks.problem_of(rule) or ""

    def save_model(self, request: HttpRequest, rule: EventRule, form: Any, change: bool) -> None:
        super().save_model(request, rule, form, change)
        for warning in rule_checks.advice(rule, rule_checks.recent_events(rule.game)):
            messages.warning(request, warning)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        rule = context["original"]
        url = reverse("admin:emotion_eventrule_try", query={"rule": rule.pk} if rule else None)
        context |= {"trial_url": url, "trial_form": TrialForm()}
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.try_event))
        return [path("try/", view, name="emotion_eventrule_try"), *super().get_urls()]

    def try_event(self, request: HttpRequest) -> HttpResponse:
        rule = self.get_object(request, request.GET.get("rule", ""))
        if not (self.has_change_permission(request, rule) or self.has_add_permission(request)):
            raise PermissionDenied
        form = self.get_form(request, rule)(request.POST, instance=rule)
        trial = TrialForm(request.POST)
        problems = [
            f"{each[name].label}: {error}" if name in each.fields else error
            for each in (form, trial)
            for name, errors in each.errors.items()
            for error in errors
        ]
        if problems:
            return render(request, "emotion/trial_result.html", {"problems": problems})
        result = run_trial(form.instance, trial.cleaned_data["type"], trial.cleaned_data["data"])
        return render(request, "emotion/trial_result.html", result)


@admin.register(GameMultiplier)
class MultiplierAdmin(GameRowAdmin):
    icon = "tune"
    list_display = ["name", "factor", "condition", "emotions", "game"]


@admin.register(GameProfile)
class ProfileAdmin(GameRowAdmin):
    icon = "theater_comedy"
    list_display = ["name", "kind", "positive", "negative", "fade", "game"]


@admin.register(GameEmotion)
class EmotionAdmin(GameRowAdmin):
    icon = "mood"
    list_display = ["name", "action", "valence", "arousal", "game"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["game", "name"] if obj else []  # rules refer to it by name

    def get_deleted_objects(self, emotions: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(emotions, request)
        users = [row for emotion in emotions for row in emotion.used_by()]
        protected += [f"{str(row._meta.verbose_name).capitalize()}: {row}" for row in users]
        return deleted, counts, permissions, protected


@staff_page("admin/emotion/shipped/", name="shipped-rules", permission="emotion.view_eventrule")
def shipped_rules(request: HttpRequest) -> HttpResponse:
    return render_page(
        request,
        "emotion/shipped.html",
        "Shipped rules",
        table=defaults.table("rules"),
        book=defaults.rulebook(),
    )
