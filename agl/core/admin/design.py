"""A game's files, out and in, as a zip."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import get_permission_codename
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from unfold.widgets import UnfoldAdminFileFieldWidget

from agl.core.admin.access import require_any
from agl.core.admin.pages import render_page
from agl.core.design import archives
from agl.core.design.applying import MAX_NOTES_SHOWN, apply_files
from agl.core.design.documents import Files, all_sections
from agl.core.design.exporting import export_game
from agl.core.design.sections import SETTINGS
from agl.core.downloads import file_download
from agl.core.models import Game


class GameFilesForm(forms.Form):
    file = forms.FileField(
        label="A zip of the game's folder, or one of its .toml files",
        widget=UnfoldAdminFileFieldWidget({"accept": ".zip,.toml"}),
    )
    prune = forms.BooleanField(label="Remove what the files lack", required=False)

    def clean_file(self) -> Files:
        upload = self.cleaned_data["file"]
        try:
            return archives.read_upload(upload.name, upload.size, upload)
        except archives.BadGameFiles as error:
            raise forms.ValidationError(f"Cannot use {upload.name}: {error}") from None


def download(request: HttpRequest, game: Game) -> HttpResponseBase:
    _require(request, "view", "change")
    return file_download(f"{game.slug}.zip", "application/zip", archives.as_zip(export_game(game)))


def files_page(
    request: HttpRequest, game: Game, model_admin: admin.ModelAdmin[Any]
) -> HttpResponse:
    form, report = GameFilesForm(), None
    if request.method == "POST":
        form = GameFilesForm(request.POST, request.FILES)
    if form.is_valid():
        prune = form.cleaned_data["prune"]
        for action in ("add", "change", "delete") if prune else ("add", "change"):
            _require(request, action)
        is_dry = "apply" not in request.POST
        report = apply_files(game.slug, form.cleaned_data["file"], prune=prune, dry_run=is_dry)
        if report.was_applied and report.changes:
            model_admin.log_change(request, game, f"From files. {report.summary}")
    notes = (report.errors or report.warnings)[:MAX_NOTES_SHOWN] if report else []
    context = {"game": game, "form": form, "report": report, "notes": notes}
    return render_page(request, "agl/game_files.html", f"{game}: files", **context)


def _require(request: HttpRequest, *actions: str) -> None:
    """The files hold every section, so they need one of these rights on each."""
    for section in all_sections():
        options = section.model._meta
        if section is SETTINGS and actions[0] in ("add", "delete"):
            continue
        names = (f"{options.app_label}.{get_permission_codename(a, options)}" for a in actions)
        require_any(request, *names)
