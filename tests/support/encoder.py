"""The real text encoder, for the tests that ask for it. The others run without one."""

import os

import pytest
from platformdirs import user_cache_path

from agl.text.encoder import get_encoder
from agl.text.encoder.preparation import PreparationError, prepare


@pytest.fixture(scope="session")
def encoder_home():
    """A value for AGL_ENCODER_DIR. It is kept between runs."""
    home = user_cache_path("agl") / "test-encoder"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AGL_ENCODER_DIR", str(home))
        try:
            prepare()
        except PreparationError as error:
            if os.environ.get("AGL_TEST_ENCODER") == "required":
                raise
            pytest.skip(str(error))
    return home


@pytest.fixture
def encoder(encoder_home, monkeypatch):
    monkeypatch.setenv("AGL_ENCODER_DIR", str(encoder_home))
    return get_encoder()


@pytest.fixture(params=["with the encoder", "without it"])
def either_reader(request):
    """Runs the test twice."""
    return request.getfixturevalue("encoder") if request.param == "with the encoder" else None
