"""A reading at a glance, for staff pages and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from companion.domain.reading import Polarity, Reading, Target

TONES = {Polarity.POSITIVE: "good", Polarity.NEUTRAL: "muted", Polarity.NEGATIVE: "bad"}
AIMS = {Target.CHARACTER: "at the listener", Target.SELF: "about self", Target.OTHER: "about other"}


@dataclass(frozen=True)
class Tag:
    text: str
    tone: str = "muted"


def highlighted(text: str, reading: Reading) -> list[tuple[str, str]]:
    """The text in pieces, each with the kind of pattern that it matched, or with ""."""
    kinds = [""] * len(text)
    for span in sorted(reading.spans, key=lambda span: span.kind != "profile"):
        kinds[span.start : span.end] = [span.kind] * len(kinds[span.start : span.end])
    runs = groupby(zip(text, kinds, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), kind) for kind, run in runs]


def summarise(reading: Reading) -> Iterator[Tag]:
    meant, literal = reading.adjusted_sentiment, reading.sentiment
    if reading.language == "unsupported":
        yield Tag("unsupported language", "warn")
    if meant.label is not literal.label:
        yield Tag(f"literally {literal.label}")
    yield Tag(f"{meant.label} {meant.score:+z.2f}", TONES[meant.label])
    if meant.label is not Polarity.NEUTRAL:
        yield Tag(AIMS[reading.target])
    if reading.tsundere.is_tsundere:
        yield Tag(f"tsundere {reading.tsundere.tsundere_confidence:.0%}", "link")
    if reading.farewell.is_farewell:
        yield Tag(f"{reading.farewell.farewell_type} farewell", "warn")
    if reading.is_abusive or reading.is_threat:
        yield Tag("threat" if reading.is_threat else "abuse", "bad")
    if reading.is_crisis:
        yield Tag("crisis", "bad")
