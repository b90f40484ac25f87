"""The staff login, with a limit on guesses."""

import unicodedata

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from agl.core import throttle

WINDOW_SECONDS = 300
# Tightest for one name from one address, so that a stranger cannot easily lock staff out.
TRIES_PER_NAME_AND_ADDRESS, TRIES_PER_ADDRESS, TRIES_PER_NAME = 5, 50, 50


def login(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return admin.site.login(request)
    # As the form reads it, or each spelling of a name would get tries of its own.
    name = unicodedata.normalize("NFKC", request.POST.get("username", "").strip())
    address = throttle.address_of(request)
    limits = {
        f"login:{address}:{name}": TRIES_PER_NAME_AND_ADDRESS,
        f"login-address:{address}": TRIES_PER_ADDRESS,
        f"login-name:{name}": TRIES_PER_NAME,
    }
    for key, limit in limits.items():
        if wait := throttle.seconds_to_wait(key, limit, window_seconds=WINDOW_SECONDS):
            refusal = f"Too many attempts to sign in. Try again in {wait} seconds.\n"
            return HttpResponse(refusal, "text/plain", 429, headers={"Retry-After": wait})
    response = admin.site.login(request)
    if response.status_code == 302:  # only failures count
        for key in limits:
            throttle.give_back(key)
    return response
