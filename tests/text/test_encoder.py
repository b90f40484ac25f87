import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from agl.text.encoder import files, get_encoder
from agl.text.encoder.preparation import fetch
from agl.text.encoder.status import EncoderStatus, encoder_status, record
from tests.support.deployment import Deployment, call
from tests.support.servers import eventually


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("AGL_ENCODER_DIR", str(tmp_path))
    return tmp_path


def test_a_translation_is_nearer_than_another_subject(encoder):
    english, japanese, other = encoder.embed(["My cat is ill", "猫が病気です", "Raise to six"])
    assert english @ japanese > 0.8 > 0.3 > english @ other


def test_any_text_gives_a_unit_vector(encoder):
    vectors = encoder.embed(["", " ", "\0", "\ud83d", "🙂", "word " * 100_000])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert encoder.embed([]).shape == (0, 384)


def test_threads_get_the_same_vectors(encoder):
    texts = [f"I have {count} apples" for count in range(12)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(encoder.vector, texts))
    encoder.vector.cache_clear()
    encoder.lower.cache_clear()
    assert np.array_equal(together, encoder.embed(texts))


def test_health_and_the_admin_say_that_it_is_missing(api, admin_client):
    assert get_encoder() is None
    health = api.get("/health")
    assert (health["status"], health["text_encoder"]["state"]) == ("ok", "missing")
    assert "agl text download" in admin_client.get("/admin/").text


def test_health_and_the_admin_see_it_arrive(api, admin_client, encoder):
    assert api.get("/health")["text_encoder"]["state"] == "ready"
    assert "text encoder" not in admin_client.get("/admin/").text


def test_a_folder_with_another_model_is_refused(home):
    with pytest.raises(CommandError, match=r"Cannot read .*sentencepiece"):
        call_command("text", "download", "--source", home)
    (home / files.VOCABULARY).write_text("another model")
    with pytest.raises(CommandError, match="is not the sentencepiece"):
        call_command("text", "download", "--source", home)
    assert (get_encoder(), encoder_status().state) == (None, "failed")


def test_an_interrupted_preparation_stops_showing_progress(home):
    record(EncoderStatus("preparing", "Converting: 40%."))
    assert encoder_status().state == "preparing"
    os.utime(home / files.STATUS, (0, 0))
    assert encoder_status().state == "missing"


def test_damaged_files_are_reported_and_not_used(home):
    files.prepared().mkdir()
    assert (get_encoder(), encoder_status().state) == (None, "failed")


@pytest.mark.slow
def test_the_first_serve_prepares_it_even_after_a_kill(tmp_path, encoder_home):
    source = {fetch(name, None).parent for name in files.SHA256}.pop()
    with Deployment(tmp_path, AGL_ENCODER_DOWNLOAD="true", AGL_ENCODER_SOURCE=str(source)) as site:
        web = site.serve()
        web.wait_until(lambda: "Text encoder: Starting" in web.output)
        web.kill()
        web = site.serve("--workers", "2")

        def state():
            return call("GET", f"{web.url}/health").json()["text_encoder"]["state"]

        eventually(lambda: state() == "ready", seconds=180)
        web.wait_until(lambda: "Text encoder: ready." in web.output)
