from pathlib import Path

import pytest
from playwright.sync_api import expect

from agl.core.models import ApiKey

pytestmark = pytest.mark.browser


def test_a_double_click_makes_one_key_and_shows_it(open_page, game):
    page = open_page(f"/admin/core/apikey/add/?game={game.pk}")
    page.get_by_role("button", name="Save", exact=True).dblclick(delay=20)
    expect(page.locator("#secret")).to_contain_text("agl_")
    page.reload()
    page.get_by_role("link", name="Revoke").click()
    page.get_by_role("button", name="Revoke").click()
    page.wait_for_url("**/apikey/")
    assert ApiKey.objects.get().revoked_at


def test_export_uses_the_filters_on_screen(open_page, api, other_api, claude, run_jobs):
    for each in (api, other_api):
        each.post("/api/v1/emotion/analyze", {"type": "game.ace"})
    run_jobs()
    page = open_page("/admin/budget/")
    page.get_by_label("Game").select_option("rival")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    rows = Path(download.value.path()).read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[2] for row in rows] == ["rival"]
