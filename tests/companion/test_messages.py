from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from agl.core import caching
from companion.models import AffectionEntry, Conversation, Message
from companion.services.affection import audit
from tests.companion.talk import BASE, KIND_LINES, Chat, statements, unexpiring_caches
from tests.support.api import Api, at_once


def test_a_kind_line_earns_affection_and_gets_an_answer(chat):
    answer = chat.say("Thank you so much, Mari!")
    change = answer["affection"]
    assert change["level"] == 25 + change["delta"] > 25
    assert (change["previous_stage"], change["stage"]) == ("distant", "cautious")
    assert change["stage_changed"]
    assert answer["reply"] | {"text": ""} == {
        "text": "",
        "source": "template",
        "emotion": "satisfied",
        "action": "nod",
    }
    assert (answer["prompt"], answer["fallback_reason"]) == (None, "no_api_key")
    (entry,) = chat.standing()["history"]
    assert (entry["delta"], entry["reason"]) == (change["delta"], "kind_words")
    assert chat.fetch(answer) == answer


def test_analysis_stores_nothing(api):
    analysis = api.post(f"{BASE}/analyze", {"text": "じゃあな！", "speaker": "Character"})
    assert analysis["farewell"]["farewell_type"] == "tsundere"
    assert not Message.objects.exists()


def test_a_stranger_stands_at_the_start(chat):
    assert chat.standing() == {"level": 25, "stage": "distant", "history": [], "next": None}


def test_she_answers_in_the_players_language(chat):
    assert chat.say("Hello there")["reply"]["text"].isascii()
    assert not chat.say("こんにちは")["reply"]["text"].isascii()
    foreign = chat.say("Te odio, eres muy tonta y aburrida")
    assert (foreign["analysis"]["language"], foreign["affection"]["delta"]) == ("unsupported", 0)
    assert "inglés" in foreign["reply"]["text"]


@pytest.mark.parametrize(
    "text",
    ["I had a terrible day at work", "べ、別にあんたのためじゃないんだからね", "Bye, I have to go"],
)
def test_a_bad_day_teasing_and_a_goodbye_cost_nothing(chat, text):
    assert chat.say(text)["affection"]["delta"] >= 0


def test_insults_never_earn_affection(chat):
    answers = [chat.say("消えろ") for _ in range(20)]
    assert all(answer["affection"]["delta"] <= 0 for answer in answers)
    assert chat.affection < 25
    replies = [answer["reply"]["text"] for answer in answers]
    assert all(text not in replies[max(0, i - 10) : i] for i, text in enumerate(replies))


def test_a_line_is_worn_out_even_when_its_uses_are_far_apart(chat):
    for _ in range(4):
        assert chat.say("I love you")["affection"]["delta"] > 0
    Conversation.objects.update(line_count=500, gained=0)
    assert chat.say("ｉ LOVE you!!")["affection"]["delta"] == 0


def test_the_days_gain_is_capped_until_the_games_midnight(chat, game):
    game.time_zone = "Asia/Tokyo"
    game.save()
    with time_machine.travel(datetime(2030, 1, 1, 14, 50, tzinfo=UTC)) as clock:
        for text in KIND_LINES:
            chat.say(text)
        assert chat.affection == 40
        clock.shift(timedelta(minutes=11))
        assert chat.say("You're the best")["affection"]["delta"] > 0


def test_a_loop_of_her_goodbyes_is_stored_and_guides_the_prompt(chat):
    for text in ["ねえ、聞いてよ", "今日は図書館に行ったんだ"]:
        assert not chat.say(text, reply=False)["loop"]["loop_detected"]
        chat.hear("じゃあな！")
    answer = chat.say("まだ話したいことがあるんだけど", reply=False)
    assert answer["loop"]["suggested_intervention"] == "stay_in_conversation"
    assert "Use no farewell" in answer["prompt"]
    assert chat.hear("わかったよ、聞いてやる")["loop"]["outcome"] == "calmed"
    loop = Conversation.objects.get().loops.get()
    assert (loop.criteria, loop.outcome, loop.cost) == (["repeated_farewell"], "calmed", 0)
    assert chat.affection >= 25


def test_a_quarrel_ends_with_a_change_of_topic_and_is_partly_made_up(chat):
    for text in ["You're an idiot", "I hate you", "Shut up, you useless junk"]:
        answer = chat.say(text)
    assert answer["loop"]["loop_detected"]
    lowest = chat.affection
    assert chat.say("I went to the library")["loop"]["outcome"] == "topic_change"
    for text in ["The bus took a new route", "We painted the kitchen", "I might learn chess"]:
        chat.say(text)
    assert lowest < chat.affection < 25
    assert chat.standing()["history"][0]["reason"] == "loop_recovery"
    assert list(audit()) == []


def test_a_resent_message_gets_its_first_answer(chat):
    first = chat.say("You're wonderful", message_id="m1")
    chat.say("You're an idiot")
    assert chat.say("You're wonderful", message_id="m1") == first
    assert Message.objects.count() == 4
    assert Chat(chat.api, "p2").say("hello", message_id="m1")["id"] != first["id"]


def test_concurrent_and_resent_messages_lose_and_double_nothing(transactional_db, api):
    def say(number):
        return Chat(Api(api.key)).say(KIND_LINES[number], message_id=f"m{number}")

    answers = at_once(say, [0, 1, 2, 3, 4, 5] * 2)
    assert answers[:6] == answers[6:]
    assert sorted(Message.objects.values_list("position", flat=True)) == list(range(1, 13))
    assert Chat(api).affection == 25 + sum(a["affection"]["delta"] for a in answers[:6]) == 40
    assert list(audit()) == []


def test_a_turn_takes_as_many_queries_in_a_long_conversation(chat):
    def queries(place):
        caching.clear_all()
        with unexpiring_caches():
            return statements(lambda: chat.say(f"I went to the {place}"))

    chat.say("hello")
    at_first = queries("library")
    line = Message.objects.values().get(position=1)
    del line["id"]
    Message.objects.bulk_create(Message(**line | {"position": n}) for n in range(5, 301))
    Conversation.objects.update(line_count=300)
    assert queries("station") == at_first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I went to the library", {"SELECT": 5, "INSERT": 3, "UPDATE": 2}),
        ("You're wonderful", {"SELECT": 6, "INSERT": 4, "UPDATE": 2}),
    ],
)
def test_a_turns_query_count(chat, settings, monkeypatch, text, expected):
    settings.AGL_REVIEW_SAMPLE_RATE = 0
    monkeypatch.setattr("companion.domain.reading.results.LOW_CONFIDENCE", 0)
    with unexpiring_caches():
        chat.say("hello")
        assert statements(lambda: chat.say(text)) == expected


def test_the_ledger_is_paged_newest_first(chat):
    levels = [chat.say(text)["affection"]["level"] for text in KIND_LINES[:3]]
    page = chat.standing(limit=2)
    history = page["history"] + chat.api.get(page["next"])["history"]
    assert [entry["level"] for entry in history] == levels[::-1]


def test_a_report_is_kept_once(chat):
    path = f"{BASE}/messages/{chat.say('baka')['id']}/report"
    first = chat.api.post(path, {"comment": "I was joking"})
    assert chat.api.post(path) == first
    assert Message.objects.get(reported_at__isnull=False).report_comment == "I was joking"


@pytest.mark.parametrize(
    ("fields", "attr", "says"),
    [
        ({"text": ""}, "text", "empty or blank: send 1 to 2,000"),
        ({"text": None}, "text", "required"),
        ({"text": " \u3000\u200b\n"}, "text", "blank"),
        ({"text": "あ" * 2001}, "text", "2000"),
        ({"text": "a\0b"}, "text", "NUL"),
        ({"player_id": None}, "player_id", "required"),
        ({"speaker": "narrator"}, "speaker", "character"),
        ({"character": "nobody"}, "character", "mari"),
    ],
)
def test_bad_input_is_refused_by_name_and_stores_nothing(chat, fields, attr, says):
    (error,) = chat.say(**{"text": "hello"} | fields, status=400)["errors"]
    assert error["attr"] == attr
    assert says in error["detail"]
    assert not Conversation.objects.exists()


def test_the_longest_line_is_accepted(chat):
    assert chat.say("ﷺ" * 2000)["reply"]


def test_a_token_speaks_only_as_its_own_player(api):
    own, theirs = Chat(api.as_player("p1")), Chat(api, "p2").say("hello")
    assert own.say("You're wonderful", player_id=None)["affection"]["level"] == own.affection
    own.say("hello", player_id="p2", status=403)
    own.say("I adore you", speaker="character", status=403)
    Chat(own.api, "p2").standing(status=403)
    own.fetch(theirs, status=404)
    own.api.post(f"{BASE}/messages/{theirs['id']}/report", status=404)


def test_another_game_sees_nothing(chat, other_api):
    answer, rival = chat.say("You're wonderful"), Chat(other_api)
    rival.fetch(answer, status=404)
    other_api.post(f"{BASE}/messages/{answer['id']}/report", status=404)
    assert rival.affection == 25


def test_the_audit_finds_a_level_that_left_its_ledger(chat):
    chat.say("You're wonderful")
    AffectionEntry.objects.all().delete()
    (finding,) = audit()
    assert "comes to 25" in finding
