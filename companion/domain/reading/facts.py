"""A line, who said it, and what follows from the two."""

from collections.abc import Mapping
from dataclasses import dataclass

from agl.text.abuse import Abuse
from agl.text.harsh import HarshKind
from agl.text.sentiment import SentimentEstimate
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.likeness import Likeness
from companion.domain.reading.results import FarewellType, Speaker

# One or two names can be teasing; a string of different ones is a tirade. Severe ones count twice.
_TIRADE = 3


@dataclass(frozen=True)
class LineFacts:
    evidence: Evidence
    speaker: Speaker
    likeness: Likeness
    literal: SentimentEstimate
    abuse: Abuse
    tuned: Mapping[str, Mapping[str, float]]  # by task and label; empty without the encoder

    @property
    def is_cruel(self) -> bool:
        """Too harsh to be teasing, whatever else is tacked on."""
        harsh, teasing = self.abuse.matches, self.evidence.cues.get(Cue.TEASING_INSULT, ())
        severe = [match for match in harsh if match.value in (HarshKind.SEVERE, HarshKind.SEXUAL)]
        names_called = {self.evidence.line.tokens[match.stop - 1].lemma for match in harsh}
        return (
            self.abuse.is_threat
            or self.evidence.has(Cue.CONTEMPT)
            or not all(any(match.overlaps(name) for name in teasing) for match in severe)
            or len(names_called) + len(severe) >= _TIRADE
        )

    @property
    def is_her_way_of_talking(self) -> bool:
        """Whether every harsh word is one that the profile says the character does not mean."""
        harmless = [
            it
            for it in self.likeness.phrases
            if it.value.sentiment is not None and it.value.sentiment >= 0
        ]
        if self.speaker is Speaker.PLAYER or self.is_cruel or not harmless:
            return False
        return all(any(match.overlaps(it) for it in harmless) for match in self.abuse.matches)

    @property
    def own_farewell(self) -> FarewellType | None:
        """What the profile says this goodbye is, when the character herself says it."""
        if self.speaker is Speaker.PLAYER or self.evidence.has(Cue.REPORTED):
            return None
        tokens = self.evidence.line.tokens
        for match in self.likeness.farewells:
            ends_clause = match.stop == len(tokens) or not tokens[match.stop].is_word
            if ends_clause or self.evidence.has(Cue.GOODBYE, Cue.LEAVING):
                return match.value
        return None
