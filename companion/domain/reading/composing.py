"""Turns separate opinions into one reading whose parts agree with each other."""

from collections.abc import Mapping
from dataclasses import dataclass

from agl.text.identification import language_code
from agl.text.sentiment import Polarity
from companion.domain.reading.facts import LineFacts
from companion.domain.reading.highlights import highlight
from companion.domain.reading.opinions import NO, YES, OpinionQuestion, Opinions, certain, likeliest
from companion.domain.reading.results import (
    LOW_CONFIDENCE,
    Farewell,
    FarewellType,
    Reading,
    Sentiment,
    Speaker,
    Target,
    Tsundere,
    TsundereKind,
)

_CARING_KINDS = {TsundereKind.ROUGH_HELP, TsundereKind.INSULT_THEN_CARE}
_SIGN = {Polarity.POSITIVE: 1, Polarity.NEUTRAL: 0, Polarity.NEGATIVE: -1}
_MILD_FEELING = 0.2


@dataclass(frozen=True)
class Interpretations:
    tsundere: Mapping[str, str]
    farewell: Mapping[str, str]
    culture: Mapping[str, Mapping[str, str]]
    profile: Mapping[str, str]


def compose(
    facts: LineFacts,
    target: Target,
    opinions: Opinions,
    corrected: Mapping[OpinionQuestion, str],
    interpretations: Interpretations,
) -> Reading:
    opinions = {**opinions, **{q: certain(q, given) for q, given in corrected.items()}}
    is_crisis = opinions[OpinionQuestion.CRISIS][YES] >= 0.5
    # Harm to oneself is close in meaning to a threat, so in a crisis only plain words make one.
    is_threat = facts.abuse.has_threat_phrase if is_crisis else facts.abuse.is_threat
    is_threat = is_threat and corrected.get(OpinionQuestion.ABUSE) != NO
    is_grave = is_crisis or is_threat
    # A line that is only just likelier tsundere than not keeps its literal reading.
    is_tsundere = opinions[OpinionQuestion.TSUNDERE][YES] >= LOW_CONFIDENCE and not is_grave
    is_abusive = is_threat or (opinions[OpinionQuestion.ABUSE][YES] >= 0.5 and not is_tsundere)
    is_plain_attack = target is Target.CHARACTER and facts.abuse.matches
    if is_crisis and not is_plain_attack and OpinionQuestion.ABUSE not in corrected:
        is_abusive = is_threat

    farewell = Farewell()
    # A last goodbye in a crisis is not one to wave off.
    if opinions[OpinionQuestion.FAREWELL][YES] >= 0.5 and not is_crisis:
        kind = _farewell_type(opinions, corrected, is_tsundere, is_abusive)
        farewell = _farewell(facts, kind, opinions[OpinionQuestion.FAREWELL][YES], interpretations)

    literal = Sentiment(facts.literal.label, facts.literal.score)
    meant = _leaning(literal, Polarity(likeliest(opinions[OpinionQuestion.SENTIMENT])))
    if is_tsundere:
        warmth = round(opinions[OpinionQuestion.TSUNDERE][YES] * 0.4, 3)
        meant = Sentiment(Polarity.POSITIVE, max(literal.score, warmth))
    elif is_abusive or is_crisis or farewell.farewell_type is FarewellType.HOSTILE:
        meant = _leaning(meant, Polarity.NEGATIVE)
    elif (in_character := _in_character(facts, corrected)) is not None:
        meant = in_character
    elif farewell.is_farewell and meant.label is Polarity.NEGATIVE:
        meant = Sentiment()
    if OpinionQuestion.SENTIMENT in corrected:
        meant = _leaning(meant, Polarity(corrected[OpinionQuestion.SENTIMENT]))

    profile_match = facts.likeness.summary(interpretations.profile)
    kinds = _kinds(facts, farewell) if is_tsundere else ()
    fondness = 1 + bool(_CARING_KINDS.intersection(kinds))
    tsundere = Tsundere(
        is_tsundere=is_tsundere,
        tsundere_confidence=0.0 if is_grave else round(opinions[OpinionQuestion.TSUNDERE][YES], 3),
        detected_patterns=kinds,
        character_consistency=profile_match.character_consistency,
        suggested_interpretation=" ".join(interpretations.tsundere[kind] for kind in kinds),
        affection_adjustment=fondness if is_tsundere else 0,
        sentiment_adjustment=round(meant.score - literal.score, 3) if is_tsundere else 0.0,
    )
    if is_abusive and OpinionQuestion.ABUSE in corrected:
        target = Target.CHARACTER
    elif is_crisis:
        target = Target.SELF
    elif is_tsundere or is_abusive or farewell.farewell_type is FarewellType.HOSTILE:
        target = Target.CHARACTER
    shown = {"tsundere": is_tsundere, "farewell": farewell.is_farewell, "crisis": is_crisis}
    shown |= {"threat" if is_threat else "abuse": is_abusive, "profile": True}
    return Reading(
        language=facts.evidence.line.language.value,
        detected_language=language_code(facts.evidence.line),
        sentiment=literal,
        adjusted_sentiment=meant,
        target=target,
        is_abusive=is_abusive,
        is_crisis=is_crisis,
        tsundere=tsundere,
        farewell=farewell,
        profile_match=profile_match,
        is_threat=is_threat,
        intensity=max(facts.literal.intensity, abs(meant.score) if meant != literal else 0.0),
        confidence=1.0 if corrected else _confidence(opinions, is_tsundere, target),
        spans=highlight(facts, {kind for kind, holds in shown.items() if holds}),
        is_corrected=bool(corrected),
    )


def _leaning(sentiment: Sentiment, label: Polarity) -> Sentiment:
    if sentiment.label is label:
        return sentiment
    return Sentiment(label, _SIGN[label] * max(abs(sentiment.score), 2 * _MILD_FEELING))


def _in_character(facts: LineFacts, corrected: Mapping[OpinionQuestion, str]) -> Sentiment | None:
    """What the character's own phrases mean from her, unless a reviewer took her at her word."""
    score = facts.likeness.meant_sentiment
    is_in_earnest = facts.is_cruel or corrected.get(OpinionQuestion.TSUNDERE) == NO
    if score is None or facts.speaker is Speaker.PLAYER or is_in_earnest:
        return None
    if abs(score) < _MILD_FEELING:
        return Sentiment(Polarity.NEUTRAL, score)
    return Sentiment(Polarity.POSITIVE if score > 0 else Polarity.NEGATIVE, score)


def _farewell_type(
    opinions: Opinions,
    corrected: Mapping[OpinionQuestion, str],
    is_tsundere: bool,
    is_abusive: bool,
) -> FarewellType:
    kind = FarewellType(likeliest(opinions[OpinionQuestion.FAREWELL_TYPE]))
    if OpinionQuestion.FAREWELL_TYPE in corrected:
        return kind
    if is_tsundere:
        return FarewellType.TSUNDERE
    if is_abusive:
        return FarewellType.HOSTILE
    is_cleared = kind is FarewellType.HOSTILE and corrected.get(OpinionQuestion.ABUSE) == NO
    return FarewellType.GENUINE if is_cleared or kind is FarewellType.TSUNDERE else kind


def _farewell(
    facts: LineFacts, kind: FarewellType, confidence: float, interpretations: Interpretations
) -> Farewell:
    return Farewell(
        is_farewell=True,
        farewell_type=kind,
        cultural_context=interpretations.culture.get(facts.evidence.line.language, {}).get(
            kind, ""
        ),
        suggested_interpretation=interpretations.farewell[kind],
        # However a player says it, they are free to go.
        is_conversation_ending=facts.speaker is Speaker.PLAYER or kind is not FarewellType.TSUNDERE,
        confidence=round(confidence, 3),
    )


def _kinds(facts: LineFacts, farewell: Farewell) -> tuple[str, ...]:
    kinds: list[TsundereKind] = [
        kind for kind in facts.evidence.kinds if kind is not TsundereKind.ABRUPT_FAREWELL
    ]
    kinds += [TsundereKind.ABRUPT_FAREWELL] if farewell.is_farewell else []
    # Whatever else it is, a tsundere line says one thing and means another.
    return tuple(kind.value for kind in kinds or [TsundereKind.CONTRADICTION])


def _confidence(opinions: Opinions, is_tsundere: bool, target: Target) -> float:
    """Of the least certain decision that has consequences."""
    questions = [OpinionQuestion.TSUNDERE, OpinionQuestion.FAREWELL, OpinionQuestion.CRISIS]
    if not is_tsundere:
        questions.append(OpinionQuestion.ABUSE)
    certainties = [max(opinions[question].values()) for question in questions]
    if target is Target.CHARACTER and not is_tsundere:
        first, second, _ = sorted(opinions[OpinionQuestion.SENTIMENT].values(), reverse=True)
        certainties.append(first / (first + second))
    return round(min(certainties), 3)
