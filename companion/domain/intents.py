"""What a player's line is doing, which decides the kind of answer that it gets."""

from enum import StrEnum

from companion.domain.reading import Polarity, Reading

FAINTLY_FELT = 0.25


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
    HER_DOINGS = "her_doings"
    HER_AGE = "her_age"
    HER_PAST = "her_past"
    HER_HOME = "her_home"
    HER_BODY = "her_body"
    HER_PEOPLE = "her_people"
    HER_FEARS = "her_fears"
    HER_DREAMS = "her_dreams"
    HER_OPINION = "her_opinion"
    HER_EXPERIENCE = "her_experience"
    EITHER_OR = "either_or"
    OPEN_QUESTION = "open_question"
    THAT_EVENT = "that_event"
    REASSURANCE = "reassurance"
    REQUEST = "request"
    TOPIC_CHANGE = "topic_change"
    FLIRTING = "flirting"
    TEASING = "teasing"
    MAKING_UP = "making_up"
    ABOUT_SELF = "about_self"
    THEIR_WORK = "their_work"
    THEIR_LIKES = "their_likes"
    THEIR_PEOPLE = "their_people"
    STEPPING_AWAY = "stepping_away"
    HUNGRY = "hungry"
    UNHAPPY = "unhappy"
    CONSENT = "consent"
    REFUSAL = "refusal"
    ANSWER = "answer"
    REMARK = "remark"  # on what she has said
    RESOLVE = "resolve"
    OFFER = "offer"  # to tell or show her something


FAREWELLS = frozenset({Intent.GOODBYE, Intent.GOODNIGHT})
# The player's own troubles, which are never about her.
TROUBLES = frozenset(
    {
        *(Intent.SELF_DOUBT, Intent.UNWELL, Intent.LONELY, Intent.NERVOUS, Intent.BAD_DAY),
        *(Intent.TIRED, Intent.BORED, Intent.BUSY, Intent.HUNGRY),
    }
)
QUESTIONS_ABOUT_HER = frozenset(
    {
        *(Intent.ABOUT_HER, Intent.HER_DOINGS, Intent.HER_AGE, Intent.HER_PAST, Intent.HER_HOME),
        *(Intent.HER_BODY, Intent.HER_PEOPLE, Intent.HER_FEARS, Intent.HER_DREAMS),
        *(Intent.HER_LIKES, Intent.HER_FAVOURITE, Intent.HER_OPINION, Intent.HER_EXPERIENCE),
        Intent.PERSONAL_QUESTION,
    }
)


def clear_polarity(reading: Reading) -> Polarity:
    """What the line means, or neutral if that is too faint to act on."""
    felt = reading.adjusted_sentiment
    is_clear = abs(felt.score) >= FAINTLY_FELT or reading.is_corrected
    return felt.label if is_clear else Polarity.NEUTRAL
