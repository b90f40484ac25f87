"""Whom a line's feeling is about. A bad day at work must not count as an attack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from agl.text.phrases import Match
from agl.text.sentiment import Polarity
from agl.text.tokens import Pos, Token
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.judging import Case
from companion.domain.reading.results import Target

_MAX_CLAUSES = 8
_CLAUSE_JOINS = {"but", "けど", "けれど"}
_TOPIC_MARKS = {"は", "が", "って", "も", "の"}
_THINGS = {"it", "this", "that", "these", "those", "the", "my"}


def find_target(case: Case, weigh: Callable[[str], float]) -> Target:
    """The target of the clause that `weigh` finds most like the whole line in feeling."""
    evidence = case.evidence
    clauses = list(_clauses(evidence))[:_MAX_CLAUSES]
    targets: list[Target] = []
    for clause in clauses:
        before = targets[-1] if targets and evidence.has(Cue.OTHERS, Cue.ME) else None
        targets.append(_target_of(clause, case, before))
    if len(set(targets)) < 2:
        return targets[0] if targets else Target.OTHER

    def weight(index: int) -> tuple[bool, float]:
        clause = clauses[index]
        start, end = evidence.line.span(clause.start, clause.stop)
        is_attack = targets[index] is Target.CHARACTER and _within(clause, case.abuse.matches)
        return is_attack, weigh(evidence.line.original[start:end])

    return targets[max(range(len(clauses)), key=weight)]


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


def _target_of(clause: range, case: Case, before: Target | None) -> Target:
    evidence = case.evidence

    def has(*cues: Cue) -> bool:
        return any(_within(clause, evidence.cues.get(cue, ())) for cue in cues)

    tokens = evidence.line.tokens[clause.start : clause.stop]
    is_harsh = _within(clause, case.abuse.matches) or has(
        Cue.TEASING_INSULT, Cue.CONTEMPT, Cue.GRIEVANCE
    )
    # Being sorry, worried or lonely is the speaker's own unhappiness, and no attack.
    if has(Cue.CONCERN) and not is_harsh and case.literal.label is Polarity.NEGATIVE:
        return Target.SELF
    if has(Cue.YOU) or _within(clause, case.likeness.names):
        return Target.CHARACTER
    if has(Cue.OTHERS) and not has(Cue.INTERPERSONAL):
        return Target.OTHER
    if has(Cue.INTERPERSONAL) or (is_harsh and any(token.imperative for token in tokens)):
        return Target.CHARACTER
    if has(Cue.ME):
        return Target.SELF
    if is_harsh and not _names_a_thing(tokens):
        return before or Target.CHARACTER
    return Target.OTHER


def _within(clause: range, matches: Iterable[Match[Any]]) -> bool:
    return any(match.first in clause for match in matches)


def _names_a_thing(tokens: Sequence[Token]) -> bool:
    """Whether the clause has a subject of its own: 納豆は嫌い, "that was stupid"."""
    return any(token.form in _THINGS for token in tokens[:2]) or any(
        noun.pos in (Pos.NOUN, Pos.NAME) and mark.form in _TOPIC_MARKS
        for noun, mark in pairwise(tokens)
    )
