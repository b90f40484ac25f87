import pytest

pytestmark = pytest.mark.browser


def test_the_charts_are_drawn_from_our_own_files(open_page, live_server, api, claude, run_jobs):
    api.post("/api/v1/emotion/analyze", {"type": "game.ace"})
    run_jobs()
    page, fetched = open_page("/admin/"), []
    page.on("request", lambda request: fetched.append(request.url))
    page.get_by_role("link", name="Budget report").click()
    page.wait_for_url("**/budget/")

    drawn = "[...document.querySelectorAll('canvas')].map((canvas) => !!Chart.getChart(canvas))"
    assert page.evaluate(drawn) == [True] * 4
    assert all(url.startswith(live_server.url) for url in fetched)
