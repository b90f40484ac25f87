import sys

from tests.support.deployment import Deployment, call


def test_behind_tls_the_deployment_checks_are_clean(tmp_path):
    checked = Deployment(tmp_path, AGL_HTTPS="true").run(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert "no issues" in checked.stdout


def test_behind_tls_only_probes_and_scrapers_are_answered_over_plain_http(tmp_path):
    env = {"AGL_HTTPS": "true", "AGL_ALLOWED_HOSTS": "agl.example", "AGL_METRICS_TOKEN": "scraper"}
    with Deployment(tmp_path, **env).migrated() as site:
        url = site.serve().url

        def get(path, headers):
            return call("GET", url + path, headers=headers, allow_redirects=False)

        by_address = {"Host": "pod-7:8000", "Authorization": "Bearer scraper"}
        probes = ["/health", "/health/live", "/health/ready", "/metrics"]
        assert [get(path, by_address).status_code for path in probes] == [200] * 4
        assert get("/stats", {"Host": "agl.example"}).next.url == "https://agl.example/stats"
        login = get("/admin/login/", {"Host": "agl.example", "X-Forwarded-Proto": "https"})
        assert "Secure" in login.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in login.headers


def test_any_wsgi_server_can_load_the_application(tmp_path):
    script = "from agl.site.wsgi import application; print(callable(application))"
    assert Deployment(tmp_path, [sys.executable, "-c"]).run(script).stdout == "True\n"


def test_first_commands_that_start_together_all_succeed(tmp_path):
    with Deployment(tmp_path) as site:
        started = [site.start("key", "create", "--game", "arena") for _ in range(3)]
        assert [process.popen.wait() for process in started] == [0] * 3
