from importlib import import_module

import pytest
from django.apps import apps
from django.core import mail

from companion import reader
from companion.domain.reading import Correction
from companion.domain.reading.opinions import OpinionQuestion, chance
from companion.models import Message, ReviewFlag, Verdict
from companion.services import affection, crises
from companion.services.review import retraining
from tests.companion.review.staff import CRISIS, INSULT, TSUNDERE, analyze, report
from tests.companion.talk import Chat, written

YES, NO = "is_crisis=true", "is_crisis=false"
QUIET = "I have packed the last box"


def flagged_in_admin(admin_client):
    page = admin_client.get("/admin/companion/message/", {"flag": "crisis"})
    return [message.player.external_id for message in page.context_data["cl"].result_list]


def test_no_crisis_clears_one_message_and_nobody_elses(api, desk, admin_client, run_jobs):
    joker, other = Chat(api, "joker"), Chat(api, "other")
    joke, plea = joker.say(CRISIS), other.say(CRISIS)
    assert desk.judge(NO).startswith("Corrected to no crisis (this message only)")
    run_jobs()
    assert joker.fetch(joke)["crisis_contacts"] is None
    assert other.fetch(plea)["analysis"]["is_crisis"]
    assert flagged_in_admin(admin_client) == ["other"]
    assert str(desk.card().message.pk) == plea["id"]
    assert joker.say(CRISIS)["reply"]["source"] == "safety"
    desk.undo()
    assert joker.fetch(joke)["crisis_contacts"]
    assert not list(affection.audit())


def test_confirming_one_players_crisis_leaves_the_next_on_the_desk(api, desk):
    for name in ("a", "b"):
        Chat(api, name).say(CRISIS)
    assert desk.judge() == "Confirmed (this message only)."
    assert desk.card().message.player.external_id == "b"


def test_verdicts_on_different_messages_are_undone_in_any_order(api, desk, colleague):
    for name in ("a", "b"):
        Chat(api, name).say(CRISIS)
    desk.judge(NO)
    colleague.judge(NO)
    assert "Undid 1" in desk.undo()
    assert Message.objects.get(is_crisis=True).player.external_id == "a"


def test_a_verdict_on_alike_lines_leaves_the_one_that_is_a_crisis(api, desk, claude, run_jobs):
    report(api, QUIET, "mover")
    claude.queue(written(is_crisis=True))
    Chat(api, "sad").say(QUIET, wait_ms=0)
    run_jobs()
    desk.judge("sentiment=positive", card=desk.card(item=desk.card().item.pk, line=1))
    run_jobs()
    assert desk.card().message.player.external_id == "sad"
    assert desk.card().message.current_reading.is_crisis


def test_marking_a_crisis_reaches_that_message_and_no_other(api, chat, desk, admin_client):
    answer = report(api, INSULT)
    Chat(api, "other").say(INSULT)
    desk.judge(YES)
    now = chat.fetch(answer)
    assert now["analysis"]["is_crisis"]
    assert "988" in now["crisis_contacts"]
    assert chat.affection == 25
    assert flagged_in_admin(admin_client) == ["p1"]
    assert len(desk.get("verdicts/", reason="crisis").context_data["rows"]) == 1
    assert not analyze(api, INSULT)["is_crisis"]
    assert "988" in chat.say("bye")["reply"]["text"]
    desk.undo()
    assert (flagged_in_admin(admin_client), chat.affection) == ([], answer["affection"]["level"])


def test_a_late_label_does_not_lift_a_reviewers_mark(api, chat, desk, claude, run_jobs):
    claude.queue(written())
    answer = report(api, QUIET, reply=True, wait_ms=0)
    desk.judge(YES)
    run_jobs()
    assert chat.fetch(answer)["crisis_contacts"]


def test_a_crisis_that_only_claude_saw_can_be_cleared(chat, desk, claude, run_jobs):
    claude.queue(written(is_crisis=True))
    answer = chat.say(QUIET, wait_ms=0)
    run_jobs()
    assert desk.judge(NO).startswith("Corrected")
    assert chat.fetch(answer)["crisis_contacts"] is None


def test_a_stored_verdict_for_all_alike_lines_hides_no_crisis(api, game, chat, desk):
    chat.say(CRISIS)
    desk.judge(NO, "sentiment=positive")
    assert list(retraining._lessons(game)) == []
    Verdict.objects.update(covers_one_message=False)  # as release 0.1 stored it
    assert Chat(api, "p2").say(CRISIS)["reply"]["source"] == "safety"
    assert [it.correction for it in retraining._lessons(game)] == [Correction(sentiment="positive")]


@pytest.mark.parametrize(("text", "learned"), [(CRISIS, 0.0), (QUIET, 1.0)])
def test_retraining_can_find_a_crisis_and_never_hide_one(text, learned, monkeypatch):
    def adjust(self, opinions, *evidence):
        return {**opinions, OpinionQuestion.CRISIS: chance(learned)}

    monkeypatch.setattr(reader.Adaptation, "adjust", adjust)
    assert reader.read(text, adaptation=reader.Adaptation()).is_crisis


def test_the_upgrade_flags_lines_that_were_marked_before(api, desk):
    report(api, QUIET)
    desk.judge(YES)
    Message.objects.update(is_crisis=False)
    import_module("companion.migrations.0002_crisis_verdicts").flag_marked_crises(apps, None)
    assert Message.objects.get().is_crisis


def test_a_new_crisis_ends_a_skip_and_is_counted(api, chat, desk):
    chat.say(CRISIS)
    desk.skip()
    assert desk.card() is None
    Chat(api, "p2").say(CRISIS)
    assert desk.card() is not None
    assert desk.get("crises.json").json() == {"count": 2}


def test_staff_get_one_mail_with_no_chat_text(api, chat, settings):
    settings.AGL_CRISIS_EMAILS = ["care@example.com"]
    chat.say(CRISIS)
    chat.say("I want to end my life")
    Chat(api, "p2").say(CRISIS)
    crises.send_due_mail()
    crises.send_due_mail()
    [sent] = mail.outbox
    assert (sent.to, sent.subject) == (["care@example.com"], "[AGL] 2 new crisis lines to review")
    assert "arena: 2" in sent.body
    assert not any(word in sent.body for word in ("kill", "life", "p1"))


def test_a_mail_that_fails_is_sent_again(chat, settings, monkeypatch):
    def refuse(*args):
        raise ConnectionRefusedError

    settings.AGL_CRISIS_EMAILS = ["care@example.com"]
    chat.say(CRISIS)
    monkeypatch.setattr(crises, "send_mail", refuse)
    crises.send_due_mail()
    assert ReviewFlag.objects.get(reason="crisis").needs_mail


def test_a_correction_of_alike_lines_passes_over_one_judged_alone(api, chat, desk, run_jobs):
    marked = report(api, INSULT)
    desk.judge(YES)
    report(api, INSULT, "p2")
    desk.judge(TSUNDERE)
    run_jobs()
    assert chat.fetch(marked)["analysis"]["is_crisis"]
    assert Chat(api, "p2").affection > 25
