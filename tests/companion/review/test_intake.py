from random import Random

import pytest

from companion.models import Character, Message, ReviewFlag, SentimentLoop
from companion.services.review import intake
from tests.companion.review.staff import CRISIS, INSULT, TSUNDERE, report
from tests.companion.talk import BASE, Chat, written


def reasons():
    return sorted(ReviewFlag.objects.waiting().values_list("reason", flat=True))


def test_an_ordinary_line_opens_nothing(chat, desk):
    chat.say("Good morning")
    assert desk.card() is None
    assert "All clear" in desk.get().text


def test_a_crisis_comes_first_however_late_it_arrives(api, chat, desk, doubt_every_line):
    chat.say("The sky is a colour")
    report(api, INSULT)
    chat.say(CRISIS)
    assert desk.waiting() == [CRISIS, INSULT, "The sky is a colour"]
    assert desk.card().message.text == CRISIS


def test_an_item_moves_up_when_a_more_urgent_reason_joins_it(api, chat, desk, doubt_every_line):
    chat.say("First in")
    chat.say("Second in")
    report(api, "Second in", "p2", "misread")
    assert desk.waiting() == ["Second in", "First in"]
    assert desk.card().message.report_comment == "misread"


def test_alike_lines_are_one_item_with_a_count(api, desk, doubt_every_line):
    for player_id, text in enumerate(["whatever", "WHATEVER!!", "ｗｈａｔｅｖｅｒ"]):
        report(api, text, f"p{player_id}")
    assert [row["count"] for row in desk.rows()] == [3]
    assert {desk.card(item=desk.card().item.pk, line=n).message.text for n in range(3)} == {
        *("whatever", "WHATEVER!!", "ｗｈａｔｅｖｅｒ")
    }


def test_reporting_twice_counts_once(api, desk):
    answer = report(api, INSULT)
    api.post(f"{BASE}/messages/{answer['id']}/report", {"comment": "again"})
    assert reasons() == ["report"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({}, []),
        ({"is_tsundere": True}, ["disagreement"]),
        ({"is_crisis": True}, ["crisis", "disagreement"]),
    ],
)
def test_claudes_labels_open_an_item_when_they_differ(chat, claude, run_jobs, labels, expected):
    felt = chat.say("The train leaves at six", reply=False)["analysis"]["adjusted_sentiment"]
    claude.queue(written(sentiment=felt["label"], **labels))
    chat.say("The train leaves at six", wait_ms=0)
    run_jobs()
    assert reasons() == expected


def test_the_first_line_of_a_loop_arrives_once(chat, desk):
    for text in ["ラーメン食べた", "今日は晴れだね", "漫画を買った", "明日は休みだ", "映画を見た"]:
        chat.hear("じゃあな！")
        chat.say(text, reply=False)
    flag = ReviewFlag.objects.get()
    assert (flag.reason, flag.message.position) == (
        "loop",
        SentimentLoop.objects.get().first_position,
    )
    assert desk.waiting(reason="loop") == ["じゃあな！"]


def test_the_sample_is_the_same_whatever_else_is_flagged(api, settings, monkeypatch, request):
    settings.AGL_REVIEW_SAMPLE_RATE = 0.5

    def drawn(player_id, text):
        monkeypatch.setattr(intake, "_random", Random(1))
        for number in range(8):
            Chat(api, player_id).say(f"{text} {number}", reply=False)
        sampled = Message.objects.filter(player__external_id=player_id, flags__reason="sample")
        return sorted(sampled.values_list("position", flat=True))

    plain = drawn("p1", "Table")
    request.getfixturevalue("doubt_every_line")
    assert drawn("p2", CRISIS) == plain
    assert 0 < len(plain) < 8


def test_the_sample_stops_growing_while_nobody_judges_it(chat, settings, monkeypatch):
    settings.AGL_REVIEW_SAMPLE_RATE = 1
    monkeypatch.setattr(intake, "MOST_SAMPLES_WAITING", 2)
    for number in range(4):
        chat.say(f"Table {number}", reply=False)
    assert reasons() == ["sample", "sample"]


def test_a_judged_line_comes_back_for_a_report_or_a_sample_but_not_for_doubt(
    api, chat, desk, settings, doubt_every_line
):
    chat.say("Hm, maybe")
    desk.judge()
    chat.say("Hm, maybe")
    assert reasons() == []
    settings.AGL_REVIEW_SAMPLE_RATE = 1
    report(api, "Hm, maybe")
    assert reasons() == ["report", "sample"]


def test_a_line_reported_after_its_correction_is_repaired_once(api, desk, run_jobs):
    late = Chat(api, "late")
    answer = late.say(INSULT)
    report(api, INSULT)
    desk.judge(TSUNDERE)
    api.post(f"{BASE}/messages/{answer['id']}/report")
    run_jobs()
    assert late.affection == Chat(api).affection >= 25


def test_the_queue_filters_by_game_character_language_and_reason(api, other_api, desk):
    Character.objects.create(slug="bo", name="Bo", persona="A calm robot.")
    report(api, "Hello there")
    report(api, "こんにちは")
    report(api, "Hello Bo", character="bo")
    Chat(other_api).say(CRISIS)
    assert desk.waiting(game="rival") == desk.waiting(reason="crisis") == [CRISIS]
    assert desk.waiting(character="bo") == ["Hello Bo"]
    assert desk.waiting(language="ja") == ["こんにちは"]
    assert desk.card(game="arena", character="mari", language="en").message.text == "Hello there"
    assert "1 crisis" in desk.get(game="arena").text
    assert "There is no such game" in desk.get(game="nowhere").text
