"""The parts of a line that show why it was read as it was."""

from collections.abc import Iterator
from typing import Any

from agl.text.phrases import Match
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import STAMMER
from companion.domain.reading.facts import LineFacts
from companion.domain.reading.results import Span


def highlight(facts: LineFacts, shown: set[str]) -> tuple[Span, ...]:
    """Spans of the `shown` kinds, which never overlap: what matters more is placed first."""
    kept: list[Span] = []
    for span in _candidate_spans(facts):
        if span.kind in shown and all(span.end <= it.start or it.end <= span.start for it in kept):
            kept.append(span)
    return tuple(sorted(kept, key=lambda span: span.start))


def _candidate_spans(facts: LineFacts) -> Iterator[Span]:
    evidence = facts.evidence

    def of_cues(kind: str, signs: set[str]) -> Iterator[Span]:
        found: list[tuple[Cue, Match[Any]]] = [
            (cue, match) for cue in evidence.cues if cue in signs for match in evidence.cues[cue]
        ]
        found.sort(key=lambda each: each[1].first - each[1].stop)
        return (Span(*match.span, kind, cue.value) for cue, match in found)

    yield from of_cues("crisis", {Cue.SELF_HARM, Cue.DESPAIR})
    harsh = "threat" if facts.abuse.is_threat else "abuse"
    yield from (Span(*match.span, harsh, match.value) for match in facts.abuse.matches)
    yield from of_cues("farewell", {Cue.GOODBYE, Cue.LEAVING, Cue.WRAPPING_UP})
    telling = {sign for signs in evidence.kinds.values() for sign in signs} - {Cue.YOU, Cue.TURN}
    yield from of_cues("tsundere", telling | {Cue.DENIED_FEELING, Cue.DISCLAIMER})
    yield from (Span(*span, "tsundere", STAMMER) for span in evidence.line.normalised.stammers)
    yield from (Span(*match.span, "profile", match.phrase) for match in facts.likeness.matches)
