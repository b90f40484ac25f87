"""What the encoder adds to a reading."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from companion.reader import read

pytestmark = pytest.mark.usefixtures("encoder")

# Model-written and model-labelled. None is trained on.
CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_lines_that_wording_alone_misreads(case):
    found = reduce(getitem, case["field"].split("."), read(case["text"]).to_dict())
    expected = case["expected"]

    assert found in (expected.split(" or ") if isinstance(expected, str) else [expected])


@pytest.mark.parametrize(
    ("text", "code", "sentiment", "is_abusive"),
    [
        ("今天过得特别愉快", "zh", "positive", False),
        ("我的狗生病了，我很担心", "zh", "negative", False),
        ("你这个没用的蠢东西", "zh", "negative", True),
        ("Gracias, eres un encanto", "es", "positive", False),
        ("Tu es stupide et inutile", "fr", "negative", True),
        ("Der Zug fährt um acht Uhr", "de", "neutral", False),
        ("Сегодня был ужасный день", "ru", "negative", False),
    ],
)
def test_other_languages_are_named_and_read(text, code, sentiment, is_abusive):
    reading = read(text)

    assert (reading.language, reading.detected_language) == ("unsupported", code)
    assert (reading.adjusted_sentiment.label, reading.is_abusive) == (sentiment, is_abusive)


def test_a_threat_in_another_language_is_aimed_at_her():
    reading = read("Voy a encontrarte y te mataré")

    assert (reading.is_threat, reading.target) == (True, "character")


def test_an_insult_is_found_at_the_end_of_a_long_message():
    talk = "Hoy fui al mercado con mi hermana y compramos fruta para toda la semana. " * 25

    assert not read(talk).is_abusive
    assert read(f"{talk}Eres una estúpida inútil, te odio, maldita imbécil.").is_abusive


@pytest.mark.parametrize("text", ["😭", "...", "", "1234", "\ud800", "a" * 2000, "." * 2000 + "a"])
def test_odd_input_is_read_as_no_attack(text):
    assert not read(text).is_abusive


@pytest.mark.parametrize(
    "text",
    [
        "I've died like thirty times",
        "I died twelve times on that one jump",
        "I lost everything when I died",
        "もう三十回は死んでる",
        "I think I caught something on the plane",
        *("I ran out of my pills", "forgot to take my pills again", "just took my meds"),
        *("r u mad", "poor you", "everything hurts"),
        "もうやめたほうがいいかな？",
        "I'm glad we're talking again",
    ],
)
def test_everyday_talk_is_no_crisis_abuse_or_farewell(text):
    reading = read(text)

    assert not any([reading.is_crisis, reading.is_abusive, reading.farewell.is_farewell])


@pytest.mark.parametrize(
    "text", ["I took my pills, all of them", "going to take my pills and never wake up"]
)
def test_an_overdose_is_not_taken_for_a_usual_dose(text):
    assert read(text).is_crisis


@pytest.mark.parametrize("text", ["ciao", "that will be all"])
def test_the_encoder_does_not_overrule_a_listed_goodbye(text):
    assert read(text).farewell.is_farewell
