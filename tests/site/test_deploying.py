import sys

from agl.site.secret_key import stored_secret_key
from tests.support.deployment import Deployment


def test_behind_tls_the_deployment_checks_are_clean(tmp_path):
    checked = Deployment(tmp_path, AGL_HTTPS="true").run(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert "no issues" in checked.stdout


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    key = stored_secret_key(tmp_path)
    assert stored_secret_key(tmp_path) == key
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600]


def test_any_wsgi_server_can_load_the_application(tmp_path):
    script = "from agl.site.wsgi import application; print(callable(application))"
    assert Deployment(tmp_path, [sys.executable, "-c"]).run(script).stdout == "True\n"
