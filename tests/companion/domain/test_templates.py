import re
from dataclasses import replace
from random import Random

import pytest

from companion import resources
from companion.domain.affection import Stage
from companion.domain.context import MoodContext, News, NewsKind, ReplyContext
from companion.domain.intents import Intent
from companion.domain.languages import LANGUAGES
from companion.domain.loops import Intervention, LoopReport
from companion.domain.templates import OCCASIONS, choose
from tests.companion.domain.lines import hers, line

MARI = resources.default_character()["templates"]
LEAVING = ("goodbye", "goodnight")


def context(intent=Intent.CHAT, stage=Stage.DISTANT, language="en", **more):
    fields = {"earlier": (), "loop": LoopReport()} | more
    return ReplyContext(turn=line("…", intent=intent), stage=stage, language=language, **fields)


def looping(intervention):
    return LoopReport(loop_detected=True, suggested_intervention=intervention)


def pick(context, bank=MARI):
    return choose(context, bank, resources.script(), Random(len(context.earlier)))


def thirty_replies(context, bank=MARI):
    replies = []
    for _ in range(30):
        replies.append(pick(context, bank))
        context = replace(context, earlier=(*context.earlier[-14:], hers(replies[-1].text)))
    return replies


def has_no_early_repeat(replies):
    texts = [reply.text for reply in replies]
    return all(text not in texts[max(0, i - 10) : i] for i, text in enumerate(texts))


def lines_for(language, occasions):
    return [t for name in occasions for shelf in MARI[language][name].values() for t in shelf]


@pytest.mark.parametrize("language", LANGUAGES)
def test_thirty_alike_turns_never_repeat_within_ten(language):
    for stage in (Stage.DISTANT, Stage.FRIENDLY, Stage.CLOSE):
        scenes = [context(intent, stage, language) for intent in set(Intent) - {Intent.CRISIS}]
        scenes += [context(Intent.INSULT, stage, language, loop=looping(i)) for i in Intervention]
        for alike in scenes:
            assert has_no_early_repeat(thirty_replies(alike)), alike


@pytest.mark.parametrize("language", LANGUAGES)
def test_mari_has_lines_for_every_occasion(language):
    assert set(MARI[language]) == OCCASIONS | set(resources.default_character()["topics"])
    assert set(resources.script().occasions) == OCCASIONS


def test_mari_uses_no_polite_forms():
    polite = re.compile("(です|ます|ません|ください|でした|ました)[。！？かねよ]|私|あなた")
    assert [text for text in lines_for("ja", MARI["ja"]) if polite.search(text)] == []


def test_the_stage_sets_the_tone():
    assert pick(context(Intent.PRAISE)).text in MARI["en"]["praise"]["cold"]
    assert pick(context(Intent.PRAISE, Stage.CLOSE)).text in MARI["en"]["praise"]["fond"]


def test_a_topic_answers_for_her_views_but_not_for_facts_or_trouble():
    assert pick(context(Intent.HER_OPINION, topic="ramen")).occasion == "ramen"
    assert pick(context(Intent.QUESTION, topic="ramen")).occasion == "question"
    assert pick(context(Intent.BAD_DAY, topic="ramen")).occasion == "bad_day"


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_keeps_a_leaving_player(language):
    leaving = context(
        Intent.GOODNIGHT,
        language=language,
        loop=looping(Intervention.STAY_IN_CONVERSATION),
        topic="ramen",
    )
    assert not context(Intent.GOODNIGHT).is_open_to_news
    assert {reply.occasion for reply in thirty_replies(leaving)} == set(LEAVING)
    assert not re.search("[?？]", "".join(lines_for(language, LEAVING)))


@pytest.mark.parametrize("intervention", Intervention)
@pytest.mark.parametrize("intent", [Intent.IS_AI, Intent.LEWD, Intent.GRIEF])
def test_no_loop_keeps_her_from_answering_what_matters(intent, intervention):
    assert pick(context(intent, loop=looping(intervention))).occasion == intent


def test_a_player_who_stays_low_gets_support_and_not_small_talk():
    low = context(Intent.ACKNOWLEDGEMENT, loop=looping(Intervention.OFFER_SUPPORT))
    assert pick(low).occasion == "loop_support"


def test_she_notices_how_the_game_is_going():
    assert "4" in pick(context(news=News(NewsKind.DEATH_STREAK, 4))).text
    assert pick(context(Intent.GREETING, mood=MoodContext("sad", 0.7, -0.5))).occasion == "low_mood"


def test_a_character_with_few_lines_rotates_them_and_one_with_none_gets_plain_ones():
    few = {"en": {"chat": {"any": ["Beep.", "Boop."]}}}
    first, second, third = (reply.text for reply in thirty_replies(context(), few)[:3])
    assert first == third != second
    assert pick(context(Intent.GOODBYE), few).occasion == "goodbye"
    assert has_no_early_repeat(thirty_replies(context(language="ja"), few))
