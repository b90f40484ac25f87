"""The questions asked of every line, and how likely each answer seems.

The shipped models and rules give a first opinion. What a game has learned shifts it, and a
reviewer's correction replaces it, so all three reach the reading by one road.
"""

from collections.abc import Mapping
from enum import StrEnum, auto
from math import exp

from agl.text.sentiment import Polarity
from companion.domain.reading.results import FarewellType

YES, NO = "yes", "no"

Opinion = Mapping[str, float]


class OpinionQuestion(StrEnum):
    TSUNDERE = auto()
    SENTIMENT = auto()
    FAREWELL = auto()
    FAREWELL_TYPE = auto()
    ABUSE = auto()
    CRISIS = auto()

    @property
    def answers(self) -> tuple[str, ...]:
        if self is OpinionQuestion.SENTIMENT:
            return tuple(sorted(Polarity))
        if self is OpinionQuestion.FAREWELL_TYPE:
            return tuple(sorted(set(FarewellType) - {FarewellType.NONE}))
        return (NO, YES)


Opinions = Mapping[OpinionQuestion, Opinion]


def answer(is_so: bool) -> str:
    return YES if is_so else NO


def chance(of_yes: float) -> Opinion:
    return {NO: 1 - of_yes, YES: of_yes}


def certain(question: OpinionQuestion, given: str) -> Opinion:
    return {each: float(each == given) for each in question.answers}


def likeliest(opinion: Opinion) -> str:
    return max(opinion, key=opinion.__getitem__)


def shifted(probability: float, log_odds: float) -> float:
    raised = probability * exp(log_odds)
    return raised / (raised + 1 - probability)
