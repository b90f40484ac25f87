import re
from dataclasses import replace
from random import Random

import pytest

from companion import content
from companion.domain.affection import Stage
from companion.domain.intents import Intent
from companion.domain.languages import LANGUAGES
from companion.domain.loops import Intervention, LoopReport
from companion.domain.remarks import is_open_to_news
from companion.domain.scene import Mood, News, NewsKind, Scene
from companion.domain.templates import OCCASIONS, choose
from tests.companion.domain.lines import hers, line

MARI = content.default_character()["templates"]
LEAVING = ("goodbye", "goodnight")


def scene(intent=Intent.CHAT, stage=Stage.DISTANT, language="en", **more):
    fields = {"earlier": (), "loop": LoopReport()} | more
    return Scene(turn=line("…", intent=intent), stage=stage, language=language, **fields)


def looping(intervention):
    return LoopReport(loop_detected=True, suggested_intervention=intervention)


def pick(scene, bank=MARI):
    return choose(scene, bank, content.script(), Random(len(scene.earlier)))


def thirty_replies(scene, bank=MARI):
    replies = []
    for _ in range(30):
        replies.append(pick(scene, bank))
        scene = replace(scene, earlier=(*scene.earlier[-14:], hers(replies[-1].text)))
    return replies


def has_no_early_repeat(replies):
    texts = [reply.text for reply in replies]
    return all(text not in texts[max(0, i - 10) : i] for i, text in enumerate(texts))


def lines_for(language, occasions):
    return [t for name in occasions for shelf in MARI[language][name].values() for t in shelf]


@pytest.mark.parametrize("language", LANGUAGES)
def test_thirty_alike_turns_never_repeat_within_ten(language):
    for stage in (Stage.DISTANT, Stage.FRIENDLY, Stage.CLOSE):
        scenes = [scene(intent, stage, language) for intent in set(Intent) - {Intent.CRISIS}]
        scenes += [scene(Intent.INSULT, stage, language, loop=looping(i)) for i in Intervention]
        for alike in scenes:
            assert has_no_early_repeat(thirty_replies(alike)), alike


@pytest.mark.parametrize("language", LANGUAGES)
def test_mari_has_lines_for_every_occasion(language):
    assert set(MARI[language]) == OCCASIONS | set(content.default_character()["topics"])
    assert set(content.script().occasions) == OCCASIONS


def test_mari_uses_no_polite_forms():
    polite = re.compile("(です|ます|ません|ください|でした|ました)[。！？かねよ]|私|あなた")
    assert [text for text in lines_for("ja", MARI["ja"]) if polite.search(text)] == []


def test_the_stage_sets_the_tone():
    assert pick(scene(Intent.PRAISE)).text in MARI["en"]["praise"]["cold"]
    assert pick(scene(Intent.PRAISE, Stage.CLOSE)).text in MARI["en"]["praise"]["fond"]


def test_a_topic_takes_over_small_talk_but_not_trouble():
    assert pick(scene(Intent.QUESTION, topic="ramen")).occasion == "ramen"
    assert pick(scene(Intent.BAD_DAY, topic="ramen")).occasion == "bad_day"


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_keeps_a_leaving_player(language):
    leaving = scene(
        Intent.GOODNIGHT,
        language=language,
        loop=looping(Intervention.STAY_IN_CONVERSATION),
        topic="ramen",
    )
    assert not is_open_to_news(scene(Intent.GOODNIGHT))
    assert {reply.occasion for reply in thirty_replies(leaving)} == set(LEAVING)
    assert not re.search("[?？]", "".join(lines_for(language, LEAVING)))


@pytest.mark.parametrize("intervention", Intervention)
@pytest.mark.parametrize("intent", [Intent.IS_AI, Intent.LEWD, Intent.GRIEF])
def test_no_loop_keeps_her_from_answering_what_matters(intent, intervention):
    assert pick(scene(intent, loop=looping(intervention))).occasion == intent


def test_a_player_who_stays_low_gets_support_and_not_small_talk():
    low = scene(Intent.ACKNOWLEDGEMENT, loop=looping(Intervention.OFFER_SUPPORT))
    assert pick(low).occasion == "loop_support"


def test_she_notices_how_the_game_is_going():
    assert "4" in pick(scene(news=News(NewsKind.DEATH_STREAK, 4))).text
    assert pick(scene(Intent.GREETING, mood=Mood("sad", 0.7, -0.5))).occasion == "low_mood"


def test_a_character_with_few_lines_rotates_them_and_one_with_none_gets_plain_ones():
    few = {"en": {"chat": {"any": ["Beep.", "Boop."]}}}
    first, second, third = (reply.text for reply in thirty_replies(scene(), few)[:3])
    assert first == third != second
    assert pick(scene(Intent.GOODBYE), few).occasion == "goodbye"
    assert has_no_early_repeat(thirty_replies(scene(language="ja"), few))
