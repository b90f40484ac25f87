import pytest

from tests.companion.talk import Chat


@pytest.fixture
def chat(api):
    return Chat(api)
