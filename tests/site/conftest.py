import pytest

from tests.support.samples import play_everything

PLAYER = "player-of-note"


@pytest.fixture
def footprint(api, claude, run_jobs):
    marks = play_everything(api, PLAYER)
    run_jobs()
    return marks
