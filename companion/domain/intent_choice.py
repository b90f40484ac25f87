"""Settles on an intent, from the example lines' votes, the reading and what came before.

A doubtful line gets its family's broadest intent, or else one whose replies suit anything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agl.text.line import Line
from agl.text.resources import english_ranks
from companion.domain.intents import (
    FAREWELLS,
    QUESTIONS_ABOUT_HER,
    TROUBLES,
    Intent,
    clear_polarity,
)
from companion.domain.languages import LANGUAGES
from companion.domain.memory.grammar import sentences
from companion.domain.reading import Polarity, Reading, Target
from companion.domain.tense import is_about_the_past

#: Gives each label of `data/intents` its probability for a text.
Classifier = Callable[[str], Mapping[str, float]]

SURE, LIKELY_ENOUGH, POSSIBLE = 0.7, 0.3, 0.2
# A few words in answer to her question say little by themselves, so they need more.
SURE_OF_AN_ANSWER, ANSWER_WORDS = 0.8, 3
# This multiplies the probability of an intent that the line's form or sentiment is against.
UNLIKELY = 0.3
# The share of the vote that a closing question has, beside the whole line.
CLOSING_QUESTION = 0.5

AND_YOU = "and_you"
_INTENT_OF_LABEL = {
    AND_YOU: Intent.PERSONAL_QUESTION,
    "about_self.job": Intent.THEIR_WORK,
    "about_self.study": Intent.THEIR_WORK,
    "about_self.like": Intent.THEIR_LIKES,
    "about_self.hobby": Intent.THEIR_LIKES,
    "about_self.people": Intent.THEIR_PEOPLE,
}
# What "And you?" asks, after each kind of line.
_RETURNED = {
    **dict.fromkeys((*TROUBLES, Intent.DOING_FINE, Intent.PLEASED), Intent.HOW_ARE_YOU),
    **dict.fromkeys(("about_self.job", Intent.CHAT, Intent.PLANS), Intent.HER_DOINGS),
    **dict.fromkeys(("about_self.like", "about_self.hobby"), Intent.HER_LIKES),
    **dict.fromkeys(("about_self.age", "about_self.birthday"), Intent.HER_AGE),
    **dict.fromkeys(("about_self.fear", Intent.DISLIKE), Intent.HER_FEARS),
    "about_self.home": Intent.HER_HOME,
    "about_self.origin": Intent.HER_PAST,
    "about_self.people": Intent.HER_PEOPLE,
    "about_self.goal": Intent.HER_DREAMS,
    Intent.INTRODUCTION: Intent.ABOUT_HER,
}

_UNHAPPY = {*TROUBLES, Intent.ANNOYED, Intent.GRUMBLE, Intent.DISLIKE}
_GLAD = {Intent.PLEASED, Intent.GOOD_NEWS}
_FOND = {Intent.AFFECTION, Intent.PRAISE, Intent.FLIRTING}
_TELLING = {Intent.ABOUT_SELF, Intent.THEIR_WORK, Intent.THEIR_LIKES, Intent.THEIR_PEOPLE}
_FAMILIES = {
    Intent.UNHAPPY: _UNHAPPY,
    Intent.PLEASED: _GLAD,
    Intent.FLIRTING: {*_FOND, Intent.TEASING},
    Intent.ABOUT_SELF: _TELLING,
    Intent.PERSONAL_QUESTION: QUESTIONS_ABOUT_HER,
    Intent.MAKING_UP: {Intent.APOLOGY, Intent.MAKING_UP},
    Intent.PLANS: {Intent.PLANS, Intent.BIG_DAY},
    Intent.GREETING: {Intent.GREETING, Intent.HOMECOMING},
    Intent.ACKNOWLEDGEMENT: {
        *(Intent.ACKNOWLEDGEMENT, Intent.AGREEMENT, Intent.CONSENT),
        *(Intent.REFUSAL, Intent.NEVER_MIND, Intent.REMARK, Intent.RESOLVE),
    },
}
_STATEMENTS = {*_UNHAPPY, *_GLAD, *_TELLING, Intent.CHAT, Intent.PLANS, Intent.DOING_FINE}
_QUESTIONS = {
    *(*QUESTIONS_ABOUT_HER, Intent.HER_FEELINGS, Intent.HOW_ARE_YOU),
    *(Intent.QUESTION, Intent.MEMORY, Intent.FOLLOW_UP),
}
# What a listener's "I see" and a thoughtful "Hard to say" can answer.
_SUITED_BY_CHAT = {*_STATEMENTS, *_FAMILIES[Intent.ACKNOWLEDGEMENT], Intent.UNCLEAR}
_SUITED_BY_DOUBT = {*_QUESTIONS, *_SUITED_BY_CHAT}
_YET_TO_HAPPEN = {Intent.PLANS, Intent.BIG_DAY, Intent.STEPPING_AWAY, Intent.RESOLVE}
_AGAINST = {Polarity.POSITIVE: _UNHAPPY, Polarity.NEGATIVE: _GLAD | _FOND | {Intent.THEIR_LIKES}}

_LINK = re.compile(r"https?://|\w\.(com|net|org|io|gg|jp|ly|xyz)\b")
_THEMSELVES, _HER = {"i", "me", "my", "mine", "we", "our"}, {"you", "your", "yours", "mari"}
_OTHERS = {"he", "she", "they"}
_SHORT_TAIL = re.compile(r"(.+)[,、] ?([^,、]{1,20}\?)$")
_QUESTION_TAG = re.compile(r"(will|would|could|can|\w+n'?t) (you|u)\?", re.IGNORECASE)


@dataclass(frozen=True)
class Preceding:
    """Each side's last line, if the conversation has not paused since."""

    hers: str = ""
    theirs: str = ""


def intent_of(
    line: Line, reading: Reading, classify: Classifier, is_question: bool, preceding: Preceding
) -> Intent:
    """For a line that needs no care."""
    if reading.language not in LANGUAGES:
        has_letters = any(map(str.isalpha, line.text))
        return Intent.UNSUPPORTED if has_letters else Intent.UNCLEAR
    if forceful := _forceful_intent(line, reading, classify):
        return forceful
    if _LINK.search(line.text):
        return Intent.UNCLEAR
    head, tail = _parted(line.original)
    if _likeliest(classify(tail)) == AND_YOU and (told := head or preceding.theirs):
        label = _likeliest(classify(told))
        if label == Intent.CHAT and len(Line.of(told).words) <= ANSWER_WORDS:
            return Intent.PERSONAL_QUESTION  # they gave a bare answer, which shows no subject
        return _RETURNED.get(label, Intent.PERSONAL_QUESTION)
    chances = _chances(line, reading, classify, is_question)
    best = max(chances, key=chances.__getitem__)
    was_asked = any(mark in preceding.hers for mark in "?？")
    may_answer = was_asked and not is_question and len(line.words) <= ANSWER_WORDS
    if chances[best] >= (SURE_OF_AN_ANSWER if may_answer else SURE):
        if may_answer and best is Intent.CHAT:
            return Intent.ANSWER
        # Staff's word that a line is aimed at her outweighs the examples.
        return Intent.CRITICISM if reading.is_corrected and _blames_her(reading) else best
    may_blame = reading.is_corrected or chances[Intent.CRITICISM] >= POSSIBLE
    if may_blame and _blames_her(reading) and not is_question:
        return Intent.CRITICISM
    # Players often leave out the question mark.
    is_question = is_question or sum(chances[each] for each in _QUESTIONS) >= SURE
    return _broad_intent(line, reading, chances, is_question) or (
        Intent.ANSWER if may_answer else Intent.CHAT
    )


def _broad_intent(
    line: Line, reading: Reading, chances: Mapping[Intent, float], is_question: bool
) -> Intent | None:
    for broadest, family in _FAMILIES.items():
        if sum(chances[each] for each in family) >= SURE:
            return broadest
    # A broad reply is no answer to an offer or an apology, so there a guess is the smaller risk.
    best = max(chances, key=chances.__getitem__)
    suited = _SUITED_BY_DOUBT if is_question else _SUITED_BY_CHAT
    if chances[best] > max(LIKELY_ENOUGH, sum(chances[each] for each in suited)):
        return best
    if reading.language == "en" and not any(it.lemma in english_ranks() for it in line.words):
        return Intent.UNCLEAR
    if is_question:
        is_about_her = _has_any(line, _HER) and not _has_any(line, _THEMSELVES | _OTHERS)
        return Intent.PERSONAL_QUESTION if is_about_her else Intent.OPEN_QUESTION
    return None


def _forceful_intent(line: Line, reading: Reading, classify: Classifier) -> Intent | None:
    if reading.farewell.is_farewell:
        votes = classify(line.original)
        return Intent.GOODNIGHT if _likeliest(votes) == Intent.GOODNIGHT else Intent.GOODBYE
    if reading.tsundere.is_tsundere:
        return Intent.TSUNDERE
    return Intent.INSULT if reading.is_abusive and reading.target is Target.CHARACTER else None


def _chances(
    line: Line, reading: Reading, classify: Classifier, is_question: bool
) -> Mapping[Intent, float]:
    *head, tail = sentences(line.original) or [""]
    voters = {line.original: 1.0}
    if head and tail.endswith("?"):
        voters = {line.original: 1 - CLOSING_QUESTION, tail: CLOSING_QUESTION}
    weights = dict.fromkeys(_unlikely(line, reading, is_question), UNLIKELY)
    chances: defaultdict[Intent, float] = defaultdict(float)
    for text, share in voters.items():
        for label, chance in classify(text).items():
            intent = _INTENT_OF_LABEL.get(label) or Intent(label.partition(".")[0])
            chances[intent] += share * chance * weights.get(intent, 1)
    if reading.is_corrected:  # staff have said that it is no farewell
        chances[Intent.GOODBYE] = chances[Intent.GOODNIGHT] = 0
    total = sum(chances.values())
    return defaultdict(float, {intent: chance / total for intent, chance in chances.items()})


def _unlikely(line: Line, reading: Reading, is_question: bool) -> set[Intent]:
    # A farewell that the reading has found never gets this far.
    unlikely = {*FAREWELLS, *_AGAINST.get(clear_polarity(reading), ())}
    if is_question:
        unlikely |= _STATEMENTS
    elif reading.language == "en" and (line.text.endswith((".", "!")) or not _has_any(line, _HER)):
        unlikely |= _QUESTIONS  # else it may be a question that was typed with no mark
    if reading.language == "en" and not _has_any(line, _THEMSELVES):
        unlikely |= {*_TELLING, Intent.MEMORY}
    if is_about_the_past(line):
        unlikely |= _YET_TO_HAPPEN
    return unlikely


def _has_any(line: Line, words: set[str]) -> bool:
    return any(word.form in words for word in line.words)


def _parted(text: str) -> tuple[str, str]:
    """All but the last sentence, and that sentence. A closing ", and you?" counts as one."""
    *head, tail = sentences(text) or [text]
    if (short := _SHORT_TAIL.match(tail)) and not _QUESTION_TAG.match(short[2]):
        head, tail = [*head, short[1]], short[2]
    return (" ".join(head), tail) if head else ("", text)


def _likeliest(votes: Mapping[str, float]) -> str:
    return max(votes, key=votes.__getitem__)


def _blames_her(reading: Reading) -> bool:
    return clear_polarity(reading) is Polarity.NEGATIVE and reading.target is Target.CHARACTER
