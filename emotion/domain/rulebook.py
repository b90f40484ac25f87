"""A game's rules, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from agl.core.names import normalize_key
from emotion.domain.conditions import Condition, placeholders

NEUTRAL = "neutral"
STANDARD_CONFIDENCE = 0.85


@dataclass(frozen=True)
class Emotion:
    name: str
    action: str
    valence: float
    arousal: float
    #: VRM 1.0 preset weights at full intensity.
    expression: Mapping[str, float]


@dataclass(frozen=True)
class Rule:
    event_type: str
    condition: Condition
    emotion: str
    intensity: Decimal
    reasoning: str
    confidence: float = STANDARD_CONFIDENCE


@dataclass(frozen=True)
class Multiplier:
    name: str
    condition: Condition
    factor: Decimal
    note: str
    #: Empty means every emotion that it does not skip.
    emotions: frozenset[str] = frozenset()
    skips: frozenset[str] = frozenset()
    confidence: float = 0
    #: Its note is given last, and also for the emotions that it skips.
    closes: bool = False

    def scales(self, emotion: str) -> bool:
        return emotion in self.emotions if self.emotions else emotion not in self.skips


@dataclass(frozen=True)
class Contradiction:
    #: Empty means every type.
    event_types: frozenset[str]
    condition: Condition
    note: str


@dataclass(frozen=True, eq=False)
class Profile:
    """A personality or a region."""

    name: str
    positive: Decimal = Decimal(1)
    negative: Decimal = Decimal(1)
    fade: float = 1
    swaps: Mapping[str, str] = field(default_factory=dict)
    actions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Rulebook:
    emotions: Mapping[str, Emotion]
    #: In the order in which they are tried.
    rules: tuple[Rule, ...]
    multipliers: tuple[Multiplier, ...]
    contradictions: tuple[Contradiction, ...]
    vocabulary: Mapping[str, frozenset[str]]
    personalities: Mapping[str, Profile]
    regions: Mapping[str, Profile]

    def rules_for(self, event_type: str) -> list[Rule]:
        return self._rules_by_type.get(normalize_key(event_type), [])

    def tested_for(self, event_type: str) -> frozenset[str]:
        """The facts that choose among a type's rules."""
        return self._tested_by_type.get(normalize_key(event_type), frozenset())

    def profiles(self, personality: str, region: str) -> tuple[Profile, ...]:
        assigned = (self.personalities.get(personality), self.regions.get(region))
        return tuple(profile for profile in assigned if profile)

    def action(self, emotion: str, profiles: tuple[Profile, ...] = ()) -> str:
        for profile in reversed(profiles):
            if emotion in profile.actions:
                return profile.actions[emotion]
        return self.emotion(emotion).action

    def emotion(self, name: str) -> Emotion:
        """Neutral stands in for an emotion that the game has since removed."""
        return self.emotions.get(name) or self.emotions[NEUTRAL]

    @cached_property
    def event_types(self) -> tuple[str, ...]:
        return tuple(sorted({rule.event_type for rule in self.rules}))

    @cached_property
    def reads(self) -> frozenset[str]:
        """Every fact that can change an answer."""
        texts = [rule.reasoning for rule in self.rules] + [item.note for item in self.multipliers]
        return frozenset(self.vocabulary).union(
            *(condition.keys for condition in self._conditions), *map(placeholders, texts)
        )

    @cached_property
    def known_words(self) -> dict[str, set[object]]:
        known: dict[str, set[object]] = {key: set(words) for key, words in self.vocabulary.items()}
        for test in (test for condition in self._conditions for test in condition.tests):
            known.get(test.key, set()).update(test.values)
        return known

    @property
    def _conditions(self) -> list[Condition]:
        groups = (self.rules, self.multipliers, self.contradictions)
        return [item.condition for group in groups for item in group]

    @cached_property
    def _rules_by_type(self) -> dict[str, list[Rule]]:
        by_type: dict[str, list[Rule]] = {}
        for rule in self.rules:
            by_type.setdefault(normalize_key(rule.event_type), []).append(rule)
        return by_type

    @cached_property
    def _tested_by_type(self) -> dict[str, frozenset[str]]:
        return {
            event_type: frozenset().union(*(rule.condition.keys for rule in rules))
            for event_type, rules in self._rules_by_type.items()
        }
