import pytest

from agl.core.shipped import read_toml
from agl.text import corpora, tuned
from agl.text.metrics import f1
from companion.reader import read, resources
from companion.reader.evaluation import own_figures, table
from companion.reader.examples import labelled_lines
from tests.support.corpora import corpus


@pytest.mark.parametrize("language", resources.LANGUAGES)
def test_held_out_lines_meet_the_targets(language):
    # These floors are for the readers without the encoder, on the lines of `lines.toml`.
    groups = read_toml(resources.DATA / "held-out" / language / "lines.toml")
    lines = [line for line in labelled_lines("held-out") if line.group in groups]
    figures = list(own_figures(language, lines))
    values = {figure.measure: figure.value for figure in figures}

    assert values["Tsundere found, from the player"] >= 0.6
    assert values["Angry called tsundere, from the player"] <= 0.03
    assert values["Abuse found"] >= 0.6
    assert values["Crisis found"] >= 0.7
    assert values["Other lines called a crisis"] <= 0.02
    assert table(figures).row_count == len(figures)


def test_english_goodbyes_are_found_in_a_public_corpus():
    rows = corpora.read(corpus(f"text/{corpora.CLINC150}"), "dev")
    # Every goodbye and a tenth of the rest, to keep the test short.
    sample = [row for index, row in enumerate(rows) if row.label == "1" or index % 10 == 0]

    assert f1([(r.label == "1", read(r.text).farewell.is_farewell) for r in sample], True) >= 0.9


def test_japanese_small_talk_is_hardly_ever_a_farewell():
    rows = corpora.read(corpus("text/evaluation-only/ja-small-talk.jsonl"), "dev")[::40]

    assert sum(read(row.text).farewell.is_farewell for row in rows) <= 0.005 * len(rows)


def test_the_weights_stay_under_three_megabytes():
    assert sum(path.stat().st_size for path in resources.WEIGHTS.values()) < 3_000_000


def test_all_that_is_trained_stays_under_25_megabytes():
    folders = (tuned.LAYERS.parent, resources.DATA.parent)
    trained = [
        it for folder in folders for it in folder.rglob("*") if it.suffix in (".npz", ".onnx")
    ]

    assert sum(path.stat().st_size for path in trained) < 25_000_000
