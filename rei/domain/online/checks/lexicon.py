"""The patterns that the checks read replies with, and a reply as they see it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from rei.domain.online.evidence import Measure
from rei.domain.online.hand_names import HandName

Pattern = re.Pattern[str]

#: Stands in for words that one check has read, so that another does not misread them.
MASK = "¤"

_PLAIN = str.maketrans("’‘⁄–−‐‑♤♡♢♧", "''/----♠♥♦♣", "*_`\ufe0e\ufe0f")


@dataclass(frozen=True, slots=True)
class Label:
    """Words before or after a number that say what it measures."""

    measures: tuple[Measure, ...]
    is_share: bool
    before: Pattern | None
    after: Pattern | None


@dataclass(frozen=True, slots=True)
class CheckLexicon:
    patterns: Mapping[str, Pattern]
    hands: Mapping[HandName, Pattern]  # the longest names first
    labels: tuple[Label, ...]  # the first that fits is used
    ranks: Mapping[str, int]
    suits: Mapping[str, str]
    numerals: Mapping[str, int]
    simplified: Mapping[int, int]

    def __getitem__(self, name: str) -> Pattern:
        return self.patterns[name]

    def normalise(self, line: str) -> str:
        # A Chinese comma never groups digits, so it is set apart before it becomes a Latin one.
        text = unicodedata.normalize("NFKC", line.replace("，", ", ")).translate(_PLAIN)
        visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
        return " ".join(visible.translate(self.simplified).split())

    def around(self, text: str, found: re.Match[str]) -> "Mention":
        breaks = list(self["clause_break"].finditer(text))
        starts = [0, *(each.end() for each in breaks if each.end() <= found.start())]
        end = next((each.start() for each in breaks if each.start() >= found.end()), len(text))
        lead = self["sentence_break"].split(text[: found.start()])[-1]
        return Mention(
            self, found[0], text[starts[-1] : found.start()], text[found.end() : end], lead
        )


@dataclass(frozen=True, slots=True)
class Mention:
    """Some words with the rest of their clause, which says how they are meant."""

    lexicon: CheckLexicon
    words: str
    before: str
    after: str
    lead: str  # the sentence so far

    def follows(self, pattern: str) -> bool:
        return bool(self.lexicon[pattern].search(self.before))

    def precedes(self, pattern: str) -> bool:
        return bool(self.lexicon[pattern].match(self.after))

    @property
    def is_denied(self) -> bool:
        return self.follows("denial") or self.precedes("denial_after")

    @property
    def is_supposed(self) -> bool:
        """Offered as a possibility, a danger or a comparison, and not as a fact."""
        if self.follows("supposing") or self.precedes("supposing_after") or self.is_a_consequence:
            return True
        return all(self.lexicon[each].search(self.lead) for each in ("list_item", "supposing"))

    @property
    def is_owned(self) -> bool:
        """Said outright to be the hero's."""
        return self.follows("hero_has") and not (self.follows("condition") or self.is_a_consequence)

    @property
    def is_a_consequence(self) -> bool:
        """In a sentence that opens with a condition: "If a heart comes, you have the nuts"."""
        return bool(self.lexicon["opening_condition"].match(self.lead))


def masked(text: str, found: re.Match[str]) -> str:
    return text[: found.start()] + MASK * len(found[0]) + text[found.end() :]
