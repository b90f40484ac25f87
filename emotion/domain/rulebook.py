"""A game's rules, as values."""

import glob
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from agl.core.names import normalize_key
from emotion.domain.conditions import Condition, placeholders
from emotion.domain.facts import Facts

NEUTRAL = "neutral"
STANDARD_CONFIDENCE = 0.85
WILDCARD = "*"
MAX_TYPES_CACHED = 4096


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
    #: A type, or a pattern such as `boss.*`.
    event_type: str
    condition: Condition
    #: Empty leaves the answer to the rules for `counts_as`.
    emotion: str
    intensity: Decimal
    reasoning: str
    confidence: float = STANDARD_CONFIDENCE
    #: The shipped type that streaks, mood and reactions take the event for.
    counts_as: str = ""
    priority: int = 0
    #: The game made it, as opposed to a shipped rule.
    is_own: bool = False
    #: For people: its type and its condition as written.
    label: str = ""

    @property
    def is_pattern(self) -> bool:
        return WILDCARD in self.event_type


@dataclass(frozen=True)
class TypeRules:
    """The rules that one event type meets, in order."""

    rules: tuple[Rule, ...]
    #: The facts that choose among them.
    tested: frozenset[str]
    #: Those that name a type to count as.
    aliases: tuple[Rule, ...]
    #: One of them has no condition.
    is_covered: bool


def type_matches(pattern: str, event_type: str) -> bool:
    """
    >>> type_matches("boss.*", "Boss.Phase_Two"), type_matches("boss.*", "bosses")
    (True, False)
    """
    parts = normalize_key(pattern).split(WILDCARD)
    return fnmatchcase(normalize_key(event_type), WILDCARD.join(map(glob.escape, parts)))


def in_order(own: Sequence[Rule], shipped: Sequence[Rule]) -> tuple[Rule, ...]:
    """A game's rules among the shipped ones, in the order in which they are tried.

    They come first, with two exceptions that a priority above 0 lifts: one with the type and the
    condition of a shipped rule takes that rule's place, and patterns come last.
    """
    first, middle, last = [], list(shipped), []
    places = {_identity(rule): place for place, rule in enumerate(shipped)}
    for rule in sorted(own, key=_rank):
        if rule.priority > 0:
            first.append(rule)
        elif rule.is_pattern:
            last.append(rule)
        elif (place := places.get(_identity(rule))) is None:
            first.append(rule)
        elif middle[place].is_own:
            last.append(rule)  # a second rule for one place, which the first hides
        else:
            middle[place] = rule
    return (*first, *middle, *last)


def _rank(rule: Rule) -> tuple[int, bool, int, int]:
    narrowness = len(normalize_key(rule.event_type)) if rule.is_pattern else 0
    return -rule.priority, rule.is_pattern, -narrowness, -len(rule.condition.tests)


def _identity(rule: Rule) -> tuple[str, frozenset[object]]:
    return normalize_key(rule.event_type), frozenset(rule.condition.tests)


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
class EmotionProfile:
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
    personalities: Mapping[str, EmotionProfile]
    regions: Mapping[str, EmotionProfile]

    @cached_property
    def for_type(self) -> Callable[[str], TypeRules]:
        return lru_cache(MAX_TYPES_CACHED)(self._for_type)

    def rule_for(self, event_type: str, facts: Facts) -> Rule | None:
        """The first rule that holds, with its emotion filled in."""
        rule = _first(self.for_type(event_type).rules, facts)
        if rule is None or rule.emotion:
            return rule
        others = [other for other in self.for_type(rule.counts_as).rules if other.emotion]
        borrowed = _first(others, facts)
        return borrowed and replace(borrowed, confidence=rule.confidence, is_own=True)

    def counts_as(self, event_type: str, facts: Facts) -> str:
        """The shipped type that a rule gives the event, or ""."""
        aliases = self.for_type(event_type).aliases
        return rule.counts_as if aliases and (rule := _first(aliases, facts)) else ""

    def profiles(self, personality: str, region: str) -> tuple[EmotionProfile, ...]:
        assigned = (self.personalities.get(personality), self.regions.get(region))
        return tuple(profile for profile in assigned if profile)

    def action(self, emotion: str, profiles: tuple[EmotionProfile, ...] = ()) -> str:
        for profile in reversed(profiles):
            if emotion in profile.actions:
                return profile.actions[emotion]
        return self.emotion(emotion).action

    def emotion(self, name: str) -> Emotion:
        """Neutral stands in for an emotion that the game has since removed."""
        return self.emotions.get(name) or self.emotions[NEUTRAL]

    @cached_property
    def event_types(self) -> tuple[str, ...]:
        return tuple(sorted({rule.event_type for rule in self.rules if not rule.is_pattern}))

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

    def _for_type(self, event_type: str) -> TypeRules:
        rules = self._matching(event_type)
        borrowed = [r for rule in rules if not rule.emotion for r in self._matching(rule.counts_as)]
        return TypeRules(
            rules,
            tested=frozenset().union(*(rule.condition.keys for rule in (*rules, *borrowed))),
            aliases=tuple(rule for rule in rules if rule.counts_as),
            is_covered=any(not rule.condition.tests for rule in rules),
        )

    def _matching(self, event_type: str) -> tuple[Rule, ...]:
        patterns = self._places.get(WILDCARD, [])
        places = {
            place for place in patterns if type_matches(self.rules[place].event_type, event_type)
        }
        if (key := normalize_key(event_type)) != WILDCARD:
            places.update(self._places.get(key, []))
        return tuple(self.rules[place] for place in sorted(places))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Where each type's rules are in `rules`. All patterns are under the wildcard."""
        places: dict[str, list[int]] = {}
        for place, rule in enumerate(self.rules):
            key = WILDCARD if rule.is_pattern else normalize_key(rule.event_type)
            places.setdefault(key, []).append(place)
        return places


def _first(rules: Sequence[Rule], facts: Facts) -> Rule | None:
    return next((rule for rule in rules if rule.condition.holds(facts)), None)
