from django.test import Client

ELSEWHERE = {"Host": "agl.example"}


def test_an_unlisted_host_is_told_which_setting_to_change(client, db):
    refused = client.get("/admin/login/", headers=ELSEWHERE)
    assert refused.status_code == 400
    assert "AGL_ALLOWED_HOSTS" in refused.text


def test_a_scraper_may_call_by_any_address(client, db, settings):
    settings.AGL_METRICS_TOKEN = "scraper"
    assert client.get("/metrics", headers=ELSEWHERE).status_code == 401
    scraped = client.get("/metrics", headers=ELSEWHERE | {"Authorization": "Bearer scraper"})
    assert "agl_database_up 1.0" in scraped.text


def test_signing_in_through_an_undeclared_tls_proxy_names_the_setting(db):
    def sign_in(origin):
        return Client(enforce_csrf_checks=True).post("/admin/login/", headers={"Origin": origin})

    ours, foreign = sign_in("https://testserver"), sign_in("https://other.example")
    assert (ours.status_code, foreign.status_code) == (403, 403)
    assert "AGL_HTTPS" in ours.text
    assert "AGL_HTTPS" not in foreign.text
