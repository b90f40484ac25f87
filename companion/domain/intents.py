"""What a player's line is doing, which decides the kind of answer that it gets."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum

from agl.text.line import Line
from agl.text.phrases import PhraseMatcher
from companion.domain.languages import LANGUAGES
from companion.domain.reading import Polarity, Reading, Target

FAINTLY_FELT, PLAINLY_FELT = 0.25, 0.6
SLIGHT_WORDS = 5

_LINK = re.compile(r"https?://|\w\.(com|net|org|io|gg|jp|ly|xyz)\b")


class Intent(StrEnum):
    CRISIS = "crisis"
    UNSUPPORTED = "unsupported"
    THREAT = "threat"
    INSULT = "insult"
    CRITICISM = "criticism"
    TSUNDERE = "tsundere"
    GOODBYE = "goodbye"
    GOODNIGHT = "goodnight"
    LEWD = "lewd"
    STAY = "stay"
    PROMISE = "promise"
    APOLOGY = "apology"
    CONCERN = "concern"
    IS_AI = "is_ai"
    ABOUT_HER = "about_her"
    HER_LIKES = "her_likes"
    HER_FEELINGS = "her_feelings"
    HER_FAVOURITE = "her_favourite"
    PERSONAL_QUESTION = "personal_question"
    MEMORY = "memory"
    CONFUSED = "confused"
    REPEATING = "repeating"
    FOLLOW_UP = "follow_up"
    KIDDING = "kidding"
    WANTS_SPACE = "wants_space"
    ATTENTION = "attention"
    INTRODUCTION = "introduction"
    GIFT = "gift"
    HUG = "hug"
    JOKE = "joke"
    DISLIKE = "dislike"
    HOW_ARE_YOU = "how_are_you"
    AFFECTION = "affection"
    THANKS = "thanks"
    PRAISE = "praise"
    COURTESY = "courtesy"
    CELEBRATION = "celebration"
    ENCOURAGEMENT = "encouragement"
    INVITATION = "invitation"
    ADVICE = "advice"
    LONELY = "lonely"
    TIRED = "tired"
    UNWELL = "unwell"
    GRIEF = "grief"
    NERVOUS = "nervous"
    BORED = "bored"
    SELF_DOUBT = "self_doubt"
    SOMEONE_ILL = "someone_ill"
    BUSY = "busy"
    BAD_DAY = "bad_day"
    ANNOYED = "annoyed"
    GRUMBLE = "grumble"
    BIG_DAY = "big_day"
    PLANS = "plans"
    DOING_FINE = "doing_fine"
    GOOD_NEWS = "good_news"
    PLEASED = "pleased"
    GREETING = "greeting"
    HOMECOMING = "homecoming"
    QUESTION = "question"
    LAUGHTER = "laughter"
    ACKNOWLEDGEMENT = "acknowledgement"
    AGREEMENT = "agreement"
    NEVER_MIND = "never_mind"
    CHAT = "chat"
    UNCLEAR = "unclear"


# Cues that hold whatever the line's sentiment, the most telling first.
_ALWAYS = (
    Intent.STAY,
    Intent.PROMISE,
    Intent.APOLOGY,
    Intent.WANTS_SPACE,
    Intent.KIDDING,
    Intent.REPEATING,
    Intent.CONFUSED,
    Intent.MEMORY,
    Intent.CONCERN,
    Intent.ABOUT_HER,
    Intent.HER_LIKES,
    Intent.HER_FAVOURITE,
    Intent.HER_FEELINGS,
    Intent.JOKE,
    Intent.HOW_ARE_YOU,
)
TROUBLES = (
    Intent.SELF_DOUBT,
    Intent.UNWELL,
    Intent.LONELY,
    Intent.NERVOUS,
    Intent.BAD_DAY,
    Intent.TIRED,
    Intent.BORED,
    Intent.BUSY,
)
# Unlike troubles, these may be about her.
_GRIPES = (Intent.DISLIKE, Intent.ANNOYED, Intent.GRUMBLE)
_FRIENDLY = (
    Intent.DOING_FINE,
    Intent.COURTESY,
    Intent.BIG_DAY,
    Intent.ENCOURAGEMENT,
    Intent.GIFT,
    Intent.HUG,
    Intent.AFFECTION,
    Intent.THANKS,
    Intent.PRAISE,
    Intent.CELEBRATION,
    Intent.GOOD_NEWS,
    Intent.INVITATION,
    Intent.ADVICE,
    Intent.INTRODUCTION,
    Intent.PERSONAL_QUESTION,
    Intent.ATTENTION,
    Intent.HOMECOMING,
    Intent.GREETING,
    Intent.FOLLOW_UP,
    Intent.QUESTION,
)
_SLIGHT = (Intent.LAUGHTER, Intent.NEVER_MIND, Intent.AGREEMENT, Intent.ACKNOWLEDGEMENT)
# In a longer line, an "ok" or a "ねえ" only leads into what is really said.
_LEAD_INS = {Intent.ATTENTION, Intent.ACKNOWLEDGEMENT, Intent.AGREEMENT, Intent.NEVER_MIND}


class Cues:
    """Phrases that hint at each intent. One under `unless` cancels the cues that it overlaps."""

    def __init__(self, phrases: Mapping[Intent, Iterable[str]], unless: Iterable[str]) -> None:
        self._cues = PhraseMatcher(
            (phrase, intent) for intent, listed in phrases.items() for phrase in listed
        )
        self._unless = PhraseMatcher((phrase, None) for phrase in unless)

    def in_line(self, line: Line) -> set[Intent]:
        cancelled = {i for match in self._unless.find(line) for i in range(match.first, match.stop)}
        return {
            match.value
            for match in self._cues.find(line)
            if match.value is Intent.CHAT or cancelled.isdisjoint(range(match.first, match.stop))
        }


def intent_of(line: Line, reading: Reading, cues: Cues) -> Intent:
    """For a line that needs no care."""
    if reading.language not in LANGUAGES:
        return Intent.UNSUPPORTED if _has_letters(line) else Intent.UNCLEAR
    found = cues.in_line(line)
    if len(line.words) > SLIGHT_WORDS:
        found -= _LEAD_INS
    if line.text.rstrip("!. ").endswith("?"):
        found.add(Intent.QUESTION)
    if Intent.PERSONAL_QUESTION in found:  # "Do you get bored?" is no trouble of the player's
        found -= {Intent.BORED, Intent.TIRED, Intent.BUSY}
    return (
        _forceful_intent(reading, found)
        or (Intent.UNCLEAR if _LINK.search(line.text) else None)
        or _first(_ALWAYS, found)
        or _felt_intent(reading, found)
        or _first((*_SLIGHT, Intent.CHAT), found)
        or Intent.UNCLEAR
    )


def clear_polarity(reading: Reading) -> Polarity:
    """What the line means, or neutral if that is too faint to act on."""
    felt = reading.adjusted_sentiment
    is_clear = abs(felt.score) >= FAINTLY_FELT or reading.is_corrected
    return felt.label if is_clear else Polarity.NEUTRAL


def _forceful_intent(reading: Reading, found: set[Intent]) -> Intent | None:
    is_aimed = reading.target is Target.CHARACTER
    if reading.farewell.is_farewell:
        return Intent.GOODNIGHT if Intent.GOODNIGHT in found else Intent.GOODBYE
    if reading.tsundere.is_tsundere:
        return Intent.TSUNDERE
    return Intent.INSULT if reading.is_abusive and is_aimed else None


def _felt_intent(reading: Reading, found: set[Intent]) -> Intent | None:
    felt, is_aimed = reading.adjusted_sentiment, reading.target is Target.CHARACTER
    if clear_polarity(reading) is Polarity.NEGATIVE:
        if trouble := _first((*TROUBLES, Intent.ADVICE), found):
            return trouble
        if is_aimed:
            return Intent.CRITICISM
        if gripe := _first(_GRIPES, found):
            return gripe
        # A mildly negative score on a greeting or a question is more often noise than a bad day.
        mild = _first((*_FRIENDLY, Intent.NEVER_MIND), found - {Intent.DOING_FINE})
        return mild if mild and felt.score > -PLAINLY_FELT else Intent.BAD_DAY
    if clear_polarity(reading) is Polarity.NEUTRAL:
        return _first((*TROUBLES, *_GRIPES, *_FRIENDLY, Intent.PLANS), found)
    if friendly := _first((*_FRIENDLY, Intent.PLANS), found):
        # In "Thanks, but I'm still sad", the thanks is only manners.
        if friendly in (Intent.GREETING, Intent.HOMECOMING, Intent.THANKS, Intent.DOING_FINE):
            return _first(TROUBLES, found) or friendly
        return friendly
    if is_aimed:
        return Intent.PRAISE
    is_meant = Intent.CHAT in found or felt.score >= PLAINLY_FELT
    return _first(_SLIGHT, found) or (Intent.PLEASED if is_meant else None)


def _first(intents: Iterable[Intent], found: set[Intent]) -> Intent | None:
    return next((intent for intent in intents if intent in found), None)


def _has_letters(line: Line) -> bool:
    return any(character.isalpha() for character in line.text)
