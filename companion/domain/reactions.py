"""Whether a character speaks about a game event, and what she says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, cast
from zlib import crc32

from pydantic import TypeAdapter

from companion.domain.affection import Stage
from companion.domain.event_rules import SESSION_START, GameEvent, ReactionRule
from companion.domain.intents import Intent
from companion.domain.templates import ANY_STAGE, BANDS, NO_REPEAT_WITHIN, Bank
from emotion.domain.conditions import PLACEHOLDER, placeholders
from emotion.domain.facts import key_of

BIG = 70  # the priority from which a line may cut in
MINOR = 50  # the priority below which a line needs a long silence before it
QUIET_SECONDS, LONG_QUIET_SECONDS = 45, 150
SPEAKING_SECONDS = 8  # in which only a bigger moment cuts in
FOCUS_SECONDS = 600
# A character with few lines would otherwise fall silent for good.
REUSE_AFTER_SECONDS = 12 * 3600


class FilledLine(NamedTuple):
    template: str
    text: str


@dataclass(frozen=True)
class SpokenLine:
    """Checksums and no words, so that nothing outlasts the game's retention period."""

    template: int
    text: int
    at: float
    priority: int
    is_greeting: bool


@dataclass(frozen=True)
class Focus:
    """The event that "did you see that?" would be about."""

    event: str
    at: float
    received_at: float  # by our own clock
    priority: int


@dataclass(frozen=True)
class ReactionState:
    """What she has lately seen and said. Times are Unix times by the game's clock."""

    lines: tuple[SpokenLine, ...] = ()  # the last ten, oldest first
    cooldowns: Mapping[str, float] = field(default_factory=dict)  # when each rule last spoke
    seen_at: float | None = None  # of the latest event
    focus: Focus | None = None

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = _STATE.dump_python(self, mode="json")
        return plain

    @staticmethod
    def from_dict(plain: Mapping[str, Any]) -> "ReactionState":
        return _STATE.validate_python(plain)

    def allows(self, rule: ReactionRule, at: float) -> bool:
        # Distances are absolute, as events may come out of order or from a clock that was reset.
        if rule.key in self.cooldowns and abs(at - self.cooldowns[rule.key]) < rule.cooldown:
            return False
        if not self.lines:
            return True
        last = self.lines[-1]
        if last.is_greeting:  # which starts no silence
            return rule.priority >= BIG or abs(at - last.at) >= SPEAKING_SECONDS
        if rule.priority < BIG:
            quiet = LONG_QUIET_SECONDS if rule.priority < MINOR else QUIET_SECONDS
            return abs(at - last.at) >= quiet
        return rule.priority > last.priority or abs(at - last.at) >= SPEAKING_SECONDS

    def having_said(self, line: FilledLine, rule: ReactionRule, at: float) -> "ReactionState":
        spoken = SpokenLine(
            _checksum(line.template),
            _checksum(line.text),
            at,
            rule.priority,
            SESSION_START in rule.on,
        )
        lines = (*self.lines, spoken)[-NO_REPEAT_WITHIN:]
        return replace(self, lines=lines, cooldowns={**self.cooldowns, rule.key: at})

    def having_seen(self, event: Focus, *, did_speak: bool) -> "ReactionState":
        """A lesser event that she let pass does not at once take the place of a bigger one."""
        focus = self.focus
        is_lesser = focus and event.priority < focus.priority and not did_speak
        if not (focus and is_lesser and abs(event.at - focus.at) < QUIET_SECONDS):
            focus = event
        return replace(self, seen_at=event.at, focus=focus)

    def focus_at(self, now: float) -> Focus | None:
        return self.focus if self.focus and now - self.focus.received_at < FOCUS_SECONDS else None


_STATE = TypeAdapter(ReactionState)


@dataclass(frozen=True)
class LineChooser:
    event: GameEvent
    state: ReactionState
    stage: Stage
    language: str

    def rules_with_lines(self, rules: Sequence[ReactionRule]) -> list[ReactionRule]:
        return [rule for rule in rules if any(self._shelves(rule))]

    def choose(
        self, rules: Sequence[ReactionRule], her_last_lines: Sequence[str], random: Random
    ) -> FilledLine | None:
        """A line that is none of her last ten, from the first rule that has one."""
        at, lately = self.event.at, self.state.lines
        today = {line.text for line in lately if abs(at - line.at) < REUSE_AFTER_SECONDS}
        # First an unused template, and failing that, a used one that gives other words.
        for avoided in ({line.template for line in lately}, set()):
            for shelf in (shelf for rule in rules for shelf in self._shelves(rule)):
                fresh = [
                    line
                    for line in shelf
                    if _checksum(line.template) not in avoided
                    and _checksum(line.text) not in today
                    and line.text not in her_last_lines
                ]
                if fresh:
                    return random.choice(fresh)
        return None

    def _shelves(self, rule: ReactionRule) -> Iterator[list[FilledLine]]:
        """The lines that name something from the event, and then all of them."""
        by_stage = next((it for code, it in rule.lines.items() if code == self.language), {})
        keys = (self.stage, BANDS[self.stage], ANY_STAGE)
        templates = [template for key in keys for template in by_stage.get(key, ())]
        lines = [FilledLine(it, text) for it in templates if (text := fill(it, self.event.slots))]
        yield [line for line in lines if line.template != line.text]
        yield lines


def greeting_rules(opening: str, banks: Sequence[Bank], language: str) -> list[ReactionRule]:
    """Rules for a session start: any opening, then the hellos of the first bank that has some."""
    hellos = (bank.get(language, {}).get(Intent.GREETING) for bank in banks)
    shelves = [{ANY_STAGE: [opening]} if opening else None, next(filter(None, hellos), None)]
    return [
        ReactionRule.model_construct(
            on=(SESSION_START,), priority=100, cooldown=0, lines=cast(Any, {language: each})
        )
        for each in filter(None, shelves)
    ]


def fill(template: str, slots: Mapping[str, str]) -> str | None:
    """None if the event lacks something that the line names.

    >>> fill("Nice shot on {victim}", {"victim": "Ashe"}), fill("Nice shot on {victim}", {})
    ('Nice shot on Ashe', None)
    """
    if placeholders(template) <= slots.keys():
        return PLACEHOLDER.sub(lambda found: slots[key_of(found[1])], template)
    return None


def _checksum(text: str) -> int:
    return crc32(text.encode())
