from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminFileFieldWidget

from agl.core.admin.access import MissingPermission
from agl.core.admin.base import BaseAdmin
from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page
from agl.core.downloads import file_download
from agl.llm import provider
from companion import resources
from companion.admin.editor import chat
from companion.admin.editor.drafts import drafts_page
from companion.admin.editor.form import CharacterForm
from companion.cards.files import MAX_FILE_BYTES, MB, BadCard
from companion.domain.persona import PROFILE_FIELDS, USED_LENGTHS
from companion.models import Character, CrisisContacts
from companion.services import cards, characters

ONLY_FOR_EDITING = ("new_portrait", "remove_portrait", "opened_version")


class CardForm(GameFilterForm):
    file = forms.FileField(
        label="The card", widget=UnfoldAdminFileFieldWidget({"accept": ".png,.json,.charx"})
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        game: Any = self.fields["game"]
        game.required, game.empty_label = True, None


@admin.register(Character)
class CharacterAdmin(BaseAdmin):
    icon = "face_3"
    form = CharacterForm
    change_form_template = "companion/editor/form.html"
    list_before_template = "companion/editor/import_link.html"
    list_display = ["name", "slug", "used_by", "updated_at"]
    list_filter = ["game"]
    list_select_related = ["game"]
    search_fields = ["name", "slug"]
    compressed_fields = False
    save_as = True
    fieldsets: list[Any] = [
        (
            "Persona",
            {
                "fields": [
                    ("name", "slug", "game"),
                    *(*USED_LENGTHS, "stage_prompts", "nicknames", *ONLY_FOR_EDITING),
                ]
            },
        ),
        ("Lines", {"fields": ["templates", "topics"]}),
        ("Reactions", {"fields": ["reactions", "affection_events", "daily_event_cap"]}),
        ("Lore", {"fields": ["lore", ("lore_budget", "lore_depth")]}),
        ("Manner", {"fields": PROFILE_FIELDS}),
    ]
    actions = ["restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Character]:
        everyone: QuerySet[Character] = super().get_queryset(request)
        return everyone.defer("portrait", "card")

    def get_fieldsets(self, request: HttpRequest, obj: Character | None = None) -> Any:
        if obj is None or self.has_change_permission(request, obj):
            return self.fieldsets
        return [
            (title, {"fields": [name for name in part["fields"] if name not in ONLY_FOR_EDITING]})
            for title, part in self.fieldsets
        ]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        character = context["original"]
        if character is None or self.has_change_permission(request, character):
            query = {"character": character.pk} if character else None
            context |= {
                "chat_form": chat.TrialChatForm(request=request),
                "chat_url": reverse("admin:companion_character_chat", query=query),
                "has_model": provider.is_configured(),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        if "_saveasnew" in request.POST and request.resolver_match:
            source = self.visible_object(request, request.resolver_match.kwargs["object_id"])
            obj.card = source.card
            if not (obj.portrait or form.cleaned_data["remove_portrait"]):
                obj.portrait = source.portrait
        super().save_model(request, obj, form, change)

    def get_urls(self) -> list[URLPattern]:
        routes = [
            ("import/", self.import_view, "import"),
            ("chat/", require_POST(self.chat_view), "chat"),
            ("<int:object_id>/card.<str:ending>", self.card_view, "card"),
            ("<int:object_id>/portrait.png", self.portrait_view, "portrait"),
            ("<int:object_id>/drafts/", self.drafts_view, "drafts"),
        ]
        guard = self.admin_site.admin_view
        own = [
            path(url, guard(view), name=f"companion_character_{name}") for url, view, name in routes
        ]
        return [*own, *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise MissingPermission("companion.add_character")
        form = CardForm(request.POST or None, request.FILES or None, request=request)
        if form.is_valid():
            game, upload = form.cleaned_data["game"], form.cleaned_data["file"]
            raw, stem = upload.read(MAX_FILE_BYTES + 1), PurePath(upload.name).stem
            try:
                character, unused = cards.import_card(game, raw, stem)
            except BadCard as error:
                form.add_error("file", str(error))
            else:
                self.log_addition(request, character, "Imported from a card.")
                messages.success(request, f"Imported {character} as “{character.slug}”.")
                if unused:
                    lines = format_html_join("", "<br>• {}", ([line] for line in unused))
                    messages.warning(request, format_html("Not used:{}", lines))
                return redirect("admin:companion_character_change", character.pk)
        context = {"form": form, "max_megabytes": MAX_FILE_BYTES // MB}
        return render_page(request, "companion/editor/import.html", "Import a card", **context)

    def chat_view(self, request: HttpRequest) -> HttpResponse:
        character = self.get_object(request, request.GET.get("character", ""))
        may_edit = self.has_change_permission(request, character) if character else False
        if not (may_edit or (character is None and self.has_add_permission(request))):
            raise MissingPermission("companion.change_character")
        form = self.get_form(request, character)(request.POST, instance=character)
        return chat.answer(request, form, chat.TrialChatForm(request.POST, request=request))

    def card_view(self, request: HttpRequest, object_id: int, ending: str) -> HttpResponseBase:
        character = self.visible_object(request, object_id)
        if ending not in cards.FORMATS:
            raise Http404
        content = cards.export_card(character, ending)
        return file_download(f"{character.slug}.{ending}", cards.FORMATS[ending], content)

    def portrait_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        if not (portrait := self.visible_object(request, object_id).portrait):
            raise Http404
        return HttpResponse(bytes(portrait), content_type="image/png")

    def drafts_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        character = self.visible_object(request, object_id)
        if not self.has_change_permission(request, character):
            raise MissingPermission("companion.change_character")
        return drafts_page(
            request, character, GameFilterForm(request.POST or None, request=request)
        )

    @admin.display(description="game")
    def used_by(self, character: Character) -> str:
        return str(character.game or "Every game")

    @admin.action(description="Restore Mari as shipped", permissions=["change"])
    def restore(self, request: HttpRequest, selected: QuerySet[Character]) -> HttpResponse | None:
        copies = selected.filter(slug=resources.DEFAULT_CHARACTER)
        if not copies:
            messages.warning(request, "Only a character with the slug “mari” can be restored.")
        elif "confirmed" not in request.POST:
            template = "companion/editor/restore.html"
            return render_page(request, template, "Restore Mari?", characters=copies)
        else:
            messages.success(
                request, f"Restored {characters.restore_default(copies)} character(s)."
            )
        return None


@admin.register(CrisisContacts)
class CrisisContactsAdmin(BaseAdmin):
    icon = "support"
    list_display = ["game", "language", "text"]
    list_filter = ["game"]
    list_select_related = ["game"]
