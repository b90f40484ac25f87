from companion import reader
from companion.domain.reading import Speaker
from companion.models import Conversation, Message
from companion.services.affection import audit, repair, undo_repair
from tests.companion.talk import KIND_LINES
from tests.support.api import at_once


def reading_of(text):
    return reader.read(text, Speaker.PLAYER, reader.default_profile())


def stored(answer):
    return Message.objects.get(pk=answer["id"])


TEASING = "べ、別にあんたのためじゃないんだからね"


def test_a_repair_is_one_entry_and_happens_once(chat):
    answer = chat.say("You're an idiot")
    posted = repair(stored(answer), reading_of(TEASING))
    assert chat.affection == answer["affection"]["level"] + posted == 26
    assert repair(stored(answer), reading_of(TEASING)) == 0
    assert [entry["reason"] for entry in chat.standing()["history"]] == ["correction", "abuse"]
    now = chat.fetch(answer)
    assert now["analysis"]["tsundere"]["is_tsundere"]
    assert (now["affection"]["delta"], now["affection"]["repaired_by"]) == (1, posted)


def test_a_second_verdict_replaces_the_first_and_undo_restores_everything(chat):
    answer = chat.say("You're an idiot")
    repair(stored(answer), reading_of(TEASING))
    repair(stored(answer), reading_of("I went to the library"))
    assert chat.affection == 25
    assert undo_repair(stored(answer)) == answer["affection"]["delta"]
    assert undo_repair(stored(answer)) == 0
    assert chat.fetch(answer) == answer
    assert Conversation.objects.get().gained == 0
    assert list(audit()) == []


def test_a_repair_takes_back_an_undeserved_gain(chat):
    repair(stored(chat.say("You're wonderful")), reading_of("You're an idiot"))
    assert chat.affection < 25


def test_a_repair_respects_the_days_cap(chat):
    answer = chat.say("You're an idiot")
    for text in KIND_LINES:
        chat.say(text)
    repair(stored(answer), reading_of("You're wonderful"))
    assert chat.affection == 40


def test_repairing_a_whole_loop_returns_its_cost_once(chat):
    quarrel = [chat.say(text) for text in ["You're an idiot", "I hate you", "You useless junk"]]
    for text in ["I went to the library", "The bus took a new route", "We painted the kitchen"]:
        chat.say(text)
    assert chat.standing()["history"][0]["reason"] == "loop_recovery"
    for answer in quarrel:
        repair(stored(answer), reading_of("I went to the park"))
    chat.say("I might learn chess")
    assert chat.affection == 25


def test_correcting_her_line_moves_no_affection(chat):
    assert repair(stored(chat.hear("Go away")), reading_of("You're wonderful")) == 0


def test_two_reviewers_at_once_post_one_entry(transactional_db, chat):
    answer = chat.say("You're an idiot")
    posted = at_once(
        lambda message: repair(message, reading_of(TEASING)), [stored(answer), stored(answer)]
    )
    assert min(posted) == 0
    assert chat.affection == 26
