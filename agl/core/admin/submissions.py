"""Makes each staff form act once, however often a double click or a reload sends it.

Django masks the CSRF token afresh for each page, so equal fields with an equal token are the same
form sent again. No template needs a token of its own.
"""

import json
import time
from collections.abc import Callable
from hashlib import file_digest
from typing import Any
from urllib.parse import urljoin, urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import salted_hmac

from agl.core.api.cors import is_api
from agl.core.database import release_connection
from agl.core.models import FormSubmission

CLAIM = "agl.form_submission"
WAIT_SECONDS = 20
POLL_SECONDS = 0.1


class SubmitOnceMiddleware:
    """A form has acted if its answer is a redirect, or has a `Content-Location`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if digest := request.META.get(CLAIM):
            claim = FormSubmission.objects.filter(pk=digest)
            if result := response.get("Location") or response.get("Content-Location"):
                # Without the query, where a list's search may hold a player's id.
                claim.update(result_path=urlsplit(urljoin(request.path, result)).path)
            else:
                claim.delete()
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if is_api(request) or request.method != "POST":
            return None
        if not (request.user.is_staff and "csrfmiddlewaretoken" in request.POST):
            return None
        digest, deadline = _digest(request), time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            first, is_new = FormSubmission.objects.get_or_create(pk=digest)
            if is_new:
                request.META[CLAIM] = digest
                return None
            if first.result_path:
                messages.info(request, "That form was sent twice, and was handled once.")
                return HttpResponseRedirect(first.result_path)
            release_connection()
            time.sleep(POLL_SECONDS)
        messages.warning(request, "That form was already sent. Check whether it has taken effect.")
        return HttpResponseRedirect(reverse("admin:index"))


def _digest(request: HttpRequest) -> str:
    files = []
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            files.append(file_digest(upload, "sha256").hexdigest())
            upload.seek(0)
    sent = [request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files]
    return salted_hmac(CLAIM, json.dumps(sent), algorithm="sha256").hexdigest()
