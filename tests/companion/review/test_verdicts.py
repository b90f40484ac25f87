import pytest
from django.core.management import call_command

from agl.core.models import Job
from companion.models import AffectionEntry, Character, Message, Verdict
from companion.services import affection
from companion.services.review import repairs
from tests.companion.review.staff import (
    CRISIS,
    GENUINE,
    INSULT,
    TSUNDERE,
    Desk,
    analyze,
    is_tsundere,
    new_reviewer,
    report,
)
from tests.companion.talk import Chat, written
from tests.support.api import at_once


def repairs_posted():
    return AffectionEntry.objects.filter(reason="correction").count()


def test_confirming_records_who_and_when_and_changes_nothing(api, chat, desk):
    before = report(api, INSULT)
    assert desk.judge() == "Confirmed."
    verdict = Verdict.objects.get()
    assert (verdict.outcome, verdict.reviewer) == ("confirmed", "first")
    assert verdict.created_at > Message.objects.get().created_at
    assert chat.affection == before["affection"]["level"]
    assert analyze(api, INSULT) == before["analysis"]
    assert desk.card() is None


def test_giving_the_answer_that_it_already_has_confirms_it(api, desk):
    report(api, INSULT)
    assert desk.judge("is_abusive=true") == "Confirmed."


def test_one_correction_repairs_every_alike_line_exactly_once(api, desk, run_jobs):
    players = [Chat(api, f"p{number}") for number in range(3)]
    for player in players:
        assert report(api, INSULT, player.player_id)["affection"]["level"] < 25
    card = desk.card()
    assert "(3 lines). Affection +" in desk.judge(TSUNDERE, card=card)
    assert "first has already corrected" in desk.judge(TSUNDERE, card=card)
    run_jobs()
    newcomer = Chat(api, "newcomer")
    newcomer.say(INSULT)
    assert {player.affection for player in players} == {newcomer.affection}
    assert newcomer.affection > 25
    assert repairs_posted() == 3
    assert not list(affection.audit())


def test_a_correction_also_repairs_alike_lines_that_never_reached_the_queue(api, other_api, desk):
    unheard, rival = Chat(api, "unheard"), Chat(other_api)
    hurt = unheard.say(INSULT + "!!")["affection"]["level"]
    rival.say(INSULT)
    report(api, INSULT)
    desk.judge(TSUNDERE)
    assert unheard.affection == Chat(api).affection > 25
    assert rival.affection < 25
    desk.undo()
    assert unheard.affection == hurt
    assert not list(affection.audit())


def test_the_line_on_screen_is_repaired_first(api, chat, desk, run_jobs, monkeypatch):
    monkeypatch.setattr(repairs, "WHILE_THE_REVIEWER_WAITS", 1)
    Chat(api, "earlier").say(INSULT)
    report(api, INSULT)
    desk.judge(TSUNDERE)
    assert chat.affection > 25


def test_her_template_obeys_a_correction(api, chat, desk):
    lines = {"en": {"chat": {"any": ["Over and out"]}}}
    Character.objects.create(slug="bo", name="Bo", persona="A radio.", templates=lines)
    chat.say("I went to the library", character="bo")
    report(api, "Over and out", speaker="character", character="bo")
    desk.judge("farewell_type=formal")
    chat.say("I went to the park", character="bo")
    assert Message.objects.latest("position").reading["farewell"]["farewell_type"] == "formal"


def test_a_job_repairs_what_the_reviewer_does_not_wait_for(api, desk, run_jobs, monkeypatch):
    monkeypatch.setattr(repairs, "WHILE_THE_REVIEWER_WAITS", 1)
    monkeypatch.setattr(repairs, "PER_JOB", 2)
    for number in range(4):
        report(api, INSULT, f"p{number}")
    assert "being repaired" in desk.judge(TSUNDERE)
    assert repairs_posted() == 1
    run_jobs()
    assert repairs_posted() == 4


def test_a_correction_holds_for_that_game_character_and_speaker_only(api, other_api, chat, desk):
    Character.objects.create(slug="bo", name="Bo", persona="A calm robot.")
    report(api, INSULT)
    desk.judge(TSUNDERE)
    assert is_tsundere(api, INSULT.upper() + "!!")
    assert chat.say(INSULT)["analysis"]["is_corrected"]
    assert not is_tsundere(other_api, INSULT)
    assert not is_tsundere(api, INSULT, character="bo")
    assert not analyze(api, INSULT, speaker="character")["is_corrected"]


@pytest.mark.parametrize(
    ("text", "answer", "check"),
    [
        ("べ、別に好きじゃないんだからね！", GENUINE, lambda it: not it["tsundere"]["is_tsundere"]),
        ("I love it", "sentiment=negative", lambda it: it["adjusted_sentiment"]["score"] < 0),
        ("Over and out", "farewell_type=formal", lambda it: it["farewell"]["is_farewell"]),
        ("You teapot", "is_abusive=true", lambda it: it["is_abusive"]),
        ("I will kill you", TSUNDERE, lambda it: not it["is_threat"]),
        ("I love it", "target=self", lambda it: it["target"] == "self"),
    ],
)
def test_each_kind_of_answer_changes_the_reading(api, desk, text, answer, check):
    report(api, text)
    assert desk.judge(answer).startswith("Corrected")
    assert check(analyze(api, text))


def test_undo_restores_affection_the_reading_and_the_queue(api, chat, desk, run_jobs):
    level = report(api, INSULT)["affection"]["level"]
    desk.judge(TSUNDERE)
    assert "Undid 1 verdict. Affection -" in desk.undo()
    run_jobs()
    assert chat.affection == level
    assert not is_tsundere(api, INSULT)
    assert desk.waiting() == [INSULT]
    assert Verdict.objects.get().undone_by == "first"
    assert desk.undo() == "There is nothing to undo."
    desk.judge(TSUNDERE)
    assert chat.affection > 25
    assert not list(affection.audit())


def test_a_later_correction_builds_on_the_earlier_and_undoes_back_to_it(api, desk, colleague):
    report(api, INSULT)
    desk.judge(TSUNDERE)
    report(api, INSULT, "p2")
    colleague.judge("farewell_type=casual")
    reading = analyze(api, INSULT)
    assert reading["tsundere"]["is_tsundere"]
    assert reading["farewell"]["is_farewell"]
    assert "second has since judged" in desk.undo()
    colleague.undo()
    reading = analyze(api, INSULT)
    assert reading["tsundere"]["is_tsundere"]
    assert not reading["farewell"]["is_farewell"]


def test_a_later_correction_overrules_an_earlier_that_contradicts_it(api, chat, desk):
    report(api, INSULT)
    desk.judge(TSUNDERE)
    report(api, INSULT, "p2")
    desk.judge("is_abusive=true")
    assert analyze(api, INSULT)["is_abusive"]
    assert chat.affection < 25


@pytest.mark.parametrize(
    ("text", "answers", "complaint"),
    [
        ("Hello", [TSUNDERE, "is_abusive=true"], "contradict"),
        (CRISIS, [TSUNDERE], "crisis line is never"),
        ("Hello", ["sentiment=smug"], "not one of the answers"),
    ],
)
def test_answers_that_cannot_hold_are_refused(api, desk, text, answers, complaint):
    report(api, text)
    assert complaint in desk.judge(*answers)
    assert desk.waiting() == [text]


@pytest.mark.parametrize("seen", ["", "x", "1:2", f"{10**30}:0:{'0' * 32}", f"7:0:{'0' * 32}"])
def test_a_garbled_form_is_refused(desk, seen):
    assert desk.post(seen=seen)
    assert desk.card(item="²", line="-1") is None
    assert not Verdict.objects.exists()


def test_undo_lifts_the_penalty_of_those_who_said_the_line_meanwhile(api, desk, run_jobs):
    report(api, "You teapot")
    desk.judge("is_abusive=true")
    meanwhile = Chat(api, "meanwhile")
    answer = meanwhile.say("You teapot")
    assert meanwhile.affection < 25
    desk.undo()
    run_jobs()
    assert meanwhile.affection == Chat(api).affection == 25
    assert not meanwhile.fetch(answer)["analysis"]["is_abusive"]
    assert not list(affection.audit())


def test_after_an_undo_a_correcting_key_corrects(api, desk, run_jobs, monkeypatch):
    report(api, INSULT)
    desk.judge(TSUNDERE)
    report(api, INSULT, "meanwhile")
    with monkeypatch.context() as patch:
        patch.setattr(repairs, "catch_up", lambda *args: None)  # its repairs are still to come
        desk.undo()
    card = desk.card(item=desk.card().item.pk, line=1)
    assert desk.judge(TSUNDERE, card=card).startswith("Corrected")
    run_jobs()
    assert Chat(api).affection == Chat(api, "meanwhile").affection > 25


def test_who_a_line_is_about_can_be_corrected(api, chat, desk):
    report(api, INSULT)
    assert desk.judge("target=other").startswith("Corrected to about something else. Affection +")
    assert chat.affection == 25
    assert Chat(api, "p2").say(INSULT)["affection"]["delta"] == 0


def test_a_page_from_before_a_crisis_arrived_is_refused(api, chat, desk, claude, run_jobs):
    claude.queue(written(is_crisis=True))
    report(api, "I have packed the last box", reply=True, wait_ms=0)
    card = desk.card()
    run_jobs()
    assert "changed while you were looking" in desk.judge(card=card)


def test_a_skipped_line_stays_away_until_it_is_asked_for(api, desk, colleague):
    report(api, "One")
    report(api, "Two")
    desk.skip()
    assert desk.card().message.text == "Two"
    assert colleague.card().message.text == "One"
    desk.skip()
    assert "Only what you skipped is left" in desk.get().text
    desk.undo()
    assert desk.card().message.text == "Two"
    desk.judge()
    desk.post(action="bring_back")
    assert desk.card().message.text == "One"


def test_two_reviewers_get_different_lines_while_there_are_enough(api, desk, colleague):
    report(api, "One")
    report(api, "Two")
    assert (desk.card().message.text, colleague.card().message.text) == ("One", "Two")
    colleague.judge()
    assert "first has this open" in colleague.get().text


def test_a_bulk_verdict_covers_the_selection_and_is_undone_as_one(api, desk, colleague):
    for text in ["One", "Two", "Three", "Four"]:
        report(api, text)
    seen = [row["seen"] for row in desk.rows()[:3]]
    colleague.judge()
    notice = desk.post("queue/", seen=seen, say=TSUNDERE)
    assert "1 item left alone: second has already" in notice
    assert "corrected 2 items" in notice
    assert desk.waiting() == ["Four"]
    desk.post("queue/", action="undo")
    assert desk.waiting() == ["Two", "Three", "Four"]
    assert desk.post("queue/") == "Select some lines first."


def test_a_colleagues_verdict_can_be_undone_from_the_list_once(api, desk, colleague):
    report(api, INSULT)
    desk.judge(TSUNDERE)
    assert "Undid" in colleague.post("verdicts/", undo=Verdict.objects.get().pk)
    assert desk.undo() == "second has already undone that verdict."


def test_of_reviewers_who_answer_at_once_only_one_counts(transactional_db, api, run_jobs):
    for number in range(3):
        report(api, INSULT, f"p{number}")
    desks = [Desk(new_reviewer(f"reviewer{number}")) for number in range(5)]
    card = desks[0].card()
    notices = at_once(lambda desk: desk.judge(TSUNDERE, card=card), desks)
    assert sum(notice.startswith("Corrected") for notice in notices) == 1
    assert (Verdict.objects.count(), Job.objects.count(), repairs_posted()) == (1, 1, 3)
    call_command("audit")


def test_repairs_that_race_post_once(transactional_db, api, desk, run_jobs, monkeypatch):
    for number in range(4):
        report(api, INSULT, f"p{number}")
    item = desk.card().item
    with monkeypatch.context() as patch:
        patch.setattr(repairs, "catch_up", lambda *args: None)  # as if the process died
        desk.judge(TSUNDERE)
    at_once(repairs.catch_up, [item] * 4)
    run_jobs()
    assert repairs_posted() == 4


def test_players_who_say_one_line_at_once_share_one_item(
    transactional_db, api, desk, doubt_every_line
):
    at_once(lambda number: Chat(api, f"p{number}").say("Hm, maybe"), range(5))
    assert [row["count"] for row in desk.rows()] == [5]
