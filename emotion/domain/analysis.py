"""From an event to an emotion, by the rules alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from agl.core.names import normalize_key
from emotion.domain.conditions import Condition, fill
from emotion.domain.facts import Facts, Value
from emotion.domain.guessing import Guess
from emotion.domain.rulebook import NEUTRAL, EmotionProfile, Rule, Rulebook

#: Below this, the model is asked.
SURE = 0.8
DOUBTFUL = 0.6
CHAT_AGREES = Decimal("1.15")
NO_RULE = Rule("", Condition(), NEUTRAL, Decimal("0.5"), "No rule covers this event", 0.5)


class Situation(NamedTuple):
    """All that the rules can see, which makes it a sound cache key."""

    event_type: str
    facts: frozenset[tuple[str, Value]]
    profiles: tuple[EmotionProfile, ...] = ()
    #: The player's chat: 1 pleased, -1 displeased, 0 neither.
    tone: int = 0
    voice_arousal: float | None = None
    counts_as: str = ""
    #: Answers where no rule does, if the game has asked for that.
    guess: Guess | None = None

    @classmethod
    def of(
        cls,
        book: Rulebook,
        event_type: str,
        facts: Facts,
        profiles: tuple[EmotionProfile, ...] = (),
        tone: int = 0,
        voice_arousal: float | None = None,
        counts_as: str = "",
        guess: Guess | None = None,
    ) -> "Situation":
        read = frozenset(fact for fact in facts.items() if fact[0] in book.reads)
        return cls(normalize_key(event_type), read, profiles, tone, voice_arousal, counts_as, guess)


@dataclass(frozen=True)
class LocalAnswer:
    emotion: str
    intensity: float
    action: str
    confidence: float
    reasoning: str


@dataclass(frozen=True)
class EventAnalysis:
    answer: LocalAnswer
    has_rule: bool

    @property
    def is_sure(self) -> bool:
        return self.answer.confidence >= SURE


def analyse(book: Rulebook, situation: Situation) -> EventAnalysis:
    facts = dict(situation.facts)
    matched = book.rule_for(situation.event_type, facts)
    rule = matched or _stand_in(situation.guess)
    emotion, intensity, notes = _apply_profiles(book, rule, situation.profiles)
    confidence, closing_notes = rule.confidence, []

    for multiplier in book.multipliers:
        if not multiplier.condition.holds(facts):
            continue
        if multiplier.scales(emotion):
            intensity *= multiplier.factor
            confidence = max(confidence, multiplier.confidence)
        if multiplier.closes:
            closing_notes.append(fill(multiplier.note, facts))
        elif multiplier.scales(emotion):
            notes.append(fill(multiplier.note, facts))

    doubts = list(_doubts(book, rule, situation.counts_as or situation.event_type, facts))
    agreement = situation.tone * book.emotion(emotion).valence
    if agreement > 0:
        intensity *= CHAT_AGREES
        notes.append("chat agrees")
    elif agreement < 0:
        doubts.append("chat says otherwise")
    if (by_voice := voice_factor(situation.voice_arousal)) != 1:
        intensity *= by_voice
        notes.append("raised voice" if by_voice > 1 else "calm voice")
    if doubts or rule.confidence < SURE:  # no streak or title makes a doubtful reading sure
        confidence = min(rule.confidence, DOUBTFUL) if doubts else rule.confidence

    remarks = [f"({note})" for note in [*notes, *doubts, *closing_notes] if note]
    answer = LocalAnswer(
        emotion=emotion,
        intensity=two_places(min(intensity, Decimal(1))),
        action=book.action(emotion, situation.profiles),
        confidence=confidence,
        reasoning=" ".join([fill(rule.reasoning, facts), *remarks]),
    )
    return EventAnalysis(answer, has_rule=matched is not None)


def voice_factor(arousal: float | None) -> Decimal:
    """What a voice does to an intensity: from 0.7 at its calmest to 1.3, and 1 when it is usual."""
    if arousal is None:
        return Decimal(1)
    return Decimal("0.7") + Decimal("0.6") * Decimal(str(arousal))


def scaled_by_voice(intensity: float, arousal: float | None) -> float:
    if arousal is None:
        return intensity
    return two_places(min(Decimal(str(intensity)) * voice_factor(arousal), Decimal(1)))


def two_places(value: Decimal) -> float:
    """Half up, which binary floats cannot do: 0.7 × 1.25 is 0.88.

    >>> two_places(Decimal("0.7") * Decimal("1.25"))
    0.88
    """
    return float(value.quantize(Decimal("0.01"), ROUND_HALF_UP))


def _apply_profiles(
    book: Rulebook, rule: Rule, profiles: tuple[EmotionProfile, ...]
) -> tuple[str, Decimal, list[str]]:
    """The rule's emotion as a player with these profiles feels it."""
    emotion, intensity, notes = rule.emotion, rule.intensity, []
    for profile in profiles:
        felt = book.emotion(profile.swaps.get(emotion, emotion))
        scale = profile.positive if felt.valence > 0 else profile.negative if felt.valence else 1
        if (felt.name, scale) != (emotion, 1):
            notes.append(profile.name)
        emotion, intensity = felt.name, intensity * scale
    return emotion, intensity, notes


def _stand_in(guess: Guess | None) -> Rule:
    if guess is None or guess.emotion == NEUTRAL:
        return NO_RULE
    return replace(
        NO_RULE,
        emotion=guess.emotion,
        intensity=Decimal(str(guess.intensity)),
        reasoning="Guessed from the event's name",
    )


def _doubts(book: Rulebook, rule: Rule, event_type: str, facts: Facts) -> Iterator[str]:
    """A game's own rule is doubted only over the fields that it tests."""
    watched = rule.condition.keys if rule.is_own else facts.keys()
    for key, words in book.known_words.items():
        if key in watched and key in facts and facts[key] not in words:
            yield f"unknown {key}: {facts[key]}"
    for contradiction in book.contradictions:
        applies = not contradiction.event_types or event_type in contradiction.event_types
        is_watched = not contradiction.condition.keys.isdisjoint(watched)
        if applies and is_watched and contradiction.condition.holds(facts):
            yield contradiction.note
