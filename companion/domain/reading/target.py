"""Whom a line's feeling is about. A bad day at work must not count as an attack."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from agl.text.aim import Aim, aim_of
from agl.text.phrases import Match
from agl.text.sentiment import Polarity
from agl.text.tokens import Pos
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.facts import LineFacts
from companion.domain.reading.opinions import likeliest
from companion.domain.reading.results import Target

_RULED_OUT = 0.02
_MAX_CLAUSES = 8
_CLAUSE_JOINS = {"but", "けど", "けれど"}


def find_target(facts: LineFacts, weigh: Callable[[str], float]) -> Target:
    """By the rules, unless the encoder is sure that they are wrong about an unhappy line."""
    if (chances := facts.tuned.get("target")) is None:
        return _by_rules(facts, weigh)
    by_meaning = Target(likeliest(chances))
    if not facts.evidence.line.tokens:
        return by_meaning
    by_rules = _by_rules(facts, weigh)
    # "I'm sorry I hurt you" is about both, and the rules know that it is no attack.
    if by_meaning is Target.CHARACTER and facts.evidence.has(Cue.CONCERN, Cue.ENQUIRY):
        return by_rules
    is_overruled = facts.literal.label is Polarity.NEGATIVE and chances[by_rules] < _RULED_OUT
    return by_meaning if is_overruled and Target.CHARACTER in (by_meaning, by_rules) else by_rules


def _by_rules(facts: LineFacts, weigh: Callable[[str], float]) -> Target:
    """The target of the clause that `weigh` finds most like the whole line in feeling."""
    evidence = facts.evidence
    clauses = list(_clauses(evidence))[:_MAX_CLAUSES]
    targets: list[Target] = []
    for clause in clauses:
        before = targets[-1] if targets and evidence.has(Cue.OTHERS, Cue.ME) else None
        targets.append(_target_of(clause, facts, before))
    if len(set(targets)) < 2:
        return targets[0] if targets else Target.OTHER
    target_of = dict(zip(clauses, targets, strict=True))
    if any(
        target_of[it] is Target.CHARACTER and _within(it, facts.abuse.matches) for it in clauses
    ):
        return Target.CHARACTER

    def weight(clause: range) -> float:
        start, end = evidence.line.span(clause.start, clause.stop)
        return weigh(evidence.line.original[start:end])

    return target_of[max(clauses, key=weight)]


def _clauses(evidence: Evidence) -> Iterator[range]:
    tokens, start = evidence.line.tokens, 0
    for index, token in enumerate(tokens):
        if token.pos is Pos.PUNCTUATION or token.form in _CLAUSE_JOINS:
            # A lone pronoun before a comma is the subject of what follows: お前、使えないな
            if index - start == 1 and tokens[start].pos is Pos.PRONOUN:
                continue
            if index > start:
                yield range(start, index)
            start = index + 1
    if start < len(tokens):
        yield range(start, len(tokens))


def _target_of(clause: range, facts: LineFacts, before: Target | None) -> Target:
    def found(*cues: Cue) -> list[Match[Any]]:
        return [it for cue in cues for it in facts.evidence.cues.get(cue, ()) if it.first in clause]

    is_attack = _within(clause, facts.abuse.matches) or any(
        aim_of(facts.evidence.line, match) in (Aim.LISTENER, Aim.UNSAID)
        for match in found(Cue.TEASING_INSULT, Cue.CONTEMPT)
    )
    # To be sorry, worried or lonely, or to ask about something sad, is no attack.
    if facts.literal.label is Polarity.NEGATIVE and not is_attack and not found(Cue.GRIEVANCE):
        if found(Cue.CONCERN):
            return Target.SELF
        if found(Cue.ENQUIRY) and not facts.abuse.is_abusive:
            return Target.OTHER
    if found(Cue.YOU, Cue.INTERPERSONAL) or _within(clause, facts.likeness.names):
        return Target.CHARACTER
    if found(Cue.OTHERS):
        return Target.OTHER
    if is_attack:
        return Target.CHARACTER if facts.abuse.is_abusive else before or Target.CHARACTER
    return Target.SELF if found(Cue.ME) else Target.OTHER


def _within(clause: range, matches: Iterable[Match[Any]]) -> bool:
    return any(match.first in clause for match in matches)
