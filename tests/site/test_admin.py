from datetime import timedelta
from types import SimpleNamespace

import time_machine
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from agl.core.admin.pages import pages
from tests.support.samples import play_everything


def url(model, action, *arguments):
    return reverse(
        f"admin:{model._meta.app_label}_{model._meta.model_name}_{action}", args=arguments
    )


def own_pages():
    return [reverse(page.name) for page in pages.values() if page.icon]


def test_every_page_opens(admin_client, admin_user, footprint):
    paths = ["/admin/", reverse("shipped-rules"), *own_pages()]
    for model, model_admin in admin.site._registry.items():
        paths += [url(model, "changelist"), url(model, "changelist") + "?q=x"]
        if model_admin.has_add_permission(SimpleNamespace(user=admin_user)):
            paths.append(url(model, "add"))
        paths += [url(model, "change", row.pk) for row in model._base_manager.all()[:1]]
    assert {path: admin_client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_no_list_makes_more_queries_for_more_rows(admin_client, api, footprint, run_jobs):
    def queries(model):
        with CaptureQueriesContext(connection) as seen:
            admin_client.get(url(model, "changelist"))
        return len(seen)

    before = {model: queries(model) for model in admin.site._registry}
    for player_id in ("second", "third"):
        play_everything(api, player_id)
    run_jobs()
    assert {model: queries(model) for model in admin.site._registry} == before


def test_staff_without_permissions_see_no_figures(client, footprint):
    assert {client.get(path).status_code for path in own_pages()} == {302}
    client.force_login(User.objects.create(username="newcomer", is_staff=True))
    assert {client.get(path).status_code for path in own_pages()} == {403}
    assert "Spent today" not in client.get("/admin/").text


def test_guessing_a_password_is_limited_but_signing_in_is_not(admin_user):
    def sign_in(password, address="127.0.0.1"):
        fields = {"username": admin_user.username, "password": password}
        return Client().post("/admin/login/", fields, REMOTE_ADDR=address).status_code

    assert {sign_in("password") for _ in range(7)} == {302}
    assert [sign_in("guess") for _ in range(6)] == [200] * 5 + [429]
    assert (sign_in("password"), sign_in("password", "127.0.0.2")) == (429, 302)
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert sign_in("password") == 302
