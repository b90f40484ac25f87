"""Puts a key line and its details together from the bank."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rei.domain.narration.bank import LineBank, LineRule, LineTemplate, Locale, Signals
from rei.domain.narration.wording import Slots, fill, tidy

MAX_KEY_LINE = 80
MAX_DETAIL = 100
MAX_DETAILS = 3


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    slots: frozenset[str] = frozenset()
    covers: frozenset[str] = frozenset()

    def then(self, other: "Phrase") -> "Phrase":
        text = tidy(f"{self.text} {other.text}")
        return Phrase(text, self.slots | other.slots, self.covers | other.covers)


@dataclass(frozen=True, slots=True)
class Composer:
    """The same signals, slots and turn always give the same words."""

    bank: LineBank
    locale: Locale
    signals: Signals
    slots: Slots
    turn: int  # picks among a rule's wordings; the next turn picks the next
    recent: Collection[str] = ()

    def compose(self, scene_name: str) -> tuple[str, tuple[str, ...]]:
        scene = self.bank.scenes[scene_name]
        said = key = self._key_line(scene.lead, scene.points)
        details: list[str] = []
        for topic in scene.notes:
            if topic in said.covers or len(details) == MAX_DETAILS:
                continue
            note = next((p for p in self._phrases(topic) if len(p.text) <= MAX_DETAIL), None)
            if note and not (note.slots and note.slots <= said.slots):
                details.append(note.text)
                said = said.then(note)
        return key.text, tuple(details)

    def _key_line(self, lead: str, points: tuple[str, ...]) -> Phrase:
        repeated = None
        for line in self._key_lines(lead, points):
            if len(line.text) <= MAX_KEY_LINE:
                if line.text not in self.recent:
                    return line
                repeated = repeated or line
        if repeated is None:
            raise LookupError(f"The topic {lead!r} has no line that always applies.")
        return repeated

    def _key_lines(self, lead: str, points: tuple[str, ...]) -> Iterator[Phrase]:
        """What happened, then why it matters: the best first, and at last the lead alone."""
        for leads in self._by_rule(lead):
            for topic in points:
                if topic not in leads[0].covers:
                    for point in self._phrases(topic):
                        yield from (opening.then(point) for opening in leads)
            yield from leads

    def _phrases(self, topic: str) -> Iterator[Phrase]:
        for phrases in self._by_rule(topic):
            yield from phrases

    def _by_rule(self, topic: str) -> Iterator[list[Phrase]]:
        for rule in self.bank.topics[topic]:
            if rule.applies(self.signals) and (usable := self._usable(rule)):
                first = (self.turn + zlib.crc32(topic.encode())) % len(usable)
                covers = rule.covers | {topic}
                yield [
                    Phrase(tidy(fill(template.text, self.slots)), template.slots, covers)
                    for template in usable[first:] + usable[:first]
                ]

    def _usable(self, rule: LineRule) -> list[LineTemplate]:
        """A wording that needs a missing fact is left out."""
        wordings = rule.wordings[self.locale]
        return [each for each in wordings if all(self.slots.get(slot) for slot in each.slots)]
