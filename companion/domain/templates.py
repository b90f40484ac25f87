"""A character's ready-made replies, and the choice of one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from companion.domain.affection import Stage
from companion.domain.context import NewsKind, ReplyContext
from companion.domain.intents import TROUBLES, Intent
from companion.domain.loops import Intervention
from companion.domain.reading import Speaker
from companion.domain.turns import said_by

NO_REPEAT_WITHIN = 10
ANY_STAGE = "any"
BANDS = {
    Stage.HOSTILE: "cold",
    Stage.DISTANT: "cold",
    Stage.CAUTIOUS: "thawing",
    Stage.FRIENDLY: "thawing",
    Stage.WARM: "fond",
    Stage.CLOSE: "fond",
}
COUNT = "{count}"
LOW_MOOD = -0.2

# Language, then occasion, then a stage, a band or "any".
Bank = Mapping[str, Mapping[str, Mapping[str, Sequence[str]]]]


class Situation(StrEnum):
    """Occasions that come from the conversation as a whole, not from one line."""

    AFTERCARE = "aftercare"
    BOUNDARY = "boundary"
    LOOP_STAY = "loop_stay"
    LOOP_BREAK = "loop_break"
    LOOP_SUPPORT = "loop_support"
    LOW_MOOD = "low_mood"


OCCASIONS = frozenset({*Intent, *Situation, *NewsKind} - {Intent.CRISIS})

# Whatever the conversation has come to, these get their own answer.
_NEVER_STEERED = {
    *(Intent.GOODBYE, Intent.GOODNIGHT, Intent.UNSUPPORTED, Intent.IS_AI, Intent.LEWD),
    *(Intent.GRIEF, Intent.SOMEONE_ILL),
}
_STILL_LOW = {Intent.BAD_DAY, Intent.ACKNOWLEDGEMENT, Intent.AGREEMENT, Intent.NEVER_MIND}
_OPEN_TO_TOPIC = {
    Intent.CHAT,
    Intent.UNCLEAR,
    Intent.QUESTION,
    Intent.PLEASED,
    Intent.INVITATION,
    Intent.HER_LIKES,
    Intent.HER_FAVOURITE,
    Intent.PERSONAL_QUESTION,
    Intent.ATTENTION,
    Intent.ADVICE,
}
_AFTER_A_FAVOURITE = {Intent.HER_LIKES, Intent.HER_FAVOURITE}
_ASKING = {*_AFTER_A_FAVOURITE, Intent.QUESTION, Intent.PERSONAL_QUESTION, Intent.ADVICE}
_STUCK = {Intervention.CHANGE_TOPIC, Intervention.SOFTEN_TONE}
_HARSH = {Intent.INSULT, Intent.CRITICISM, Intent.THREAT}


@dataclass(frozen=True)
class Occasion:
    emotion: str = "neutral"
    fond_emotion: str = ""  # from the warm stage up, where that differs
    otherwise: str = ""  # whose lines serve when these run out

    def emotion_at(self, stage: Stage) -> str:
        return self.fond_emotion if self.fond_emotion and BANDS[stage] == "fond" else self.emotion


@dataclass(frozen=True)
class OccasionTable:
    """What all characters share: how occasions relate, and plain lines for an empty bank."""

    occasions: Mapping[str, Occasion]
    plain: Bank


@dataclass(frozen=True)
class ReplyTemplate:
    text: str
    emotion: str
    occasion: str


_TOPIC = Occasion("cheerful", "excited", Intent.CHAT)


def choose(
    context: ReplyContext, bank: Bank, script: OccasionTable, random: Random
) -> ReplyTemplate:
    """The most fitting line that she has not used lately, or failing that, the stalest."""
    said = [turn.text for turn in said_by(Speaker.CHARACTER, context.earlier)]
    lately = said[-NO_REPEAT_WITHIN:]
    shelves = list(_shelves(context, bank, script)) or list(_shelves(context, script.plain, script))
    for shelf in shelves:
        if fresh := [template for template in shelf if template.text not in lately]:
            unheard = [template for template in fresh if template.text not in said]
            return random.choice(unheard or fresh)
    last_used = {text: index for index, text in enumerate(said)}
    return min((t for shelf in shelves for t in shelf), key=lambda t: last_used[t.text])


def _occasions(context: ReplyContext) -> Iterator[str]:
    """What to answer, the most pressing first."""
    intent, intervention = context.turn.intent, context.intervention
    if intent not in _NEVER_STEERED:
        if intervention is Intervention.STAY_IN_CONVERSATION:
            yield Situation.LOOP_STAY
        elif intervention is Intervention.SET_BOUNDARY and intent in _HARSH:
            yield Situation.BOUNDARY
        elif intervention is Intervention.OFFER_SUPPORT and intent in _STILL_LOW:
            yield Situation.LOOP_SUPPORT
        elif intervention in _STUCK and intent not in TROUBLES:
            yield Situation.LOOP_BREAK
    if context.news:
        yield context.news.kind
    if context.topic and intent in _OPEN_TO_TOPIC:
        yield context.topic
    if (
        intent in (Intent.GREETING, Intent.HOMECOMING)
        and context.mood
        and context.mood.valence <= LOW_MOOD
    ):
        yield Situation.LOW_MOOD
    yield intent


def _shelves(
    context: ReplyContext, bank: Bank, script: OccasionTable
) -> Iterator[list[ReplyTemplate]]:
    names = list(_occasions(context))
    while (name := script.occasions[names[-1]].otherwise) and name not in names:
        names.append(name)
    count = str(context.news.count) if context.news else ""
    for name in names:
        emotion = script.occasions.get(name, _TOPIC).emotion_at(context.stage)
        by_stage = bank.get(context.language, {}).get(name, {})
        groups = [by_stage.get(key, ()) for key in (context.stage, BANDS[context.stage], ANY_STAGE)]
        if name == context.topic and context.turn.intent in _ASKING:
            # Stage lines only react to the topic; a question wants her views, favourite first.
            views = groups.pop()
            favourite = views[:1] if context.turn.intent in _AFTER_A_FAVOURITE else ()
            groups = [favourite, views, *groups]
        for lines in filter(None, groups):
            yield [ReplyTemplate(line.replace(COUNT, count), emotion, name) for line in lines]
