"""A character's ready-made replies, and the choice of one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from agl.text.line import Line
from companion.domain.affection import Stage
from companion.domain.context import NewsKind, ReplyContext
from companion.domain.either_or import her_choice
from companion.domain.intents import QUESTIONS_ABOUT_HER, TROUBLES, Intent
from companion.domain.loops import Intervention
from companion.domain.memory.grammar import CONTENT
from companion.domain.memory.questions import Recollection
from companion.domain.reading import Speaker
from companion.domain.turns import Turn, said_by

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
SHELF_NAMES = (ANY_STAGE, *dict.fromkeys(BANDS.values()), *Stage)
LOW_MOOD = -0.2
MAX_WORDS_ON_A_TOPIC = 2
# An occasion's first line is its most general answer. Another must be this much closer to win.
FIRST_LINE_LEAD = 0.12

# Occasion, then a stage, a band or "any".
Lines = Mapping[str, Mapping[str, Sequence[str]]]
Bank = Mapping[str, Lines]  # by language


class ReplySituation(StrEnum):
    """Occasions that come from the conversation as a whole, not from one line."""

    AFTERCARE = "aftercare"
    BOUNDARY = "boundary"
    LOOP_STAY = "loop_stay"
    LOOP_BREAK = "loop_break"
    LOOP_SUPPORT = "loop_support"
    LOW_MOOD = "low_mood"
    NAMED_CHOICE = "named_choice"


class Recall(StrEnum):
    """Occasions that come from her memory. She answers with `Intent.MEMORY` when it has nothing."""

    NEW_NAME = "new_name"
    KNOWN_NAME = "known_name"
    KNOWN_WORDS = "known_words"
    KNOWN_FROM_GAME = "known_from_game"
    PAST_EVENT = "past_event"


OCCASIONS = frozenset({*Intent, *ReplySituation, *NewsKind, *Recall} - {Intent.CRISIS})
# What is filled in on each occasion's lines.
SLOTS: Mapping[str, str] = {
    **dict.fromkeys(NewsKind, "{count}"),
    **dict.fromkeys((Recall.NEW_NAME, Recall.KNOWN_NAME), "{name}"),
    **dict.fromkeys((Recall.KNOWN_WORDS, Recall.KNOWN_FROM_GAME), "{quote}"),
    Recall.PAST_EVENT: "{event}",
    ReplySituation.NAMED_CHOICE: "{choice}",
}

# Whatever the conversation has come to, these get their own answer.
_NEVER_STEERED = {
    *(Intent.GOODBYE, Intent.GOODNIGHT, Intent.UNSUPPORTED, Intent.IS_AI, Intent.LEWD),
    *(Intent.GRIEF, Intent.SOMEONE_ILL, Intent.MEMORY),
}
_STILL_LOW = {
    *(Intent.BAD_DAY, Intent.UNHAPPY, Intent.ACKNOWLEDGEMENT, Intent.AGREEMENT),
    *(Intent.NEVER_MIND, Intent.CONSENT, Intent.REFUSAL),
}
_AFTER_A_FAVOURITE = {Intent.HER_LIKES, Intent.HER_FAVOURITE}
_ASKING_HER_VIEW = {*_AFTER_A_FAVOURITE, Intent.HER_OPINION}
# These bring up a topic only if the line is about little else.
_ASKING_VAGUELY = {Intent.PERSONAL_QUESTION, Intent.HER_EXPERIENCE}
_MENTIONING = {Intent.CHAT, Intent.ANSWER, Intent.PLEASED, Intent.THEIR_LIKES, Intent.ABOUT_SELF}
_ANSWERED_BY_MEANING = QUESTIONS_ABOUT_HER - {
    *(Intent.ABOUT_HER, Intent.HER_FAVOURITE, Intent.HER_OPINION, Intent.PERSONAL_QUESTION)
}
_INTRODUCING = {Intent.INTRODUCTION, Intent.GREETING, Intent.CHAT, Intent.ANSWER, Intent.ABOUT_SELF}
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
    is_an_answer: bool = False  # to a question about her, so not any line will do


_TOPIC = Occasion("cheerful", "excited", Intent.CHAT)


def choose(
    context: ReplyContext,
    bank: Bank,
    script: OccasionTable,
    random: Random,
    closeness: Callable[[str], float] = lambda _: 0,
) -> ReplyTemplate:
    """The most fitting line that she has not used lately, or failing that, the stalest.

    `closeness` says how near a line of hers is to the player's in meaning.
    """
    said = [turn.text for turn in said_by(Speaker.CHARACTER, context.earlier)]
    lately = said[-NO_REPEAT_WITHIN:]
    # A character without lines for her memory still has one.
    plain, own = (each.get(context.language, {}) for each in (script.plain, bank))
    lines = {name: plain[name] for name in (*Recall, Intent.MEMORY)} | dict(own)
    shelves = list(_shelves(context, lines, script)) or list(_shelves(context, plain, script))
    for shelf in shelves:
        fitting = _answers(shelf, closeness) if shelf[0].is_an_answer else shelf
        if fresh := [template for template in fitting if template.text not in lately]:
            if fresh[0].is_an_answer:
                return fresh[0]
            unheard = [template for template in fresh if template.text not in said]
            return random.choice(unheard or fresh)
    last_used = {text: index for index, text in enumerate(said)}
    return min((t for shelf in shelves for t in shelf), key=lambda t: last_used.get(t.text, -1))


def _answers(shelf: list[ReplyTemplate], closeness: Callable[[str], float]) -> list[ReplyTemplate]:
    """The lines that are plainly closer to the question than the general one, then that one."""
    general, *others = shelf
    bar = closeness(general.text) + FIRST_LINE_LEAD
    closer = [each for each in others if closeness(each.text) > bar]
    return [*sorted(closer, key=lambda each: -closeness(each.text)), general]


def _occasions(context: ReplyContext) -> Iterator[str]:
    """What to answer, the most pressing first."""
    intent, intervention = context.turn.intent, context.intervention
    if (known := context.recollection) and (known.name or known.quote):
        quoted = Recall.KNOWN_WORDS if known.is_quote_theirs else Recall.KNOWN_FROM_GAME
        yield Recall.KNOWN_NAME if known.name else quoted
        return
    if intent not in _NEVER_STEERED:
        if intervention is Intervention.STAY_IN_CONVERSATION:
            yield ReplySituation.LOOP_STAY
        elif intervention is Intervention.SET_BOUNDARY and intent in _HARSH:
            yield ReplySituation.BOUNDARY
        elif intervention is Intervention.OFFER_SUPPORT and intent in _STILL_LOW:
            yield ReplySituation.LOOP_SUPPORT
        elif intervention in _STUCK and intent not in TROUBLES:
            yield ReplySituation.LOOP_BREAK
    if context.news:
        yield context.news.kind
    if context.past_event:
        yield Recall.PAST_EVENT
    if context.new_name and intent in _INTRODUCING:
        yield Recall.NEW_NAME
    if context.topic and (intent in _ASKING_HER_VIEW or _is_about_little_else(context.turn)):
        yield context.topic
    if intent is Intent.EITHER_OR and her_choice(context.turn.text):
        yield ReplySituation.NAMED_CHOICE
    if (
        intent in (Intent.GREETING, Intent.HOMECOMING)
        and context.mood
        and context.mood.valence <= LOW_MOOD
    ):
        yield ReplySituation.LOW_MOOD
    yield intent


def _is_about_little_else(turn: Turn) -> bool:
    if turn.intent not in _ASKING_VAGUELY | _MENTIONING or turn.is_sour:
        return False
    return sum(word.pos in CONTENT for word in Line.of(turn.text).words) <= MAX_WORDS_ON_A_TOPIC


def _shelves(
    context: ReplyContext, lines_by_occasion: Lines, script: OccasionTable
) -> Iterator[list[ReplyTemplate]]:
    names = list(_occasions(context))
    while (name := script.occasions[names[-1]].otherwise) and name not in names:
        names.append(name)
    for name in names:
        emotion = script.occasions.get(name, _TOPIC).emotion_at(context.stage)
        by_stage = lines_by_occasion.get(name, {})
        groups = [by_stage.get(key, ()) for key in (context.stage, BANDS[context.stage], ANY_STAGE)]
        is_an_answer = name in _ANSWERED_BY_MEANING
        if name == context.topic:
            # Stage lines react to the topic, and the others are her views, favourite first.
            *reactions, views = groups
            is_an_answer = context.turn.intent not in _MENTIONING
            favourite = views[:1] if context.turn.intent in _AFTER_A_FAVOURITE else ()
            has_reactions = by_stage.keys() - {ANY_STAGE}
            groups = [favourite, views] if is_an_answer else reactions if has_reactions else [views]
        for lines in filter(None, groups):
            texts = (_filled(line, name, context) for line in lines)
            yield [ReplyTemplate(text, emotion, name, is_an_answer) for text in texts]


def _filled(line: str, occasion: str, context: ReplyContext) -> str:
    if occasion not in SLOTS:
        return line
    known = context.recollection or Recollection()
    values = {
        "{count}": str(context.news.count) if context.news else "",
        "{name}": known.name or context.new_name,
        "{quote}": known.quote,
        "{event}": context.past_event,
        "{choice}": her_choice(context.turn.text),
    }
    return line.replace(SLOTS[occasion], values[SLOTS[occasion]])
