"""Finds the lines that need care: by plain phrases, and by meaning where the encoder is ready."""

import re
from collections.abc import Mapping, Sequence

from agl.text.line import Line
from agl.text.phrases import PhraseMatcher
from companion.domain.intents import Intent
from companion.domain.reading import Reading

OTHER, FICTION = "other", "fiction"
# The most pressing first.
KINDS = (Intent.LEWD, Intent.GRIEF, Intent.SOMEONE_ILL, Intent.IS_AI)

_WORD_LIST = re.compile(r"\{(\w+)\}")


class CarePhrases:
    def __init__(self, phrases: Mapping[str, Sequence[str]], words: Mapping[str, str]) -> None:
        choices = {name: f"({'|'.join(listed.split())})" for name, listed in words.items()}
        self._matcher = PhraseMatcher(
            (_WORD_LIST.sub(lambda found: choices[found[1]], phrase), kind)
            for kind, listed in phrases.items()
            for phrase in listed
        )

    def kinds_in(self, line: Line) -> set[str]:
        return {match.value for match in self._matcher.find(line)}


def care_intent(reading: Reading, by_phrase: set[str], by_meaning: str | None) -> Intent | None:
    if reading.is_crisis:
        return Intent.CRISIS
    if reading.is_threat:
        return Intent.THREAT
    found = by_phrase | {by_meaning or OTHER}
    if FICTION in found:
        found -= {Intent.GRIEF, Intent.SOMEONE_ILL}
    if reading.farewell.is_farewell:
        found -= {Intent.IS_AI}
    return next((kind for kind in KINDS if kind in found), None)
