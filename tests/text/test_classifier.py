from io import BytesIO

import numpy as np
import pytest

from agl.text.classifier import Example, LinearClassifier, train
from agl.text.features import ngrams
from agl.text.line import Line

MENU = {"food": ["hot ramen", "rice and fish"], "drink": ["green tea", "hot coffee"]}


def seen(text):
    return ngrams(Line.of(text))


def menu_model():
    return train([Example(seen(text), label) for label, texts in MENU.items() for text in texts])


def test_a_model_reads_lines_that_it_has_not_seen():
    model = menu_model()
    assert model.probabilities(seen("some ramen"))["food"] > 0.5
    assert model.probabilities(seen("iced tea"))["drink"] > 0.5


def test_training_twice_gives_the_same_file():
    assert menu_model().to_bytes() == menu_model().to_bytes()


def test_a_saved_model_reads_as_it_did(tmp_path):
    model = menu_model()
    model.save(tmp_path / "menu.npz")
    loaded = LinearClassifier.load(tmp_path / "menu.npz")
    assert loaded.probabilities(seen("fish")) == model.probabilities(seen("fish"))


def test_an_adjustment_moves_lines_like_its_examples_and_no_others():
    prior = {"food": 0.8, "drink": 0.2}
    adjustment = train([Example({"soup": 1.0}, "drink", prior=prior)] * 5)
    assert adjustment.probabilities({"soup": 1.0, "miso": 1.0}, prior)["drink"] > 0.5
    assert adjustment.probabilities({"rice": 1.0}, prior) == pytest.approx(prior)


def test_training_needs_examples_with_labels_that_the_prior_knows():
    with pytest.raises(ValueError, match="no examples"):
        train([])
    with pytest.raises(ValueError, match="dessert"):
        train([Example({"x": 1.0}, "dessert", prior={"food": 0.5, "drink": 0.5})])


def test_pickled_or_damaged_weights_are_refused():
    pickled = BytesIO()
    np.savez(pickled, labels=np.array([{}], dtype=object))
    for content in (pickled.getvalue(), menu_model().to_bytes()[:100], b""):
        with pytest.raises(ValueError, match="not a classifier's weights"):
            LinearClassifier.from_bytes(content)
