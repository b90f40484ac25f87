from dataclasses import replace
from itertools import product

import pytest

from agl.core import caching
from agl.core.shipped import read_toml
from companion.models import ModelVersion
from companion.reader import learning, resources
from tests.companion.review.staff import GENUINE, TSUNDERE, is_tsundere, report

PAGE = "retraining/?game=arena"
THINGS = [
    "soup",
    "map",
    "lamp",
    "coat",
    "bike",
    "song",
    "cake",
    "boat",
    "desk",
    "kite",
    "drum",
    "hat",
]
FRAMES = ["Pfft, barnacles to your {}", "Barnacles to that {}, pfft", "Oh barnacles to the {}"]
UNSEEN = [
    "Pfft, barnacles to your garden",
    "Barnacles to this whole picnic",
    "barnacles to my essay",
]


@pytest.fixture
def taught(api, manager):
    """Three dozen corrections of one game's own way of teasing."""
    for number, (frame, thing) in enumerate(product(FRAMES, THINGS)):
        report(api, frame.format(thing), f"p{number}")
    manager.post("queue/", seen=[row["seen"] for row in manager.rows()], say=TSUNDERE)


def test_corrections_of_one_phrasing_fix_unseen_lines_until_rolled_back(
    api, other_api, manager, taught, run_jobs
):
    def found(sender):
        return [is_tsundere(sender, text) for text in UNSEEN]

    assert not any(found(api))
    manager.post(PAGE)
    assert "being retrained already" in manager.post(PAGE)
    run_jobs()
    caching.clear_all()
    assert all(found(api))
    assert not any(found(other_api))
    assert not is_tsundere(api, "I cleaned the boat today")

    version = ModelVersion.objects.get()
    held_out = version.report["held_out"]
    assert held_out["before"] == 0 < held_out["after"]
    assert version.report["trained_on"] + held_out["lines"] == 36
    page = manager.get("retraining/", game="arena").text
    assert "reads with version 1" in page
    assert f"right of {version.report['regression']['lines']}" in page
    assert "barnacles" not in str(vars(version)).lower()

    assert "the shipped models" in manager.post(PAGE, live=0)
    assert not any(found(api))
    manager.post(PAGE, live=1)
    assert all(found(api))
    assert "no version 9" in manager.post(PAGE, live=9)
    assert all(found(api))


def test_a_version_that_does_worse_is_kept_but_never_goes_live(api, manager, run_jobs):
    plainly_tsundere = read_toml(resources.DATA / "regression.toml")["tsundere"]["lines"]
    for text in plainly_tsundere.splitlines():
        report(api, text)
    manager.post("queue/", seen=[row["seen"] for row in manager.rows()], say=GENUINE)
    manager.post(PAGE)
    run_jobs()
    version = ModelVersion.objects.get()
    assert (version.status, version.is_live) == ("worse", False)
    assert "Regression lines that it broke" in manager.get("retraining/", game="arena").text
    assert "no version 1 that passed" in manager.post(PAGE, live=1)


def test_too_few_verdicts_say_so(game, manager, run_jobs):
    manager.post(PAGE)
    assert "Training…" in manager.get("retraining/").text
    run_jobs()
    assert "needs verdicts on at least" in manager.get("retraining/").text
    assert not ModelVersion.objects.get().is_live


def test_a_roll_back_during_training_is_not_overruled(game, manager, run_jobs, monkeypatch):
    ModelVersion.objects.create(game=game, number=1, status="passed", is_live=True, weights={})
    even = learning.Comparison(4, 4, 4)

    def retrain(verdicts, live):
        manager.post(PAGE, live=0)
        return learning.Retraining(replace(live), 12, even, even, ())

    monkeypatch.setattr(learning, "retrain", retrain)
    manager.post(PAGE)
    run_jobs()
    assert list(ModelVersion.objects.values_list("status", "is_live")) == [("passed", False)] * 2


def test_with_several_games_the_page_lists_them(api, other_api, manager):
    assert [row[0].slug for row in manager.get("retraining/").context["rows"]] == ["arena", "rival"]
