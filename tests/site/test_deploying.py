import sys

from tests.support.deployment import Deployment


def test_behind_tls_the_deployment_checks_are_clean(tmp_path):
    checked = Deployment(tmp_path, AGL_HTTPS="true").run(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert "no issues" in checked.stdout


def test_any_wsgi_server_can_load_the_application(tmp_path):
    script = "from agl.site.wsgi import application; print(callable(application))"
    assert Deployment(tmp_path, [sys.executable, "-c"]).run(script).stdout == "True\n"
