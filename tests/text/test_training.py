import json
import subprocess
import sys

import pytest

from agl.text import abuse, corpora, sentiment, training
from agl.text.corpora import CorpusError
from agl.text.evaluation import evaluate
from agl.text.line import Line
from tests.support.corpora import corpus

TARGETS = {
    "NAIST": 0.60,
    "GoEmotions": 0.70,
    "JRTE (unseen domain)": 0.56,
    "MELD (unseen domain)": 0.46,
    "ConvAbuse": 0.75,
}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_the_shipped_models_meet_their_targets_on_the_dev_splits():
    figures = {figure.data: figure.value for figure in evaluate(corpus(""), "dev")}
    assert {data: figures[data] for data in TARGETS if figures[data] < TARGETS[data]} == {}


def test_the_shipped_models_read_the_examples_that_were_kept_from_them():
    assert min(figure.value for figure in evaluate(None, "dev")) > 0.8


def test_training_rebuilds_both_models_from_a_folder(tmp_path, monkeypatch):
    rows = [{"text": f"zorp {count}", "label": "positive"} for count in range(60)]
    rows += [{"text": f"blick {count}", "label": "negative"} for count in range(60)]
    write(tmp_path / corpora.GOEMOTIONS, rows)
    write(tmp_path / corpora.NAIST, [{"text": "机です", "label": "neutral"}])
    write(tmp_path / corpora.CONVABUSE, [{"text": "you blick", "label": 1}])
    for module in (sentiment, abuse):
        monkeypatch.setattr(module, "WEIGHTS", tmp_path / module.WEIGHTS.name)
    try:
        assert training.train(tmp_path) == [tmp_path / "sentiment.npz", tmp_path / "abuse.npz"]
        assert sentiment.read_sentiment(Line.of("zorp")).label == "positive"
        assert abuse.read_abuse(Line.of("you idiot")).is_abusive
    finally:
        sentiment.shipped_model.cache_clear()
        abuse.shipped_model.cache_clear()


def test_a_dialogue_is_never_split_between_two_splits(tmp_path):
    rows = [{"text": f"{d} {n}", "label": 0, "dialogue": str(d)} for d in range(50) for n in "ab"]
    path = write(tmp_path / "talk.jsonl", rows)
    splits = [{r.text.split()[0] for r in corpora.read(path, s)} for s in ("train", "dev", "test")]
    assert all(splits)
    assert sum(map(len, splits)) == len(set().union(*splits)) == 50


@pytest.mark.parametrize(
    ("content", "fault"), [("{", "is not JSON"), ("[]", 'has no "text"'), ('{"text": ""}', "label")]
)
def test_a_bad_corpus_line_is_named(tmp_path, content, fault):
    (tmp_path / "bad.jsonl").write_text(f"\n{content}\n")
    with pytest.raises(CorpusError, match=f"line 2, .*{fault}"):
        corpora.read(tmp_path / "bad.jsonl", "train")


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(CorpusError, match=corpora.GOEMOTIONS):
        training.train(tmp_path)


def test_reading_a_line_imports_neither_django_nor_the_training_libraries():
    script = (
        "import sys; from agl.text import abuse, line, sentiment;"
        "said = line.Line.of('好き'); abuse.read_abuse(said); sentiment.read_sentiment(said);"
        "print({'django', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
