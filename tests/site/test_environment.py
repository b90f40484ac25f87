"""Settings as people really write them, and their plain mistakes."""

import os
import runpy
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from agl.site import data_folder
from tests.support.api import at_once
from tests.support.deployment import Deployment
from tests.support.servers import free_port

DOT_ENV = """AGL_HTTPS=true # behind the proxy
# réglages

  export AGL_JOB_THREADS = 3
AGL_ALLOWED_HOSTS=one.example, https://two.example:8443/
AGL_METRICS_TOKEN=$a#b=c
AGL_SECRET_KEY="two # words"
AGL_FAST_MODEL=from-the-file
AGL_ANONYMOUS_GAME="C:\\new\\table\\"
AGL_WEB_THREADS=
AGL_STRONG_MODEL= # the default
"""


@pytest.fixture
def read_settings(tmp_path, monkeypatch):
    def read(**environment):
        monkeypatch.chdir(tmp_path)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "environ", {"AGL_DATA_DIR": str(tmp_path / "data"), **environment})
            return runpy.run_path(sys.modules["agl.site.settings"].__file__)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_dot_env_file_saved_by_windows_is_read(read_settings, tmp_path, settings, encoding):
    (tmp_path / ".env").write_text(DOT_ENV, encoding, newline="\r\n")
    expected = {
        "SECURE_SSL_REDIRECT": True,
        "AGL_JOB_THREADS": 3,
        "ALLOWED_HOSTS": ["localhost", "127.0.0.1", "[::1]", "one.example", "two.example"],
        "AGL_METRICS_TOKEN": "$a#b=c",
        "SECRET_KEY": "two # words",
        "AGL_FAST_MODEL": "from-the-shell",
        "AGL_ANONYMOUS_GAME": "C:\\new\\table\\",
        "AGL_WEB_THREADS": settings.AGL_WEB_THREADS,
        "AGL_STRONG_MODEL": settings.AGL_STRONG_MODEL,
    }
    read = read_settings(AGL_FAST_MODEL="from-the-shell")
    assert {name: read[name] for name in expected} == expected


@pytest.mark.parametrize("stray", ["sk-hunter2", "set KEY=hunter2", 'KEY="hunter2'])
def test_a_stray_line_is_named_by_its_number_alone(read_settings, tmp_path, stray):
    (tmp_path / ".env").write_text(f"AGL_HTTPS=true\n\n{stray}\n")
    with pytest.raises(ImproperlyConfigured, match=r"^Line 3 of \.env is not NAME=value\.$"):
        read_settings()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "agl:hunter2@127.0.0.1/agl"),
        ("DATABASE_URL", "mysql://agl:hunter2@127.0.0.1/agl"),
        ("DATABASE_URL", "postgres://agl:hunter2/x@127.0.0.1/agl"),
        ("DATABASE_URL", "postgres://agl:hunter2@127.0.0.1/"),
        ("DATABASE_URL", "sqlite://agl.sqlite3"),
        ("DATABASE_URL", "postgres://agl:hunter2@127.0.0.1/agl?disable_server_side_cursors=nope"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "rediss://:hunter2@127.0.0.1:6379?ssl_cert_reqs=yes"),
        ("EMAIL_URL", "agl:hunter2@127.0.0.1"),
        ("AGL_ANTHROPIC_BASE_URL", "127.0.0.1"),
        ("AGL_HTTPS", "ture"),
        ("AGL_PROXIES", "127.0.0.1"),
        ("AGL_JOB_THREADS", "0"),
        ("AGL_REVIEW_SAMPLE_RATE", "2%"),
        ("AGL_MODEL_TIMEOUT_SECONDS", "nan"),
        ("AGL_LOG_LEVEL", "loud"),
        ("AGL_DATA_DIR", f"{__file__}/data"),
    ],
)
def test_a_mistake_names_its_setting_and_no_password(read_settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read_settings(**{name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("false", False), ("False", False), ("0", False), ("off", False), ("true", True), ("1", True)],
)
def test_a_flag_in_the_database_url_means_what_it_says(read_settings, text, meant):
    url = f"postgres://agl@127.0.0.1/agl?disable_server_side_cursors={text}&atomic_requests={text}"
    database = read_settings(DATABASE_URL=url)["DATABASES"]["default"]
    assert database["DISABLE_SERVER_SIDE_CURSORS"] is database["ATOMIC_REQUESTS"] is meant


def test_the_database_password_can_be_in_a_file(read_settings, tmp_path):
    named = {"DATABASE_URL": "postgres://agl@127.0.0.1/agl", "AGL_DATABASE_PASSWORD_FILE": "secret"}
    with pytest.raises(ImproperlyConfigured, match="AGL_DATABASE_PASSWORD_FILE"):
        read_settings(**named)
    (tmp_path / "secret").write_text("hunter2\n")
    assert read_settings(**named)["DATABASES"]["default"]["PASSWORD"] == "hunter2"


def test_postgres_and_a_given_secret_key_need_no_data_folder(read_settings, tmp_path):
    read_settings(DATABASE_URL="postgresql://agl@127.0.0.1/agl", AGL_SECRET_KEY="given")
    assert not (tmp_path / "data").exists()


def test_the_secret_key_is_made_once_and_the_files_are_private(tmp_path):
    assert len(set(at_once(data_folder.secret_key, [tmp_path] * 8))) == 1
    data_folder.sqlite_file(tmp_path)
    if sys.platform != "win32":
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


def test_the_command_gives_a_mistakes_cause_and_no_traceback(tmp_path):
    for url, cause in [
        ("nonsense", "DATABASE_URL must start with postgres://"),
        (f"postgres://agl@127.0.0.1:{free_port()}/agl", "Cannot use the database: "),
    ]:
        done = Deployment(tmp_path, DATABASE_URL=url).run("migrate", check=False)
        assert (done.returncode, done.stderr[: len(cause)]) == (1, cause)


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    site = Deployment(tmp_path, PYTHONIOENCODING="cp1252", AGL_JOB_THREADS="八")
    assert site.run("check", check=False).stderr.startswith("AGL_JOB_THREADS=八: ")
